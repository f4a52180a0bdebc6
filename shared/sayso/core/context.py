"""What a tool knows about the call it is serving."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from sayso.core.record import Records


@dataclass(frozen=True, kw_only=True)
class Tenant:
    id: str
    name: str
    zone: ZoneInfo


@dataclass(frozen=True, kw_only=True)
class User:
    id: str
    name: str
    zone: ZoneInfo
    roles: frozenset[str] = frozenset()
    email: str | None = None
    phone: str | None = None


@dataclass(frozen=True, kw_only=True)
class Context:
    """The first argument of a tool. `user` is the requester, whoever approved."""

    tenant: Tenant
    user: User
    now: datetime
    """The present, in the user's zone."""
    records: Records
    secret: Callable[[str], str] = field(repr=False)
    action_id: str = ""
    """The same on every attempt at one write: pass it on as the idempotency key. Empty in reads."""
    result: Any = None
    """What the write returned. None in `verify` when its answer was lost."""
    undoes: str = ""
    """In `undo`, the `action_id` of the write that is being reversed."""
