"""The fast path: tell a queue about a job as soon as it is committed."""

import json
import logging
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from sayso.aws import Clients, reaching
from sayso.core import clock
from sayso.core.errors import Unavailable
from sayso.store import Job, Key, Put, Store, Write

log = logging.getLogger(__name__)

LONGEST_DELAY = 900  # of an SQS message
# Lambda stops a chain of invocations that feed each other near 16. The sweeper starts a new chain.
MOST_HOPS = 6

_hops = ContextVar("hops", default=0)


class Wake(NamedTuple):
    """A queue's message. It says which item to look at, and nothing about what to do there."""

    kind: str
    key: Key
    hops: int = 0

    @classmethod
    def parse(cls, body: str) -> "Wake":
        fields = json.loads(body)
        return cls(fields["kind"], Key(*fields["key"]), fields["hops"])

    @contextmanager
    def handling(self) -> Iterator[None]:
        token = _hops.set(self.hops)
        try:
            yield
        finally:
            _hops.reset(token)


class Jobs:
    def __init__(self, clients: Clients, queues: Mapping[str, str]) -> None:
        self._clients = clients
        self._queues = queues

    def commit(self, store: Store, *writes: Write) -> None:
        store.commit(*writes)
        for write in writes:
            if isinstance(write, Put) and write.item.eager:
                self.send(write.item.job)

    def send(self, job: Job | None) -> None:
        """Wake a job's handler when it falls due. Never raises: the sweeper makes up for a miss."""
        if job and (delay := (job.due - clock.now()).total_seconds()) <= LONGEST_DELAY:
            self.wake(job.kind, job.key, delay=max(math.ceil(delay), 0))

    def wake(self, kind: str, key: Key, *, delay: int = 0) -> None:
        if (hops := _hops.get() + 1) > MOST_HOPS:
            return
        body = json.dumps(Wake(kind, key, hops)._asdict())
        try:
            with reaching("The queue"):
                queue = self._clients("sqs", attempts=2, timeout=2)
                queue.send_message(QueueUrl=self._queues[kind], MessageBody=body, DelaySeconds=delay)
        except Unavailable as error:
            log.warning("A job is left to the sweeper: %s", error, extra={"job": kind})
