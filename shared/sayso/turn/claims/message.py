"""The user's message, which decides whether "it is booked" reports news or recalls the past."""

import re
from functools import cached_property

from sayso.turn.claims.facts import Facts

ENQUIRY = re.compile(
    r"(?:^|[.,!?] )(?:(?:and|so|hi|hey|ok|please|(?:can|could) you) ){0,3}"
    r"(?:what(?! about)|when|where|which|who|why|how(?! about)|is|are|was|were|did|has|have (?:you|i|my|the)|do i"
    r"|does|am i|show|list|check|tell me|remind me (?:what|when|of)|look up|any)\b|\bstatus\b"
)
THANKS = re.compile(
    r"\b(?:thanks?|thx|cheers|bye|goodbye|that'?s (?:all|it)|that is all|gracias|merci|danke|obrigad[oa])\b"
)
URGING = re.compile(
    r"\b(?:yes|yeah|yep|go ahead|proceed|do it|please|also|too|another|again|now|(?:can|could|would) you)\b"
)
ASSENT = re.compile(
    r"\b(?:yes|yeah|yep|ok|okay|sure|go ahead|proceed|confirm|do it|same|too|again|another)\b"
)


class Message(Facts):
    @cached_property
    def enquires(self) -> bool:
        """It asks how things stand."""
        return bool(ENQUIRY.search(self.text.lower()))

    @cached_property
    def requests(self) -> bool:
        """It may want something done, being neither an enquiry nor mere thanks."""
        text = self.text.lower()
        return not self.enquires and not (
            THANKS.search(text) and not URGING.search(text) and not self.particulars
        )

    @cached_property
    def goes_along(self) -> bool:
        """It leaves the verb to the conversation: "Yes, please", "Friday at 3"."""
        return len(self.text.split()) <= 6 or bool(ASSENT.search(self.text.lower()))
