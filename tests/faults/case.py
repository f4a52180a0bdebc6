"""One playing of one story: what is to go wrong, and what was seen."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from tests.faults.calls import Call

_numbers = count(1)


class Point(NamedTuple):
    """A call, and how many like it the case has made before."""

    call: Call
    earlier: int = 0


class Story(NamedTuple):
    tell: Callable
    tool: str

    def __str__(self):
        return f"{self.tell.__name__}/{self.tool}"


@dataclass(eq=False)
class Case:
    story: Story
    plan: Callable = lambda point: None
    """Gives the fault for a point, or None."""
    hasty: bool = False
    """Decides at once, while the workflow is still starting."""
    number: int = field(default_factory=_numbers.__next__)

    # Filled in by the story.
    mishaps: dict = field(default_factory=dict)
    """Faults that belong to the story itself, for the first call of each operation."""
    lag: int = 0
    """How many times the bank will say that it cannot tell."""
    consents: list = field(default_factory=list)
    expected: dict = field(default_factory=dict)
    """Action ids, and the status in which each should end."""
    complaint: str | None = "The story did not reach its end"

    # Filled in by the director and the model.
    conversations: set = field(default_factory=set)
    invocations: list = field(default_factory=list)
    """The points of each."""
    seen: Counter = field(default_factory=Counter)
    fired: list = field(default_factory=list)
    payments: list = field(default_factory=list)
    stalled: bool = False

    @property
    def reference(self):
        return f"case-{self.number}"

    def __str__(self):
        faults = "; ".join(f"{point.call} #{point.earlier + 1}: {fault}" for point, fault in self.fired)
        return f"{self.reference} {self.story} [{faults or 'no fault'}]"

    def meet(self, call):
        point = Point(call, self.seen[call])
        self.seen[call] += 1
        return point, self.mishaps.pop(call.operation, None) or self.plan(point)

    def suffered(self, faults):
        return any(fault in faults for _, fault in self.fired)
