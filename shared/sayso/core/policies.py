"""Who must agree before a write runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sayso.core.errors import DefinitionError

# A Step Functions execution lives for a year at most.
LONGEST_WAIT = timedelta(days=360)


@dataclass(frozen=True)
class Auto:
    """Run without asking. The write is still recorded, claimed and verified."""


@dataclass(frozen=True)
class Deny:
    """Never run. People and the model are told the reason."""

    reason: str


@dataclass(frozen=True, kw_only=True)
class Ask:
    """Wait for people to agree: the requester, unless `role` or `users` names others."""

    role: str | None = None
    users: Sequence[str] = ()
    quorum: int = 1
    allow_requester: bool = False
    expires: timedelta = timedelta(days=1)
    link_only: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.users, str):
            raise DefinitionError(f"Ask(users=...) takes a list: write users=[{self.users!r}].")
        object.__setattr__(self, "users", tuple(dict.fromkeys(self.users)))
        if self.role == "" or len(self.users) > 20:
            raise DefinitionError("Ask takes a role that is not empty, and at most 20 users.")
        if not isinstance(self.expires, timedelta) or not timedelta(0) < self.expires <= LONGEST_WAIT:
            raise DefinitionError("Ask(expires=...) takes a timedelta above zero, of 360 days at most.")
        if self.quorum < 1 or (self.role is None and self.quorum > max(len(self.users), 1)):
            raise DefinitionError(
                f"Ask(quorum={self.quorum}) can never be met: name a role, or at least that many users."
            )

    @property
    def names_others(self) -> bool:
        return bool(self.role or self.users)

    def admits(self, user_id: str, roles: frozenset[str], *, requester: str) -> bool:
        """Whether this person's vote counts."""
        if not self.names_others:
            return user_id == requester
        if user_id == requester and not self.allow_requester:
            return False
        return user_id in self.users or self.role in roles


Policy = Auto | Deny | Ask
