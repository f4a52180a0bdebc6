"""The commands for looking back and keeping control, on a tenant of their own."""

import csv
import io
import json
import re

import pytest

from tests.client import Person
from tests.stack.dev import order


@pytest.fixture(scope="module")
def owner(stack):
    stack.sayso("users", "add", "works", "=owner")
    return Person(stack.http, stack.sayso("keys", "create", "works", "=owner").stdout.strip())


def test_a_tool_goes_into_shadow_and_back_without_a_deploy_and_the_report_shows_both(stack, owner):
    assert "shadow" in stack.sayso("rollout", "works", "shop.ping", "shadow").stdout
    assert owner.say(order("ping", host="a"))["actions"] == []
    stack.sayso("rollout", "works", "shop.ping", "on")
    assert stack.propose("ping", by=owner, host="b")["status"] == "succeeded"

    shown = " ".join(stack.sayso("report", "works", "--tool", "ping").stdout.split())
    assert "statuses succeeded: 1, shadowed: 1 in shadow It would have run: 1 conversations 2" in shown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rollout", "works", "shop.pong", "off"], "shop.ping"),
        (["rollout", "works", "shop.ping", "on", "--percent", "101"], "percent"),
        (["audit", "nobody", "--format", "csv"], "no tenant nobody"),
        (["settle", "works", "nothing", "retry"], "no such parked job"),
    ],
)
def test_a_mistake_gets_a_one_line_cause(stack, owner, arguments, cause):
    done = stack.sayso(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr


def test_an_unknown_action_is_listed_and_settled(stack, owner):
    action = stack.propose("send_card", by=owner, text="answer-lost")
    owner.decide(action).ok()
    assert stack.ended(action, owner)["status"] == "unknown"
    assert action["id"] in stack.sayso("settle", "works").stdout

    assert stack.sayso("settle", "works", action["id"], "succeeded", "--note", "It arrived").returncode == 0
    assert owner.action(action)["history"][-1]["by"] == "operator"
    assert action["id"] not in stack.sayso("settle", "works").stdout


def test_the_audit_export_keeps_text_whole_in_json_and_inert_in_a_spreadsheet(stack, owner):
    reason = '=HYPERLINK("x"), née\nsecond line'
    action = stack.propose("refund", by=owner, order_id="A1", amount=5)
    owner.decide(action, "reject", reason=reason).ok()
    export = ("audit", "works", "--tool", "refund", "--since", "2020-01-01")

    lines = [json.loads(line) for line in stack.sayso(*export).stdout.splitlines()]
    cells = list(csv.DictReader(io.StringIO(stack.sayso(*export, "--format", "csv").stdout)))

    assert [(row["event"], row["by"], row["note"]) for row in lines][1] == ("rejected", "=owner", reason)
    assert [(row["event"], row["by"], row["note"]) for row in cells][1] == (
        "rejected",
        "'=owner",
        f"'{reason}",
    )
    assert json.loads(cells[0]["arguments"]) == lines[0]["arguments"] == action["arguments"]


def test_every_route_of_the_api_is_deployed(stack, owner):
    for path, methods in stack.http("GET", "/v1/openapi.json").json["paths"].items():
        for method in methods:
            answer = stack.http(method.upper(), re.sub(r"{\w+}", "x", path))
            assert "Send `Authorization" in answer.text or "link is damaged" in answer.text, (method, path)
