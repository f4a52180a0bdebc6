"""The values that an argument may take: only those that the user said."""

import re
from typing import Any

from sayso.core.schema import Schema

SHORT_RUN = 7
WORD = re.compile(r"(?:(?<!\w)[+#])?\w+(?:[:'’./@+-]\w+)*")  # noqa: RUF001
NUMBER = re.compile(r"(?<![\w.-])-?\d+(?:,\d{3})*(?:\.\d+)?")
COUNTS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def candidates(schema: Schema, text: str) -> list[Any]:
    """What the text offers for an argument of this schema, or for each item if it is a list."""
    if "anyOf" in schema:
        return [value for option in schema["anyOf"] for value in candidates(option, text)]
    if "enum" in schema:
        return [value for value in schema["enum"] if mentions(text, str(value).replace("_", " "))]
    match schema.get("type", "string"):
        case "string":
            longest = max((len(str(example).split()) for example in schema.get("examples", ())), default=0)
            return _phrases(text, longest + 2 if longest else None)
        case "number":
            return _numbers(text)
        case "integer":
            return [number for number in _numbers(text) if isinstance(number, int)]
        case "boolean":
            return [True, False]
        case "array":
            return candidates(schema.get("items", {}), text)
    return []


def mentions(text: str, words: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text, re.IGNORECASE) is not None


def _phrases(text: str, most_words: int | None) -> list[str]:
    """Every short run of words. With no limit, also every run to the end: it may be a note or a reason."""
    words = list(WORD.finditer(text))
    runs = (
        text[first.start() : last.end()]
        for index, first in enumerate(words)
        for last in words[index : index + (most_words or SHORT_RUN)] + ([] if most_words else words[-1:])
    )
    return list(dict.fromkeys(runs))


def _numbers(text: str) -> list[float]:
    written = [found.replace(",", "") for found in NUMBER.findall(text)]
    numbers = [float(number) if "." in number else int(number) for number in written]
    return numbers + [value for value, word in enumerate(COUNTS) if mentions(text, word)]
