"""What the user reads. Code writes all of it, so the model cannot invent a fact or claim a success."""

from collections.abc import Sequence
from typing import Any

from sayso.core.text import clip, sentence
from sayso.core.tools import AnyTool
from sayso.models.guided.arguments import label
from sayso.models.guided.choice import NoTool, purpose

LONGEST_RESULT = 3000
FORMATS = {"date": "2030-12-31", "date-time": "2030-12-31T14:30", "time": "14:30"}
TOO_LONG = "I can only follow short messages. Please say that in a sentence or two."


def without_tool(choice: NoTool, tools: Sequence[AnyTool]) -> str:
    if choice is NoTool.CLOSING:
        return "All right. Just ask if you need anything else."
    opening = "Hello!" if choice is NoTool.GREETING else "I can't help with that one."
    return "\n".join([f"{opening} Here is what I can do:", *(f"- {purpose(tool)}" for tool in tools)])


def question(tool: AnyTool, missing: Sequence[str]) -> str:
    wanted = []
    for name in missing:
        schema = tool.input.schema["properties"][name]
        if "enum" in schema:
            hint = " or ".join(label(str(value)) for value in schema["enum"])
        elif example := FORMATS.get(schema.get("format", "")):
            hint = f"written like {example}"
        else:
            hint = "yes or no" if schema.get("type") == "boolean" else ""
        wanted.append(f"the {label(name)}" + (f" ({hint})" if hint else ""))
    return f"Please tell me {' and '.join(wanted)}."


def result(envelope: dict[str, Any]) -> str:
    if envelope.get("error"):
        return sentence(envelope["error"])
    match envelope.get("data"):
        case None | "" | []:
            text = "I found nothing."
        case list(items):
            text = "\n".join(f"- {_item(item)}" for item in items)
        case dict(fields):
            text = "\n".join(
                f"- {label(name).capitalize()}: {_inline(value)}" for name, value in fields.items()
            )
        case value:
            text = _inline(value)
    return clip(text or "I found nothing.", LONGEST_RESULT)


def _item(item: Any) -> str:
    """An object's first text serves as its heading."""
    if isinstance(item, dict) and len(item) > 1:
        (_, first), *rest = item.items()
        if isinstance(first, str):
            return f"{first} ({_inline(dict(rest))})"
    return _inline(item)


def _inline(value: Any) -> str:
    match value:
        case dict():
            return "; ".join(f"{label(name)}: {_inline(each)}" for name, each in value.items())
        case list():
            return ", ".join(
                f"({_inline(each)})" if isinstance(each, dict) else _inline(each) for each in value
            )
        case bool():
            return "yes" if value else "no"
    return "none" if value is None else str(value)
