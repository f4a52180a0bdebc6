"""Making text from people, models and tools safe to store and to show."""

import re

# Control characters and direction overrides can make a summary read as something that it is not.
_HIDDEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def storable(text: str) -> str:
    """Replace lone surrogates, which JSON can carry and UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def visible(text: str) -> str:
    """Spell out the characters that would hide or reorder their neighbours."""
    return _HIDDEN.sub(lambda found: f"\\u{ord(found[0]):04x}", storable(text))


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def sentence(text: str) -> str:
    text = text.strip()
    return text if text.endswith((".", "!", "?", "…")) else text + "."
