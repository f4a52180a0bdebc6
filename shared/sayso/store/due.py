"""The sparse index of items that are owed a job. It only nominates: handlers read the item itself."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from sayso.store.items import Key
from sayso.store.table import Store
from sayso.store.wire import DUE_SHARDS, Attributes, key_attributes, key_of, milliseconds
from sayso.store.writes import Conflict

SHARDS = [str(shard) for shard in range(DUE_SHARDS)]


class Nomination(NamedTuple):
    kind: str
    key: Key
    tries: int
    """How often the sweeper has sent it since the item last changed."""
    due_at: Attributes


def parked_shard(pk: str) -> str:
    """Each tenant has its own, named after the start of its partitions."""
    return "#".join(["parked", *pk.split("#")[:2]])


def overdue(store: Store, shard: str, before: datetime) -> Iterator[Nomination]:
    request: Attributes = {
        "TableName": store.table,
        "IndexName": "due",
        "KeyConditionExpression": "due_shard = :shard AND due_at <= :before",
        "ExpressionAttributeValues": {":shard": {"S": shard}, ":before": milliseconds(before)},
        "Limit": 200,
    }
    while True:
        found = store.call("query", **request)
        for row in found["Items"]:
            yield Nomination(
                row["job"]["S"], key_of(row), int(row.get("tries", {"N": 0})["N"]), row["due_at"]
            )
        if "LastEvaluatedKey" not in found:
            return
        request["ExclusiveStartKey"] = found["LastEvaluatedKey"]


def postpone(store: Store, job: Nomination, *, until: datetime, shard: str, tries: int) -> bool:
    """False if the item has moved on. The stamp stays, so a worker that is only slow is not fenced off."""
    try:
        store.call(
            "update_item",
            TableName=store.table,
            Key=key_attributes(job.key),
            UpdateExpression="SET due_at = :until, due_shard = :shard, tries = :tries",
            ConditionExpression="due_at = :seen",
            ExpressionAttributeValues={
                ":until": milliseconds(until),
                ":shard": {"S": shard},
                ":tries": {"N": str(tries)},
                ":seen": job.due_at,
            },
        )
    except Conflict:
        return False
    return True
