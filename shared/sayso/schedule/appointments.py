"""How a scheduled job is stored, listed and cancelled."""

from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar, Literal

from sayso.core import clock
from sayso.core.errors import NotFound
from sayso.core.signature import Arguments
from sayso.jobs import Jobs
from sayso.store import Delete, Item, Job, Key, Put, Span, Store, cursor, join, retrying, tenant_partition

RUN_JOB = "run"
LONGEST_ID = 200


def appointment_key(tenant: str, user: str, id: str) -> Key:
    return Key(tenant_partition(tenant, "jobs"), join(user, id))


def span(tenant: str, user: str | None) -> Span:
    """One user's appointments, or the whole tenant's."""
    pk, prefix = appointment_key(tenant, user or "", "")
    return Span.under(pk, prefix) if user else Span.under(pk, "")._replace(low=" ")


class Appointment(Item):
    eager: ClassVar[bool] = True

    tenant: str
    user: str
    id: str
    name: str
    arguments: Arguments = {}
    every: float | None = None
    """Seconds, for a recurring job."""
    at: datetime
    status: Literal["waiting", "failed", "cancelled"] = "waiting"
    held_until: datetime | None = None
    """The end of a run's lease, or of the pause after a failure."""
    attempts: int = 0
    error: str | None = None

    @property
    def key(self) -> Key:
        return appointment_key(self.tenant, self.user, self.id)

    @property
    def job(self) -> Job | None:
        return Job(RUN_JOB, self.key, self.held_until or self.at) if self.status == "waiting" else None


@dataclass(frozen=True)
class Appointments:
    store: Store
    jobs: Jobs

    def page(
        self, tenant: str, user: str | None, *, limit: int, after: str | None
    ) -> tuple[list[Appointment], str | None]:
        within = span(tenant, user)
        found, last = self.store.page(Appointment, within, limit=limit, after=within.resume(after))
        return found, cursor(last)

    def cancel(self, tenant: str, user: str, id: str) -> None:
        """A run that has started is not stopped. A recurring job stays listed, or it would come back."""

        def attempt() -> None:
            appointment = self._get(tenant, user, id)
            appointment.status = "cancelled"
            self.store.commit(
                Put(appointment) if appointment.every else Delete(appointment.key, appointment.blob)
            )

        retrying(attempt)

    def resume(self, tenant: str, user: str, id: str) -> None:
        """Take up a job that failed, or a recurring one that was cancelled."""

        def attempt() -> None:
            appointment = self._get(tenant, user, id)
            if appointment.status != "waiting":
                appointment.status, appointment.attempts = "waiting", 0
                appointment.held_until = max(appointment.held_until or appointment.at, clock.now())
                self.jobs.commit(self.store, Put(appointment))

        retrying(attempt)

    def _get(self, tenant: str, user: str, id: str) -> Appointment:
        if len(id) <= LONGEST_ID and (
            found := self.store.get(Appointment, appointment_key(tenant, user, id))
        ):
            return found
        raise NotFound("There is no such job.")
