import json
from dataclasses import dataclass
from datetime import date

import pytest

from sayso import Ask, Assistant, Auto, Context, Deny, ToolError
from sayso.testing import call, calls
from tests.shop import Note, effects
from tests.world import Crash, aws_error


def test_a_refusal_from_the_tool_is_a_failure_with_its_message(world):
    world.model.otherwise = "Try another card."
    action = world.carry_out(world.propose("refund", order_id="declined", amount=5))

    assert (action["status"], action["error"]) == ("failed", "The card was declined")
    assert world.member.messages(action)[-2:] == [
        "Not done: Refund 5 on order declined. The card was declined.",
        "Try another card.",
    ]


def test_verify_settles_a_write_whose_answer_was_lost(world):
    action = world.carry_out(world.propose("refund", order_id="answer-lost", amount=5))
    assert (action["status"], action["verified"], len(effects())) == ("succeeded", True, 1)


def test_verify_settles_a_write_that_never_left_and_the_exception_stays_private(world):
    world.model.otherwise = "Sorry."
    action = world.carry_out(world.propose("refund", order_id="never-sent", amount=5))

    assert (action["status"], action["error"]) == ("failed", "The bank has no such refund")
    assert "secret-host" not in json.dumps([action, world.model.requests])


def test_without_verify_a_write_that_returned_is_done_but_not_verified(world):
    action = world.carry_out(world.propose("send_card", text="Hi"))
    assert (action["status"], action["verified"]) == ("succeeded", False)
    assert action["receipt"] == "Done: Send a card saying Hi."


def test_an_outcome_that_cannot_be_established_is_unknown_and_never_retried(world):
    world.model.will(
        call("send_card", text="answer-lost"), call("send_card", text="answer-lost"), "Do check."
    )
    [action] = world.member.say("Send it")["actions"]
    world.carry_out(action)
    world.wait(days=2)

    assert [each["id"] for each in world.admin.actions()] == [action["id"]]
    assert [each["status"] for each in world.admin.actions("unknown")] == ["unknown"]
    assert "could not confirm" in world.member.messages(action, "receipt")[0]
    assert len(effects()) == 1


@pytest.mark.parametrize("unsure", [None, False, []])
def test_verify_is_asked_again_and_a_late_success_settles_an_unknown(world, bank, unsure):
    runs, found = [], [unsure]

    @bank.write
    def pay():
        """Pay."""
        runs.append(1)

    pay.verify(lambda: found[0])
    action = world.carry_out(world.propose("pay"))
    assert action["status"] == "running"
    for _ in range(3):
        world.wait(seconds=20)
    assert world.member.action(action)["status"] == "unknown"

    found[0] = {"id": 7}
    world.wait(minutes=2)
    action = world.member.action(action)
    assert (action["status"], action["verified"], action["result"], runs) == (
        "succeeded",
        True,
        {"id": 7},
        [1],
    )
    assert world.member.messages(action, "receipt")[-1] == "Done: Pay."


def test_an_idempotent_write_is_rerun_with_the_same_key(world, bank):
    keys = []

    @bank.write(idempotent=True)
    def pay(ctx: Context):
        """Pay."""
        keys.append(ctx.action_id)
        if len(keys) < 3:
            raise ConnectionError

    action = world.carry_out(world.propose("pay"))
    for _ in range(2):
        world.wait(seconds=10)

    assert world.member.action(action)["status"] == "succeeded"
    assert keys == [action["id"]] * 3


def test_a_refusal_of_a_second_attempt_does_not_prove_that_the_first_failed(world, bank):
    errors = [ToolError("Already paid"), ConnectionError()]

    @bank.write(idempotent=True)
    def pay():
        """Pay."""
        raise errors.pop()

    action = world.carry_out(world.propose("pay"))
    world.wait(seconds=10)
    assert world.member.action(action)["status"] == "unknown"


def test_after_a_crash_nothing_happens_until_the_claim_has_run_out(world, bank):
    runs = []

    @bank.write
    def pay():
        """Pay."""
        runs.append(1)
        raise Crash

    pay.verify(lambda: {"payments": len(runs)})
    action = world.propose("pay")
    with pytest.raises(Crash):
        world.carry_out(action)

    world.wait(seconds=60)
    assert world.member.action(action)["status"] == "running"
    world.wait(seconds=30)
    assert world.member.action(action)["result"] == {"payments": 1}


def test_a_stalled_write_that_wakes_after_the_sweeper_corrects_the_ledger(world, bank):
    @bank.write
    def pay():
        """Pay."""
        world.wait(minutes=5)
        return "paid"

    action = world.carry_out(world.propose("pay"))
    assert [event["event"] for event in action["history"]][-3:] == ["running", "unknown", "succeeded"]
    assert world.member.messages(action, "receipt")[-1] == "Done: Pay."


def test_verify_is_given_the_result_in_its_own_type_on_later_looks_too(world, bank):
    @dataclass
    class Payment:
        on: date

    seen = []

    @bank.write
    def pay() -> Payment:
        """Pay."""
        return Payment(date(2027, 1, 5))

    pay.verify(lambda ctx: seen.append(ctx.result))
    world.carry_out(world.propose("pay"))
    world.wait(seconds=3)
    assert seen == [Payment(date(2027, 1, 5))] * 2


@pytest.mark.parametrize("result", [object(), "x" * 2_000_000, b"\xff", "\ud800"], ids=lambda r: repr(r)[:8])
def test_a_result_that_cannot_be_stored_never_blocks_the_status(world, bank, result):
    @bank.write(receipt="Paid {result.id}")
    def pay():
        """Pay."""
        return result

    action = world.carry_out(world.propose("pay"))
    assert (action["status"], action["receipt"]) == ("succeeded", "Done: Pay.")
    assert "omitted" in action["result"]


@pytest.mark.parametrize("bucket_works", [True, False])
def test_a_result_too_big_for_an_item_goes_to_the_bucket(world, bank, bucket_works):
    @bank.write
    def pay():
        """Pay."""
        return "x" * 600_000

    def tap(name, request, perform):
        if name == "put_object" and not bucket_works:
            raise aws_error("ServiceUnavailable")
        return perform()

    world.tap = tap
    action = world.carry_out(world.propose("pay"))
    assert action["status"] == "succeeded"
    assert (action["result"] == "x" * 600_000) == bucket_works


def test_prepare_runs_once_and_what_it_resolved_is_what_runs(world, bank):
    days, paid = iter([date(2027, 1, 8), date(2027, 1, 15)]), []

    @bank.write(summary="Pay on {day:%d %B}")
    def pay(day: date, fee: int = 2):
        """Pay."""
        paid.append((day, fee))

    @pay.prepare
    def resolve(when: str):
        return {"day": next(days)}

    action = world.carry_out(world.propose("pay", when="Friday"))

    assert list(world.model.requests[0]["tools"][0]["function"]["parameters"]["properties"]) == [
        "when",
        "more",
    ]
    assert (action["summary"], action["arguments"]) == ("Pay on 08 January", {"day": "2027-01-08", "fee": 2})
    assert paid == [(date(2027, 1, 8), 2)]


def test_a_hook_cannot_change_what_was_approved(world, bank):
    paid = []

    @bank.write
    async def pay(to: list[str]):
        """Pay."""
        paid.extend(to)

    pay.check(lambda to: to.append("thief"))
    action = world.carry_out(world.propose("pay", to=["ann"]))
    assert paid == action["arguments"]["to"] == ["ann"]


def raising(error):
    raise error


@pytest.mark.parametrize(
    ("rule", "later", "cause"),
    [
        ("check", lambda: raising(ToolError("The account is closed")), "The account is closed"),
        ("check", lambda: False, "not possible"),
        ("policy", lambda: Deny("Frozen"), "Frozen"),
        ("policy", lambda: Ask(role="manager"), "needs an approval"),
        ("policy", lambda: raising(KeyError()), "went wrong"),
        ("policy", lambda: True, "went wrong"),
    ],
)
def test_check_and_policy_are_asked_again_at_execution(world, bank, rule, later, cause):
    rules, runs = {"check": lambda: None, "policy": Ask}, []

    @bank.write(approval=lambda: rules["policy"]())
    def pay():
        """Pay."""
        runs.append(1)

    pay.check(lambda: rules["check"]())
    action = world.propose("pay")
    rules[rule] = later
    action = world.carry_out(action)

    assert (action["status"], runs) == ("failed", [])
    assert cause in action["error"]


def test_an_error_in_a_policy_proposes_nothing(world, bank):
    @bank.write(approval=lambda amount: Auto() if 1 / amount else Ask())
    def pay(amount: int):
        """Pay."""
        pytest.fail("It ran")

    world.model.will(call("pay", amount=0))
    assert world.member.say("Pay", assistant="bank")["actions"] == []


@pytest.mark.parametrize(
    ("change", "outcome"),
    [("docstring", None), ("version", "was changed"), ("schema", "was changed"), ("removal", "was removed")],
)
def test_a_deploy_that_changes_a_tool_fails_its_waiting_actions_unrun(world, bank, change, outcome):
    runs = []

    @bank.write
    def pay(amount: int):
        """Pay."""

    action = world.propose("pay", amount=5)

    number = float if change == "schema" else int

    def pay(amount: number):  # noqa: F811
        """Reworded.

        Args:
            amount: In pounds.
        """
        runs.append(amount)

    later = Assistant("bank", instructions="")
    if change != "removal":
        later.write(version=2 if change == "version" else 1)(pay)
    world.deploy(later)
    action = world.carry_out(action)

    assert (action["status"], runs) == (("failed", []) if outcome else ("succeeded", [5]))
    assert (outcome or "") in (action["error"] or "")


def test_nothing_runs_for_a_requester_who_has_been_disabled(world):
    action = world.propose("refund", order_id="A1", amount=500)
    world.runtime.directory.put_user("acme", "member", disabled=True)
    world.manager.decide(action).ok()
    world.settle()
    assert (world.manager.action(action)["status"], effects()) == ("failed", [])


def two_refunds(world, first):
    world.model.otherwise = "I see."
    world.model.will(calls(*(call("refund", order_id=id, amount=5, more=False) for id in (first, "second"))))
    return world.member.say("Refund both")["actions"]


def test_actions_from_one_step_run_in_the_order_proposed(world):
    first, second = two_refunds(world, "first")
    assert world.carry_out(second)["status"] == "approved"
    world.carry_out(first)
    assert [effect["order_id"] for effect in effects()] == ["first", "second"]


def test_a_failure_fails_the_later_actions_unrun_and_the_model_is_called_once(world):
    first, second = two_refunds(world, "declined")
    world.carry_out(first)
    second = world.carry_out(second)

    assert (second["status"], effects(), len(world.model.requests)) == ("failed", [], 2)
    assert "the step before it failed" in second["error"]


def test_a_rejected_action_does_not_hold_back_an_approved_one(world):
    first, second = two_refunds(world, "first")
    world.carry_out(second)
    world.member.decide(first, "reject").ok()
    world.settle()
    assert [effect["order_id"] for effect in effects()] == ["second"]


def test_the_sweeper_makes_up_for_queues_and_workflows_that_are_down(world):
    def tap(name, request, perform):
        if name in ("send_message", "start_execution", "send_task_success"):
            raise aws_error("ServiceUnavailable")
        return perform()

    working, world.tap = world.tap, tap
    action = world.carry_out(world.propose("send_card", text="Hi"))
    assert action["status"] == "approved"

    world.tap = working
    world.wait(minutes=1)
    assert world.member.action(action)["status"] == "succeeded"


def test_a_job_that_keeps_failing_is_sent_ever_more_rarely_and_then_parked(world):
    world.member.decide(world.propose("send_card", text="Hi")).ok()
    world.queue.clear()

    def sweeps(count, seconds):
        sent = []
        for _ in range(count):
            world.time.shift(seconds)
            sent.append(world.invoke_function("sweeper", {})["sent"])
        return sent

    assert sweeps(8, 61) == [2, 2, 2, 0, 2, 0, 0, 2]
    assert sweeps(28, 3610)[-3:] == [0, 0, 0]
    assert {job["kind"] for job in world.admin.get("/v1/parked-jobs")["items"]} == {"advance", "ask"}


def test_a_write_is_reported_even_if_its_turn_can_never_go_on(world):
    def die(name, request, perform):
        answer = perform()
        if name == "invoke" and "advance" in request["Payload"]:
            raise Crash
        return answer

    working, world.tap = world.tap, die
    with pytest.raises(Crash):
        world.propose("ping", host="a")
    world.tap = working
    world.deploy(Assistant("another", instructions=""))
    world.wait(minutes=2)

    [action] = world.member.actions()
    assert world.member.messages(action)[-1].startswith("Done: Ping a.")


@pytest.mark.parametrize("depth", [20, 197, 198, 200])
def test_deep_nesting_never_makes_an_action_unreadable(world, bank, depth):
    deep = json.loads("[" * depth + "1" + "]" * depth)

    @bank.write
    def store(value: list):
        """Store."""
        return deep

    action = world.propose("store", value=[])
    assert world.member.decide(action, arguments={"value": deep}).status in (200, 400, 422)
    assert world.carry_out(world.member.action(action))["status"] == "succeeded"
    assert world.admin.get("/v1/audit")["items"]


@pytest.mark.parametrize("first", ["rejected", "denied", "superseded", "succeeded"])
def test_an_unasked_write_runs_only_if_the_one_before_it_did(world, first):
    world.model.otherwise = "I see."
    step = calls(
        call("refund", order_id="A1", amount=5000 if first == "denied" else 5), call("ping", host="a")
    )
    refund, ping = world.say("Refund it, then confirm", None, step)["actions"]
    if first == "superseded":
        world.propose("refund", refund, order_id="A1", amount=6)
    else:
        world.member.decide(refund, "approve" if first == "succeeded" else "reject")
    world.settle()

    assert world.member.action(refund)["status"] == first
    assert world.member.action(ping)["status"] == ("succeeded" if first == "succeeded" else "failed")


def test_an_unasked_write_behind_a_repeat_of_a_pending_action_asks(world):
    pending = world.propose("send_card", text="Hi")
    turn = world.say(
        "Do it, then confirm", pending, calls(call("send_card", text="Hi"), call("ping", host="a"))
    )
    assert ([action["status"] for action in turn["actions"]], effects()) == (["pending"] * 2, [])


def test_a_refusal_from_the_records_is_no_proof_that_an_outside_write_did_nothing(world, bank):
    paid = []

    @bank.write
    def pay(ctx: Context):
        """Pay."""
        paid.append(1)
        ctx.records.add(Note(text="x" * 200_000))

    pay.verify(lambda: paid)
    assert world.carry_out(world.propose("pay"))["status"] == "succeeded"
