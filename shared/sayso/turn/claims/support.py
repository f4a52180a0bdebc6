"""Whether the ledger, or a record that was read, bears a claim out."""

from sayso.turn.claims import english
from sayso.turn.claims.claim import Claim, Form
from sayso.turn.claims.clauses import plain
from sayso.turn.claims.evidence import Evidence
from sayso.turn.claims.ledger import Match
from sayso.turn.claims.particulars import contradict
from sayso.turn.claims.verbs import Fit, fit
from sayso.turn.claims.words import stems

# A record that exists is no sign of these.
ENDING = stems("cancel refund")


def unsupported(sentence: str, evidence: Evidence) -> bool:
    """Whether it says or implies that a write happened, although the ledger has no such success."""
    text = plain(sentence)
    if text.startswith(">"):  # a quoted letter or draft speaks for somebody else
        return False
    return not all(_supported(claim, evidence) for claim in set(english.claims(text, evidence)))


def _supported(claim: Claim, evidence: Evidence) -> bool:
    match = Match(claim, evidence)
    if match.succeeded():
        return True
    return claim.form is not Form.OWN and not match.attempted() and _on_record(claim, evidence)


def _on_record(claim: Claim, evidence: Evidence) -> bool:
    asked = evidence.asked
    wanted = (
        asked.requests and fit(claim.verbs or {claim.verb}, asked.words - asked.happened) >= Fit.SAME_KIND
    )
    if claim.form is Form.STATE and claim.verb in asked.happened and not asked.enquires and not wanted:
        return True  # the user said so first: "my flight was cancelled"
    # Asked to cancel an order, "it is cancelled" must be about that order.
    said = claim.particulars or (asked.particulars if wanted else frozenset())
    about = [each for each in evidence.records if not contradict(said, each.particulars, each.particulars)]
    if any(fit(claim.verbs | {claim.verb}, each.happened) >= Fit.SAME_KIND for each in about):
        return True
    # A list of appointments need not say "booked" for them to be so; but a list of free times looks the same.
    describes = asked.enquires or (claim.form is Form.STATE and not wanted and not asked.goes_along)
    return describes and bool(about) and fit(claim.verbs, ENDING) < Fit.SAME_KIND
