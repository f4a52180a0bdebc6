"""All that the table and the bank hold once the cases have been played."""

from dataclasses import dataclass, field

from sayso.actions.action import Action
from sayso.conversations.entries import Entry, State
from tests.faults.calls import marks
from tests.faults.case import Case
from tests.faults.payer import Payment


@dataclass
class Facts:
    case: Case
    payments: list
    actions: list = field(default_factory=list)
    turns: list = field(default_factory=list)
    """In order, receipts among them."""
    owed: list = field(default_factory=list)
    """Jobs, parked or not."""
    still_open: set = field(default_factory=set)
    counted: int | None = None
    """The counter that a records-only payment raises."""

    def landed(self, action):
        return any(payment.action == action.id for payment in self.payments)


def gather(stage, cases):
    facts = {case.reference: Facts(case, list(case.payments)) for case in cases}
    by_conversation = {id: facts[case.reference] for case in cases for id in case.conversations}
    for row in _rows(stage):
        pk, sk = row["pk"]["S"], row["sk"]["S"]
        if not (found := next((by_conversation[m] for m in marks([pk, sk]) if m in by_conversation), None)):
            continue
        if "job" in row:
            found.owed.append(f"{row['job']['S']} job of {sk}")
        if sk == "action":
            found.actions.append(Action.model_validate_json(row["body"]["S"]))
        elif sk.startswith("talk#") and sk.endswith("#state"):
            found.still_open |= set(State.model_validate_json(row["body"]["S"]).open_actions)
        elif sk.startswith("talk#"):
            found.turns.append(Entry.model_validate_json(row["body"]["S"]))
    for each in facts.values():
        each.turns.sort(key=lambda turn: turn.key)
    for tenant in stage.tenants:
        records = stage.runtime.workbench.records(stage.runtime.directory.caller(tenant, "member"))
        for payment in records.each(Payment):
            if found := facts.get(payment.order["reference"]):
                found.payments.append(payment)
    for each in facts.values():
        if each.case.story.tool == "recorded" and each.actions:
            caller = stage.runtime.directory.caller(each.actions[0].thread.tenant, "member")
            each.counted = stage.runtime.workbench.records(caller).count(each.case.reference)
    return list(facts.values())


def _rows(stage):
    for page in stage.aws("dynamodb").get_paginator("scan").paginate(TableName=stage.runtime.store.table):
        yield from page["Items"]
