"""The other end of every function's hook: it deals the faults, keeps the clock, and is the bank."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from multiprocessing.connection import Listener

from tests.faults.calls import Call
from tests.faults.payer import Payment

ROUND = timedelta(minutes=6)  # longer than any claim or lease
STALL = 3 * ROUND  # enough for the sweeper's job to look, and then to run an idempotent write again
# Real seconds in which an invocation may follow from the last. A queue pauses after its consumer dies.
CALM, CALM_AFTER_DEATH = 0.3, 1.2


class Director:
    def __init__(self, address):
        self.now = datetime.now(UTC)
        self.cases = {}
        """By each of their marks."""
        self.processes = set()
        self.changed = threading.Condition()
        self._calm_at = 0
        self._listener = Listener(address, backlog=64)
        self.address = address
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.close()

    def expect_more(self, seconds=CALM):
        self._calm_at = max(self._calm_at, time.monotonic() + seconds)

    def pass_time(self, duration):
        """False while anything runs, so a slow machine ends no claim and no lease early."""
        with self.changed:
            if time.monotonic() < self._calm_at or any(process.busy for process in self.processes):
                return False
            self.now += duration
            self.changed.notify_all()
            return True

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=[self._listener.accept()], daemon=True).start()

    def _serve(self, line):
        process = Process(self)
        with self.changed:
            self.processes.add(process)
        with line, suppress(EOFError, OSError):
            while True:
                verb, *details = line.recv()
                with self.changed:
                    process.busy = True
                    answer = getattr(process, verb)(*details)
                    now = self.now
                line.send((now, answer))
        with self.changed:
            self.processes.remove(process)
            self.expect_more(CALM_AFTER_DEATH)
            self.changed.notify_all()


@dataclass(eq=False)
class Process:
    """A function's process. Each public method is something that its hook can ask."""

    director: Director
    busy: bool = True
    sweeping: bool = False
    case: object = None
    points: list = field(default_factory=list)

    def begin(self, function, trigger, marks):
        if function == "sweeper":  # the stack's own sweeps would race with those of the rounds
            self.director.changed.wait_for(lambda: not any(p.sweeping for p in self.director.processes))
            self.sweeping = True
        self.function, self.trigger, self.case = function, trigger, None
        self._recognise(marks)

    def end(self):
        self.busy = self.sweeping = False
        self.director.changed.notify_all()
        if self.case:
            self.director.expect_more()

    def call(self, operation, subject, marks):
        self._recognise(marks)
        if not self.case:
            return None
        self.dealt = point, fault = self.case.meet(Call(self.function, self.trigger, operation, subject))
        self.points.append(point)
        return fault

    def stall(self):
        director, until = self.director, self.director.now + STALL
        for process in director.processes:
            process.busy &= process.case is not self.case  # its caller waits with it
        self.case.stalled = True
        director.changed.wait_for(lambda: director.now >= until)
        self.case.stalled, self.busy = False, True

    def fired(self):
        self.case.fired.append(self.dealt)

    def pay(self, payment, idempotent):
        if not (idempotent and self._has(payment["action"])):
            self.case.payments.append(Payment(**payment))

    def find(self, action):
        self.case.lag -= 1
        return self._has(action) if self.case.lag < 0 else None

    def _has(self, action):
        return any(payment.action == action for payment in self.case.payments)

    def _recognise(self, marks):
        cases = self.director.cases
        case = next((cases[mark] for mark in marks if mark in cases), self.case)
        if case is not self.case:  # the sweeper goes from one to the next
            self.case, self.points = case, []
            case.invocations.append(self.points)
        if case and self.function == "chat":
            for conversation in set(marks) - cases.keys():
                cases[conversation] = case
                case.conversations.add(conversation)
