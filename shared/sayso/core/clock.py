"""The time, and deadlines within one invocation."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self


def now() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Deadline:
    at: float

    @classmethod
    def after(cls, seconds: float) -> Self:
        return cls(time.monotonic() + seconds)

    @property
    def left(self) -> float:
        return self.at - time.monotonic()
