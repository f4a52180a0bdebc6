"""Everyday verbs for writes, and how well the verb of a claim fits the verb of a tool."""

from collections.abc import Set
from enum import IntEnum

from sayso.turn.claims.words import stems

KINDS = {
    "add": stems(
        """add create place put save log record store enter insert file open register enrol subscribe import
        upload attach order purchase buy sign issue note draft write track start submit raise grant remind"""
    ),
    "book": stems("book reserve schedule arrange rebook reschedule secure hold pencil appointment"),
    "change": stems(
        """change update modify edit adjust set switch move reschedule rebook upgrade downgrade rename replace
        correct amend exchange swap reset extend renew postpone push shift bump turn dim lower raise increase
        decrease reduce mark flag tag label assign reassign apply enable disable activate deactivate pause
        resume suspend lock unlock block freeze restore merge waive revise convert"""
    ),
    "remove": stems(
        "remove delete cancel clear drop erase wipe archive unsubscribe discard trash close stop"
    ),
    "cancel": stems("cancel void revoke withdraw terminate"),
    "send": stems(
        """send email mail text message forward reply notify alert invite share post publish dispatch contact
        issue submit inform deliver ship"""
    ),
    "pay": stems("pay charge bill debit deduct transfer wire"),
    "refund": stems("refund reimburse credit return reverse"),
    "hand over": stems("transfer escalate connect"),
}
# What else may fairly be said of a tool: `update_booking` can add a bag, and charge for it.
SIDE_EFFECTS = {
    "add": {"book", "change", "pay"},
    "book": {"add", "change", "pay"},
    "change": {"add", "book", "remove", "pay", "refund"},
    "cancel": {"refund", "change"},
    "remove": {"change"},
    "send": {"add", "refund"},
    "pay": {"send"},
    "refund": {"send", "add"},
    "hand over": {"send"},
}
WRITES = frozenset().union(*KINDS.values())

# These say that something was finished, and leave it to a noun to say what: "the refund is complete".
FINISHING = stems(
    """do make complete confirm process finish finalize finalise handle sort settle initiate execute fix
    resolve"""
)
# Looking, thinking and talking change nothing.
HARMLESS = stems(
    """access acknowledge advise analyse analyze answer ask assume attempt base break browse build
    calculate check choose clarify collect compare compile compute confuse consider count cover describe
    design detect determine discover discuss double encounter enjoy estimate evaluate examine expect
    experience explain explore fail fetch figure filter focus gather give group guess help highlight hope
    identify imagine include inspect intend interpret learn like list load locate look love match mention
    misinterpret miss mix narrow need notice observe offer outline overlook pick plan prepare present
    program promise propose provide pull query quote rank reach realise realize receive recheck recommend
    refer rephrase request research retrieve review scan search select show simplify skip spot state
    suggest summarise summarize suppose tailor take train translate try use validate verify view wait want
    wonder work"""
)
# These befall a thing, or an action, without being a write.
MISHAPS = stems(
    "affect approve damage decline delay deny disrupt divert expire limit refuse reject require restrict"
)
# An assistant does these within its reply too: "I've drafted a note".
COMPOSING = stems("draft write create note revise")
# It does these to the words of a draft: "I've removed a comma".
EDITING = KINDS["change"] | stems("add remove make fix soften shorten tighten tweak polish")
# These may tell of no more than a proposal: "I've set it up, and it needs your approval".
PROPOSING = stems("set submit queue stage create raise")
UNDOING = stems("undo revert reverse restore reinstate rebook cancel remove delete refund")


class Fit(IntEnum):
    NONE = 0
    SIDE_EFFECT = 1
    SAME_KIND = 2
    SAME_VERB = 3


def kinds(verbs: Set[str]) -> set[str]:
    return {kind for kind, members in KINDS.items() if not members.isdisjoint(verbs)}


def alike(these: Set[str], those: Set[str]) -> bool:
    return bool(these & those or kinds(these) & kinds(those))


def fit(claimed: Set[str], done: Set[str]) -> Fit:
    if claimed & done:
        return Fit.SAME_VERB
    said, did = kinds(claimed), kinds(done)
    if said & did:
        return Fit.SAME_KIND
    if not said or not did:  # a verb that we cannot place may be a fair paraphrase
        return Fit.SIDE_EFFECT
    if "cancel" in said and "remove" not in did:
        return Fit.NONE
    return Fit.SIDE_EFFECT if any(said & SIDE_EFFECTS[kind] for kind in did) else Fit.NONE
