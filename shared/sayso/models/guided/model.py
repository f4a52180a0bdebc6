"""One step of a turn: choose a tool, gather its arguments, or show what it answered."""

import json
from dataclasses import replace
from typing import Any

from sayso.core import clock
from sayso.core.assistant import Assistant
from sayso.core.tools import AnyTool, WriteTool
from sayso.models.base import Model, ModelReply, ModelRequest, ToolCall
from sayso.models.guided import wording
from sayso.models.guided.arguments import extract
from sayso.models.guided.asking import Asker
from sayso.models.guided.choice import NoTool, choose
from sayso.models.guided.history import Draft, History, read_history

LONGEST_MESSAGE = 600


class GuidedModel:
    always_ask = True

    def __init__(self, inner: Model) -> None:
        self._inner = inner

    def complete(self, request: ModelRequest) -> ModelReply:
        history = read_history(request.messages, request.tools)
        if history.results:  # One call for each message: what to try next is the user's to say.
            return ModelReply(text="\n".join(map(wording.result, history.results)))
        if not request.tools:
            return self._inner.complete(request)
        if len(history.text) > LONGEST_MESSAGE:
            return ModelReply(text=wording.TOO_LONG)
        ask = Asker(self._inner, request)
        reply = _answer(ask, request, history)
        return replace(reply, tokens=ask.tokens)

    def warm(self, assistant: Assistant, deadline: clock.Deadline) -> None:
        """Have the server read the assistant's lessons now, so that the first message need not wait."""
        tools = list(assistant.tools.values())
        request = ModelRequest(assistant=assistant, messages=(), now=clock.now(), deadline=deadline)
        ask = Asker(self._inner, request)
        choose(ask, tools, "Hello")
        for tool in sorted(tools, key=lambda tool: not isinstance(tool, WriteTool)):
            extract(ask, tool, "Hello")


def _answer(ask: Asker, request: ModelRequest, history: History) -> ModelReply:
    text, draft = history.text, history.draft
    choice = choose(ask, request.tools, text)

    # Taken alone, "Friday" or "A-17" may look like anything. It is an answer if little else is said.
    if draft and draft.waiting and choice is not NoTool.CLOSING:
        said = extract(ask, draft.tool, text, skip=draft.arguments if _missing(draft) else ())
        if choice is draft.tool or _is_most_of(text, said):
            return _call_or_ask(draft.tool, draft.arguments | said)

    if isinstance(choice, NoTool):
        return ModelReply(text=wording.without_tool(choice, request.tools))
    said = extract(ask, choice, text)
    # "And on Monday?" builds on the last look-up, and so does a write that follows one.
    builds_on = draft and (
        bool(said) if choice is draft.tool else draft.waiting or isinstance(choice, WriteTool)
    )
    return _call_or_ask(choice, (draft.arguments if draft and builds_on else {}) | said)


def _call_or_ask(tool: AnyTool, gathered: dict[str, Any]) -> ModelReply:
    arguments = {name: gathered[name] for name in tool.input.schema["properties"] if name in gathered}
    draft = Draft(tool, arguments, waiting=True)
    if missing := _missing(draft):
        return ModelReply(text=wording.question(tool, missing), opaque=draft.kept())
    if isinstance(tool, WriteTool):
        arguments |= {"more": False}
    return ModelReply(calls=[ToolCall(name=tool.name, arguments=json.dumps(arguments))])


def _missing(draft: Draft) -> list[str]:
    return [name for name in draft.tool.input.schema.get("required", ()) if name not in draft.arguments]


def _is_most_of(text: str, said: dict[str, Any]) -> bool:
    words = {word for value in said.values() for word in str(value).split()}
    return bool(words) and 2 * len(words) >= len(text.split())
