"""What a clause says was done."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from sayso.turn.claims.particulars import Particular, particulars
from sayso.turn.claims.verbs import FINISHING, WRITES
from sayso.turn.claims.words import stems

LOOKING_BACK = re.compile(r"\b(?:already|earlier|previously|yesterday|ago|still|currently)\b", re.IGNORECASE)


class Form(Enum):
    OWN = auto()
    """The assistant takes the credit, so only the ledger can back it: "I've booked it", "Done!"."""
    EVENT = auto()
    """It happened, by whoever's hand: "It has been booked"."""
    STATE = auto()
    """It may describe a record just as well: "It is booked"."""


@dataclass(frozen=True)
class Claim:
    form: Form
    verb: str
    """A stem."""
    text: str

    @property
    def looks_back(self) -> bool:
        return bool(LOOKING_BACK.search(self.text))

    @property
    def past(self) -> bool:
        return bool(re.search(r"\b(?:was|were)\b", self.text))

    @cached_property
    def words(self) -> frozenset[str]:
        return stems(self.text)

    @cached_property
    def particulars(self) -> frozenset[Particular]:
        return particulars(self.text)

    @cached_property
    def verbs(self) -> frozenset[str]:
        """What was done: a refund, in "the refund is complete". Empty for a bare "Done"."""
        return self.words & WRITES if self.verb in FINISHING else frozenset({self.verb})
