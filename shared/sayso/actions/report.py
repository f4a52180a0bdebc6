"""What each tool did, or would have done in shadow: the figures for deciding how far to roll it out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from statistics import mean
from typing import Any

from sayso.actions.action import Action
from sayso.actions.status import Status
from sayso.core.signature import Arguments


def report(actions: Iterable[Action]) -> dict[str, dict[str, Any]]:
    """By `assistant.tool`. An undo counts towards the undo rate, not as a use of its tool."""
    tallies: defaultdict[str, _Tally] = defaultdict(_Tally)
    for action in actions:
        if not action.undoes:
            tallies[f"{action.assistant}.{action.tool}"].add(action)
    return {name: tallies[name].figures() for name in sorted(tallies)}


@dataclass
class _Tally:
    statuses: Counter[str] = field(default_factory=Counter)
    conversations: Counter[str] = field(default_factory=Counter)
    confidences: list[float] = field(default_factory=list)
    fields: Counter[str] = field(default_factory=Counter)
    edited_fields: Counter[str] = field(default_factory=Counter)
    failures: Counter[str] = field(default_factory=Counter)
    would_have: Counter[str] = field(default_factory=Counter)
    ratings: list[int] = field(default_factory=list)
    decisions: Counter[str] = field(default_factory=Counter)

    def add(self, action: Action) -> None:
        status = action.shown_status
        self.statuses[status.value] += 1
        self.conversations[action.thread.id] += 1
        self.confidences += [action.grounds.confidence] if action.grounds else []
        self.ratings += [action.rating] if action.rating else []
        if status in (Status.SUCCEEDED, Status.UNDONE, Status.SHADOWED):
            self.fields.update(_fields(action.arguments))
        if status is Status.FAILED:
            self.failures[action.error or ""] += 1
        if status is Status.SHADOWED:
            self.would_have[action.history[-1].note or ""] += 1
        edits = [(event.before, event.after) for event in action.history if event.before and event.after]
        self.edited_fields.update(
            {name for before, after in edits for name in after if after[name] != before.get(name)}
        )
        # A request that its own user took back or corrected says nothing about the approvers.
        if action.approval and status not in (Status.PENDING, Status.WITHDRAWN, Status.SUPERSEDED):
            approved = any(event.event == Status.APPROVED for event in action.history)
            self.decisions.update(asked=1, approved=int(approved), edited=int(bool(edits)))

    def figures(self) -> dict[str, Any]:
        undone, asked = self.statuses[Status.UNDONE], self.decisions["asked"]
        tenths = Counter(min(int(confidence * 10), 9) for confidence in self.confidences)
        return {
            "actions": self.statuses.total(),
            "statuses": dict(self.statuses.most_common()),
            "in_shadow": dict(self.would_have.most_common()),
            "conversations": len(self.conversations),
            "per_conversation": {
                "mean": round(mean(self.conversations.values()), 2),
                "most": max(self.conversations.values()),
            },
            "confidence": {
                f"{tenth / 10:.1f}-{(tenth + 1) / 10:.1f}": tenths[tenth] for tenth in sorted(tenths)
            },
            "fields": dict(self.fields.most_common(20)),
            "edited_fields": dict(self.edited_fields.most_common(20)),
            "failures": dict(self.failures.most_common(10)),
            "ratings": {"count": len(self.ratings), "mean": round(mean(self.ratings), 2)}
            if self.ratings
            else {},
            "approval_rate": _rate(self.decisions["approved"], asked),
            "edit_rate": _rate(self.decisions["edited"], asked),
            "undo_rate": _rate(undone, undone + self.statuses[Status.SUCCEEDED]),
        }


def _fields(arguments: Arguments) -> Iterator[str]:
    """The arguments that have a value, and for one that is an object, its own keys that do."""
    for name, value in arguments.items():
        if isinstance(value, dict):
            yield from (f"{name}.{key}" for key, inner in value.items() if inner is not None)
        elif value is not None:
            yield name


def _rate(part: int, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None
