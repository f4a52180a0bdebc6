"""`sayso.testing`, as a project uses it."""

import os
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from traceback import extract_tb

import boto3
import pytest

from sayso import Assistant, Auto, Context, Record, ToolError
from sayso.core.errors import SetupError
from sayso.testing import ScriptedModel, call, sandbox

MANUAL = Path(__file__).parents[1] / "docs/testing.md"

UNRELATED = """
import sys

def test_the_plugin_loads_nothing_until_it_is_used():
    assert not {"sayso", "moto", "boto3", "pydantic"} & set(sys.modules)
"""
BESIDE_THE_MANUALS = """
import os, sys
import boto3

assert "moto" not in sys.modules
early = boto3.Session(aws_access_key_id="a", aws_secret_access_key="b").client("s3", "us-east-1")

def test_a_client_made_before_moto_was_imported_talks_to_moto(sayso):
    assert [bucket["Name"] for bucket in early.list_buckets()["Buckets"]] == ["sayso"]

def test_the_environment_is_given_back():
    assert os.environ["OPENAI_API_KEY"] == "the project's"
"""


class Postcard(Record):
    text: str


@pytest.fixture
def desk(sayso):
    assistant = Assistant("desk", instructions="")

    @assistant.write
    def send(to: str) -> None:
        """Send a letter."""
        raise TimeoutError("the post office is slow")

    @send.check
    def known(to: str) -> None:
        if to == "nobody":
            raise ToolError("No such address")

    @send.verify
    def look() -> None:
        return None

    @assistant.read
    def peek(ctx: Context) -> list:
        """Look around."""
        return [ctx.secret("KEY"), f"{ctx.now:%F %H}"]

    sayso.deploy(assistant)
    return assistant


@pytest.fixture
def ana(sayso, desk):
    return sayso.user("ana")


def pytest_in(folder, **environment):
    environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # all but the entry point named below
    command = [sys.executable, "-m", "pytest", "-q", "-p", "sayso"]
    run = subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def test_the_manuals_tests_pass_in_a_project_whose_environment_names_a_model(tmp_path, model):
    shop, tests = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.S)
    files = {"shop.py": shop, "test_shop.py": tests, "test_then.py": BESIDE_THE_MANUALS}
    for name, text in (files | {"pyproject.toml": '[tool.sayso]\nassistants = ["shop:shop"]'}).items():
        (tmp_path / name).write_text(text)
    # If a call did escape, this proxy would be where it ended.
    proxies = dict.fromkeys(("http_proxy", "https_proxy"), model.url.removesuffix("/v1")) | {"no_proxy": ""}
    pytest_in(tmp_path, OPENAI_API_KEY="the project's", OPENAI_BASE_URL=model.url, **proxies)
    assert model.requests == []


def test_the_plugin_loads_nothing_for_other_tests(tmp_path):
    (tmp_path / "test_other.py").write_text(UNRELATED)
    pytest_in(tmp_path)


def test_the_environment_cannot_point_aws_calls_elsewhere(monkeypatch, model):
    for name in ("AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3"):
        monkeypatch.setenv(name, model.url)
    monkeypatch.setenv("AWS_PROFILE", "production")
    with sandbox():
        assert boto3.Session().client("s3").list_buckets()["Buckets"][0]["Name"] == "sayso"


def test_a_client_with_its_own_endpoint_is_stopped(sayso):
    with ScriptedModel() as server, pytest.raises(SetupError, match="may not reach"):
        boto3.client("sqs", endpoint_url=server.url).list_queues()


def test_a_missing_proposal_says_what_was_refused_and_replied(ana):
    turn = ana.say("Write to nobody", call("send", to="nobody"), "I know no such person.")
    with pytest.raises(AssertionError, match=r"send refused: No such address\n.*I know no such person"):
        _ = turn.proposal


def test_a_script_that_runs_out_says_what_the_model_had_heard(ana):
    with pytest.raises(AssertionError, match=r"(?s)run out.*send refused: No such address"):
        ana.say("Write to nobody", call("send", to="nobody"))


def test_a_line_left_over_fails_and_does_not_reach_the_next_step(ana):
    with pytest.raises(AssertionError, match=r"never asked.*Goodbye"):
        ana.say("Hello", "Hello.", "Goodbye.")
    assert ana.say("Well?", "Yes?").reply == "Yes?"


def test_a_tools_exception_comes_with_its_traceback(ana):
    with pytest.raises(TimeoutError) as raised:
        ana.approve(ana.say("Write to Bo", call("send", to="Bo")).proposal)
    assert extract_tb(raised.tb)[-1].name == "send"


def test_one_wait_runs_each_of_the_looks_that_fall_within_it(sayso, ana):
    action = ana.say("Write to Bo", call("send", to="Bo")).proposal
    with pytest.raises(TimeoutError):
        ana.approve(action)
    assert ana.action(action).status == "running"
    sayso.wait("I cannot tell yet.", minutes=1)
    assert ana.action(action).status == "unknown"


def test_tools_see_the_latest_secret_and_the_set_time(sayso, ana):
    sayso.user("ana", zone="Asia/Tokyo")
    sayso.set_time(datetime(2030, 5, 1, 0, tzinfo=UTC))
    for key in ("old", "new"):
        sayso.secret("KEY", key)
        assert ana.say("Look", call("peek"), "Hm.").results == [[key, "2030-05-01 09"]]


def test_a_secret_that_was_not_set_is_named(ana):
    with pytest.raises(SetupError, match="KEY"):
        ana.say("Look", call("peek"), "Hm.")


def test_demo_data_is_stored_only_for_whoever_asks(sayso, desk, ana):
    desk.seed(lambda ctx: ctx.records.add(Postcard(id="1", text="Hello")))
    ana.seed()
    assert ana.records.get(Postcard, "1").text == "Hello"
    assert sayso.user("bo").records.get(Postcard, "1") is None


def test_a_conversation_goes_on_with_the_assistant_that_it_began_with(sayso, desk, ana):
    other = Assistant("other", instructions="")

    @other.write(approval=Auto())
    def ring() -> None:
        """Ring the bell."""

    sayso.deploy(desk, other)
    first = ana.say("Hello", "Hello.", to="other")
    action = ana.say("Ring", call("ring"), after=first).proposal
    assert (action.status, action.conversation_id) == ("succeeded", first.conversation_id)


def test_a_recurring_job_runs_in_each_period_of_a_wait(sayso, desk, ana):
    hours = []

    @desk.job(every=timedelta(hours=1))
    def chime(ctx: Context) -> None:
        hours.append(ctx.now.hour)

    sayso.set_time(datetime(2030, 5, 1, 9, 10, tzinfo=UTC))
    sayso.wait(hours=2, minutes=30)
    assert hours == [9, 10, 11]
