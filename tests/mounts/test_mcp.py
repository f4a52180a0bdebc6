import sys

import pytest

from sayso import DefinitionError
from sayso.mounts import MCP
from sayso.testing import call
from tests.mounts.desk import module, told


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


def test_a_server_that_was_never_pulled_names_the_command():
    with pytest.raises(DefinitionError, match=r"tests/mounts/absent\.mcp\.json.*sayso mcp pull"):
        MCP("absent", "http://127.0.0.1:1/mcp")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    with pytest.raises(DefinitionError, match=r"sayso\[mcp\]"):
        MCP("tracker", "http://127.0.0.1:1/mcp")
