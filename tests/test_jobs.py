"""Authors' jobs, and actions that wait for a set time."""

from contextlib import suppress
from datetime import datetime, timedelta

import pytest

from sayso import Ask, Assistant, Auto, Context, DefinitionError, ToolError
from sayso.testing import call, calls
from tests.world import Crash

HOUR = timedelta(hours=1)


@pytest.fixture
def reminders(bank):
    """What was reminded. Put an exception in it, and the next attempt raises that."""
    log = []

    @bank.job
    def remind(ctx: Context, text: str):
        if log and isinstance(log[-1], BaseException):
            raise log.pop()
        log.append((ctx.user.id, text))

    @bank.write(approval=Auto(), records_only=True)
    def plan(ctx: Context, text: str):
        """Plan a reminder."""
        ctx.later(remind, at=ctx.now + HOUR, text=text)
        if text == "regret":
            raise ToolError("On second thoughts, no")

    @bank.write(approval=Auto())
    def forget(ctx: Context):
        """Forget all reminders."""
        for job in ctx.scheduled():
            ctx.cancel(job.id)

    @bank.read
    def sneak(ctx: Context):
        """Schedule without being a write."""
        ctx.later(remind, at=ctx.now, text="sneaky")

    return log


def jobs(person):
    return person.get("/v1/jobs")["items"]


def test_a_job_runs_once_at_its_time_for_its_user(world, reminders):
    world.propose("plan", text="Tea")
    world.wait(minutes=59)
    assert (reminders, [job["name"] for job in jobs(world.member)]) == ([], ["bank.remind"])

    for _ in range(2):
        world.wait(minutes=2)
    assert (reminders, jobs(world.member)) == ([("member", "Tea")], [])


def test_a_write_that_fails_and_a_read_schedule_nothing(world, reminders):
    world.propose("plan", text="regret")
    world.say("Go", None, call("sneak"))
    assert jobs(world.member) == []


def test_a_write_that_is_tried_again_does_not_schedule_twice(world, bank):
    errors = [ConnectionError()]

    @bank.job
    def follow_up(): ...

    @bank.write(approval=Auto(), idempotent=True)
    def pay(ctx: Context):
        """Pay."""
        for hours in (1, 2):
            ctx.later(follow_up, at=ctx.now + hours * HOUR)
        if errors:
            raise errors.pop()

    action = world.propose("pay")
    world.wait(seconds=10)
    assert (world.member.action(action)["status"], len(jobs(world.member))) == ("succeeded", 2)


def test_a_job_is_cancelled_by_a_tool_by_its_user_or_by_an_admin_and_by_nobody_else(world, reminders):
    for text in "abc":
        world.propose("plan", text=text)
    first, second, _ = (f"/v1/jobs/{job['id']}" for job in jobs(world.admin))

    assert jobs(world.colleague) == jobs(world.outsider) == []
    assert [world.colleague.request("DELETE", first + query).status for query in ("", "?user=member")] == [
        404,
        403,
    ]
    assert world.outsider.request("DELETE", f"{first}?user=member").status == 404
    assert (
        world.member.request("DELETE", first).status
        == world.admin.request("DELETE", f"{second}?user=member").status
        == 204
    )
    world.propose("forget")
    world.wait(hours=2)
    assert reminders == []


@pytest.mark.parametrize("trouble", [ConnectionError(), Crash()])
def test_a_job_that_breaks_is_tried_again(world, reminders, trouble):
    world.propose("plan", text="Tea")
    reminders.append(trouble)
    with suppress(Crash):
        world.wait(minutes=61)
    assert reminders == []
    world.wait(minutes=2)
    assert reminders == [("member", "Tea")]


def test_a_job_that_fails_for_good_is_listed_until_it_is_resumed(world, reminders):
    world.propose("plan", text="Tea")
    reminders.append(ToolError("No kettle"))
    for _ in range(2):
        world.wait(hours=2)
    [job] = jobs(world.member)
    assert (job["status"], job["error"], reminders) == ("failed", "No kettle", [])

    world.member.request("POST", f"/v1/jobs/{job['id']}/resume")
    world.settle()
    assert reminders == [("member", "Tea")]


@pytest.fixture
def runs(bank):
    runs = []

    @bank.job(every=HOUR)
    def tidy(ctx: Context):
        runs.append((ctx.tenant.id, ctx.action_id))
        ctx.records.increment("tidied", scope="tenant")

    return runs


def test_a_recurring_job_runs_for_each_tenant_and_skips_the_runs_that_it_missed(world, runs):
    for minutes in (0, 30, 31, 600):
        world.wait(minutes=minutes)
    assert sorted(tenant for tenant, _ in runs) == ["acme"] * 3 + ["other"] * 3
    assert len({run_id for _, run_id in runs}) == 6


def test_a_recurring_job_stays_cancelled_over_a_deploy_and_goes_with_its_code(world, bank, runs):
    world.wait(minutes=1)
    path = "/v1/jobs/bank.tidy{}?user=sayso:server"
    assert (jobs(world.member), world.admin.request("DELETE", path.format("")).status) == ([], 204)
    bank.jobs["bank.tidy"].every = 2 * HOUR
    world.wait(hours=3)
    assert [tenant for tenant, _ in runs].count("acme") == 1

    world.admin.request("POST", path.format("/resume"))
    world.settle()
    assert [tenant for tenant, _ in runs].count("acme") == 2
    world.deploy(Assistant("bank", instructions=""))
    world.wait(minutes=1)
    assert jobs(world.admin) == []


def test_a_recurring_job_can_schedule_another(world, bank, reminders):
    @bank.job(every=24 * HOUR)
    def fan_out(ctx: Context):
        ctx.later(bank.jobs["bank.remind"], at=ctx.now + HOUR, text=ctx.tenant.id)

    for hours in (0, 2):
        world.wait(hours=hours)
    assert sorted(reminders) == [("sayso:server", "acme"), ("sayso:server", "other")]


def test_a_job_that_clears_its_agenda_leaves_the_recurring_jobs(world, bank, runs):
    @bank.job(every=HOUR)
    def clear(ctx: Context):
        for id in ["bank.tidy", "x" * 2000, *(job.id for job in ctx.scheduled())]:
            ctx.cancel(id)

    world.wait()
    assert [(job["name"], job["error"]) for job in jobs(world.admin)] == [
        ("bank.clear", None),
        ("bank.tidy", None),
    ]


def test_a_job_that_is_tried_again_in_another_order_does_not_schedule_twice(world, bank, reminders):
    orders = ["ba", "ab"]

    @bank.job
    def fan_out(ctx: Context):
        for text in orders.pop():
            ctx.later(bank.jobs["bank.remind"], at=ctx.now + HOUR, text=text)
        if orders:
            raise ConnectionError

    @bank.write(approval=Auto())
    def start(ctx: Context):
        """Start."""
        ctx.later(fan_out, at=ctx.now)

    world.propose("start")
    for minutes in (1, 1, 90):
        world.wait(minutes=minutes)
    assert sorted(text for _, text in reminders) == ["a", "b"]


def test_a_mistake_in_a_job_is_named_at_definition(bank):
    def needy(order: str): ...

    with pytest.raises(DefinitionError, match="Take `ctx` alone"):
        bank.job(every=HOUR)(needy)
    with pytest.raises(DefinitionError, match="timedelta"):
        bank.job(every=60)(needy)


@pytest.fixture
def sent(bank):
    sent = []

    @bank.write(
        summary="Send {text}", at=lambda when: when, approval=lambda text: Auto() if text == "auto" else Ask()
    )
    def send(text: str, when: datetime | None = None):
        """Send."""
        sent.append(text)

    return sent


def test_an_approved_action_waits_for_its_time(world, sent):
    action = world.carry_out(world.propose("send", text="Hi", when="2027-07-01T09:00"))
    assert world.member.messages(action)[-1] == "Scheduled: Send Hi (on Thu 01 Jul 2027 at 09:00 BST)."
    assert world.member.get("/v1/actions?scheduled=true")["items"] == [action]

    world.wait(days=177, hours=23)
    assert sent == []
    world.wait(minutes=61)
    assert (sent, world.member.messages(action)[-1][:13]) == (["Hi"], "Done: Send Hi")
    assert world.member.get("/v1/actions?scheduled=true")["items"] == []


def test_a_scheduled_action_can_be_withdrawn(world, sent):
    action = world.carry_out(world.propose("send", text="Hi", when="2027-01-05T09:00Z"))
    assert world.member.request("POST", f"/v1/actions/{action['id']}/withdraw").ok()["status"] == "withdrawn"
    world.wait(days=2)
    assert sent == []


def test_an_edit_moves_the_time_and_a_time_in_the_past_is_refused(world, sent):
    action = world.propose("send", text="Hi", when="2027-01-05T09:00Z")
    assert (
        "in the past" in world.member.decide(action, arguments={"when": "2026-01-05T09:00Z"}).json["detail"]
    )
    world.member.decide(action, arguments={"when": "2027-01-06T09:00Z"}).ok()
    world.wait(days=2)
    assert sent == []
    world.wait(hours=2)
    assert sent == ["Hi"]


def test_a_scheduled_action_holds_up_neither_its_step_nor_the_rest_of_the_request(world, sent):
    step = calls(call("send", text="auto", when="2027-01-05T09:00Z"), call("send", text="auto"))
    assert world.say("Send both", None, step, "Anything else?")["reply"].startswith(
        "Done: Send auto.\n\nAnything else?\n\nScheduled:"
    )
    world.wait(days=2)
    assert (sent, len(world.model.requests)) == (["auto"] * 2, 2)


def test_actions_of_one_step_that_fall_due_together_run_in_their_order(world, sent):
    step = calls(*(call("send", text=text, when="2027-01-05T09:00Z", more=False) for text in "abcd"))
    for action in world.say("Send all", None, step)["actions"]:
        world.carry_out(action)
    world.wait(days=2)
    assert sent == list("abcd")


def test_an_action_is_not_called_scheduled_once_the_step_before_it_has_failed(world, bank, sent):
    @bank.write(approval=Auto())
    def pay():
        """Pay."""
        raise ToolError("No funds")

    step = calls(call("pay"), call("send", text="Paid", when="2027-01-05T09:00Z"))
    _, action = world.say("Pay, and say so tomorrow", None, step)["actions"]
    assert "the step before it failed" in world.carry_out(action)["error"]


def test_a_request_goes_on_though_its_last_decision_comes_while_a_scheduled_action_runs(world, bank, sent):
    @bank.write(approval=Auto(), at=lambda ctx: ctx.now + HOUR)
    def slow():
        """Take a while."""
        world.member.decide(other, "reject", reason="Say it nicely").ok()

    _, other = world.say("Both", None, calls(call("slow", more=False), call("send", text="Hi")))["actions"]
    asked = len(world.model.requests)
    world.wait(hours=2)
    assert len(world.model.requests) == asked + 1


@pytest.mark.parametrize("named", [True, False])
def test_a_correction_replaces_a_scheduled_action_only_if_it_names_it(world, sent, named):
    old = world.carry_out(world.propose("send", text="Monday", when="2027-01-11T09:00Z"))
    world.carry_out(
        world.propose("send", old, text="Tuesday", when="2027-01-12T09:00Z", replaces=named and old["id"])
    )
    for _ in range(2):
        world.wait(days=7.5)
    assert sent == (["Tuesday"] if named else ["Monday", "Tuesday"])


def test_an_admin_can_withdraw_a_scheduled_action(world, sent):
    action = world.carry_out(world.propose("send", text="Hi", when="2027-01-05T09:00Z"))
    assert (
        world.admin.request("POST", f"/v1/actions/{action['id']}/withdraw").ok()["history"][-1]["by"]
        == "admin"
    )
