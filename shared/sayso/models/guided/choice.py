"""The first question: which one tool does this message need, if any?"""

from collections.abc import Sequence
from enum import StrEnum
from itertools import zip_longest

from sayso.core.tools import AnyTool
from sayso.models.guided.asking import Asker, Lesson


class NoTool(StrEnum):
    """The other answers. Each has a space in it, which no tool's name can."""

    GREETING = "a greeting"
    CLOSING = "thanks or goodbye"
    OTHER = "something else"


EXAMPLES = {
    NoTool.GREETING: ["Hello", "How can you help me?"],
    NoTool.CLOSING: ["Great, thanks", "No, forget it"],
    NoTool.OTHER: ["Who won the World Cup?", "I had a long day yesterday", "Delete my account"],
}


def choose(ask: Asker, tools: Sequence[AnyTool], text: str) -> AnyTool | NoTool:
    options: dict[str, AnyTool | NoTool] = {tool.name: tool for tool in tools}
    options |= {option.value: option for option in NoTool}
    answer = ask(_lesson(tools), text, {"type": "string", "enum": list(options)})
    return options.get(str(answer), NoTool.OTHER)


def _lesson(tools: Sequence[AnyTool]) -> Lesson:
    menu = "\n".join(f"{tool.name}: {purpose(tool)}" for tool in tools)
    groups = [[(text, tool.name) for text in tool.examples or [purpose(tool)]] for tool in tools]
    groups += [[(text, option.value) for text in texts] for option, texts in EXAMPLES.items()]
    # A small model leans towards the answers that it saw last, so the last round has one of each.
    rounds = reversed(list(zip_longest(*groups)))
    examples = [example for each_round in rounds for example in each_round if example]
    return Lesson(f"Classify each message by the tool that it needs.\n\n{menu}", examples)


def purpose(tool: AnyTool) -> str:
    """The first sentence of a tool's description."""
    return tool.description.partition(". ")[0].rstrip(".")
