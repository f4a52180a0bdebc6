"""The main job on the deployed template: real queues, roles and state machine."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tests.client import Person
from tests.stack.dev import eventually


def all_at_once(calls):
    gate = threading.Barrier(len(calls))

    def go(call):
        gate.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(go, calls))


class Execution:
    def __init__(self, stack, action):
        machine = stack.emulator["environment"]["SAYSO_WORKFLOW"]
        self.arn = f"{machine.replace(':stateMachine:', ':execution:')}:{action['id']}"
        self.client = stack.aws("stepfunctions")

    def status(self):
        return self.client.describe_execution(executionArn=self.arn)["status"]

    def states(self):
        events = self.client.get_execution_history(executionArn=self.arn)["events"]
        return [
            event["stateEnteredEventDetails"]["name"]
            for event in events
            if "stateEnteredEventDetails" in event
        ]


def stored_token(stack, action):
    table = stack.emulator["environment"]["SAYSO_TABLE"]
    rows = stack.aws("dynamodb").scan(TableName=table)["Items"]
    return any(action["id"] in row["pk"]["S"] and '"task_token":"' in str(row) for row in rows)


def test_an_execution_waits_on_its_token_until_the_link_approves(stack):
    action = stack.propose("refund", order_id="whole-job", amount=150)
    link = stack.link("whole-job", to="manager@example.com")
    execution = Execution(stack, action)
    eventually(lambda: stored_token(stack, action))

    assert "Refund 150 on order whole-job" in stack.http("GET", link).text
    assert (execution.status(), execution.states()) == ("RUNNING", ["WaitForDecision"])
    assert stack.effects(action) == []

    assert stack.submit(link).status == 200
    eventually(lambda: execution.status() != "RUNNING")
    assert execution.status() == "SUCCEEDED"
    assert execution.states() == ["WaitForDecision", "Advance", "StillPending", "Done"]
    done = stack.member.action(action)
    assert (done["status"], done["verified"]) == ("succeeded", True)
    assert len(stack.effects(action)) == 1
    assert stack.member.messages(action, "receipt") == ["Refunded 150 on order whole-job."]


def test_an_execution_times_out_and_expires_its_action(stack):
    action = stack.propose("hurry", assistant="lab")
    execution = Execution(stack, action)

    eventually(lambda: execution.status() == "SUCCEEDED")
    assert "BackOff" not in execution.states()
    assert stack.member.action(action)["history"][-1]["event"] == "expired"


def test_an_execution_waits_again_after_an_edit_that_needs_someone_else(stack):
    action = stack.propose("refund", order_id="raised", amount=5)
    execution = Execution(stack, action)
    eventually(lambda: stored_token(stack, action))

    edited = stack.member.decide(action, arguments={"amount": 500}).ok()
    eventually(lambda: execution.states().count("WaitForDecision") == 2)
    stack.manager.decide(edited).ok()

    eventually(lambda: execution.status() == "SUCCEEDED")
    assert stack.ended(action)["status"] == "succeeded"
    assert [effect["amount"] for effect in stack.effects(action)] == ["500"]


def test_twenty_simultaneous_decisions_by_link_and_api_have_one_effect(stack):
    action = stack.propose("refund", order_id="twenty", amount=20)
    link = stack.link("twenty")

    answers = all_at_once([partial(stack.submit, link), partial(stack.member.decide, action)] * 10)

    assert [answer.status for answer in answers] == [200] * 20
    eventually(lambda: Execution(stack, action).status() == "SUCCEEDED")
    done = stack.ended(action)
    assert [event["event"] for event in done["history"]].count("approved") == 1
    assert len(stack.effects(action)) == 1
    assert len(stack.member.messages(action, "receipt")) == 1


def test_of_simultaneous_approvals_and_rejections_only_one_kind_counts(stack):
    action = stack.propose("refund", order_id="contested", amount=20)
    link = stack.link("contested")

    answers = all_at_once([partial(stack.submit, link), partial(stack.member.decide, action, "reject")] * 10)

    approvals, rejections = ({answer.status for answer in answers[start::2]} for start in (0, 1))
    outcome = (stack.ended(action)["status"], approvals, rejections, len(stack.effects(action)))
    assert outcome in [("succeeded", {200}, {409}, 1), ("rejected", {409}, {200}, 0)]


def test_of_two_people_racing_for_a_slot_one_gets_it_and_the_other_is_offered_others(stack):
    people = [stack.member, stack.manager]
    slot = {"day": "next Tuesday", "time": "2pm", "doctor": "Lindqvist"}
    actions = [stack.propose("book_appointment", by=person, assistant="clinic", **slot) for person in people]

    all_at_once([partial(Person.decide, *pair) for pair in zip(people, actions, strict=True)])

    lost, won = sorted(map(stack.ended, actions, people), key=lambda action: action["status"])
    assert (lost["status"], won["status"], won["verified"]) == ("failed", "succeeded", True)
    assert "that slot is taken" in lost["receipt"]
    assert "Which would you like?" in lost["receipt"]


def test_twenty_simultaneous_conversations_are_all_answered(stack):
    turns = all_at_once([partial(stack.outsider.say, "Hello")] * 20)

    assert {turn["reply"] for turn in turns} == {"Is there anything else?"}
    assert len({turn["conversation_id"] for turn in turns}) == 20


def test_deleting_a_conversation_ends_its_waiting_execution(stack):
    action = stack.propose("refund", order_id="deleted", amount=5)
    eventually(lambda: stored_token(stack, action))

    assert stack.member.request("DELETE", f"/v1/conversations/{action['conversation_id']}").status == 204

    eventually(lambda: Execution(stack, action).status() == "SUCCEEDED")
    assert stack.effects(action) == []
