"""The promises, in any order of decisions, corrections, undos, deletions, deploys, redelivery and crashes."""

import itertools
import os
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from random import Random

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    Bundle,
    RuleBasedStateMachine,
    initialize,
    invariant,
    multiple,
    rule,
    run_state_machine_as_test,
)

from sayso.core import clock
from sayso.core.errors import Unavailable
from sayso.records import Mode, RecordSession
from sayso.testing import call, calls
from tests.promises.bank import TOOLS, Payment, approvers, make_bank
from tests.promises.oracle import Oracle
from tests.world import Crash, aws_error

EFFECTS = {"put_item", "delete_item", "transact_write_items", "update_item"}
EFFECTS |= {"send_message", "start_execution", "send_task_success", "send_email", "invoke", "land"}
PEOPLE = ["member", "manager", "director", "colleague"]
VERBS = ["approve"] * 7 + ["edit", "edit up", "reject", "reject", "withdraw", "correct", "meddle", "undo"]

# Hypothesis picks the rules and their order. Within a rule, a seeded generator spreads more evenly.
dice = st.binary(min_size=8, max_size=8).map(Random)


class Promises(RuleBasedStateMachine):
    seen = Bundle("seen")  # actions as somebody once saw them, which may be out of date

    def __init__(self, new_world, tally):
        super().__init__()
        self.exits, self.tally, self.oracle = ExitStack(), tally, Oracle()
        self.world = self.exits.enter_context(new_world())
        self.world.model.otherwise = "I see."
        self.people = {name: getattr(self.world, name) for name in PEOPLE}
        self.member, self.landed, self.delivered = self.people["member"], [], []
        self.amounts, self.versions = itertools.count(1), itertools.count()
        self.world.deploy(make_bank(self.world, self.landed, next(self.versions)))
        self.conversation = self.world.say("Hello")

    @contextmanager
    def mishap(self, dice):
        """Perhaps crash or fail at one of the next writes or sends, before or after it takes effect."""
        healthy, count = self.world.tap, itertools.count()
        nth, after, error = (
            dice.randrange(10),
            dice.random() < 0.5,
            dice.choice([Crash(), aws_error("Internal")]),
        )

        def tap(name, request, perform):
            if name not in EFFECTS or next(count) != nth:
                return perform()
            self.tally["faults"] += 1
            if after:
                perform()
            raise error

        self.world.tap = tap
        with suppress(Crash, Unavailable):
            yield
        self.world.tap = healthy

    def say(self, dice, tools, replaces):
        amounts = [next(self.amounts) + dice.choice([0, 0, 500]) for _ in tools]
        more, message = dice.random() < 0.3, f"Pay {amounts}"
        self.world.model.will(
            calls(
                *(
                    call(t, amount=a, more=more, replaces=replaces)
                    for t, a in zip(tools, amounts, strict=True)
                )
            )
        )
        with self.mishap(dice):
            if (answer := self.member.post_chat(message, self.conversation, "bank")).status < 300:
                self.oracle.accepted.append((self.conversation["conversation_id"], message))
                return answer.json["actions"]
        return []

    @initialize(target=seen, dice=dice)
    def begin(self, dice):
        return self.propose(dice)

    @rule(target=seen, dice=dice)
    def propose(self, dice):
        """Hypothesis switches rules off at random, so this one takes its actions some way by itself."""
        actions = self.say(dice, dice.choices(TOOLS, k=dice.choice([1, 2])), "nothing")
        for action in dice.sample(actions, len(actions)):
            for _ in range(dice.choice([0, 1, 2, 2])):
                action = self.act_on(action, dice)
        return multiple(*actions)

    @rule(target=seen, action=seen, dice=dice)
    def act_on(self, action, dice):
        verb = "undo" if action["status"] == "succeeded" else dice.choice(VERBS)
        amount, path = action["arguments"]["amount"], f"/v1/actions/{action['id']}"
        if verb == "correct":
            return next(iter(self.say(dice, [action["tool"]], action["id"])), action)
        if verb == "undo":
            self.oracle.votes[action["id"], "undo"].add("member")
            with self.mishap(dice):
                if (answer := self.member.request("POST", f"{path}/undo")).status == 200:
                    action = answer.json
        elif verb in ("withdraw", "reject"):
            with self.mishap(dice):
                approver = self.people[min(approvers(amount))]
                approver.decide(action, verb) if verb == "reject" else self.member.request(
                    "POST", f"{path}/{verb}"
                )
        else:
            names = [dice.choice(PEOPLE)] if verb == "meddle" else sorted(approvers(amount))
            edit = next(self.amounts) + 500 * (verb == "edit up") if verb.startswith("edit") else None
            for name in names:
                self.approve(action, name, edit, dice)
        self.deliver(dice)
        return self.member.action(action)

    def approve(self, action, name, edit, dice):
        if action["expires_at"] and clock.now() < datetime.fromisoformat(action["expires_at"]):
            key = (
                (action["undoes"], "undo")
                if action["undoes"]
                else (action["id"], edit or action["arguments"]["amount"])
            )
            self.oracle.votes[key].add(name)
        with self.mishap(dice):
            self.people[name].decide(action, arguments=edit and {"amount": edit})

    @rule(dice=dice)
    def deliver(self, dice):
        """Some of what is queued, in any order, and perhaps something old once more."""
        queue = self.world.queue
        for _ in range(dice.randrange(8)):
            if queue:
                queue.rotate(dice.randrange(len(queue)))
                self.delivered.append(queue.pop())
                with self.mishap(dice):
                    self.world.invoke_function(*self.delivered[-1])
        for work in dice.sample(self.delivered, min(len(self.delivered), 1)):
            self.world.invoke_function(*work)

    @rule(dice=dice)
    def lose_the_queues_and_let_time_pass(self, dice):
        self.world.queue.clear()
        self.world.time.shift(dice.choice([5, 100, 3700]))
        with self.mishap(dice):
            self.world.invoke_function("sweeper", {})

    @rule(dice=dice)
    def delete_the_conversation(self, dice):
        with self.mishap(dice):
            self.member.request("DELETE", f"/v1/conversations/{self.conversation['conversation_id']}")
        self.world.model.script.clear()
        self.conversation = self.world.say("Hello")

    @rule()
    def deploy_changed_tools(self):
        for id, action in self.actions().items():
            if action["status"] in ("pending", "approved"):
                self.oracle.closed.add(id)
            self.oracle.changed_under_way.add(id)
        self.world.deploy(make_bank(self.world, self.landed, next(self.versions)))

    def actions(self):
        return {action["id"]: action for action in self.member.get("/v1/actions?limit=100")["items"]}

    @invariant()
    def nothing_runs_twice_unapproved_or_out_of_turn_and_every_status_is_true(self):
        records = RecordSession(self.world.runtime.store, "acme", "member", Mode.READ)
        self.oracle.always(self.actions(), [*self.landed, *records.each(Payment)])

    def teardown(self):
        with self.exits:
            while any("job" in row for row in self.world.rows()):
                self.world.wait(seconds=1000)
                assert clock.now().day < 7, "some job never ends"
            self.nothing_runs_twice_unapproved_or_out_of_turn_and_every_status_is_true()
            listed = self.member.get("/v1/conversations")["items"]
            actions = self.actions()
            self.oracle.in_the_end(
                actions, [self.member.get(f"/v1/conversations/{each['id']}") for each in listed]
            )
            self.tally.update(action["status"] for action in actions.values())


def test_the_promises_hold_in_any_order_of_events(new_world):
    tally = Counter()
    run_state_machine_as_test(
        lambda: Promises(new_world, tally),
        settings=settings(
            max_examples=int(os.environ.get("SAYSO_EXAMPLES", "25")),
            stateful_step_count=8,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
            phases=[Phase.generate],
        ),
    )
    print(dict(tally))
    assert {"succeeded", "failed", "expired", "withdrawn", "faults"} <= tally.keys(), "the runs were too tame"
