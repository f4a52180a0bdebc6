"""Stopping and killing. `Dev.stop` fails if any process outlives the stack."""

import os
import signal
import subprocess
from types import SimpleNamespace

import pytest

from tests.stack.dev import Dev, alive, eventually


@pytest.fixture(scope="module")
def life(obedient_model, tmp_path_factory):
    """A stack that was stopped with Ctrl-C, then killed in the middle of a write, and is running again."""
    # A short timeout for tools makes a short claim, and so a short wait for the recovery.
    with Dev(tmp_path_factory.mktemp("life"), obedient_model, "--parameter", "ToolSeconds=3") as dev:
        dev.start()
        past = SimpleNamespace(dev=dev, users=dev.announced["users"])
        past.booking = dev.propose("book_appointment", assistant="clinic", day="next Monday", time="10am")
        dev.member.decide(past.booking).ok()
        past.booking = dev.ended(past.booking)
        past.by_api = dev.propose("refund", order_id="by-api", amount=1)
        past.by_link = dev.propose("refund", order_id="by-link", amount=2)
        past.link = dev.link("by-link")
        dev.aws("s3").put_object(Bucket=bucket(dev), Key="kept/a b#c", Body=b"kept")
        dev.aws("s3").put_object(Bucket=bucket(dev), Key="gone", Body=b"gone")
        dev.aws("s3").delete_object(Bucket=bucket(dev), Key="gone")
        past.status = dev.stop(signal.SIGINT)
        past.left_behind = {path.name for path in dev.state.iterdir()}

        dev.start()
        past.interrupted = dev.propose("refund", order_id="slow", amount=3)
        dev.member.decide(past.interrupted).ok()
        eventually(lambda: dev.effects(past.interrupted))
        dev.stop(signal.SIGKILL, everyone=True)
        past.after_kill = dev.sayso("users", "list", "demo")

        dev.start()
        yield past


def bucket(dev):
    return dev.emulator["environment"]["SAYSO_BUCKET"]


def test_ctrl_c_ends_cleanly_and_takes_dev_json_away(life):
    assert life.status == 0
    assert not {"dev.json", "emulator.json", "sayso-tmp"} & life.left_behind


def test_a_killed_stack_is_not_mistaken_for_a_running_one(life):
    assert "No local stack is running" in life.after_kill.stderr


def test_users_keep_their_keys(life):
    assert life.dev.announced["users"] == life.users


def test_conversations_and_bookings_are_kept(life):
    assert life.dev.member.messages(life.booking, "receipt") == [life.booking["receipt"]]
    again = life.dev.manager.say(
        '["book_appointment", {"day": "next Monday", "time": "10am", "doctor": "Okafor"}]', assistant="clinic"
    )
    assert (life.booking["arguments"]["doctor"], again["actions"]) == ("okafor", [])


def test_the_bucket_is_kept(life):
    s3, name = life.dev.aws("s3"), bucket(life.dev)

    assert [each["Key"] for each in s3.list_objects_v2(Bucket=name)["Contents"]] == ["kept/a b#c"]
    assert s3.get_object(Bucket=name, Key="kept/a b#c")["Body"].read() == b"kept"


def test_a_pending_action_can_still_be_approved_by_api(life):
    life.dev.member.decide(life.by_api).ok()

    assert life.dev.ended(life.by_api)["status"] == "succeeded"
    assert len(life.dev.effects(life.by_api)) == 1


def test_a_link_sent_before_is_still_in_the_outbox_and_still_approves(life):
    assert life.dev.link("by-link") == life.link
    assert life.dev.submit(life.link).status == 200

    assert life.dev.ended(life.by_link)["status"] == "succeeded"
    assert len(life.dev.effects(life.by_link)) == 1


def test_killing_sayso_dev_alone_leaves_nothing_running(obedient_model, tmp_path):
    with Dev(tmp_path, obedient_model) as dev:
        dev.start()
        busy = dev.propose("refund", order_id="slow", amount=1)
        dev.member.decide(busy).ok()
        eventually(lambda: dev.effects(busy))

        assert dev.stop(signal.SIGKILL) == -signal.SIGKILL
        assert not (dev.state / "dev.json").exists()


def test_when_the_emulator_dies_sayso_dev_says_so_and_leaves_nothing_running(obedient_model, tmp_path):
    with Dev(tmp_path, obedient_model) as dev:
        family = dev.start(stderr=subprocess.PIPE).family()

        os.kill(dev.emulator["pid"], signal.SIGKILL)

        assert dev.process.communicate(timeout=30)[1].startswith("sayso: The emulator stopped.")
        eventually(lambda: not any(map(alive, family)))


def test_a_write_that_was_killed_half_way_is_verified_and_not_repeated(life):
    action = life.dev.ended(life.interrupted)

    assert (action["status"], action["verified"]) == ("succeeded", True)
    assert action["result"] != {"refunded": "3"}, "the write should not have lived to return"
    assert len(life.dev.effects(action)) == 1
