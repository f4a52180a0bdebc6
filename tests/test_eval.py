"""`sayso eval`, with a scripted model where the real one would be."""

import json
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from sayso.app.loading import load_assistants
from sayso.cli import main
from sayso.testing import call, calls

DOCS = Path(__file__).parents[1] / "docs"
DIARY = '''
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from sayso import Assistant, Auto, Context

print("Loading")
diary = Assistant("diary", instructions="You keep a diary.")
ran = Path(__file__).with_name("ran").touch

@diary.read
def look(what: str = "all") -> None:
    """Look."""
    ran()

@diary.write(approval=Auto())
def pay(amount: Decimal, to: str = "me", at: datetime | None = None) -> None:
    """Pay."""
    ran()

@diary.write(approval=Auto())
def book(day: date) -> None:
    """Book."""
    ran()

@book.prepare
def count(ctx: Context, days_ahead: int) -> dict:
    return {"day": ctx.now.date() + timedelta(days_ahead)}
'''
HELLO = '{"message": "Hello", "tool": null}'
PAY = {"message": "Pay 20", "tool": "pay", "arguments": {"amount": 20}}


@pytest.fixture
def run(tmp_path, model, capsys):
    def run(text, *flags, source=DIARY, name="diary"):
        (tmp_path / "assistant.py").write_text(source)
        (tmp_path / "cases").write_bytes(text if isinstance(text, bytes) else text.encode())
        flags += ("--assistant", f"{tmp_path}/assistant.py:{name}", "--model", "m", "--model-url", model.url)
        status = main(["eval", str(tmp_path / "cases"), *flags])
        assert not (tmp_path / "ran").exists()
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def faults(run, model):
    def faults(case, *script):
        model.will(*script)
        _, out, err = run(json.dumps(case), "--json")
        assert out, err
        return " ".join(json.loads(out)["cases"][0]["faults"])

    return faults


def test_the_manuals_cases_are_scored_and_each_miss_is_shown(run, model):
    [shop, _] = re.findall(r"```python\n(.*?)```", (DOCS / "testing.md").read_text(), re.S)
    [cases] = re.findall(r"```json\n(.*?)```", (DOCS / "evaluating.md").read_text(), re.S)
    look = call("find_order", order_id="1042")
    model.will(look, look, call("refund", order_id="1042", amount=2, more=False))
    model.will(call("refund", order_id="1042", amount=5), look)
    status, out, _ = run(cases, source=shop, name="shop")
    assert status == 0
    assert re.findall(r"^line \d", out, re.M) == ["line 2", "line 4"]
    assert 'Expected amount 20, but got "2"' in out
    assert re.findall(r"\d of \d", out) == ["3 of 4", "2 of 3", "1 of 2", "2 of 4"]


def test_arguments_are_compared_as_the_tool_gets_them(faults):
    assert not faults(PAY | {"arguments": {"amount": 20, "to": "me"}}, call("pay", amount="20.00"))


def test_a_time_with_no_offset_is_in_the_cases_zone(faults):
    case = PAY | {"arguments": {"at": "2030-05-01T09:00"}, "zone": "Asia/Tokyo"}
    assert not faults(case, call("pay", amount=1, at="2030-05-01T00:00Z"))


def test_a_call_that_the_tool_would_refuse_is_a_miss(faults):
    assert "colour" in faults(PAY, call("pay", amount=20, colour="red"))


def test_a_read_is_answered_from_the_case(faults, model):
    assert not faults(PAY | {"reads": {"look": {"owed": 20}}}, call("look"), call("pay", amount=20))
    assert '"data":{"owed":20}' in model.requests[1]["messages"][-1]["content"]


def test_a_read_that_the_case_cannot_answer_is_a_miss_that_says_so(faults):
    assert "put the result in `reads`" in faults(PAY, call("look"))


def test_a_model_that_only_ever_reads_is_stopped(faults, model):
    model.otherwise = call("look")
    assert "called look" in faults(PAY | {"reads": {"look": []}})


def test_a_write_beside_the_expected_read_is_a_miss(faults):
    both = calls(call("look"), call("pay", amount=1))
    assert "called pay" in faults({"message": "Look", "tool": "look"}, both)


def test_prepare_runs_at_the_cases_own_time(faults):
    case = {"message": "Tomorrow", "tool": "book", "now": "2030-05-01T01:00", "zone": "Asia/Tokyo"}
    case["prepared"] = {"day": "2030-05-02"}
    assert not faults(case, call("book", days_ahead=1))
    assert 'but got "2030-05-03"' in faults(case, call("book", days_ahead=2))


def test_the_model_gets_what_a_real_turn_sends(faults, model, sayso, tmp_path):
    earlier = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello."}]
    faults({"message": "Well?", "tool": None, "earlier": earlier, "now": "2030-05-01T09:00"}, "Yes?")

    sayso.deploy(*load_assistants([f"{tmp_path}/assistant.py:diary"]).values())
    sayso.set_time(datetime(2030, 5, 1, 9, tzinfo=UTC))
    sam = sayso.user("Sam")
    sam.say("Well?", "Yes?", after=sam.say("Hi", "Hello."))
    assert model.requests == [sayso.model.requests[-1] | {"model": "m"}]


@pytest.mark.parametrize(("least", "status"), [("0.5", 0), ("0.51", 1)])
def test_min_sets_the_exit_status(run, model, least, status):
    model.will("Hello.", call("look"))
    assert run(f"{HELLO}\n{HELLO}", "--min", least)[0] == status


def test_an_outage_gives_no_score(run, model):
    model.will("Hello.", 401)
    status, out, err = run(f"{HELLO}\n{HELLO}")
    assert (status, out) == (1, "")
    assert "line 2: the model's provider answered 401" in err


@pytest.mark.parametrize(
    "text", [f"\ufeff\r\n{HELLO}\r\n\r\n{HELLO}", f"\ufeff[\r\n{HELLO},\r\n\r\n {HELLO}]\r\n"]
)
def test_files_are_read_as_people_save_them(run, model, text):
    model.otherwise = "Hello."
    assert [case["line"] for case in json.loads(run(text, "--json")[1])["cases"]] == [2, 4]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b'{"message": "Hi" "tool": null}', "not JSON"),
        (b'{"message": "Hi", "tool": null', "not JSON"),
        (b'{"message": "Caf\xe9", "tool": null}', "not UTF-8"),
        (b'{"message": "Hi"}', "tool: Field required"),
        (b'{"message": "Hi", "tool": "pay", "args": {}}', "args: Extra"),
        (b'{"message": "Hi", "tool": "pey"}', "no tool `pey`"),
        (b'{"message": "Hi", "tool": "pay", "arguments": {"amount": "n/a"}}', "pay would refuse amount"),
        (b'{"message": "Hi", "tool": null, "now": "01/02/2030"}', "YYYY-MM-DD"),
        (b'{"message": "Hi", "tool": null, "zone": "Europe"}', "not a time zone"),
        (b'{"message": "Hi", "tool": "book", "arguments": {"day": 1}}', "hook of book has no argument `day`"),
        (b'{"message": "Hi", "tool": null, "reads": {"pay": 1}}', "no read tool `pay`"),
        (b'{"message": "Hi", "tool": null, "now": "2030-05-01T09:00+02:00"}', "zone"),
    ],
)
def test_a_bad_case_is_named_by_its_line_before_the_model_is_called(run, model, bad, cause):
    status, _, err = run(b"\n".join([HELLO.encode(), b"", bad, HELLO.encode()]))
    assert (status, model.requests) == (1, [])
    assert re.search(rf"line 3\b.*{cause}", err)
