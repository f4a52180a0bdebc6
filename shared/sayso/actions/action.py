"""An action, and the one state machine that all of them pass through."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from pydantic import BaseModel, ConfigDict, JsonValue

from sayso.conversations.entries import Thread
from sayso.core import clock
from sayso.core.context import User
from sayso.core.policies import Ask
from sayso.core.signature import Arguments
from sayso.identity.people import ADMIN
from sayso.store import Item, Job, Key, tenant_partition

ADVANCE_JOB = "advance"


class Status(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    UNKNOWN = "unknown"
    REJECTED = "rejected"
    EXPIRED = "expired"
    WITHDRAWN = "withdrawn"
    DENIED = "denied"


UNDER_WAY = {Status.PENDING, Status.APPROVED, Status.RUNNING}
DECLINED = {Status.REJECTED, Status.EXPIRED, Status.WITHDRAWN}

NEXT = {
    Status.PENDING: {Status.APPROVED, *DECLINED},
    Status.APPROVED: {Status.RUNNING, Status.FAILED},
    Status.RUNNING: {Status.RUNNING, Status.SUCCEEDED, Status.FAILED, Status.UNKNOWN},
    Status.UNKNOWN: {Status.SUCCEEDED, Status.FAILED},
    # Only when `verify` found nothing, and the write's own late answer then proved it wrong.
    Status.FAILED: {Status.SUCCEEDED},
}


class Event(BaseModel):
    """An entry in the audit trail. It is part of the action, so no transition can be stored without it."""

    model_config = ConfigDict(defer_build=True)

    at: datetime
    event: str
    revision: int
    by: str | None = None
    channel: str | None = None
    note: str | None = None
    before: Arguments | None = None
    after: Arguments | None = None


class Vote(BaseModel):
    model_config = ConfigDict(defer_build=True)

    user: str
    roles: frozenset[str]
    channel: str


def action_key(tenant: str, action_id: str) -> Key:
    return Key(tenant_partition(tenant, "A", action_id), "action")


class Action(Item):
    id: str
    thread: Thread
    turn: int
    step: int
    group: list[str]
    """The ids of all the actions from its step, in the order proposed."""
    assistant: str
    tool: str
    fingerprint: str
    more: bool
    created_at: datetime

    revision: int = 1
    arguments: Arguments
    summary: str
    ask: Ask | None = None
    """None if nobody was asked."""
    votes: list[Vote] = []
    expires_at: datetime | None = None

    status: Status
    history: list[Event] = []
    reason: str | None = None
    """Why it was rejected."""
    error: str | None = None
    result: JsonValue = None
    verified: bool = False
    receipt: str | None = None

    due: datetime | None = None
    """When `advance` next has something to do. While running, the end of the claim."""
    claims: int = 0
    returned: bool = False
    """The write itself reported success."""
    looks: int = 0
    rerun: bool = False
    task_token: str | None = None
    listed: list[Key] = []
    announced: Status | None = None

    @property
    def key(self) -> Key:
        return action_key(self.thread.tenant, self.id)

    @property
    def job(self) -> Job | None:
        return Job(ADVANCE_JOB, self.key, self.due) if self.due else None

    @property
    def requester(self) -> str:
        return self.thread.user

    @property
    def lapsed(self) -> bool:
        """Past its time, though perhaps not yet marked as expired."""
        return (
            self.status is Status.PENDING and self.expires_at is not None and self.expires_at <= clock.now()
        )

    @property
    def shown_status(self) -> Status:
        return Status.EXPIRED if self.lapsed else self.status

    @property
    def wants_model(self) -> bool:
        """Whether its outcome leaves something for the model to do or to explain."""
        return self.more or not (
            self.status is Status.SUCCEEDED or (self.status in DECLINED and not self.reason)
        )

    def proposes(self, arguments: Arguments) -> bool:
        """Whether any of its revisions has these arguments."""
        return arguments == self.arguments or any(arguments == event.before for event in self.history)

    def approver(self, user: User) -> bool:
        return self.ask is not None and self.ask.admits(user.id, user.roles, requester=self.requester)

    def visible_to(self, user: User) -> bool:
        took_part = user.id == self.requester or any(event.by == user.id for event in self.history)
        return took_part or ADMIN in user.roles or self.approver(user)

    def satisfies(self, ask: Ask) -> bool:
        counted = {
            vote.user
            for vote in self.votes
            if ask.admits(vote.user, vote.roles, requester=self.requester)
            and (vote.channel == "link" or not ask.link_only)
        }
        return len(counted) >= ask.quorum

    def note(self, event: str, **details: Any) -> None:
        self.history.append(Event(at=clock.now(), event=event, revision=self.revision, **details))

    def move(self, status: Status, *, due: datetime | None = None, **details: Any) -> None:
        if status not in NEXT.get(self.status, ()):
            raise RuntimeError(f"An action cannot go from {self.status} to {status}")
        self.status, self.due = status, due
        self.note(status.value, **details)
