"""The shapes in which English says that something was done, and those in which it only seems to."""

import re

ADVERBS = r"(?:(?:\w+ly|just|now|also|already|all|both|since|then|indeed|still) ){0,3}"
PREPOSITION = r"(?:to|for|on|off|at|in|into|from|with|as|up|out|back|over|under|via|successfully|now|too)\b"
TICKS = "✅✔✓☑"

FIRST_PERSON = re.compile(
    rf"\b(?:i|we) {ADVERBS}(?:have |had )?{ADVERBS}"
    r"(?:(?:managed|was able|were able|been able) to (?:successfully )?(?P<base>\w+)"
    r"|(?:(?:got|gotten) (?:\w+ ){1,3}?(?=\w+ed\b|set\b)|you (?:all )?)?(?P<verb>\w+))"
)
PASSIVE = re.compile(
    rf"\b(?:(?P<perfect>(?:has|have) {ADVERBS}been|got)|is|are|was|were|should (?=now)(?:now )be) "
    rf"{ADVERBS}(?P<verb>\w+)"
)
# "Booked for 3pm" and "Refund issued", but not "Updated details" or "The airline cancelled it".
VERB_FIRST = re.compile(
    rf"^\W*{ADVERBS}(?P<verb>\w+)(?=\W*$| (?:{PREPOSITION}|(?:an?|the|your?|it|them|that|both|all|dr)\b|[\W\d]|\w+\d))"
)
VERB_LAST = re.compile(
    rf"^\W*(?P<subject>(?:[^ ]+ ){{1,6}}?)(?P<verb>\w+ed|sent|set|paid|made|done|complete|successful|reset)"
    rf"(?=\W*$| {PREPOSITION}| [(\d])"
)
FINITE = re.compile(r"\b(?:is|are|was|were|has|have|had|be|am|i|we|you|they|he|she|get|gets|need|needs)\b")

FINISHED = re.compile(
    rf"^\W*(?:(?:ok|okay|all|and|it is|that is|this is|everything is|consider it|now) ){{0,3}}"
    r"(?:done|sorted|all set|success|taken care of|handled)(?: now| for you)?\W*$"
    rf"|^\W*all set\b|\b(?:is|are|has been|have been|i have|i) {ADVERBS}"
    r"(?:all set|good to go|squared away|t(?:aken|ook) care of|locked in)\b(?! to \w+ (?:it|the|your|you)\b)"
    r"|\b(?:i|we) have (?:got )?you down\b"
)
TOLD = re.compile(r"\b(?:i|we) have (?:just |also )?let (?!you\b)(?:\w+ ){1,3}know\b")
ARRIVED = re.compile(
    r"\b(?:(?:went|gone) (?:through|out)\b(?! (?:your|the|all|each|every|of))"
    rf"|(?:is|are) {ADVERBS}(?:on (?:its|their|the) way|in (?:place|effect)|(?:in|on) (?:your|the) (?:calendar|books|diary))"
    r"|(?:is|was|were) (?:successful|a success)|succeeded|taken effect|(?:is|are) (?:now )?complete\b)"
    r"|\byour (?:confirmation|reference) (?:number|code) is\b"
)
NEW_STATE = re.compile(
    r"\b(?:(?:is|are) (?:now|no longer)|now (?:has|have|shows|reads|starts|includes))\b|\b(?:is|are) (?:on|off|up to date) now\b"
)

# Before the verb, any of these means that the clause does not assert it.
UNASSERTED = re.compile(
    r"\b(?:not|no(?! longer)|never|none|nothing|neither|nor|nobody|cannot|unable|without|if|whether|unless|until|once"
    r"|when|whenever|after|before|as soon as|in case|will|would|could|might|may(?! \d)|must|should(?! now)"
    r"|can(?! (?:confirm|see))|hope|ensure|make sure|assum\w+|suppose|wish|want|need|let|whatever|any"
    r"|(?:said|says|say|mentioned|wrote|writes|told me|believe|think|thought|understand|sorry|hear)"
    r"|(?:please|to) (?:check|verify))\b"
)
NOTHING_DONE = re.compile(
    r" (?:no|nothing|none|neither|sure|a mistake|an error|a look|together|below|above)\b"
)
RELATIVE = re.compile(r"\w (?:that|which|who) $")
BY_SOMEONE = re.compile(
    r"(?: (?!\w+ed\b)\S+){0,3} by (?!me\b|us\b|e-?mail|text|sms|post|mail|card|\W?\d|an? (?:hour|day|week))"
)
AS_A_RULE = re.compile(
    r"\b(?:usually|typically|normally|generally|always|often|automatically|only|per|every|within|once|when"
    r"|whenever|if|unless|after|before|until|upon|as soon as|policy)\b"
)
DEFINITE = re.compile(r"\b(?:your?|the|it|that|this|they|these|those|both|everything|his|her|their)\b|\d|'s")
IN_THIS_REPLY = re.compile(r"\b(?:below|above|(?:some|a few|a list of) (?:options|ideas|suggestions|tips))\b")
IDIOM = re.compile(r"\b(?:fully booked|booked (?:up|solid|out)|sold out|(?:well|nicely) done|set up to)\b")
PERSONAL = re.compile(r"\b(?:your?|it|that|this|they|both|everything)\b|\d")
STILL_OPEN = re.compile(
    r"\b(?:(?:for|pending|awaiting|needs|waiting for) (?:\w+'?s? ){0,2}(?:approval|sign-off)|to approve"
    r"|(?:an|the) approval request|for your (?:review|confirmation))\b"
)
