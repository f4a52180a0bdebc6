import io
from types import SimpleNamespace

import pytest

from sayso import Ask, Auto, Context, Record, ToolError
from sayso.identity.caller import Rollout
from sayso.records import Mode, RecordSession
from sayso.testing import call


class Goal(Record):
    text: str


@pytest.fixture
def goals(world, bank):
    """A `records_only` write that can be undone. Returns a way to read the goal."""

    @bank.write(summary="Set the goal to {text}", approval=Auto(), records_only=True)
    def set_goal(ctx: Context, text: str) -> Goal:
        """Set the goal."""
        before = ctx.records.get(Goal, "mine") or Goal(id="mine", text="none")
        ctx.records.put(Goal(id="mine", text=text))
        return before

    @set_goal.undo
    def restore(ctx: Context):
        ctx.records.put(ctx.result)

    return lambda: RecordSession(world.runtime.store, "acme", "member", Mode.READ).get(Goal, "mine").text


@pytest.fixture
def payments(bank):
    """An outside write that can be undone."""
    remote = SimpleNamespace(held={}, reversals=[], refuse=False)

    @bank.write(summary="Pay {amount}", approval=lambda amount: Ask(role="manager" if amount > 100 else None))
    def pay(ctx: Context, amount: int):
        """Pay."""
        remote.held[ctx.action_id] = {"amount": amount}

    pay.verify(lambda ctx: remote.held.get(ctx.action_id))

    @pay.undo
    def reverse(ctx: Context):
        if remote.refuse:
            raise ToolError("The bank is closed")
        remote.reversals.append(remote.held.pop(ctx.undoes))

    reverse.verify(lambda ctx: ctx.undoes not in remote.held)
    return remote


def test_an_undo_is_an_audited_verified_action_that_happens_once(world, payments):
    original = world.carry_out(world.propose("pay", amount=5))
    undo = world.undo(original).ok()

    assert world.undo(original).ok()["id"] == undo["id"]
    undo, original = world.member.action(undo), world.member.action(original)
    assert (undo["status"], undo["verified"], undo["undoes"]) == ("succeeded", True, original["id"])
    assert [(event["event"], event["channel"]) for event in undo["history"][:2]] == [
        ("proposed", "api"),
        ("approved", "api"),
    ]
    assert (original["status"], original["undo_id"]) == ("undone", undo["id"])
    assert world.member.messages(original, "receipt") == ["Done: Pay 5.", "Undone: Pay 5."]
    assert payments.reversals == [{"amount": 5}]
    assert world.undo(undo).status == 409


def test_an_undo_needs_the_approvers_that_the_write_needed(world, payments):
    original = world.carry_out(world.propose("pay", amount=500), by=world.manager)
    undo = world.undo(original).ok()

    assert (undo["status"], payments.reversals, len(world.links("manager"))) == ("pending", [], 1)
    assert world.admin.request("POST", f"/v1/actions/{original['id']}/undo").status == 403
    assert world.manager.decide(undo, arguments={"amount": 1}).status == 422
    assert world.carry_out(undo, by=world.manager)["status"] == "succeeded"


def test_an_undo_is_refused_when_verify_finds_something_else_now(world, payments):
    original = world.carry_out(world.propose("pay", amount=5))
    payments.held[original["id"]]["amount"] = 4

    refused = world.undo(original)
    assert (refused.status, payments.reversals) == (409, [])
    assert "the data has changed since" in refused.json["detail"]


def test_a_change_while_the_undo_waits_is_caught_when_it_runs(world, payments):
    original = world.carry_out(world.propose("pay", amount=500), by=world.manager)
    undo = world.undo(original).ok()
    payments.held[original["id"]]["amount"] = 4

    assert "changed since" in world.carry_out(undo, by=world.manager)["error"]
    assert world.member.action(original)["status"] == "succeeded"


def test_an_undo_that_did_nothing_can_be_tried_again(world, payments):
    original = world.carry_out(world.propose("pay", amount=5))
    payments.refuse = True
    assert world.member.action(world.undo(original).ok())["status"] == "failed"
    payments.refuse = False
    assert world.member.action(world.undo(original).ok())["status"] == "succeeded"


def test_records_are_undone_only_from_the_latest_change_back(world, goals):
    first, second = world.propose("set_goal", text="run"), world.propose("set_goal", text="swim")

    assert "changed since" in world.undo(first).json["detail"]
    world.undo(second).ok()
    assert goals() == "run"
    world.undo(first).ok()
    assert goals() == "none"


def test_what_has_not_succeeded_or_has_no_undo_is_refused_with_the_reason(world, payments, bank):
    @bank.write(approval=Auto())
    def shout():
        """Shout."""

    assert "This one is pending" in world.undo(world.propose("pay", amount=5)).json["detail"]
    assert "cannot be undone" in world.undo(world.propose("shout")).json["detail"]


def test_asking_to_undo_reverses_it_in_the_same_turn_once(world, goals):
    original = world.propose("set_goal", text="run")
    turn = world.say("Undo that", original, call("undo_action", action_id=original["id"], more=False))
    world.say("Again", original, call("undo_action", action_id=original["id"]))

    names = [[tool["function"]["name"] for tool in request["tools"]] for request in world.model.requests]
    assert names[:3] == [["set_goal"], ["set_goal", "undo_action"], ["set_goal"]]
    assert (turn["reply"], goals()) == ("Undone: Set the goal to run.", "none")
    assert [action["status"] for action in world.member.actions()] == ["succeeded", "undone"]


def test_the_model_cannot_undo_an_action_of_another_conversation(world, goals):
    elsewhere, here = world.propose("set_goal", text="run"), world.propose("set_goal", text="run")
    assert world.say("Undo", here, call("undo_action", action_id=elsewhere["id"]))["actions"] == []


def test_an_undo_by_asking_that_loses_the_race_with_one_by_api_is_dropped(world, payments):
    original = world.carry_out(world.propose("pay", amount=5))

    def slow_model(_):
        world.member.request("POST", f"/v1/actions/{original['id']}/undo").ok()
        return call("undo_action", more=False)

    assert world.say("Undo that", original, slow_model)["actions"] == []
    world.settle()
    assert (len(world.member.actions()), len(payments.reversals)) == (2, 1)


@pytest.mark.parametrize("mode", ["ask", "shadow", "off"])
def test_the_model_cannot_undo_unasked_with_a_tool_that_is_not_fully_on(world, goals, mode):
    original = world.propose("set_goal", text="run")
    world.runtime.oversight.roll_out("acme", "bank.set_goal", Rollout(mode=mode), by="admin", channel="cli")
    undo = world.propose("undo_action", original)

    assert (undo["status"], goals()) == ("pending", "run")
    assert (world.carry_out(undo)["status"], goals()) == ("succeeded", "none")


def test_a_crash_while_checking_an_edit_or_an_undo_is_no_refusal(world, payments):
    paid, waiting = world.carry_out(world.propose("pay", amount=5)), world.propose("pay", amount=6)
    crashed = {"FunctionError": "Unhandled", "Payload": io.BytesIO()}
    world.tap = lambda name, request, perform: crashed if name == "invoke" else perform()

    answers = [world.undo(paid), world.member.decide(waiting, arguments={"amount": 7})]

    assert [answer.status for answer in answers] == [503, 503]
    assert [world.member.action(each) for each in (paid, waiting)] == [paid, waiting]
