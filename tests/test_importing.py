import gzip
import json
import shlex
from datetime import UTC, date, datetime, time
from decimal import Decimal

import pytest
from pydantic import BaseModel, Field

from sayso import Record
from sayso.cli import main
from tests.world import aws_error


class Size(BaseModel):
    width: float
    measured: date | None = None


class Part(Record, scope="tenant", indexes={"by_price": ("price",)}, unique=[("code",)]):
    name: str
    code: str | None = None
    price: Decimal = Decimal(0)
    stock: int = 0
    on_sale: bool = False
    made: date | None = None
    due: datetime | None = None
    opens: time | None = None
    tags: list[str] = []
    size: Size | None = None


class Visit(Record):
    place: str
    noted: datetime = Field(default_factory=lambda: datetime.now(UTC))


@pytest.fixture
def load(world, bank, monkeypatch, tmp_path, capsys):
    """Run `sayso import` on a file, and return all that it prints."""
    bank.expose(Part)
    bank.expose(Visit)
    monkeypatch.setattr("sayso.cli.stacks.open_runtime", lambda *_: world.runtime)
    monkeypatch.chdir(tmp_path)

    def run(content, flags="", name="parts.csv", kind="Part"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(["import", "acme", f"bank.{kind}", name, *shlex.split(flags)])
        printed = capsys.readouterr()
        assert (status == 0) == bool(printed.out)
        return printed.err + printed.out

    return run


def parts(world, query=""):
    return world.admin.get(f"/v1/records/bank.Part?limit=100{query}")["items"]


CLEAN = "id,name,on_sale\n007,Zoë,true\n"
OBJECT = json.dumps({"id": "007", "name": "Zoë", "onSale": True})


def test_a_file_as_people_save_it_gives_what_a_clean_one_does(world, load):
    load(CLEAN)
    assert [(part["id"], part["name"], part["on_sale"]) for part in parts(world)] == [("007", "Zoë", True)]
    for name, content, flags in [
        ("a.csv", "\ufeffid;name;on_sale\r\n\r\n007;Zoë;true\r\n;;\r\n", ""),
        ("a.csv", "sep=:\rid:name:on_sale\r007:Zoë:true", ""),
        ("a.TSV", 'Parts, by "name"\n\nOn Sale \tNAME\tId\t\nYes\t Zoe\u0308 \t007\t\n', ""),
        ("a.csv", "id,Title,on_sale,Notes\n007,Zoë,1,old\n", "--rename title=name --ignore notes"),
        ("a.csv", CLEAN + "Total,,1\n", "--skip-row 3"),
        ("a.csv", CLEAN.encode("utf-16"), "--encoding utf-16"),
        ("a.csv.gz", gzip.compress(CLEAN.encode()), ""),
        ("a.json", f"\ufeff[{OBJECT}]", ""),
        ("a.json", OBJECT, ""),
        ("a.json", f'{{"count": 1, "data": {{"items": [{OBJECT}]}}}}', ""),
        ("a.json", f'{{"old": [{{}}], "new": [{OBJECT}]}}', "--key new"),
        ("a.jsonl", f"\n{OBJECT}\r\n \n", ""),
        ("a.jsonl", f"[{OBJECT}]", ""),
    ]:
        assert "0 new, 0 changed, 1 unchanged" in load(content, flags, name), content


def test_cells_are_read_in_their_usual_spellings(world, load):
    for field, cell, flags, stored in [
        ("price", "1,234.50", "", "1234.50"),
        ("price", "1.234,5", "", "1234.5"),
        ("price", "\N{MINUS SIGN}1\xa0234,5", "", "-1234.5"),
        ("price", "0.125", "", "0.125"),
        ("price", "1.234", "--decimal .", "1.234"),
        ("stock", "1.234", "--decimal ,", 1234),
        ("stock", "1.2E+3", "", 1200),
        ("made", "13/01/2027", "", "2027-01-13"),
        ("made", "1/14/2027 0:00", "", "2027-01-14"),
        ("made", "Friday, 1st October 2027", "", "2027-10-01"),
        ("made", "01/02/27", "--date-format %d/%m/%y", "2027-02-01"),
        ("due", "Jul 5, 2027 2:30 PM", "", "2027-07-05T14:30:00+01:00"),
        ("due", "2027-07-05T14:30:00.5-0400", "", "2027-07-05T14:30:00.500000-04:00"),
        ("due", "2027/07/05 14:30 UTC", "", "2027-07-05T14:30:00Z"),
        ("due", "2027-07-05T14:30-04:00", "", "2027-07-05T14:30:00-04:00"),
        ("code", "N\xa01\0", "", "N 1"),
        ("opens", "12 a.m.", "", "00:00:00"),
        ("tags", "a; b", "", ["a", "b"]),
        ("tags", "['a, b', 'c']", "", ["a, b", "c"]),
        ("tags", "c, d", "--list-separator ,", ["c", "d"]),
        (
            "size",
            "{'width': 1.125, 'measured': '5 Jan 2027'}",
            "",
            {"width": 1.125, "measured": "2027-01-05"},
        ),
    ]:
        printed = load(f'id,name,{field}\na,Nut,"{cell}"', flags)
        assert parts(world)[0][field] == stored, printed


def test_a_doubtful_cell_is_refused_with_its_row_its_value_and_the_remedy(load):
    for field, cell, remedy in [
        ("made", "01/02/2027", "--date-format '%d/%m/%Y' for 1 February 2027 or --date-format '%m/%d/%Y'"),
        ("made", "13/01/27", "has no century"),
        ("made", "46400", "day number"),
        ("made", "2027-01-05 14:30", "only a date"),
        ("price", "1.234", "--decimal '.' for 1.234 or --decimal ',' for 1234"),
        ("price", "12 kg", "not a number"),
        ("price", "12\N{SUPERSCRIPT TWO}", "not a number"),
        ("stock", "1.5", "whole number"),
        ("stock", "1e999", "can be stored"),
        ("due", "2027-01-05", "no time of day"),
        ("due", "2027-10-31 01:30", "comes twice when the clocks change in Europe/London"),
        ("due", "2027-03-28 01:30", "is skipped"),
        ("opens", "09:00-17:00", "span of time"),
        ("opens", "0.25", "fraction of a day"),
        ("on_sale", "maybe", "neither yes nor no"),
        ("tags", "Smith, J", "--list-separator ','"),
    ]:
        printed = load(f'name,{field}\n\nNut,"{cell}"')
        assert f'row 3: {field}: "{cell}"' in printed
        assert remedy in printed


def test_a_file_that_cannot_be_read_whole_is_refused_with_the_cause(world, load):
    before = world.rows()
    for name, content, cause in [
        ("a.csv", "", "is empty"),
        ("a.csv", "id,name\n", "holds no records"),
        ("a.csv", "a,b\n1,2", "No header"),
        ("a.csv", "id,name\n007,Nut".encode("utf-16-le"), "--encoding utf-16-le"),
        ("a.csv", "id,stock\n1,2", "No column holds name"),
        ("a.csv", "name,stok\nNut,2", "--rename stok=stock or --ignore stok"),
        ("a.csv", "name,Name\nNut,Bolt", "would fill name"),
        ("a.csv", "name,,stock\nNut,x,1", "--ignore 'column 2'"),
        ("a.csv", "name,stock\nNut,1,200", "row 2: has 3 cells"),
        ("a.csv", "name,stock\nNut", "row 2: has 1 cells"),
        ("a.csv", 'stock,name\n1,"Nut\n2,Bolt', "Row 2 has a quote"),
        ("a.csv", "name,stock\nNut,1\nTotal,1", "--skip-row 3"),
        ("a.csv", CLEAN.encode("cp1252"), "--encoding"),
        ("a.json", f"[{OBJECT},]", "not valid JSON after row 1"),
        ("a.json", f"[{OBJECT}] {OBJECT}", "not valid JSON"),
        ("a.json", '[{"name": "a", "name": "b"}]', "row 1: name: has a key that is given twice"),
        ("a.json", '{"old": [{}], "new": [{}]}', "--key new or --key old"),
        ("a.json", '[{"name": "a", "size": {"width": 1, "depth": 2}}]', "row 1: size.depth"),
        ("a.jsonl", f'{OBJECT}\n{{"name": "b", "colour": 1}}', 'Row 2: Part has no field for "colour"'),
        ("a.jsonl", f"{OBJECT}\n\n{{oops", "row 3: is not valid JSON"),
        ("a.xlsx", "PK", "Save the sheet as CSV"),
    ]:
        assert cause in load(content, name=name), content
    assert world.rows() == before


def test_every_row_is_checked_before_any_is_stored(world, load):
    load("id,name,code\nold,Washer,W")
    before = world.rows()
    rows = [
        "a,Nut,N",
        "a,Bolt,B",
        "c,Screw,N",
        "d,Ring,W",
        "e,,E",
        f"f,{'x' * 100_001},F",
        f"g,Pin,{'x' * 999}",
    ]
    assert load("\n".join(["id,name,code", *rows])).splitlines() == [
        'row 3: has the same id "a" as row 2.',
        'row 4: has the same code "N" as row 2.',
        'row 5: has the same code "W" as the stored record "old".',
        "row 6: name: a value is required.",
        "row 7: is too large: a record holds 100,000 bytes at most.",
        "row 8: That is too long for a key of Part: the limit is about 900 bytes.",
        "sayso: 6 of 7 rows cannot be imported, so none was.",
    ]
    assert world.rows() == before


def test_times_follow_the_zone_that_the_tenant_is_given(world, load, capsys):
    main(["tenant", "acme", "--zone", "Asia/Tokyo"])
    assert "Asia/Tokyo" in capsys.readouterr().out
    load("name,due\nNut,2027-01-05 09:00")
    assert parts(world)[0]["due"] == "2027-01-05T09:00:00+09:00"


def test_a_dry_run_counts_and_stores_nothing(world, load):
    before = world.rows()
    assert "1 new, 0 changed, 0 unchanged. This was a dry run" in load(CLEAN, "--dry-run")
    assert world.rows() == before


def test_a_missing_column_keeps_its_stored_value_and_an_empty_cell_clears_it(world, load):
    load("id,name,stock,tags\na,Nut,5,steel")
    load("id,name,tags\na,Hex nut,")
    assert [(part["name"], part["stock"], part["tags"]) for part in parts(world)] == [("Hex nut", 5, [])]


def test_a_row_with_no_id_is_known_by_its_unique_key_and_moves_in_its_index(world, load):
    load("name,code,price\nNut,N,1\nBolt,B,2")
    assert "0 new, 1 changed, 1 unchanged" in load("name,code,price\nBolt,B,2\nNut,N,3")
    assert [part["name"] for part in parts(world, "&index=by_price")] == ["Bolt", "Nut"]


def test_a_unique_key_can_pass_from_an_earlier_row_to_a_later_one(world, load):
    load("id,name,code\na,Nut,N")
    load("id,name,code\na,Nut,M\nb,Bolt,N")
    assert [part["code"] for part in parts(world)] == ["M", "N"]
    assert 'stored record "b"' in load("id,name,code\nc,Pin,N")


def test_an_interrupted_import_of_rows_with_no_id_goes_on_where_it_stopped(world, load):
    file, commits = "name\n" + "".join(f"Nut {n}\n" for n in range(30)), []

    def fail_the_second(name, request, perform):
        commits.extend([name] if name == "transact_write_items" else [])
        if len(commits) == 2:
            raise aws_error("InternalServerError")
        return perform()

    usual, world.tap = world.tap, fail_the_second
    assert "at least 26 of 30 rows stored" in load(file)
    world.tap = usual
    assert "4 new, 0 changed, 26 unchanged" in load(file)
    assert len(parts(world)) == 30


def test_a_unique_key_taken_after_the_check_is_not_taken_again(world, load):
    admin, usual = world.admin, world.tap

    def take_it_first(name, request, perform):
        if name == "transact_write_items":
            world.tap = usual
            admin.request("PUT", "/v1/records/bank.Part/rival", {"name": "Rival", "code": "B"}).ok()
        return perform()

    world.tap = take_it_first
    assert "Row 3 clashes" in load("id,name,code\na,Nut,N\nb,Bolt,B")
    assert [part["id"] for part in parts(world)] == ["a", "rival"]


def test_rows_go_to_the_users_that_a_column_names_and_keep_their_first_defaults(world, load):
    people, file = (world.member, world.colleague), "Who,place\nmember,Rome\ncolleague,Oslo\n"
    assert "--user or --user-column" in load(file, kind="Visit")
    assert 'row 4: tenant acme has no user "zed"' in load(
        file + "zed,Bern", "--user-column who", kind="Visit"
    )
    load(file, "--user-column who", kind="Visit")
    assert "1 unchanged" in load("place,noted\nRome,", "--user member", kind="Visit")
    seen = [[visit["place"] for visit in each.get("/v1/records/bank.Visit")["items"]] for each in people]
    assert seen == [["Rome"], ["Oslo"]]


@pytest.mark.parametrize("flags", ["--date-format %d/%m", "--encoding klingon", "--rename name"])
def test_a_flag_that_makes_no_sense_is_refused(flags, capsys):
    with pytest.raises(SystemExit):
        main(["import", "acme", "bank.Part", "parts.csv", *flags.split()])
    assert f"argument {flags.split()[0]}" in capsys.readouterr().err


def test_equal_rows_with_no_id_are_not_merged_unseen(load):
    assert "row 3: is the same record as row 2" in load("name\nNut\nNut")
