"""Naming what a function does, such that the same step has the same name in every run."""

import json
import re
from enum import StrEnum
from typing import NamedTuple

READS = {"GetItem", "BatchGetItem", "Query", "Find"}
TABLE_WRITES = {"PutItem", "UpdateItem", "DeleteItem", "TransactWriteItems"}
# A case's reference, or a conversation's id, with which the ids of its turns and actions begin.
MARK = re.compile(r"case-\d+|(?<![0-9a-f])[0-9a-f]{25}(?![0-9a-f])")


class Fault(StrEnum):
    KILL_BEFORE = "killed before"
    KILL_AFTER = "killed after"
    REFUSE = "connection refused"
    LOSE_ANSWER = "landed, every answer lost"
    LOSE_ONE_ANSWER = "landed, first answer lost"
    THROTTLE = "throttled"
    CONFLICT = "transaction conflict"
    STALL_BEFORE = "stalled before"
    STALL_AFTER = "stalled after"
    SABOTAGE = "stalled, then written without its condition"


STALLS = {Fault.STALL_BEFORE, Fault.STALL_AFTER, Fault.SABOTAGE}
TIMEOUTS = {Fault.LOSE_ANSWER, Fault.LOSE_ONE_ANSWER}


class Call(NamedTuple):
    function: str
    trigger: str
    operation: str
    subject: str

    def __str__(self):
        return f"{self.function} ({self.trigger}): {self.operation} {self.subject}".strip()

    @property
    def faults(self):
        """All that can go wrong with it, stalls apart."""
        if self.operation in READS:
            return [Fault.REFUSE]
        faults = [Fault.KILL_BEFORE, Fault.KILL_AFTER, Fault.REFUSE, Fault.LOSE_ANSWER]
        if self.operation != "Pay":  # which does not go through the SDK
            faults += [Fault.LOSE_ONE_ANSWER, Fault.THROTTLE]
        return [*faults, Fault.CONFLICT] if self.operation in TABLE_WRITES else faults


def marks(payload):
    return list(dict.fromkeys(MARK.findall(str(payload))))


def trigger(event):
    if path := event.get("path"):
        return "link" if path.startswith("/approve/") else "API"
    return "queue" if "Records" in event else event.get("op", "schedule")


def subject(operation, request):
    if operation == "SendMessage":
        return json.loads(request["MessageBody"])["kind"]
    if operation == "Invoke":
        return json.loads(request["Payload"])["op"]
    if operation in TABLE_WRITES:
        return " ".join(sorted({_item(write) for write in table_writes(request)}))
    return ""


def table_writes(request):
    return [write for each in request.get("TransactItems", ()) for write in each.values()] or [request]


def _item(write):
    row = write.get("Item") or write["Key"]
    kind, *rest = row["sk"]["S"].split("#")
    if kind in ("action", "waiting") and rest:
        return "lists"
    if kind == "talk":
        kind = "state" if rest[-1] == "state" else "turn"
    status = json.loads(row["body"]["S"]).get("status") if "body" in row else None
    return f"{kind}={status}" if status else kind
