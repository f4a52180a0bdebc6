import json

from sayso.testing import call, calls
from tests.shop import effects


def offered(world, tool):
    functions = (each["function"] for each in world.model.requests[-1]["tools"])
    return next(function for function in functions if function["name"] == tool)["parameters"]["properties"]


def statuses(world, *actions):
    return [world.member.action(action)["status"] for action in actions]


def test_a_correction_supersedes_the_pending_action_and_kills_its_links(world):
    old = world.propose("send_card", text="See you at 3")
    [link] = world.links("member")
    turn = world.say("Make it 4", old, call("send_card", text="See you at 4", replaces=old["id"], more=False))

    assert offered(world, "send_card")["replaces"]["enum"] == [old["id"], "nothing"]
    assert "replaces" not in offered(world, "refund")
    assert turn["reply"] == (
        "Not done, because a correction replaced it: Send a card saying See you at 3.\n\n"
        "Waiting for your approval: Send a card saying See you at 4."
    )
    assert (world.submit(link).status, world.member.decide(old).status) == (409, 409)
    assert world.member.actions("pending") == turn["actions"]
    world.carry_out(turn["actions"][0])
    assert [effect["text"] for effect in effects()] == ["See you at 4"]
    assert not any(world.executions.values())


def test_a_further_request_leaves_the_first_open(world):
    first = world.propose("send_card", text="Ann")
    assert (
        statuses(world, first, world.propose("send_card", first, text="Bob", replaces="nothing"))
        == ["pending"] * 2
    )


def test_when_the_model_does_not_say_which_the_most_alike_is_corrected(world):
    both = calls(*(call("refund", order_id=id, amount=5) for id in ("A1", "B2")))
    first, second = world.say("Refund both", None, both)["actions"]
    world.propose("refund", first, order_id="A1", amount=6)
    assert statuses(world, first, second) == ["superseded", "pending"]


def test_an_unrelated_question_is_answered_and_leaves_the_action_open(world):
    action = world.propose("send_card", text="Hi")
    turn = world.say("What is on order A1?", action, call("find_order", order_id="A1"), "It comes to 40.")
    assert (turn["reply"], statuses(world, action)) == ("It comes to 40.", ["pending"])


def test_a_correction_that_is_refused_leaves_the_action_open(world):
    action = world.propose("refund", order_id="A1", amount=5)
    for amount in (-1, 5000):
        world.say("Change it", action, call("refund", order_id="A1", amount=amount), "I cannot.")
    assert statuses(world, action) == ["pending"]


def test_a_correction_that_loses_the_race_with_an_approval_is_dropped_and_the_model_is_told(world):
    old = world.propose("send_card", text="3")

    def slow_model(_):
        world.member.decide(old).ok()
        return call("send_card", text="4", more=False)

    turn = world.say("Make it 4", old, slow_model, "It is too late to change that.")
    world.settle()

    assert (turn["reply"], len(world.member.actions())) == ("It is too late to change that.", 1)
    assert '"status":"approved"' in world.model.requests[-1]["messages"][4]["content"]
    assert [effect["text"] for effect in effects()] == ["3"]


def test_after_a_rejection_the_model_cannot_propose_the_original_again_on_its_own(world):
    action = world.propose("send_card", text="Hi", more=True)
    world.model.will(call("send_card", text="Hi"), "All right.")
    world.member.decide(action, "reject").ok()
    world.settle()

    assert len(world.member.actions()) == 1
    assert world.propose("send_card", action, text="Hi")["status"] == "pending"  # the user asks anew


def test_after_an_edit_the_model_is_told_the_new_arguments_and_cannot_propose_the_old(world):
    action = world.propose("send_card", text="Hi", more=True)
    world.model.will(call("send_card", text="Hi"), "All right.")
    world.member.decide(action, arguments={"text": "Hello"}).ok()
    world.settle()

    told = json.loads(world.model.requests[1]["messages"][-1]["content"])
    assert 'changed the arguments to {"text": "Hello"}' in told["note"]
    assert len(world.member.actions()) == 1
