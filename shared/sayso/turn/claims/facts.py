"""Arguments, results and records, as words and particulars to compare with a claim."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from pydantic import JsonValue

from sayso.turn.claims.particulars import Particular, particulars
from sayso.turn.claims.words import is_past, stem, stems, words


@dataclass(frozen=True)
class Facts:
    text: str

    @cached_property
    def words(self) -> frozenset[str]:
        return stems(self.text)

    @cached_property
    def happened(self) -> frozenset[str]:
        """The verbs that it has in the past: "shipped" and `cancelled_at`, but not "cancellation"."""
        return frozenset(stem(word) for word in set(words(self.text)) if is_past(word))

    @cached_property
    def particulars(self) -> frozenset[Particular]:
        return particulars(self.text)

    @cached_property
    def marks(self) -> frozenset[str | Particular]:
        return self.words | self.particulars


def told(value: JsonValue) -> str:
    """Keys and values as text. `"cancelled": false` tells of no cancellation, so it is left out."""
    lines: list[str] = []
    waiting = [value]
    while waiting:
        match waiting.pop():
            case dict(fields):
                present = {key: each for key, each in fields.items() if each}
                lines += present
                waiting += present.values()
            case list(items):
                waiting += items
            case str(text):
                lines.append(text)
            case int(number) | float(number) if not isinstance(number, bool):
                lines.append(str(abs(number)))
    return "\n".join(lines)


def records(result: str) -> Iterator[Facts]:
    """The separate things in a read result, so that one order's status does not pass for another's."""
    try:
        value = json.loads(result)
    except (ValueError, RecursionError):  # a long result may have been cut short
        value = result
    source = ""
    if isinstance(value, dict) and "success" in value and ("data" in value or "source" in value):
        source, value = value.get("source", ""), value.get("data")
    if isinstance(value, dict) and len(lists := [key for key in value if _several(value[key])]) == 1:
        rest = {key: each for key, each in value.items() if key != lists[0]}
        value = [rest | {lists[0]: item} for item in value[lists[0]]]
    for each in value if isinstance(value, list) else [value]:
        if text := told(each):
            yield Facts(f"{source}\n{text}")  # only `my_appointments` may say what kind of thing it is


def _several(value: JsonValue) -> bool:
    return isinstance(value, list) and len(value) > 1 and isinstance(value[0], dict)
