"""What guided mode remembers, all of it read back from the conversation's own messages."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from sayso.core.tools import AnyTool
from sayso.models.base import Message
from sayso.models.guided.candidates import mentions
from sayso.models.guided.draft import Draft


@dataclass(frozen=True)
class History:
    text: str
    """The user's latest message."""
    results: list[dict[str, Any]]
    """What tools have just answered, if that is how the messages end."""
    draft: Draft | None
    """The call that the previous exchange made, or was working towards."""
    pending: str | None
    """The status line of its action, if that still waits for a decision."""


def read_history(messages: Sequence[Message], tools: Sequence[AnyTool]) -> History:
    exchanges: list[list[Message]] = [[], []]
    for message in messages:
        if message["role"] == "user":
            exchanges.append([])
        exchanges[-1].append(message)
    previous, latest = exchanges[-2:]
    text = " ".join(latest[0]["content"].split()) if latest else ""
    answers = takewhile(lambda message: message["role"] == "tool", reversed(latest))
    results = _results(answers)[::-1]
    pending = (result["error"] for result in _results(previous) if result.get("status") == "pending")
    return History(text, results, _draft(previous, {tool.name: tool for tool in tools}), next(pending, None))


def _results(messages: Iterable[Message]) -> list[dict[str, Any]]:
    return [_envelope(message["content"]) for message in messages if message["role"] == "tool"]


def _envelope(content: str) -> dict[str, Any]:
    try:
        return dict(json.loads(content))
    except ValueError:  # The turn cuts a long result short.
        return {"error": "The answer is too long to show. Please ask for less."}


def _draft(exchange: list[Message], tools: dict[str, AnyTool]) -> Draft | None:
    for message in reversed(exchange[1:]):
        if message["role"] != "assistant":
            continue
        if draft := Draft.from_question(message.get("content") or "", tools.values()):
            return draft
        for call in message.get("tool_calls") or ():
            if tool := tools.get(call["function"]["name"]):
                return _after_call(tool, call["function"]["arguments"], _results(exchange)[-1])
    return None


def _after_call(tool: AnyTool, arguments: str, result: dict[str, Any]) -> Draft | None:
    status, error = result.get("status"), result.get("error") or ""  # Only an action has a status.
    if status not in (None, "failed", "rejected", "pending"):
        return None  # That request is dealt with, and must not leak into the next.
    try:
        given = dict(json.loads(arguments))
    except (ValueError, TypeError):
        return None  # Another model wrote it, before this one took over.
    if status == "pending":
        return Draft(tool, given, waiting=False, proposed=True)
    # Words that an error quotes are what was wrong: carried on, they would only fail again.
    for refused in re.findall(r'"([^"]+)"', error):
        given = {name: value for name, value in given.items() if not mentions(str(value), refused)}
    return Draft(tool, given, waiting=bool(error) and status is None)
