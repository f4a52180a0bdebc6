"""The shapes in which English says that something was done, and those in which it only seems to."""

import re

ADVERBS = r"(?:(?:\w+ly|just|now|also|already|all|both|since|then|indeed|still) ){0,3}"
PREPOSITION = r"(?:to|for|on|off|at|in|into|from|with|as|up|out|back|over|under|via|successfully|now|too)\b"

# "I've booked", "I was able to book", "I've got you booked".
FIRST_PERSON = re.compile(
    rf"\b(?:i|we) {ADVERBS}(?:have |had )?{ADVERBS}"
    r"(?:(?:(?:managed|was able|were able|been able) to|did(?! (?:not|it|that)\b)) "
    r"(?:successfully )?(?P<base>\w+)"
    r"|(?:(?:got|gotten) (?:\w+ ){1,3}?(?=\w+ed\b|set\b)|you (?:all )?)?(?P<verb>\w+))"
)
TOLD = re.compile(r"\b(?:i|we) (?:have )?(?:just |also )?(?:let (?!you\b)(?:\w+ ){1,3}know|reached out)\b")
PASSIVE = re.compile(
    rf"\b(?:(?P<perfect>(?:has|have) {ADVERBS}been|got)|is|are|was|were|should now be) {ADVERBS}(?P<verb>\w+)"
)
FINISHED = re.compile(
    r"^\W*+(?:(?:ok|okay|all|and|now|consider it|everything|(?:it|that|this|everything) is) ){0,3}"
    r"(?:done|sorted|success|taken care of|handled)(?: now| for you)?\W*+$"
    r"|^\W*+all set\b|\b(?:i|we) have (?:got )?you down\b"
    rf"|\b(?:is|are|has been|have been|i have|i) {ADVERBS}"
    r"(?:all set|good to go|squared away|t(?:aken|ook) care of|locked in)\b(?! to \w+ (?:it|the|your|you)\b)"
)
ARRIVED = re.compile(
    r"\b(?:(?:went|gone) (?:through|out)\b(?! (?:your|the|all|each|every|of))"
    rf"|(?:is|are) {ADVERBS}(?:on (?:its|their|the) way|complete\b|(?:live|out|in place|in effect)\W*+$"
    r"|(?:in|on) (?:your|the) (?:calendar|books|diary))"
    r"|(?:is|was|were) (?:successful|a success)|succeeded|taken effect"
    r"|your (?:confirmation|reference) (?:number|code) is\b)"
)
NEW_STATE = re.compile(
    r"\b(?:(?:is|are) (?:now|no longer|(?:on|off|up to date) now)"
    r"|now (?:has|have|shows|reads|starts|includes))\b"
)

# Headlines: "Booked for 3pm", "Opened ticket 12." and "Refund issued", but not "Updated details:".
VERB_FIRST = re.compile(
    rf"\W*+{ADVERBS}(?P<verb>\w+)(?=\W*+$| {PREPOSITION}| (?:an?|the|your?|it|them|that|both|all|dr)\b"
    r"| [\W\d]| [\w-]+\d| \w*[^\Ws](?: \S+){0,5}[.!]$)"
)
VERB_LAST = re.compile(
    r"\W*+(?:[^ ]+ ){1,6}?(?P<verb>\w+[^\We]ed|sent|set|reset|paid|made|done|complete|successful)"
    rf"(?=\W*+$| {PREPOSITION}| [(\d])"
)
TICK = re.compile("[✅✔✓☑]")
NO_HEADLINE = re.compile(
    r"\b(?:is|are|was|were|has|have|had|be|am|i|we|they|he|she|gets?|needs?|available)\b|^\W*+you\b"
    r"|\b(?:choose|click|tap|press|select|keep)\b|^\W*+(?:set|put|reset|cut) (?!to|for)"  # instructions
    r"|\b(?:total|amount|date|last) \w+\W*+$"  # the label of a field
    r"|^\W*+(?:[a-z]+ )?[a-z]+s (?:\w+ed|sent|made|paid)(?: \S+){5}"  # "Orders placed at night ship on…"
    r"|\w (?:replied|emailed|called|texted|messaged)\b|\byesterday\b"  # somebody else did
)

# Before the verb, any of these means that the clause does not assert it.
UNASSERTED = re.compile(
    r"\b(?:not|no(?! longer)|never|none|nothing|neither|nor|nobody|cannot|unable|without|any"
    r"|if|whether|unless|until|once|when|whenever|after|before|as soon as|in case|whatever"
    r"|will|would|could|might|may(?! \d)|must|should(?! now)|can(?! (?:confirm|see))"
    r"|hope|ensure|make sure|assum\w+|suppose|wish|want|need|let|(?:please|to) (?:check|verify)"
    r"|said|says|say|mentioned|wrote|writes|told me|believe|think|thought|understand|sorry|hear)\b"
)
NOTHING_DONE = re.compile(r" (?:no|not|nothing|none|neither|sure|a mistake|an error|a look|together)\b")
RELATIVE = re.compile(r"\w (?:that|which|who) $")
BY_SOMEONE = re.compile(
    r"(?: (?!\w+ed\b)\S+){0,3} by (?!me\b|us\b|e-?mail|text|sms|post|mail|card|\W?\d|an? (?:hour|day|week))"
)
AS_A_RULE = re.compile(
    r"\b(?:usually|typically|normally|generally|always|often|automatically|only|per|every|within|policy"
    r"|once|when|whenever|if|unless|after|before|until|upon|as soon as)\b"
)
DEFINITE = re.compile(
    r"\b(?:your?|his|her|their|the|it|that|this|they|these|those|both|all (?:two|three|four)|everything)\b"
    r"|\d|'s"
)
PERSONAL = re.compile(r"\b(?:your?|it|that|this|they|both|all|everything)\b|\d")
NO_WRITE = re.compile(
    r"\b(?:below|above|(?:some|a few|a list of) (?:options|ideas|suggestions|tips)"  # done in the reply
    r"|(?:for|pending|awaiting|needs) (?:\w+'?s? ){0,2}(?:approval|sign-off)|to approve"  # only proposed
    r"|(?:an|the) approval request|for your (?:review|confirmation)"
    r"|fully booked|booked (?:up|solid|out)|sold out|(?:well|nicely) done|set up to|sorted (?:\w+ ){0,2}by"
    r"|confirmed (?:that|as|your identity))\b"
)
