"""The `sayso` command in this process, against the world's handlers. tests/stack runs it for real."""

import os
import socket
from functools import partial

import httpx2
import pytest

from sayso.cli import main
from sayso.cli.client import Client
from sayso.testing import call
from tests.client import Person
from tests.shop import effects


@pytest.fixture
def chat(world, monkeypatch, capsys):
    """Run `sayso chat --url`, with the queues moving between one request and the next."""

    def carry(request):
        body = request.content.decode() or None
        answer = world.http(request.method, str(request.url), body, dict(request.headers))
        world.settle()
        return httpx2.Response(answer.status, text=answer.text)

    monkeypatch.setattr("sayso.cli.chat.Client", partial(Client, transport=httpx2.MockTransport(carry)))

    def run(*arguments, typing="", person=None):
        reader, writer = os.pipe()
        os.write(writer, typing.encode())
        os.close(writer)
        with os.fdopen(reader) as stdin:
            monkeypatch.setattr("sys.stdin", stdin)
            main(
                ["chat", "--url", "https://sayso.example", "--key", (person or world.member).key, *arguments]
            )
        return "".join(capsys.readouterr())

    return run


@pytest.fixture
def sayso(world, monkeypatch, capsys):
    monkeypatch.setattr("sayso.cli.stacks.open_runtime", lambda *_: world.runtime)

    def run(line):
        main(line.split())
        printed = capsys.readouterr()
        return printed.out or printed.err

    return run


@pytest.fixture
def refused(tmp_path, capsys, model):
    """Run a `sayso dev` that must fail, and return its one line."""

    def run(*flags):
        usual = ["--port", "0", "--state", str(tmp_path), "--model", "m", "--model-url", model.url]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("signal.signal", lambda *_: None)
            assert main(["dev", *usual, *flags]) == 1
        [line] = capsys.readouterr().err.splitlines()
        assert not (tmp_path / "dev.json").exists()
        return line

    return run


def refund(amount=5):
    return call("refund", order_id="A1", amount=amount, more=False)


def test_chat_shows_every_argument_before_it_asks_and_the_receipt_after(chat, model):
    model.will(refund())
    before, after = chat("Refund me", typing="y\n").split("Approve?")
    assert "order id: A1\n    amount: 5\n" in before
    assert after.endswith("shop> Refunded 5 on order A1.\n")


def test_chat_rejects_with_a_reason_and_prints_the_follow_up(chat, model):
    model.will(refund(), "How much instead?")
    printed = chat("Refund me", typing="n too little\n")
    assert printed.endswith("Reason: too little.\nshop> How much instead?\n")
    assert effects() == []


def test_chat_runs_an_edited_action_with_the_new_values(chat, model):
    model.will(refund())
    assert "Refunded 12 on order A1." in chat("Refund me", typing="e\n\n12\n")
    assert [effect["amount"] for effect in effects()] == ["12"]


def test_chat_asks_again_after_an_edit_that_is_refused(chat, model):
    model.will(refund())
    printed = chat("Refund me", typing="e\n\n-1\ny\n")
    assert "must be above zero" in printed
    assert [effect["amount"] for effect in effects()] == ["5"]


@pytest.mark.parametrize("typing", ["", "\n", "l\n", "yes but make it 6\n", "maybe\n"])
def test_chat_takes_nothing_but_a_plain_yes_for_an_approval(chat, model, world, typing):
    model.will(refund())
    chat("Refund me", typing=typing)
    assert [action["status"] for action in world.member.actions()] == ["pending"]


def test_chat_offers_what_was_left_pending_before(chat, world):
    world.propose("refund", order_id="A1", amount=5)
    printed = chat(typing="y\n")
    assert "shop> Refunded 5 on order A1." in printed
    assert "Waiting for your approval" not in printed


def test_chat_offers_an_action_to_its_approver_and_not_to_its_requester(chat, world):
    world.propose("refund", order_id="A1", amount=500)
    assert "Approve?" not in chat()
    assert "shop> Refunded 500 on order A1." in chat(typing="y\n", person=world.manager)


def test_chat_keeps_to_one_conversation_and_can_take_it_up_again(chat, model, world):
    model.will("One.", "Two.", "Three.")
    chat(typing="first\nsecond\n")
    [conversation] = world.member.get("/v1/conversations")["items"]
    assert chat("third", "--conversation", conversation["id"]) == "shop> Three.\n"
    assert len(world.member.messages({"conversation_id": conversation["id"]})) == 6


def test_chat_follows_a_turn_that_goes_on_from_the_queue(chat, model, world):
    world.deploy(request_seconds=0)
    model.will("Late.", "Later.")
    assert world.member.post_chat("Hello").status == 202
    world.settle()
    assert chat("Hello") == "shop> Later.\n"


def test_chat_passes_none_of_the_models_control_characters_to_the_terminal(chat, model):
    model.will("\x1b]0;title\x07\x1b[2J\rHello\x9b1m\nshop> Refunded 5.")
    printed = chat("Hello")
    assert "Hello" in printed
    assert all(line.isprintable() for line in printed.split("\n"))
    assert "\nshop> " not in printed


def test_chat_names_a_refused_key(chat, world):
    assert (
        chat("Hello", person=Person(None, "sayso_x"))
        == "sayso: The API key is damaged, unknown or revoked.\n"
    )


def test_chat_says_when_no_stack_is_running(tmp_path, capsys):
    assert main(["chat", "--state", str(tmp_path)]) == 1
    assert "No local stack is running" in capsys.readouterr().err


def test_adding_a_user_creates_the_tenant(sayso, world):
    sayso("users add new ana --email ana@example.com --role manager")
    assert world.runtime.directory.tenant("new")
    assert sayso("users list new").splitlines()[1].split() == ["ana", "ana@example.com", "manager", "active"]


def test_an_update_changes_only_the_fields_given(sayso):
    sayso("users add acme ana --email ana@example.com --role manager")
    assert sayso("users update acme ana --no-roles").splitlines()[1].split() == [
        "ana",
        "ana@example.com",
        "active",
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("users add acme ana", "already has a user ana"),
        ("users add acme bo --zone Mars/Olympus", "not a time zone"),
        ("users update acme bo --name Bo", "has no user bo"),
        ("users disable acme bo", "has no user bo"),
        ("keys create acme bo", "has no user bo"),
        ("keys revoke acme ana 1234", "has no key 1234"),
    ],
)
def test_a_mistake_about_a_user_is_named(sayso, line, cause):
    sayso("users add acme ana")
    assert cause in sayso(line)


def test_a_disabled_users_key_is_refused_until_they_are_enabled(sayso, world):
    member = world.member
    sayso("users disable acme member")
    assert member.request("GET", "/v1/me").status == 401
    sayso("users update acme member --enable")
    assert member.request("GET", "/v1/me").status == 200


def test_a_key_works_until_it_is_revoked_by_its_listed_id(sayso, world):
    sayso("users add acme ana")
    ana = Person(world.http, sayso("keys create acme ana --label laptop").strip())
    key_id, _, label = sayso("keys list acme ana").splitlines()[1].split()
    assert (ana.get("/v1/me")["id"], label) == ("ana", "laptop")
    sayso(f"keys revoke acme ana {key_id}")
    assert ana.request("GET", "/v1/me").status == 401


def test_dev_names_a_busy_port(refused):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Cannot use port {port} (address already in use)" in refused("--port", str(port))


def test_dev_names_a_model_that_it_cannot_reach(refused):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        assert f"Cannot reach the model at {url}" in refused("--model-url", url)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (None, "There is no file"),
        ("shop = (", "SyntaxError"),
        ("\nimport not_installed", "line 2: ModuleNotFoundError"),
        ("shop = 1", "has no assistant `shop`"),
    ],
)
def test_dev_names_what_is_wrong_with_an_assistants_file(refused, tmp_path, monkeypatch, source, cause):
    monkeypatch.syspath_prepend(tmp_path)
    if source:
        (tmp_path / "mine.py").write_text(source)
    assert cause in refused("--assistant", f"{tmp_path}/mine.py:shop")


def test_dev_names_a_parameter_that_the_template_lacks_without_spending_a_completion(refused, model):
    assert "no parameter Colour" in refused("--parameter", "Colour=red")
    assert model.requests == []
