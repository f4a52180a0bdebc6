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
from sayso.models.guided.draft import Draft
from sayso.models.guided.history import History, read_history

LONGEST_MESSAGE = 600


class GuidedModel:
    always_ask = True

    def __init__(self, inner: Model) -> None:
        self._inner = inner

    def complete(self, request: ModelRequest) -> ModelReply:
        history = read_history(request.messages, request.tools)
        if history.results:  # One call for each message: what to try next is the user's to say.
            unsaid = [
                result for result in history.results if "status" not in result
            ]  # Actions have receipts.
            return ModelReply(text="\n".join(map(wording.result, unsaid)))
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
        said = extract(ask, draft.tool, text, skip=draft.arguments if draft.missing else ())
        if choice is draft.tool or _is_most_of(text, said):
            return _call_or_ask(draft.tool, draft.arguments | said)

    if isinstance(choice, NoTool):
        return ModelReply(text=wording.without_tool(choice, request.tools))
    said = extract(ask, choice, text)
    earlier = draft.arguments if draft and _builds_on(draft, choice, said) else {}
    return _call_or_ask(choice, earlier | said)


def _builds_on(draft: Draft, tool: AnyTool, said: dict[str, Any]) -> bool:
    """A follow-up changes part of the last call, or moves between a write and its look-up."""
    if tool is draft.tool:
        return bool(said)
    return isinstance(tool, WriteTool) != isinstance(draft.tool, WriteTool)


def _call_or_ask(tool: AnyTool, gathered: dict[str, Any]) -> ModelReply:
    draft = Draft(
        tool, {name: gathered[name] for name in tool.input.schema["properties"] if name in gathered}
    )
    if draft.missing:
        return ModelReply(text=draft.question())
    arguments = draft.arguments | ({"more": False} if isinstance(tool, WriteTool) else {})
    return ModelReply(calls=[ToolCall(name=tool.name, arguments=json.dumps(arguments))])


def _is_most_of(text: str, said: dict[str, Any]) -> bool:
    words = {word for value in said.values() for word in str(value).split()}
    return bool(words) and 2 * len(words) >= len(text.split())
