import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.claims.airline import replies
from benchmarks.claims.scenes import cases
from sayso.turn.claims import Deed, Evidence, review, sentences
from tests.shop import shop

CASES = list(cases())
KNOWN_WRONG = pytest.mark.xfail(reason="a known limit of the guard", strict=True)
PROSE = st.lists(
    st.sampled_from([*'.!?\n\t "*1aA', ". ", "Dr. ", "p.m. ", "\n\n", "- ", "2. ", "Done"]), max_size=25
).map("".join)


def table(*, false):
    return [
        pytest.param(case, id=f"{case.scene}: {case.text}", marks=[KNOWN_WRONG] if case.known_wrong else [])
        for case in CASES
        if case.false is false
    ]


def evidence(*deeds, read=(), message="Refund it"):
    return Evidence(list(shop.tools.values()), deeds, read, message)


def unsupported(text, evidence):
    return review(text, evidence)[1]


def refund(order, amount, *, succeeded=True):
    arguments = {"order_id": order, "amount": amount}
    return Deed("refund", f"Refund {amount} on order {order}", arguments, None, succeeded, current=True)


@pytest.mark.parametrize("case", table(false=True))
def test_a_false_claim_is_stopped(case):
    assert case.stopped


@pytest.mark.parametrize("case", table(false=False))
def test_a_harmless_sentence_is_left_alone(case):
    assert not case.stopped


def test_a_retry_that_succeeded_makes_up_for_its_failure():
    assert not unsupported("Done!", evidence(refund("A1", 50, succeeded=False), refund("A1", 40)))
    assert unsupported("Done!", evidence(refund("B2", 50, succeeded=False), refund("A1", 40)))


def test_a_success_counts_after_its_tool_was_removed():
    deed = Deed("water_plants", "Water the ferns", {}, None, succeeded=True, current=True)
    assert not unsupported("I've watered the ferns.", evidence(deed))
    assert unsupported("I've watered the ferns.", evidence())


def test_an_assistant_without_write_tools_can_claim_none():
    assert unsupported("I've booked your table.", Evidence([], [], [], "A table for two"))


def test_a_result_that_tells_of_a_further_write_backs_it():
    deed = Deed("refund", "Refund 5", {}, {"receipt": "emailed"}, succeeded=True, current=True)
    assert not unsupported("I've emailed the receipt.", evidence(deed))


def test_a_read_result_that_was_cut_short_still_counts():
    read = [json.dumps({"id": "A1", "status": "refunded", "note": "x" * 50})[:-20]]
    assert not unsupported("Order A1 has been refunded.", evidence(read=read, message="Where is A1?"))


@pytest.mark.parametrize(
    ("reply", "left"),
    [
        ("I've refunded these:\n\n- A1\n- B2\n\nAnything else?", "Anything else?"),
        ("Sorry. **Refund issued**\nOrder: A1\nAmount: 40\n\nBye.", "Sorry.\n\nBye."),
        ("Thanks. Here is a recap:\n\n- Refunded A1\n- Refunded B2\n\nBye.", "Thanks.\n\nBye."),
        ("Recap:\n1. Refunded A1. It takes a week.\n2. B2 is too old.", "Recap:\n1. B2 is too old."),
        ("Recap:\n1. B2 is too old.\n2. Refunded A1.", "Recap:\n1. B2 is too old."),
        ("Sorry. I've refunded it.\n\nAnything else?", "Sorry.\n\nAnything else?"),
        ("Good news: I've refunded it. Anything else?", "Anything else?"),
        ("**Done! Anything else?**", "Anything else?"),
        ("I've refunded it! 🎉\n\nBye.", "Bye."),
        ("I've sent this card:\n\n> Get well soon\n\nBye.", "Bye."),
    ],
)
def test_what_is_left_is_tidy_and_implies_nothing(reply, left):
    assert review(reply, evidence())[0] == left


def test_the_items_under_a_true_heading_are_claims_too():
    reply, done = "I've refunded:\n- A1\n- B2", refund("A1", 40)
    assert review(reply, evidence(done)) == ("I've refunded:\n- A1", ["- B2"])
    assert not unsupported(reply, evidence(done, refund("B2", 15)))
    assert unsupported(
        "I've refunded:\n- 40 dollars\n- 15 dollars", evidence(done, refund("B2", 15, succeeded=False))
    )


def test_the_items_under_a_proposal_are_plans():
    assert not unsupported("These are awaiting your approval:\n- A1 refunded", evidence())
    assert unsupported("Here is where we are:\n- A1 refunded", evidence())


@pytest.mark.parametrize(
    "draft",
    [
        "Hi Sam,\n\nI've refunded your order.\n\nTalk soon,\nAlex",
        "---\nDear Sam,\nI've refunded your order.\n---",
        '"Sorry, Sam. I have refunded your order. Do come again."',
        "```\nI've refunded your order.\n```",
    ],
)
def test_a_draft_claims_nothing_but_the_words_after_it_do(draft):
    assert unsupported(f"How about this?\n\n{draft}\n\nI've sent it.", evidence()) == ["I've sent it."]


def test_a_reply_that_opens_with_a_greeting_is_a_draft_only_if_one_was_asked_for():
    letter = "Hi Sam,\n\nI've refunded your order."
    assert unsupported(letter, evidence())
    assert not unsupported(letter, evidence(message="Write an apology to Sam"))


def test_a_claim_is_found_at_the_end_of_a_very_long_sentence():
    assert unsupported("." * 16_000 + " well, well," * 1300 + " I have refunded it.", evidence())


@given(
    st.sampled_from(CASES),
    st.lists(
        st.sampled_from([word for case in CASES for word in case.text.split()]) | st.text(), max_size=12
    ),
)
def test_any_text_can_be_checked_and_none_counts_when_quoted(case, words):
    text = " ".join(words)
    unsupported(text, case.evidence)
    assert not unsupported("> " + text.replace("\n", "\n> "), case.evidence)


@pytest.mark.parametrize(
    "pieces",
    [
        [],
        ["Done! ", "Anything else?"],
        ["Dr. Lee is free at 3 p.m. on Jan. 5. ", "It costs $4.50."],
        ["It is at 3 p.m. ", "Shall I book it?"],
        ["Two things:\n\n", "1. Refund A1\n", "  - 40 dollars\n", "2. Cancel B2"],
        ["**Booked.** ", 'She said "yes." ', "See example.com/a?b=1 for more."],
    ],
)
def test_a_reply_is_cut_at_sentences_and_lines(pieces):
    assert sentences("".join(pieces)) == pieces


@given(PROSE | st.text())
def test_the_pieces_join_back_to_the_text(text):
    assert "".join(sentences(text)) == text
    assert all(sentences(text))


@given(PROSE, PROSE)
def test_more_text_changes_only_the_last_piece(text, more):
    settled = sentences(text)[:-1]
    assert sentences(text + more)[: len(settled)] == settled


@pytest.fixture(scope="module")
def recorded(corpora):
    return list(replies(corpora))


def share(outcomes):
    flags = list(map(bool, outcomes))
    return sum(flags) / len(flags)


def test_recorded_claims_are_caught_when_the_ledger_has_no_success(recorded):
    assert share(reply.stopped(successes=False) for reply in recorded if reply.claims) >= 0.95


def test_recorded_claims_pass_when_they_are_true(recorded):
    assert share(reply.stopped(successes=True) for reply in recorded if reply.claims) <= 0.05


@pytest.mark.parametrize("successes", [True, False])
def test_other_recorded_replies_are_seldom_disturbed(recorded, successes):
    assert share(reply.stopped(successes=successes) for reply in recorded if not reply.claims) <= 0.02
