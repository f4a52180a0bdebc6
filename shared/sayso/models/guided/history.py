"""What guided mode remembers, all of it read back from the conversation's own messages."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sayso.core.tools import AnyTool, WriteTool
from sayso.models.base import Message
from sayso.models.guided.candidates import mentions

OPAQUE = "extra_content"  # A field that is stored with a message and comes back unchanged.


@dataclass(frozen=True)
class Draft:
    """The call that the previous exchange made, or was working towards."""

    tool: AnyTool
    arguments: dict[str, Any]
    waiting: bool
    """It ended in a question or an error, which the user may now be answering."""

    def kept(self) -> dict[str, Any]:
        return {OPAQUE: {"draft": {"tool": self.tool.name, "arguments": self.arguments}}}


@dataclass(frozen=True)
class History:
    text: str
    """The user's latest message."""
    results: list[dict[str, Any]]
    """What tools have answered since."""
    draft: Draft | None


def read_history(messages: Sequence[Message], tools: Sequence[AnyTool]) -> History:
    exchanges: list[list[Message]] = [[], []]
    for message in messages:
        if message["role"] == "user":
            exchanges.append([])
        exchanges[-1].append(message)
    previous, latest = exchanges[-2:]
    text = " ".join(latest[0]["content"].split()) if latest else ""
    return History(text, _results(latest), _draft(previous, {tool.name: tool for tool in tools}))


def _results(exchange: list[Message]) -> list[dict[str, Any]]:
    return [json.loads(message["content"]) for message in exchange if message["role"] == "tool"]


def _draft(exchange: list[Message], tools: dict[str, AnyTool]) -> Draft | None:
    for message in reversed(exchange):
        if (kept := message.get(OPAQUE, {}).get("draft")) and kept["tool"] in tools:
            return Draft(tools[kept["tool"]], kept["arguments"], waiting=True)
        for call in message.get("tool_calls") or ():
            if tool := tools.get(call["function"]["name"]):
                return _after_call(tool, call["function"]["arguments"], _results(exchange))
    return None


def _after_call(tool: AnyTool, arguments: str, results: list[dict[str, Any]]) -> Draft | None:
    error = results[-1].get("error") if results else None
    if isinstance(tool, WriteTool) and not error:
        return None  # That request is dealt with, and must not leak into the next.
    try:
        given = dict(json.loads(arguments))
    except (ValueError, TypeError):
        return None  # Another model wrote it, before this one took over.
    # Words that an error quotes are what was wrong: carried on, they would only fail again.
    refused = re.findall(r'"([^"]+)"', error or "")
    sound = {
        name: value for name, value in given.items() if not any(mentions(str(value), r) for r in refused)
    }
    return Draft(tool, sound, waiting=bool(error))
