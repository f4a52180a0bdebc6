"""`sayso dev --chat`, which is what `make run` starts, on a real terminal."""

import os
import pty
import re
import select

import pytest

from tests.stack.dev import Dev, alive, eventually, order


class Screen:
    def __init__(self, descriptor):
        self.descriptor, self.unread = descriptor, ""

    def type(self, keys):
        os.write(self.descriptor, keys.encode())

    def wait_for(self, pattern):
        while not (found := re.search(pattern, self.unread)):
            assert select.select([self.descriptor], [], [], 60)[0], f"no {pattern!r} in {self.unread!r}"
            self.unread += os.read(self.descriptor, 4096).decode(errors="replace")
        self.unread = self.unread[found.end() :]
        return found


@pytest.fixture
def terminal():
    ours, theirs = pty.openpty()
    yield Screen(ours), theirs
    os.close(ours)
    os.close(theirs)


def test_a_person_approves_by_key_and_by_link_and_leaving_stops_the_stack(obedient_model, tmp_path, terminal):
    screen, device = terminal
    with Dev(tmp_path, obedient_model, "--chat") as dev:
        dev.start(stdin=device, stdout=device)
        screen.wait_for("you> ")

        # The `y` is typed before the question is on the screen, so it must not count.
        screen.type(order("refund", order_id="typed", amount=7) + "\ny\n")
        screen.wait_for(r"(?s)order id: typed.*amount: 7.*Approve\?")
        screen.type("make it 8\n")
        screen.wait_for(r"(?s)answer l first.*Approve\?")
        screen.type("l\n")
        screen.wait_for("Left for later")
        screen.type("/pending\n")
        screen.wait_for(r"Approve\?")
        screen.type("y\n")
        screen.wait_for("shop> Refunded 7 on order typed.")

        screen.type(order("refund", order_id="clicked", amount=8) + "\n")
        screen.wait_for("Refund 8")
        link = screen.wait_for(rf"Emailed to member@example.com: {dev.url}(\S+)\s")[1]
        assert dev.submit(link).status == 200
        screen.wait_for("shop> Refunded 8 on order clicked.")
        screen.wait_for("you> ")

        family = dev.family()
        screen.type("\x04")
        assert dev.process.wait(30) == 0
        eventually(lambda: not any(map(alive, family)))


def test_chat_takes_its_message_as_an_argument_and_its_answer_from_a_pipe(stack):
    chat = stack.sayso("chat", order("refund", order_id="piped", amount=9), typing="y\n")

    assert chat.returncode == 0
    assert chat.stdout.endswith("shop> Refunded 9 on order piped.\n")
