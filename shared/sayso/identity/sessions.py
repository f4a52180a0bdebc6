"""Short-lived user tokens, which a tenant's server hands to a browser. Only a digest is stored."""

from datetime import datetime

from sayso.identity import tokens
from sayso.store import Key, Placed, user_partition

TOKEN_PREFIX = "sayso-user_"


class Session(Placed):
    until: datetime

    @property
    def keep_until(self) -> datetime:
        return self.until


def session_key(tenant: str, user: str, token: str) -> Key:
    return Key(user_partition(tenant, user), f"session#{tokens.digest(token)}")
