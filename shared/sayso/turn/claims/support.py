"""Whether the ledger, or a record that was read, bears a claim out."""

from dataclasses import replace

from sayso.turn.claims import english, languages, phrases
from sayso.turn.claims.claim import BECOME, Claim, Form
from sayso.turn.claims.clauses import plain
from sayso.turn.claims.evidence import Evidence
from sayso.turn.claims.facts import Facts
from sayso.turn.claims.ledger import Match
from sayso.turn.claims.particulars import contradict
from sayso.turn.claims.verbs import FINISHING, alike, kinds
from sayso.turn.claims.words import stems

UNDER_WAY = stems("ship send dispatch")
BOOKINGS = stems("booking reservation appointment")
VACANCIES = stems("free available availability slot")


def unsupported(sentence: str, evidence: Evidence, heading: str = "") -> bool:
    """Whether it says or implies that a write happened, although the ledger has no such success."""
    if any(sentence.strip(" .\n") == refusal.strip(" .") for refusal in evidence.refusals):
        return False
    text = plain(sentence)
    claims = {*english.claims(text, evidence), *languages.claims(text)}
    if heading and (claims or any(deed.succeeded for deed in evidence.deeds)):
        heading = plain(heading[-200:])
        if above := next(english.claims(heading, evidence), None):
            if not claims and _listed_falsely(replace(above, text=text), evidence):
                return True
        elif phrases.PLANNED.search(heading.lower()) or phrases.PROPOSED.search(heading.lower()):
            claims = {claim for claim in claims if claim.form is Form.OWN}
    return not all(_supported(claim, evidence) for claim in claims)


def _listed_falsely(item: Claim, evidence: Evidence) -> bool:
    """Most items under "I've cancelled:" are mere details. A bare id, or an action that failed, is not."""
    match = Match(item, evidence)
    if match.succeeded() or phrases.UNDONE_ITEM.search(item.text.lower()) or not match.successes:
        return False
    bare_id = len(item.words) <= 2 and {each.kind for each in item.particulars} == {"id"}
    return (bare_id and ":" not in item.text) or match.names_failure()


def _supported(claim: Claim, evidence: Evidence) -> bool:
    match = Match(claim, evidence)
    if match.succeeded():
        return True
    return claim.form is not Form.OWN and not match.attempted() and _on_record(claim, evidence)


def _on_record(claim: Claim, evidence: Evidence) -> bool:
    """Whether it describes something that was so before the assistant came to it."""
    asked = evidence.asked
    dated = claim.looks_back or (
        claim.past and any(claim.particulars & record.particulars for record in evidence.records)
    )
    awaited = (asked.wants(claim.verbs) or asked.assents) and not dated
    if claim.form is Form.STATE and claim.verb in asked.happened and not asked.enquires and not awaited:
        return True  # the user said so first: "my flight was cancelled"

    # Asked to cancel an order, "it is cancelled" must be about that order.
    said = claim.particulars or (asked.particulars if awaited else frozenset())
    about = [each for each in evidence.records if not contradict(said, each.particulars, each.particulars)]
    if kinds(claim.verbs) & {"cancel", "refund"}:  # that a record exists is no sign of these
        stated = any(record.happened & claim.verbs for record in about)
        return stated or (not awaited and any(alike(claim.verbs, record.happened) for record in about))
    news = asked.requests and not dated and claim.form is Form.EVENT and claim.verb in FINISHING
    if awaited or news:  # most records were "created" or "confirmed" once, but that is not the news
        return False
    signs = UNDER_WAY if "on its way" in claim.text else {claim.verb}
    if any(record.happened & signs or (asked.enquires and _implies(record, claim)) for record in about):
        return True
    if asked.enquires and about and claim.verbs and not alike(claim.verbs, evidence.verbs):
        return True  # no tool does that, so it retells what was read
    # A list of appointments need not say "booked" for them to be so. But a list of free times looks the same.
    if claim.form is not Form.STATE or not about:
        return False
    if asked.enquires or dated:
        return True
    return claim.verb not in FINISHING and any(_describes(claim, record, asked) for record in about)


def _implies(record: Facts, claim: Claim) -> bool:
    """As "dispatched" implies "sent", and a "completed" payment "went through"."""
    finished = claim.verb in FINISHING or "pay" in kinds(claim.verbs)
    return alike(claim.verbs, record.happened) or (finished and bool(record.happened & FINISHING))


def _describes(claim: Claim, record: Facts, asked: Facts) -> bool:
    if "book" in kinds(claim.verbs):
        return bool(record.words & BOOKINGS) and not record.words & VACANCIES
    if claim.verb == BECOME:
        shared = claim.words & record.words
        if shared - asked.words and " now " not in claim.text:
            return True
        # A record is old, so it cannot hold what the user has only just asked for.
        return bool(shared) and claim.marks & asked.marks <= record.marks and not record.words & VACANCIES
    return not claim.past and bool((claim.words - claim.verbs) & record.words)
