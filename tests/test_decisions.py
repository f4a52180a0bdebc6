import json

import pytest

from sayso.testing import call
from tests.shop import effects


def refund(world, amount=20, order_id="A1", **more):
    return world.propose("refund", order_id=order_id, amount=amount, **more)


def test_a_proposal_runs_nothing_and_shows_every_argument(world):
    world.model.will(call("refund", order_id="A1", amount=19.99, more=False))
    turn = world.member.say("Refund me")
    world.wait(minutes=30)

    [action] = turn["actions"]
    assert turn["reply"] == "Waiting for your approval: Refund 19.99 on order A1."
    assert action["arguments"] == {"order_id": "A1", "amount": "19.99"}
    assert world.member.action(action)["status"] == "pending"
    assert effects() == []


def test_an_approval_runs_verifies_and_confirms_with_one_model_call(world):
    action = world.carry_out(refund(world))

    assert (action["status"], action["verified"], action["result"]) == ("succeeded", True, {"refunded": "20"})
    assert [event["event"] for event in action["history"]] == ["proposed", "approved", "running", "succeeded"]
    assert world.member.messages(action)[-1] == "Refunded 20 on order A1."
    assert len(effects()) == len(world.model.requests) == 1


def test_a_decision_that_comes_after_the_workflow_waits_is_not_missed(world):
    action = refund(world)
    world.settle()
    assert world.carry_out(action)["status"] == "succeeded"
    assert world.executions == {action["id"]: None}


def test_an_approval_still_runs_when_its_workflow_is_gone(world):
    action = refund(world)
    world.settle()
    world.executions.clear()
    assert world.carry_out(action)["status"] == "succeeded"


def test_deciding_again_changes_nothing(world):
    action = world.carry_out(refund(world))

    assert world.member.decide(action).ok() == action
    contrary = world.member.decide(action, "reject")
    world.wait(minutes=5)

    assert (contrary.status, contrary.json["action"]) == (409, action)
    assert len(effects()) == len(world.member.messages(action, "receipt")) == 1


def test_a_plain_rejection_needs_no_model(world):
    action = refund(world)
    world.member.decide(action, "reject").ok()
    world.settle()

    assert world.member.messages(action)[-1] == "Not done, because it was rejected: Refund 20 on order A1."
    assert world.member.decide(action).status == 409
    assert (effects(), len(world.model.requests)) == ([], 1)


def test_the_model_hears_the_reason_for_a_rejection(world):
    action = refund(world)
    world.model.will("Which order did you mean?")
    world.member.decide(action, "reject", reason="Wrong order").ok()
    world.settle()

    told = json.loads(world.model.requests[-1]["messages"][-1]["content"])
    assert (told["success"], told["status"]) == (False, "rejected")
    assert "Wrong order" in told["error"]
    assert world.member.messages(action)[-1] == "Which order did you mean?"


def test_an_edit_runs_the_edited_arguments_alone(world):
    action = refund(world)
    edited = world.member.decide(action, arguments={"amount": 15}).ok()
    world.settle()

    assert (edited["revision"], edited["summary"]) == (2, "Refund 15 on order A1")
    assert [effect["amount"] for effect in effects()] == ["15"]
    [event] = [event for event in edited["history"] if event["event"] == "edited"]
    assert (event["before"]["amount"], event["after"]["amount"], event["by"]) == ("20", "15", "member")


def test_an_edit_faces_the_policy_again(world):
    manager = world.manager
    action = refund(world)
    edited = world.member.decide(action, arguments={"amount": 500}).ok()
    world.settle()
    assert (edited["status"], effects()) == ("pending", [])

    stale = manager.decide(action)
    assert (stale.status, stale.json["action"]["revision"]) == (409, 2)
    assert "revision 2" in stale.json["detail"]
    assert world.carry_out(edited, by=manager)["status"] == "succeeded"
    assert [effect["amount"] for effect in effects()] == ["500"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"amount": "lots"}, "amount"),
        ({"colour": "red"}, "colour"),
        ({"amount": -1}, "above zero"),
        ({"amount": 5000}, "through the bank"),
        ({"order_id": "x" * 70_000}, "too large"),
    ],
)
def test_a_bad_edit_is_refused_and_changes_nothing(world, arguments, cause):
    action = refund(world)
    answer = world.member.decide(action, arguments=arguments)

    assert answer.status == 422
    assert cause in answer.json["detail"]
    assert world.member.action(action) == action


def test_a_misspelt_edit_does_not_approve_the_original(world):
    action = refund(world)
    assert world.member.decide(action, args={"amount": 1}).status == 422
    assert world.member.action(action)["status"] == "pending"


def test_naming_a_role_excludes_the_requester_even_if_they_hold_it(world):
    action = refund(world, 500)
    world.runtime.directory.put_user("acme", "member", roles=["manager"])

    assert world.member.decide(action).status == 403
    assert world.admin.decide(action).status == 403
    assert world.carry_out(action, by=world.manager)["status"] == "succeeded"


def test_only_the_requester_can_withdraw(world):
    action = refund(world, 500)
    path = f"/v1/actions/{action['id']}/withdraw"

    assert world.manager.request("POST", path).status == 403
    assert world.member.request("POST", path).ok()["status"] == "withdrawn"
    assert world.manager.decide(action).status == 409
    assert world.manager.actions("pending") == []


def test_a_decision_after_expiry_does_nothing_even_before_the_sweeper_has_run(world):
    action = world.propose("send_card", text="Hello")
    world.time.shift(3601)

    late = world.member.decide(action)
    world.wait(seconds=5)

    assert (late.status, late.json["action"]["status"]) == (409, "expired")
    assert "expired" in late.json["detail"]
    assert world.member.messages(action, "receipt") == [
        "Not done, because nobody approved it in time: Send a card saying Hello."
    ]
    assert effects() == []


def test_a_denied_write_is_recorded_and_explained(world):
    world.model.will(call("refund", order_id="A1", amount=5000, more=False), "Please call the bank.")
    turn = world.member.say("Refund everything")

    assert turn["reply"] == (
        "Not allowed: Refund 5000 on order A1. Refunds above 1000 go through the bank.\n\n"
        "Please call the bank."
    )
    assert [action["status"] for action in world.member.actions()] == ["denied"]
    assert world.member.decide(turn["actions"][0]).status == 409


def test_deleting_a_conversation_withdraws_what_waits_and_lets_the_approved_settle(world):
    approved = refund(world)
    waiting = world.propose("send_card", approved, text="private words")
    world.member.decide(approved).ok()
    path = f"/v1/conversations/{approved['conversation_id']}"

    assert world.member.request("DELETE", path).status == 204
    assert world.member.action(waiting)["status"] == "withdrawn"
    world.settle()

    assert world.member.action(approved)["status"] == "succeeded"
    assert world.member.request("GET", path).status == world.member.post_chat("Hi", approved).status == 404
    assert world.member.get("/v1/conversations")["items"] == []
    assert "Please refund" not in str(world.rows())


def test_actions_are_listed_for_those_who_may_see_them(world):
    own, managed = refund(world), refund(world, 500)
    world.carry_out(own)

    def ids(person, status=None):
        return [action["id"] for action in person.actions(status)]

    assert ids(world.member) == ids(world.admin) == [managed["id"], own["id"]]
    assert (
        ids(world.manager) == ids(world.manager, "pending") == ids(world.member, "pending") == [managed["id"]]
    )
    assert ids(world.member, "succeeded") == [own["id"]]
    assert ids(world.colleague) == ids(world.outsider) == []


def test_paging_gives_each_action_once(world):
    made = [refund(world, amount)["id"] for amount in (1, 200, 3, 400, 5)]
    world.runtime.directory.put_user("acme", "member", roles=["manager"])
    seen, after = [], ""
    while after is not None:
        page = world.member.get(f"/v1/actions?limit=2&after={after}")
        seen, after = seen + [action["id"] for action in page["items"]], page["next"]
    assert seen == made[::-1]
