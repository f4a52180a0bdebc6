"""What a reply is checked against, and the vocabulary that comes of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic import JsonValue

from sayso.core.signature import Arguments
from sayso.core.tools import AnyTool, WriteTool
from sayso.turn.claims.facts import Facts, records, told
from sayso.turn.claims.message import Message
from sayso.turn.claims.verbs import WRITES
from sayso.turn.claims.words import FILLER, stem, stems, words


@dataclass(frozen=True)
class Deed:
    """One action of the conversation, as the ledger has it."""

    tool: str
    """`undo_refund` for the undoing of a `refund`."""
    summary: str
    arguments: Arguments
    result: JsonValue
    succeeded: bool
    current: bool
    """It belongs to the request that is being answered."""

    @cached_property
    def stated(self) -> Facts:
        """What it is about: the tool, the summary and the short arguments, but not the body of a letter."""
        short = [text for value in self.arguments.values() for text in _short(value)]
        return Facts("\n".join([self.tool, self.summary, *short]))

    @cached_property
    def outcome(self) -> Facts:
        return Facts(told(self.result))

    @cached_property
    def known(self) -> Facts:
        return Facts("\n".join([self.tool, self.summary, told(self.arguments), self.outcome.text]))


def _short(value: JsonValue) -> Iterator[str]:
    for each in value if isinstance(value, list) else [value]:
        if isinstance(each, str | int | float) and not isinstance(each, bool) and len(str(each)) <= 60:
            yield str(each)


@dataclass(frozen=True)
class Ability:
    """A write tool, in the words that a reply might use for it."""

    verbs: frozenset[str]
    nouns: frozenset[str]
    """From its name."""
    topics: frozenset[str]
    """From its name, description and arguments."""


def _ability(name: str, description: str = "", arguments: Sequence[str] = ()) -> Ability:
    purpose = description.partition(". ")[0].lower()
    # A name or a description leads with its verb: `cancel_order`, "Cancel an order and refund it".
    leading = words(name)[:1] + words(purpose)[:1]
    further = {stem(word) for word in re.findall(r"\b(?:and|or) (\w+)", purpose)} & WRITES
    verbs = frozenset(stem(word) for word in leading if word not in FILLER) | further
    return Ability(verbs, stems(name) - verbs, stems(" ".join([name, purpose, *arguments])) - verbs)


@dataclass(frozen=True)
class Evidence:
    """Make one for each reply: what it works out is kept for the next sentence."""

    tools: Sequence[AnyTool]
    deeds: Sequence[Deed]
    """In the order proposed."""
    read: Sequence[str]
    """The results of read tools that the model could see, as JSON."""
    message: str
    """The user's latest."""
    refusals: Sequence[str] = ()
    """What tools answered when they refused. To repeat one word for word is no claim of the model's."""

    @cached_property
    def abilities(self) -> dict[str, Ability]:
        retired = {deed.tool: _ability(deed.tool, deed.summary) for deed in self.deeds}
        return retired | {
            tool.name: _ability(tool.name, tool.description, tool.run.names)
            for tool in self.tools
            if isinstance(tool, WriteTool)
        }

    def verbs_of(self, deed: Deed) -> frozenset[str]:
        return self.abilities[deed.tool].verbs | {stem(word) for word in words(deed.summary[:40])[:1]}

    @cached_property
    def verbs(self) -> frozenset[str]:
        offered = [ability.verbs for ability in self.abilities.values()]
        return frozenset().union(*offered, *map(self.verbs_of, self.deeds))

    @cached_property
    def topics(self) -> frozenset[str]:
        offered = [ability.topics for ability in self.abilities.values()]
        return frozenset().union(*offered, *(deed.stated.words for deed in self.deeds))

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return self.verbs | self.topics

    @cached_property
    def write_expected(self) -> bool:
        """Whether the user may be waiting to hear of one."""
        asked = self.asked
        pointed = asked.assents or asked.particulars or asked.words & (self.vocabulary | WRITES)
        return any(deed.current for deed in self.deeds) or bool(self.abilities and asked.requests and pointed)

    @cached_property
    def records(self) -> list[Facts]:
        return [record for result in self.read for record in records(result)]

    @cached_property
    def asked(self) -> Message:
        return Message(self.message)
