"""Finds where a clause has the shape of a claim, and with which verb."""

import re
from collections.abc import Iterator

from sayso.turn.claims import phrases
from sayso.turn.claims.claim import BECOME, DONE, Form
from sayso.turn.claims.evidence import Evidence
from sayso.turn.claims.words import WORD, is_past, stem, stems

Shape = tuple[int, Form, str]
"""Where the verb stands, the form, and the verb's stem."""


def shapes(clause: str, evidence: Evidence) -> Iterator[Shape]:
    """The surest first."""
    if not any(word in phrases.CUES or is_past(word) for word in WORD.findall(clause)) and clause.isascii():
        return
    if (match := phrases.FINISHED.search(clause)) and not phrases.AS_A_RULE.search(clause):
        yield match.end(), Form.STATE if evidence.asked.enquires else Form.OWN, DONE
    if match := phrases.TOLD.search(clause):
        yield match.start(), Form.OWN, stem("notify")
    if match := phrases.TOOK_OFF.search(clause):
        yield match.start(), Form.OWN, stem("remove")
    for match in phrases.FIRST_PERSON.finditer(clause):
        if (match["base"] or is_past(match["verb"])) and not phrases.NOTHING_DONE.match(clause, match.end()):
            yield match.end(), Form.OWN, stem(match["base"] or match["verb"])
            return
    if (match := phrases.ARRIVED.search(clause)) and not phrases.AS_A_RULE.search(clause, 0, match.start()):
        yield match.start(), Form.EVENT, DONE
    for match in phrases.PASSIVE.finditer(clause):
        relative = phrases.RELATIVE.search(clause, max(0, match.start() - 8), match.start())
        if is_past(match["verb"]) and not relative:
            yield from _passive(clause, match)
            return
    if (match := _outcome(clause, evidence)) and evidence.write_expected:
        yield match.start(), Form.STATE, BECOME
    if not phrases.NO_HEADLINE.search(clause) and not phrases.AS_A_RULE.search(clause):
        yield from _headline(clause, evidence)


def _outcome(clause: str, evidence: Evidence) -> re.Match[str] | None:
    match = phrases.COUNTING_ON.search(clause)
    if not match and (match := phrases.NEW_STATE.search(clause)):
        said = stems(clause)
        if said.isdisjoint(evidence.vocabulary) and said.isdisjoint(evidence.asked.words):
            return None
    return match if match and not phrases.NOT_YET.search(clause) else None


def _passive(clause: str, match: re.Match[str]) -> Iterator[Shape]:
    if match["perfect"] or " now " in match[0] or " just " in match[0]:
        yield match.end(), Form.EVENT, stem(match["verb"])
    elif match[0].startswith(("was", "were")) or not _states_a_rule(clause, match):
        yield match.end(), Form.STATE, stem(match["verb"])


def _states_a_rule(clause: str, match: re.Match[str]) -> bool:
    """As in "Refunds are sent to the card" and "A refund is issued within a week"."""
    subject = clause[: match.start()]
    bare_plural = match[0].startswith("are") and not phrases.DEFINITE.search(subject)
    return bare_plural or subject.startswith(("a ", "an ", "each ")) or bool(phrases.AS_A_RULE.search(clause))


def _headline(clause: str, evidence: Evidence) -> Iterator[Shape]:
    form = Form.STATE if evidence.asked.enquires else Form.EVENT  # in an answer it is a line of a listing
    if (match := phrases.VERB_FIRST.match(clause)) and is_past(match["verb"]) and match["verb"] != "did":
        yield match.end(), form, stem(match["verb"])
    elif match := phrases.VERB_LAST.match(clause):
        yield match.end(), form, DONE if match["verb"] == "successful" else stem(match["verb"])
    elif phrases.TICK.search(clause) and (not stems(clause) or stems(clause) & evidence.vocabulary):
        yield len(clause), Form.STATE, DONE
