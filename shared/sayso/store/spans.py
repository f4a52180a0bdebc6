"""Ranges of items, and the cursors with which callers page through them."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import NamedTuple

from sayso.core.errors import Invalid

LAST = "\U0010ffff"  # sorts after every other character
LONGEST_SORT_KEY = 1024


class Span(NamedTuple):
    """The items of one partition whose sort keys lie from `low` to `high`, both included."""

    pk: str
    low: str
    high: str

    @classmethod
    def under(cls, pk: str, prefix: str) -> "Span":
        return cls(pk, prefix, prefix + LAST)

    def resume(self, cursor: str | None) -> str | None:
        """The sort key in a cursor. A cursor holds no partition, so it cannot lead to anyone else's items."""
        if not cursor:
            return None
        try:
            key = urlsafe_b64decode(cursor + "==")
            if len(key) <= LONGEST_SORT_KEY and self.low <= key.decode() <= self.high:
                return key.decode()
        except ValueError:
            pass
        raise Invalid("`after` is not a cursor of this list. Pass the `next` of the page before.")


def cursor(sort_key: str | None) -> str | None:
    return urlsafe_b64encode(sort_key.encode()).decode().rstrip("=") if sort_key else None
