"""The ways in which an action can go, as its people see them."""

from concurrent.futures import ThreadPoolExecutor

from tests.faults.actor import insist
from tests.faults.calls import Fault
from tests.faults.case import Story

TOOLS = ("verified", "idempotent", "blind", "recorded")
OUTSIDE = TOOLS[:3]


def automatic(actor):
    yield from actor.propose("nobody")


def approved(actor):
    [action] = yield from actor.propose("member")
    yield from actor.approve(action)


def approved_by_link(actor):
    [action] = yield from actor.propose("manager")
    yield from actor.approve_by_link(action)


def edited(actor):
    [action] = yield from actor.propose("manager")
    yield from actor.approve(action, by=actor.manager, amount=7)


def rejected(actor):
    [action] = yield from actor.propose("member")
    (yield from insist(lambda: actor.member.decide(action, "reject", reason="Too much"))).ok()
    actor.expect(action, "rejected")


def expired(actor):
    [action] = yield from actor.propose("member, at once")
    actor.expect(action, "expired")


def superseded(actor):
    [first] = yield from actor.propose("member")
    [second] = yield from actor.propose("member", amount=20)
    actor.expect(first, "superseded")
    late = yield from insist(lambda: actor.member.decide(first))
    assert late.status == 409, "A replaced action could still be approved"
    yield from actor.approve(second)


def undone(actor):
    [action] = yield from actor.propose("member")
    yield from actor.approve(action)
    if (yield from actor.outcome(action)) == "succeeded":
        yield from actor.undo(action)


def approved_backwards(actor):
    """Two from one step: the second has to wait for the first."""
    for action in reversed((yield from actor.propose("member", payees=("Ana", "Ben")))):
        yield from actor.approve(action)
        yield


def crashed(actor):
    """Recovery makes writes of its own, and they can go wrong too."""
    actor.case.mishaps["Pay"] = Fault.KILL_AFTER
    yield from automatic(actor)


def turn_retried(actor):
    """The turn dies with the model's first answer in hand, and gets another on its second try."""
    actor.case.mishaps["Invoke"] = Fault.KILL_AFTER
    yield from automatic(actor)


def slow_to_show(actor):
    """The bank cannot tell until after the action has gone to a person as unknown."""
    actor.case.lag = 4
    yield from approved(actor)


def approved_twice(actor):
    yield from _race(actor, "approve", "approve")


def approved_and_rejected(actor):
    yield from _race(actor, "approve", "reject")


def _race(actor, *verdicts):
    [action] = yield from actor.propose("member")
    actor.consent(action)
    while True:
        with ThreadPoolExecutor() as pool:
            statuses = list(pool.map(lambda verdict: actor.member.decide(action, verdict).status, verdicts))
        if max(statuses) < 500:
            break
        yield
    winners = {verdict for verdict, status in zip(verdicts, statuses, strict=True) if status == 200}
    assert len(winners) == 1, f"{verdicts} were answered with {statuses}"
    actor.expect(action, "succeeded" if winners == {"approve"} else "rejected")


def told_with(tools, *stories):
    return [Story(tell, tool) for tell in stories for tool in tools]


STORIES = [
    *told_with(TOOLS, automatic, approved, approved_by_link, edited, rejected, expired, superseded),
    *told_with(("verified", "blind"), approved_backwards),
    *told_with(("verified", "recorded"), undone),
    *told_with(("verified",), slow_to_show),
]
# These begin with a fault of their own.
RECOVERIES = [*told_with(OUTSIDE, crashed), Story(turn_retried, "blind")]
# Their calls differ from run to run, so only the soak can use them.
RACES = told_with(TOOLS, approved_twice, approved_and_rejected)
