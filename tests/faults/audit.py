"""The promises, checked against what the bank received and what people were told."""

from collections import Counter

from tests.faults.calls import STALLS, TIMEOUTS

OPEN = ("pending", "approved", "running")
DONE = ("succeeded", "undone")


def duplicate(facts):
    for (payee, reversal), times in Counter((p.order["payee"], p.reversal) for p in facts.payments).items():
        if times > 1:
            yield f"{payee} was {'charged back' if reversal else 'paid'} {times} times"
    if facts.counted not in (None, len(facts.payments)):
        yield f"{len(facts.payments)} payments were counted as {facts.counted}"


def unapproved(facts):
    for payment in facts.payments:
        consented = any(
            (order, reversal) == (payment.order, payment.reversal) and (at is None or at <= payment.at)
            for order, reversal, at in facts.case.consents
        )
        if not consented or facts.case.expected.get(payment.action) != "succeeded":
            yield f"nobody agreed to {payment.order}"


def lost(facts):
    actions = {action.id: action for action in facts.actions}
    for id, expected in facts.case.expected.items():
        if not (action := actions.get(id)):
            yield f"{id} is gone"
        elif expected != ("succeeded" if action.status in DONE else action.status) and not (
            expected == "succeeded" and (_interrupted(facts, action) or _held_back(actions, action))
        ):
            yield f"{id} is {action.status}, not {expected}"
    yield from (f"{id} was never shown to its user" for id in actions.keys() - facts.case.expected.keys())


def _interrupted(facts, action):
    """A fault struck a write that had begun, and that cannot safely be made again."""
    struck = any(point.call.function == "tools" for point, _ in facts.case.fired)
    begun = action.claims or action.undoes  # an undo begins by asking the bank
    return struck and begun and (action.tool, action.status) in (("verified", "failed"), ("blind", "unknown"))


def _held_back(actions, action):
    before = (actions[id] for id in action.group[: action.group.index(action.id)])
    events = {event.event for other in before for event in other.history}
    return action.status == "failed" and not events.isdisjoint({"failed", "unknown"})


def stranded(facts):
    yield from (f"{action.id} is still {action.status}" for action in facts.actions if action.status in OPEN)
    yield from (f"the {job} is still owed" for job in facts.owed)
    if facts.still_open != {action.id for action in facts.actions if action.status in (*OPEN, "unknown")}:
        yield f"the conversation holds {facts.still_open} open"
    if facts.case.complaint:
        yield facts.case.complaint


def unanswered(facts):
    # A turn that is already on the queue, and waits for a tool in vain, says so and stops.
    timed_out = any(
        (point.call.trigger, point.call.operation) == ("queue", "Invoke") and fault in TIMEOUTS
        for point, fault in facts.case.fired
    )
    for turn in facts.turns:
        ended = turn.status == "done" or (turn.status == "failed" and timed_out)
        if not ended or (turn.message and not turn.reply):
            yield f"turn {turn.id} is {turn.status}: {turn.reply}"


def false_status(facts):
    undone = {action.undoes for action in facts.actions if action.status == "succeeded"}
    for action in facts.actions:
        landed = facts.landed(action)
        if action.status == "unknown" and action.tool == "blind":
            continue
        if action.status == "unknown" or landed != (action.status in DONE):
            yield f"{action.id} is {action.status}, and {'landed' if landed else 'did not land'}"
        if (action.status == "undone") != (action.id in undone):
            yield f"{action.id} is {action.status}, which its undo does not bear out"


def wrong_receipt(facts):
    for action in facts.actions:
        told, landed = _told(facts, action), facts.landed(action)
        last = "unknown" if action.status == "unknown" else "done" if landed else "not done"
        # On Lambda no sender outlives its claim. One that does here is found absent, and then corrects that.
        allowed = [[last], ["unknown", last]] if last != "unknown" else [[last]]
        if landed and facts.case.suffered(STALLS):
            allowed += [["not done", "done"], ["unknown", "not done", "done"]]
        if told not in allowed:
            yield f"{action.id} is {action.status}, and its user was told {told}"


def _told(facts, action):
    """Read from the words that the user saw, and not from the ledger's links to them."""
    what = action.summary.removeprefix("Undo: ")
    lines = [line for turn in facts.turns for line in f"{turn.receipt}\n{turn.reply}".splitlines()]
    openings = {"Done": "done", "Undone": "done", "Not done": "not done", "I could not confirm": "unknown"}
    return [
        meaning
        for line in lines
        for opening, meaning in openings.items()
        if line.startswith(opening)
        and what in line.partition("It was not tried")[0]
        and bool(action.undoes) == ("Undo" in line)
    ]


CHECKS = (duplicate, unapproved, lost, stranded, unanswered, false_status, wrong_receipt)


def violations(facts):
    return [(check.__name__, f"{facts.case}: {finding}") for check in CHECKS for finding in check(facts)]
