"""Cuts a reply into sentences, without losing a character."""

import re

END = re.compile(r"""[.!?…]["'”)*_]{0,4}(?:[ \t]+\n*|\n+)|\n+""")
NOT_AN_END = re.compile(
    r"(?:\b(?:Dra?|Mrs?|Ms|Prof|St|Sra?|Mme|Nr|vs|approx|e\.g|i\.e|[B-HJ-Z])|^[ \t]*\d{1,3})\Z", re.MULTILINE
)
# "At 3 p.m. on Friday" and "Jan. 5" go on; "At 3 p.m. Anything else?" does not.
MAYBE_AN_END = re.compile(r"\b(?:[ap]\.m|etc|no|inc|jan|feb|aug|sept?|oct|nov|dec)\Z", re.IGNORECASE)


def sentences(text: str) -> list[str]:
    """Pieces that join back to `text`. As the text grows, only the last piece can change."""
    pieces, start = [], 0
    for end in END.finditer(text):
        if "\n" in end[0] or not _abbreviation(text, end):
            pieces.append(text[start : end.end()])
            start = end.end()
    return [*pieces, text[start:]] if start < len(text) else pieces


def _abbreviation(text: str, end: re.Match[str]) -> bool:
    if end[0][0] != ".":
        return False
    before = max(0, end.start() - 12), end.start()
    capital_follows = text[end.end() : end.end() + 1].isupper()
    return bool(
        NOT_AN_END.search(text, *before) or (MAYBE_AN_END.search(text, *before) and not capital_follows)
    )
