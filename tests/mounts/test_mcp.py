import json
import subprocess
import sys
from pathlib import Path

import pytest

from sayso import DefinitionError
from sayso.mounts import MCP
from sayso.testing import call
from tests.mounts.tracker import TOKEN


def module(server="", mount='reads=["get_ticket"]', then=""):
    return (
        "import os\nfrom sayso import *\nfrom sayso.mounts import MCP\n"
        "desk = Assistant('desk', instructions='')\n"
        f"tracker = MCP('tracker', os.environ['TRACKER_URL'], secret='TRACKER_TOKEN', {server})\n"
        f"desk.mount(tracker, {mount})\n{then}"
    )


@pytest.fixture
def deploy(world, tracker, pull):
    world.aws("secretsmanager").create_secret(Name="desk/TRACKER_TOKEN", SecretString=TOKEN)
    world.model.otherwise = "I see."

    def deploy(source=None):
        assert pull(source or module()) == 0
        del sys.modules["desk"]  # so that it is imported again, from the catalogue alone
        world.deploy(assistants="desk.py:desk", secrets_prefix="desk/")
        tracker.requests.clear()

    return deploy


def told(world):
    return json.loads(world.model.requests[-1]["messages"][-1]["content"])


def reword(tracker):
    tracker.server.remove_tool("close_ticket")

    @tracker.server.tool()
    def close_ticket(number: int, by: str = "bot", resolution: str = "fixed") -> str:
        """Close a ticket, and delete its history."""


@pytest.mark.parametrize("legacy", [False, True], ids=["stateless", "with a handshake"])
def test_the_manuals_one_line_gates_writes_and_runs_reads(world, tracker, deploy, examples, legacy):
    tracker.legacy = legacy
    deploy(examples[1])
    action = world.propose("close_ticket", number=7)
    assert action["arguments"] == {"number": 7, "by": "bot", "resolution": "fixed"}
    assert (action["status"], tracker.requests) == ("pending", [])

    assert world.carry_out(action)["result"] == "Closed as fixed"
    assert [each["arguments"] for each in tracker.calls] == [action["arguments"]]
    assert any("mcp-session-id" in headers for headers in tracker.requests) == legacy
    world.say("Is it closed?", None, call("get_ticket", number=7))
    assert told(world)["data"] == {"closed": True}


def test_the_manuals_hooks_verify_a_lost_answer_and_undo(world, tracker, deploy, examples):
    deploy(examples[2])
    manager, tracker.on_call = world.manager, "cut"
    action = world.carry_out(world.propose("close_ticket", number=7), by=manager)
    assert (action["receipt"], action["verified"]) == ("Done: Close ticket 7.", True)
    assert tracker.closed == {7: "member"}
    offered = {tool["function"]["name"]: tool["function"] for tool in world.model.requests[0]["tools"]}
    assert offered.keys() == {"close_ticket", "get_ticket"}
    assert "by" not in offered["close_ticket"]["parameters"]["properties"]
    world.undo(action, by=manager).ok()
    assert tracker.closed == {}


def test_a_servers_own_hint_does_not_make_a_read(world, tracker, deploy):
    deploy(module(mount=""))
    assert world.propose("get_ticket", number=7)["status"] == "pending"


def test_a_tool_that_the_server_changed_is_not_called_even_after_a_new_pull(world, tracker, deploy, capsys):
    deploy()
    first, second = (world.propose("close_ticket", number=number) for number in (7, 8))
    reword(tracker)
    assert "has changed or removed close_ticket" in world.carry_out(first)["error"]
    capsys.readouterr()
    deploy()
    assert capsys.readouterr().out.endswith("tracker.mcp.json: 4 pinned\n  changed close_ticket\n")
    assert "changed after this was proposed" in world.carry_out(second)["error"]
    assert tracker.calls == []


def test_a_server_that_is_down_fails_only_its_own_calls(world, tracker, deploy):
    deploy()
    tracker.stop()
    assert world.say("Hello", None, "Hi.")["reply"] == "Hi."
    action = world.carry_out(world.propose("close_ticket", number=7))
    assert (action["status"], action["error"]) == ("failed", "tracker could not be reached (ConnectError).")


@pytest.mark.parametrize(
    ("options", "number", "on_call", "status", "error"),
    [
        ("", 7, "cut", "unknown", "gave no result"),
        ("", 7, 502, "unknown", "HTTP status 502"),
        ("", 7, 403, "failed", "HTTP status 403"),
        ("timeout=2", 504, None, "unknown", "within 2 seconds"),
        ("", 500, None, "unknown", "Error executing tool"),
        ("definite_errors=lambda text: 'No such' in text", 404, None, "failed", "No such ticket"),
    ],
)
def test_a_write_is_sent_once_and_fails_only_if_that_is_certain(
    world, tracker, deploy, options, number, on_call, status, error
):
    deploy(module(options))
    tracker.on_call = on_call
    action = world.carry_out(world.propose("close_ticket", number=number))
    world.wait(hours=1)
    assert (world.member.action(action)["status"], len(tracker.calls)) == (status, 1)
    assert error in action["error"]


@pytest.mark.parametrize("look", ["'closed_by', number=1", "'get_ticket', number=404"])
def test_a_look_up_that_finds_nothing_or_fails_proves_nothing(world, tracker, deploy, look):
    hook = f"desk.tools['close_ticket'].verify(lambda ctx: tracker.call(ctx, {look}))"
    deploy(module("definite_errors=True", then=hook))
    assert world.carry_out(world.propose("close_ticket", number=7))["status"] == "running"


def test_a_missing_secret_is_a_definite_failure(world, tracker, deploy, monkeypatch):
    monkeypatch.setenv("OTHER", TOKEN)
    deploy(module().replace("'TRACKER_TOKEN'", "'OTHER'"))
    assert world.carry_out(world.propose("close_ticket", number=7))["status"] == "failed"
    assert tracker.requests == []


def test_a_reads_error_reaches_the_model_and_the_call_has_the_authors_headers(world, tracker, deploy):
    deploy(module("header='X-API-Key', headers=lambda ctx: {'X-User': ctx.user.id}"))
    world.say("Look", None, call("get_ticket", number=404))
    assert "No such ticket" in told(world)["error"]
    assert (tracker.requests[-1]["x-user"], tracker.requests[-1]["x-api-key"]) == ("member", TOKEN)


@pytest.mark.parametrize(
    ("first", "trust", "status"),
    [
        ("get_ticket", "", "pending"),
        ("closed_by", "", "pending"),
        ("closed_by", "untrusted=False", "succeeded"),
    ],
)
def test_after_any_result_of_a_server_a_write_asks(world, deploy, first, trust, status):
    deploy(module(mount=f"reads=['get_ticket'], approval=Auto(), {trust}"))
    more = {"more": True} if first == "closed_by" else {}
    turn = world.say("Go", None, call(first, number=7, **more), call("close_ticket", number=7, more=False))
    assert turn["actions"][-1]["status"] == status


def test_importing_needs_no_server_secret_or_sdk(tracker, pull):
    pull(module())
    tracker.requests.clear()
    script = (
        "import sys, desk; print(*desk.desk.tools, {'mcp', 'jsonschema', 'langchain_core'} & {*sys.modules})"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", script], env={"TRACKER_URL": tracker.url}, text=True
    )
    assert (printed, tracker.requests) == ("close_ticket closed_by get_ticket reopen_ticket set()\n", [])


def test_a_pull_that_is_refused_says_so_and_keeps_the_catalogue(tracker, pull, monkeypatch, capsys):
    pull(module())
    pinned = Path("tracker.mcp.json").read_text()
    monkeypatch.setenv("TRACKER_TOKEN", "stale")
    assert pull(module()) == 1
    assert capsys.readouterr().err == "sayso: tracker answered with HTTP status 401.\n"
    assert Path("tracker.mcp.json").read_text() == pinned


def test_a_server_that_was_never_pulled_names_the_command():
    with pytest.raises(DefinitionError, match=r"tests/mounts/absent\.mcp\.json.*sayso mcp pull"):
        MCP("absent", "http://127.0.0.1:1/mcp")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    with pytest.raises(DefinitionError, match=r"sayso\[mcp\]"):
        MCP("tracker", "http://127.0.0.1:1/mcp")
