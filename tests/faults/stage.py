"""A local stack whose functions are hooked, on which many cases are played side by side, in rounds."""

import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import timedelta
from functools import cache, lru_cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2

from sayso.app.runtime import Runtime
from sayso.app.settings import Settings
from sayso.local.sources import STACK
from sayso.store import due
from sayso.testing import ScriptedModel, call, calls
from tests.client import Answer, Person
from tests.faults.actor import Actor
from tests.faults.director import ROUND, Director
from tests.faults.nursery import nursery
from tests.stack.dev import Dev

HERE = Path(__file__).parent
MOST_ROUNDS = 40
END = object()
_takes = count(1)


def fickle(request):
    """A model that never answers the same way twice, so a turn that is run again would pay again."""
    last = request["messages"][-1]
    if last["role"] != "user":
        return "Is there anything else?"
    tool, orders = json.loads(last["content"])
    return calls(*(call(tool, order=each | {"memo": f"take {next(_takes)}"}, more=False) for each in orders))


@contextmanager
def open_stage(*, tenants, minutes):
    path = os.pathsep.join(filter(None, [f"{HERE}/site", str(HERE.parents[1]), os.environ.get("PYTHONPATH")]))
    with (
        TemporaryDirectory() as folder,
        closing(Director(f"{folder}/director")) as director,
        nursery(f"{folder}/nursery", director.address, path),
        ScriptedModel(otherwise=fickle) as model,
        Dev(Path(folder), model, PYTHONPATH=path, FAULTS_NURSERY=f"{folder}/nursery") as dev,
    ):
        dev.command = [part for part in dev.command if not part.startswith("--assistant")]
        # A stalled tool has to live through several rounds.
        dev.command += ["--assistant=tests.faults.payer:payer", "--parameter=ToolSeconds=300"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}  # each fault has a traceback
        yield Stage(dev.start(**quiet), director, tenants, minutes)


class Stage:
    def __init__(self, dev, director, tenants, minutes):
        self.dev, self._director, self._end = dev, director, time.monotonic() + minutes * 60
        self.aws = cache(dev.aws)
        settings = Settings.from_env(dev.emulator["environment"])
        self.runtime = Runtime(settings, lambda service, **_: self.aws(service))
        self.tenants = [f"tenant{number}" for number in range(tenants)]
        self.people = [self._enrol(tenant) for tenant in self.tenants]
        self._outbox = lru_cache(1)(lambda _: dev.http("GET", "/_dev/outbox").ok()["items"])

    @property
    def now(self):
        return self._director.now

    def letters(self):
        return [letter["body"] for letter in self._outbox(self.now)]

    def http(self, *request):
        try:
            return self.dev.http(*request)
        except httpx2.TimeoutException:
            return Answer(504, {}, "")

    def play(self, cases, *, at_once=4):
        """Go on until every story has ended and the table owes nothing, or the rounds run out."""
        self._director.cases |= {case.reference: case for case in cases}
        stories, steps = {case: self._tell(case) for case in cases}, {}
        with ThreadPoolExecutor(at_once) as pool:
            for _ in range(MOST_ROUNDS):
                for case in [case for case in stories if case not in steps]:
                    steps[case] = pool.submit(next, stories[case], END)
                self._settle(steps, then=ROUND)
                for case in [case for case, step in steps.items() if step.done()]:
                    if steps.pop(case).result() is END:
                        del stories[case]
                if not (stories or any(case.stalled for case in cases) or self._owes()):
                    break
                self._sweep()
                self._settle(steps, then=timedelta(0))
        return cases

    def _tell(self, case):
        try:
            yield from case.story.tell(Actor(self, case))
            case.complaint = None
        except AssertionError as error:
            case.complaint = str(error)

    def _settle(self, steps, *, then):
        def taken():
            return all(step.done() or case.stalled for case, step in steps.items())

        self._director.expect_more()
        while not (taken() and self._director.pass_time(then)):
            self._keep_time(*steps.values())
            time.sleep(0.05)

    def _sweep(self):
        while "FunctionError" in self.aws("lambda").invoke(FunctionName=f"{STACK}-sweeper", Payload="{}"):
            self._keep_time()

    def _keep_time(self, *steps):
        if time.monotonic() > self._end:
            for step in steps:
                step.cancel()
            raise TimeoutError("The run took longer than it may.")

    def _owes(self):
        ever = self.now + 10_000 * ROUND
        return any(next(due.overdue(self.runtime.store, shard, ever), None) for shard in due.SHARDS)

    def _enrol(self, tenant):
        directory = self.runtime.directory
        directory.put_tenant(tenant)
        for user, roles in (("member", []), ("manager", ["manager"])):
            directory.put_user(tenant, user, roles=roles, email=f"{user}@{tenant}.example")
        return [
            Person(self.http, directory.create_key(tenant, user), "payer") for user in ("member", "manager")
        ]
