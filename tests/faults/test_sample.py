"""A few cells of the matrix, and proof that the audit notices each kind of violation."""

from copy import deepcopy
from datetime import timedelta

import pytest

from tests.faults import audit
from tests.faults.calls import Fault
from tests.faults.case import Case, Story
from tests.faults.facts import gather
from tests.faults.matrix import Cell, discover, sabotaged_claim
from tests.faults.stage import open_stage
from tests.faults.stories import OUTSIDE, approved, automatic


@pytest.fixture(scope="module")
def played():
    """The facts of each case: by tool and fault, and `clean` for one that met none."""
    with open_stage(tenants=1, minutes=5) as stage:
        points = discover(stage.play([Case(Story(automatic, tool)) for tool in OUTSIDE]))
        cases = {
            (story.tool, fault): Cell(story, point, fault).case()
            for story, point in points
            for fault in (Fault.KILL_BEFORE, Fault.KILL_AFTER)
            if point.call.operation == "Pay"
        }
        cases |= {"sabotaged": sabotaged_claim(points).case(), "clean": Case(Story(approved, "verified"))}
        stage.play(cases.values())
        return dict(zip(cases, gather(stage, cases.values()), strict=True))


@pytest.mark.parametrize(
    ("tool", "fault", "status", "payments"),
    [
        ("verified", Fault.KILL_BEFORE, "failed", 0),
        ("verified", Fault.KILL_AFTER, "succeeded", 1),
        ("idempotent", Fault.KILL_BEFORE, "succeeded", 1),
        ("idempotent", Fault.KILL_AFTER, "succeeded", 1),
        ("blind", Fault.KILL_BEFORE, "unknown", 0),
        ("blind", Fault.KILL_AFTER, "unknown", 1),
    ],
)
def test_a_sender_that_is_killed_ends_in_the_truth(played, tool, fault, status, payments):
    facts = played[tool, fault]
    assert facts.case.suffered([fault])
    assert ([action.status for action in facts.actions], len(facts.payments)) == ([status], payments)
    assert audit.violations(facts) == []


def test_a_claim_without_its_condition_is_caught_paying_twice(played):
    assert list(audit.duplicate(played["sabotaged"])) == ["Ana was paid 2 times"]


@pytest.mark.parametrize(
    ("check", "spoil"),
    [
        (audit.unapproved, lambda facts: facts.payments[0].order.update(amount=11)),
        (
            audit.unapproved,
            lambda facts: setattr(paid := facts.payments[0], "at", paid.at - timedelta(minutes=1)),
        ),
        (audit.lost, lambda facts: facts.actions.clear()),
        (audit.lost, lambda facts: setattr(facts.actions[0], "status", "failed")),
        (audit.stranded, lambda facts: setattr(facts.actions[0], "status", "running")),
        (audit.stranded, lambda facts: facts.owed.append("turn job")),
        (audit.unanswered, lambda facts: setattr(facts.turns[0], "status", "running")),
        (audit.false_status, lambda facts: facts.payments.clear()),
        (audit.false_status, lambda facts: setattr(facts.actions[0], "status", "unknown")),
        (audit.wrong_receipt, lambda facts: facts.payments.clear()),
        (audit.wrong_receipt, lambda facts: facts.turns.pop()),
        (audit.wrong_receipt, lambda facts: facts.turns.append(facts.turns[-1])),
    ],
)
def test_the_audit_notices_facts_that_were_spoilt(played, check, spoil):
    facts = deepcopy(played["clean"])
    assert audit.violations(facts) == []
    spoil(facts)
    assert list(check(facts))
