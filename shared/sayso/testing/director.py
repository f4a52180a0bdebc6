"""Playing one step of a test to its end, and failing with the reason if it goes astray."""

import json
import logging
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from sayso.core.assistant import Assistant
from sayso.core.tools import UNDO_TOOL, WriteTool
from sayso.testing.scripted import Json, Line

if TYPE_CHECKING:
    from sayso.testing.stage import Stage

T = TypeVar("T")


class Director(logging.Handler):
    """The runtime logs an unexpected exception and goes on. A test wants to see it."""

    def __init__(self, stage: "Stage") -> None:
        super().__init__(logging.ERROR)
        self._stage = stage
        self._raised: list[BaseException] = []
        self._unanswered: list[Json] = []
        stage.model.otherwise = self._run_out

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and (error := record.exc_info[1]):
            self._raised.append(error)

    def play(self, script: Sequence[Line], step: Callable[[], T]) -> T:
        __tracebackhide__ = True
        model, log = self._stage.model, logging.getLogger("sayso")
        self._raised.clear()
        self._unanswered.clear()
        model.will(*script)
        log.addHandler(self)
        try:
            result = step()
            self._stage.settle()
        finally:
            log.removeHandler(self)
            unused = [model.script.pop() for _ in script if model.script]
            if self._raised:  # the cause of whatever else went wrong
                raise self._raised[0]
        if self._unanswered:
            raise AssertionError(
                f"The model's script has run out. {_last_heard(self._unanswered[0])}\n"
                "Add a line to this step for what the model says next."
            )
        if unused:
            raise AssertionError(
                f"The model was never asked for this line of its script: {unused[-1]!r}\n"
                "A write that waits for approval ends the turn. Give later lines to `approve`."
            )
        return result

    def _run_out(self, request: Json) -> Line:
        self._unanswered.append(request)
        return 400


def ending(script: Sequence[Line], assistant: Assistant) -> Sequence[Line]:
    """A write in the last line says that nothing remains, as a good model would."""
    if not (script and isinstance(last := script[-1], dict) and last.get("tool_calls")):
        return script

    def final(call: Json) -> Json:
        function = call["function"]
        if function["name"] != UNDO_TOOL and not isinstance(assistant.tools.get(function["name"]), WriteTool):
            return call
        arguments = {"more": False} | json.loads(function["arguments"])
        return call | {"function": function | {"arguments": json.dumps(arguments)}}

    return [*script[:-1], last | {"tool_calls": [final(call) for call in last["tool_calls"]]}]


def latest_results(request: Json) -> list[Json]:
    """What tools have told the model since the user last spoke."""
    results: list[Json] = []
    for message in request["messages"]:
        if message["role"] == "user":
            results.clear()
        elif message["role"] == "tool":
            try:
                results.append(json.loads(message["content"]))
            except ValueError:  # a long result is cut short
                results.append({"success": True, "source": "A tool", "data": message["content"]})
    return results


def describe(result: Json) -> str:
    if "error" in result:
        return f"{result['source']} refused: {result['error']}"
    return f"{result['source']} answered: {json.dumps(result.get('data'), ensure_ascii=False)[:500]}"


def _last_heard(request: Json) -> str:
    if results := latest_results(request):
        return "It had been told:\n" + "\n".join(f"  {describe(result)}" for result in results)
    return f"It had been told: {request['messages'][-1]['content']}"
