"""How deeply a stored value may nest."""

from itertools import chain

from pydantic import JsonValue

DEEPEST = 64  # an item that nests 200 deep can be stored, but never read again


def too_deep(value: JsonValue) -> bool:
    level = [value]
    for _ in range(DEEPEST + 1):
        inner = (v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list))
        if not (level := list(chain.from_iterable(inner))):
            return False
    return True
