"""What can go wrong between Sayso and an MCP server."""

import subprocess
import sys
from pathlib import Path

import pytest

from sayso.testing import call
from tests.mounts.conftest import deploy, pull, tracker
from tests.mounts.desk import module, told
from tests.mounts.tracker import TOKEN

__all__ = ["deploy", "pull", "tracker"]


@pytest.mark.parametrize(
    ("options", "number", "on_call", "status", "error"),
    [
        ("", 7, "cut", "unknown", "gave no result"),
        ("", 7, 502, "unknown", "HTTP status 502"),
        ("", 7, 403, "failed", "HTTP status 403"),
        ("timeout=8", 504, None, "unknown", "within 8 seconds"),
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


def test_an_async_hook_can_call_the_server(world, deploy):
    hook = "async def look(ctx): return tracker.call(ctx, 'closed_by', number=7)"
    deploy(module(then=f"@desk.tools['close_ticket'].verify\n{hook}"))
    assert world.carry_out(world.propose("close_ticket", number=7))["verified"]


def test_a_secret_that_no_header_can_carry_is_not_shown(world, deploy, caplog):
    deploy()
    world.aws("secretsmanager").put_secret_value(SecretId="desk/TRACKER_TOKEN", SecretString="hunter2\nagain")
    action = world.carry_out(world.propose("close_ticket", number=7))
    assert action["status"] == "failed"
    assert "hunter2" not in action["error"] + caplog.text
