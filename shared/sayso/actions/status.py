"""The one state machine that every write passes through."""

from enum import StrEnum


class Status(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    UNKNOWN = "unknown"
    UNDONE = "undone"
    REJECTED = "rejected"
    EXPIRED = "expired"
    WITHDRAWN = "withdrawn"
    SUPERSEDED = "superseded"
    DENIED = "denied"
    SHADOWED = "shadowed"


UNDER_WAY = {Status.PENDING, Status.APPROVED, Status.RUNNING}
DECLINED = {Status.REJECTED, Status.EXPIRED, Status.WITHDRAWN, Status.SUPERSEDED}

NEXT = {
    Status.PENDING: {Status.APPROVED, *DECLINED},
    Status.APPROVED: {Status.RUNNING, Status.FAILED, Status.WITHDRAWN, Status.SUPERSEDED},
    Status.RUNNING: {Status.RUNNING, Status.SUCCEEDED, Status.FAILED, Status.UNKNOWN},
    Status.UNKNOWN: {Status.SUCCEEDED, Status.FAILED},
    Status.SUCCEEDED: {Status.UNDONE},
    # Only when it was found not to have happened, and the write's own late answer then proved that wrong.
    Status.FAILED: {Status.SUCCEEDED},
}
