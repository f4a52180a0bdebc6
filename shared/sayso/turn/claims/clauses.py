"""Cuts a sentence into clauses, and drops those that assert nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from sayso.turn.claims.words import is_past, listed

PLAIN = str.maketrans({"\u2019": "'", "“": '"', "”": '"', "*": None, "`": None, "\u2013": "—"})
SPELLED_OUT = [
    (re.compile(pattern, re.IGNORECASE), words)
    for pattern, words in {
        r"n't\b": " not",
        r"'ve\b": " have",
        r"'re\b": " are",
        r"'m\b": " am",
        r"'(?:ll|d)\b": " will",
        r"'s(?= been| gone)": " has",
        r"\b(it|that|everything|there|here|what)'s": r"\1 is",
        r"'s(?= (?:now|all|on its|\w+ed(?:$|[.!,]| (?:for|to|and)\b)))": " is",
        r"\b([ap])\.m\.": r"\1m",
        r"\b(?:gone|went) ahead and |\b(?:no (?:problem|worries)|as (?:you )?(?:requested|asked))\b": "",
    }.items()
]
BULLET = re.compile(r"^(?:[-+•#_ ]|\d{1,3}[.)] )+")
QUOTATION = re.compile(r'"[^"]{1,300}"')
JOINT = re.compile(
    r"(; |: | ?— ?| - | ?\| ?|,? (?:but|however|so|although|though|while|because|except|instead of) "
    r"|,? (?:and|&) (?:then |also )?|, | \((?=[a-z]))"
)
OPENERS = listed(
    """i we you it they that this there your the a an all both everything no nothing not which if once when
    please let just would do is can shall want anything what"""
)
ASKING = re.compile(
    r"(?:would|do|does|did|is|are|was|were|has|have|can|could|shall|should|will|may|want|anything"
    r"|what|which|when|where|who|why|how)\b"
)
SUPPOSING = re.compile(
    r"(?:if|once|when|whenever|after|before|until|unless|as soon as|since|as|upon|in case|say the word)\b"
)


@dataclass
class Clause:
    text: str
    joint: str
    """What joined it to the clause before: "and", a comma, a colon."""
    supposed: bool
    """It lies in the reach of an earlier "if" or "once"."""

    @cached_property
    def grammar(self) -> str:
        """In lower case, and without quotations, whose "not" and "if" are somebody else's."""
        return QUOTATION.sub("it", self.text).lower().replace('"', "")


def plain(sentence: str) -> str:
    text = " ".join(sentence.translate(PLAIN).split())
    for pattern, words in SPELLED_OUT:
        text = pattern.sub(words, text)
    return BULLET.sub("", text).rstrip("_")


def clauses(text: str) -> Iterator[Clause]:
    question = text.rstrip("\"') ").endswith("?") or "? " in text[-6:]
    parts = _parts(text)
    supposed = False
    for position, (joint, part) in enumerate(parts, 1):
        opening = part.lower()
        asked = ASKING.match(opening) or (position == len(parts) and not opening.startswith("i have "))
        if question and asked:
            return
        supposed = bool(SUPPOSING.match(opening)) or (supposed and joint in (",", "and", ":"))
        yield Clause(part, joint, supposed)


def _parts(text: str) -> list[tuple[str, str]]:
    first, *rest = JOINT.split(text)
    parts = [("", [first])]
    for raw, part in zip(rest[::2], rest[1::2], strict=True):
        joint = "and" if "and" in raw or "&" in raw else raw.strip(", ") or ","
        opening = part.partition(" ")[0].lower().rstrip(".!")
        lone_word = len(parts[-1][1]) == 1 and " " not in parts[-1][1][0] and joint == ","
        # "A1 and A2" and "May 5, 2027" are not two clauses.
        if joint in (",", "and", "(") and not (opening in OPENERS or is_past(opening) or lone_word):
            parts[-1][1].append(raw + part)
        else:
            parts.append((joint, [part]))
    return [(joint, "".join(pieces)) for joint, pieces in parts]
