"""The slow path: send again whatever is overdue, back off, and park what keeps failing."""

import logging
from datetime import timedelta
from itertools import chain, repeat, zip_longest

from sayso.core import clock
from sayso.core.clock import Deadline
from sayso.jobs.dispatch import Jobs
from sayso.store import Store, due

log = logging.getLogger(__name__)

GRACE = timedelta(seconds=3)  # the fast path's head start
MOST_TRIES = 30  # close to a day of trying


def back_off(tries: int) -> timedelta:
    return timedelta(seconds=min(15 * 2**tries, 3600))


def sweep(store: Store, jobs: Jobs, deadline: Deadline) -> int:
    """Returns how many jobs were sent."""
    now, sent = clock.now(), 0
    shards = (zip(repeat(shard), due.overdue(store, shard, now - GRACE)) for shard in due.SHARDS)
    # One from each shard in turn, so that a backlog in the first cannot starve the last.
    for shard, job in filter(None, chain.from_iterable(zip_longest(*shards))):
        if deadline.left <= 0:
            break
        if job.tries >= MOST_TRIES:
            if due.postpone(store, job, until=now, shard=due.parked_shard(job.key.pk), tries=job.tries):
                log.error("A job keeps failing and is parked", extra={"job": job.kind, "key": job.key})
        elif due.postpone(store, job, until=now + back_off(job.tries), shard=shard, tries=job.tries + 1):
            jobs.wake(job.kind, job.key)
            sent += 1
    return sent
