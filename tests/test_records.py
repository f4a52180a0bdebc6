from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso import Assistant, Auto, Context, DefinitionError, Duplicate, Record, ToolError
from sayso.records import Mode, RecordSession
from sayso.records.ordering import encode
from sayso.testing import call


class Seat(Record, scope="tenant", indexes={"by_row": ("row", "price")}, unique=[("row", "number")]):
    row: str
    number: int | None
    price: Decimal = Decimal(0)


class Diary(Record, indexes={"by_day": ("day",)}):
    day: date


@pytest.fixture
def session(world):
    return lambda mode=Mode.DIRECT, tenant="acme", user="ann": RecordSession(
        world.runtime.store, tenant, user, mode
    )


def test_records_come_back_typed_and_only_within_their_scope(session):
    seat, diary = session().add(Seat(row="A", number=1, price="9.50")), session().add(Diary(day="2027-01-05"))

    assert session().get(Diary, diary.id) == diary
    assert session(user="bob").get(Seat, seat.id) == session().find(Seat, number=1, row="A") == seat
    assert session(user="bob").get(Diary, diary.id) is session(tenant="other").get(Seat, seat.id) is None
    assert list(session(user="bob").each(Diary)) == list(session(tenant="other").each(Seat)) == []


def test_ids_cannot_be_shaped_to_reach_another_scope(session):
    session(tenant="a#U#b", user="c").add(Diary(id="1", day="2027-01-05"))
    assert session(tenant="a", user="b#U#c").get(Diary, "1") is None


def test_a_unique_key_is_held_until_its_record_changes_or_is_deleted(session):
    records = session()
    first = records.add(Seat(row="A", number=1))
    with pytest.raises(Duplicate, match="row and number"):
        records.add(Seat(row="A", number=1))

    records.put(first.model_copy(update={"number": 2}))
    records.delete(records.add(Seat(row="A", number=1)))
    records.add(Seat(row="A", number=1))
    records.add(Seat(row="A", number=None))
    records.add(Seat(row="A", number=None))
    assert sorted(seat.number or 0 for seat in records.each(Seat)) == [0, 0, 1, 2]


def test_a_deleted_record_is_hidden_everywhere_and_can_be_brought_back(session):
    records = session()
    seat = records.add(Seat(row="A", number=1))
    records.delete(seat)

    assert records.get(Seat, seat.id) is records.find(Seat, row="A", number=1) is None
    assert records.page(Seat).items == records.page(Seat, "by_row", "A").items == []
    records.put(records.get(Seat, seat.id, deleted=True))
    assert records.page(Seat, "by_row", "A").items == [seat]


@pytest.mark.parametrize("reverse", [False, True])
def test_an_index_pages_through_a_range_in_order_with_the_tools_own_changes(session, reverse):
    for number, price in enumerate([100, 9, -5, 20, 10, 30]):
        session().add(Seat(id=str(price), row="A", number=number, price=price))
    session().add(Seat(row="AA", number=1, price=15))
    records = session(Mode.BUFFER)
    records.delete(records.get(Seat, "20"))
    records.add(Seat(row="A", number=9, price="9.5"))

    prices, after = [], None
    while True:
        page = records.page(Seat, "by_row", "A", start=9, stop="100", limit=2, after=after, reverse=reverse)
        prices += [seat.price for seat in page.items]
        if not (after := page.next):
            break
    assert prices == sorted([9, Decimal("9.5"), 10, 30], reverse=reverse)


numbers = st.integers() | st.decimals(allow_nan=False, allow_infinity=False)
zones = st.sampled_from([UTC, timezone(timedelta(hours=9))])
moments = st.builds(datetime.fromtimestamp, st.floats(0, 1e10), zones)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.one_of(
        st.lists(st.tuples(kind, kind), min_size=2, max_size=2) for kind in (numbers, st.text(), moments)
    )
)
def test_keys_sort_as_their_values_do(pair):
    left, right = pair
    keys = encode(*left).encode(), encode(*right).encode()
    assert (keys[0] < keys[1], keys[0] == keys[1]) == (left < right, left == right)


def test_counters_add_up_within_their_scope(session):
    for user in ["ann", "bob"] * 5:
        session(user=user).increment("visits")
        session(user=user).increment("visits", 2, scope="tenant")
    assert (session().count("visits"), session().count("visits", scope="tenant")) == (5, 20)
    assert session(tenant="other").count("visits", scope="tenant") == 0


@pytest.mark.parametrize(
    ("use", "advice"),
    [
        (lambda records: records.page(Seat, "by_price"), "It declares: by_row"),
        (lambda records: records.find(Seat, row="A"), "Declare unique"),
        (lambda records: records.page(Diary, "by_day", "soon"), "Diary.day"),
        (lambda records: records.add(Seat(row="A", number=1)), "Use @assistant.write"),
    ],
)
def test_misuse_says_how_to_mend_it(session, use, advice):
    with pytest.raises(DefinitionError, match=advice):
        use(session(Mode.READ))


@pytest.fixture
def run(world):
    """Run a function as an automatic `records_only` write, and return its action."""

    def run(function):
        box = Assistant("box", instructions="")

        @box.write(records_only=True, approval=Auto())
        def change(ctx: Context):
            """Change."""
            return function(ctx.records)

        world.deploy(box)
        world.model.will(call("change", more=False), "I see.")
        return world.member.say("Go", assistant="box")["actions"][0]

    return run


@pytest.mark.parametrize("error", [ToolError("No"), KeyError()])
def test_a_records_only_write_that_raises_changes_nothing(session, run, error):
    def change(records):
        records.add(Seat(row="A", number=1))
        records.increment("sold", scope="tenant")
        raise error

    assert run(change)["status"] == "failed"
    assert (list(session().each(Seat)), session().count("sold", scope="tenant")) == ([], 0)


@pytest.mark.parametrize("read", [lambda r: r.get(Seat, "s"), lambda r: r.page(Seat, "by_row", "A").items[0]])
def test_a_records_only_write_starts_again_if_what_it_read_has_changed(session, run, read):
    session().add(Seat(id="s", row="A", number=1, price=10))
    rivals = [Seat(id="s", row="A", number=1, price=20)]

    def change(records):
        seat = read(records)
        if rivals:
            session().put(rivals.pop())
        seat.price += 1
        records.put(seat)
        records.increment("raises", scope="tenant")

    run(change)
    assert [seat.price for seat in session().each(Seat, "by_row")] == [21]
    assert session().count("raises", scope="tenant") == 1


def test_two_writes_that_rest_on_one_list_cannot_both_take_the_last_place(world, session, run):
    def take(records, number):
        if records.page(Seat, "by_row", "A").items:
            raise ToolError("The row is full")
        records.add(Seat(row="A", number=number))

    def change(records):
        take(records, 1)
        rival = session(Mode.BUFFER)
        take(rival, 2)
        world.runtime.store.commit(*rival.changes.writes())

    assert run(change)["error"] == "The row is full"
    assert [seat.number for seat in session().each(Seat)] == [2]


def test_a_write_too_large_for_one_commit_fails_whole(session, run):
    action = run(lambda records: [records.add(Seat(row="A", number=n)) for n in range(30)])
    assert ("too many records" in action["error"], list(session().each(Seat))) == (True, [])
