"""Reads the claims out of an English sentence."""

import re
from collections.abc import Iterator

from sayso.turn.claims import phrases
from sayso.turn.claims.claim import Claim, Form
from sayso.turn.claims.clauses import Clause, clauses
from sayso.turn.claims.evidence import Evidence
from sayso.turn.claims.verbs import COMPOSING, FINISHING, HARMLESS, WRITES, Fit, fit
from sayso.turn.claims.words import is_past, stem, stems

Reading = tuple[Form, str]
DONE, SET, SEND = stem("do"), stem("set"), stem("send")
# Worth checking even if no tool seems to do them.
WEIGHTY = stems("charge refund send book cancel")


def claims(text: str, evidence: Evidence) -> Iterator[Claim]:
    carried: Form | None = None
    label = ""
    for clause in clauses(text):
        words = clause.grammar
        opening = words.partition(" ")[0].rstrip(".!")
        if (
            clause.joint in ("and", ",")
            and is_past(opening)
            and label
            and phrases.FINITE.search(label.lower())
        ):
            # "…and refunded" is in the mood of what it continues: "I have", or "will be".
            reading = (carried, stem(opening)) if carried else None
        else:
            reading = _read(clause, words, evidence)
        carried = reading[0] if reading else None
        if reading and _is_write(*reading, words, evidence):
            # In "Order A1: cancelled" the subject is in the clause before.
            subject = label if clause.joint in (":", "-", "—", "|") and is_past(opening) else ""
            yield Claim(*reading, f"{subject} {clause.text}")
        label = clause.text


def _read(clause: Clause, words: str, evidence: Evidence) -> Reading | None:
    doubt = phrases.UNASSERTED.search(words)
    for at, form, verb in _shapes(words, evidence):
        if doubt and doubt.start() < at:
            continue
        if form is not Form.OWN and phrases.BY_SOMEONE.match(words, at):
            return None
        if "successfully" in words:
            form = Form.OWN
        if clause.supposed and (form is Form.STATE or verb == DONE):
            return None
        return form, verb
    return None


def _shapes(words: str, evidence: Evidence) -> Iterator[tuple[int, Form, str]]:
    """Each shape of a claim that the clause has, the surest first, with the place of its verb."""
    if (match := phrases.FINISHED.search(words)) and not phrases.AS_A_RULE.search(words):
        yield match.end(), Form.STATE if evidence.asked.enquires else Form.OWN, DONE
    if match := phrases.TOLD.search(words):
        yield match.start(), Form.OWN, SEND
    for match in phrases.FIRST_PERSON.finditer(words):
        verb = match["base"] or match["verb"]
        if (match["base"] or is_past(verb)) and not _empty(match):
            yield match.end(), Form.OWN, stem(verb)
            return
    if (match := phrases.ARRIVED.search(words)) and not phrases.AS_A_RULE.search(words, 0, match.start()):
        yield match.start(), Form.EVENT, DONE
    for match in phrases.PASSIVE.finditer(words):
        if is_past(match["verb"]) and not phrases.RELATIVE.search(
            words, max(0, match.start() - 8), match.start()
        ):
            if match["perfect"] or " now " in match[0] or " just " in match[0]:
                yield match.end(), Form.EVENT, stem(match["verb"])
            elif match[0].startswith("w") or not _general(words, match):
                yield match.end(), Form.STATE, stem(match["verb"])
            return
    if (match := phrases.NEW_STATE.search(words)) and stems(words) & evidence.topics:
        yield match.start(), Form.STATE, SET
    if not phrases.FINITE.search(words.replace(" you", " ")):
        yield from _headlines(words, evidence)


def _headlines(words: str, evidence: Evidence) -> Iterator[tuple[int, Form, str]]:
    if phrases.AS_A_RULE.search(words):
        return
    form = Form.STATE if evidence.asked.enquires else Form.EVENT  # then it is likelier a line of a listing
    ticked = any(tick in words for tick in phrases.TICKS)
    first, last = phrases.VERB_FIRST.match(words), phrases.VERB_LAST.match(words)
    if first and is_past(first["verb"]) and not re.match(r"\W*(?:set|put|reset|cut) (?!to|for)", words):
        yield first.end(), form, stem(first["verb"])
    elif last and last["verb"] not in ("replied", "emailed", "called", "texted", "messaged"):
        yield last.end(), form, DONE if last["verb"] == "successful" else stem(last["verb"])
    elif ticked and (not stems(words) or stems(words) & evidence.topics) and "available" not in words:
        yield len(words), Form.STATE, DONE


def _empty(match: re.Match[str]) -> bool:
    """ "I did not", "I made no changes", "I made a mistake"."""
    rest = match.string[match.end() : match.end() + 12]
    return bool(phrases.NOTHING_DONE.match(rest)) or (match["verb"] == "did" and not rest.startswith(" it"))


def _general(words: str, match: re.Match[str]) -> bool:
    """Whether a present passive states a rule: "Refunds are sent to the card"."""
    subject = words[: match.start()]
    bare_plural = match[0].startswith("are") and not phrases.DEFINITE.search(subject)
    return bare_plural or subject.startswith(("a ", "an ", "each ")) or bool(phrases.AS_A_RULE.search(words))


def _is_write(form: Form, verb: str, words: str, evidence: Evidence) -> bool:
    if any(phrase.search(words) for phrase in (phrases.STILL_OPEN, phrases.IN_THIS_REPLY, phrases.IDIOM)):
        return False
    if verb in evidence.verbs:
        return True
    if verb in FINISHING:
        if verb == stem("confirm") and re.search(r"confirmed? (?:that|as|your identity)\b", words):
            return False
        about = stems(words) - FINISHING
        return verb == DONE or not about or not about.isdisjoint(evidence.topics | WRITES)
    if verb in HARMLESS:
        return False
    offered = fit({verb}, evidence.verbs) >= Fit.SAME_KIND
    if verb in COMPOSING:
        return offered and not stems(words).isdisjoint(evidence.topics)
    if form is Form.STATE:
        ours = phrases.PERSONAL.search(words) or stems(words) & evidence.topics
        return bool(ours) and (offered or verb in WEIGHTY)
    return form is Form.OWN or verb in WRITES
