"""What the people in a story can do. At each `yield` the stack settles, and time passes."""

import json
import re

from tests.client import Person


class Actor:
    def __init__(self, stage, case):
        self.stage, self.case = stage, case
        self.member, self.manager = stage.people[case.number % len(stage.people)]
        self._turn, self._messages = None, 0

    def propose(self, ask, amount=10, payees=("Ana",)):
        """Ask for a payment to each payee, and return the actions."""
        order = {"reference": self.case.reference, "ask": ask, "amount": amount}
        message = json.dumps([self.case.story.tool, [order | {"payee": payee} for payee in payees]])
        # The model is told if a tool could not be reached, and says so. A person would ask again.
        while not (actions := (yield from self._say(message))["actions"]):
            assert self.case.fired, "Nothing was proposed"
        if ask == "nobody":
            for action in actions:
                self.consent(action)
                self.expect(action, "succeeded")
        elif not self.case.hasty:
            yield
        return actions

    def consent(self, action, *, reversal=False, **changes):
        order = action["arguments"]["order"] | changes
        self.case.consents.append((order, reversal, None if order["ask"] == "nobody" else self.stage.now))
        return order

    def expect(self, action, status):
        self.case.expected[action["id"]] = status

    def approve(self, action, by=None, **changes):
        order = self.consent(action, **changes)
        edit = {"arguments": {"order": order}} if changes else {}
        answer = yield from insist(lambda: (by or self.member).decide(action, **edit))
        # An edit that is sent again finds its own revision in place.
        assert answer.status == 200 or (changes and answer.status == 409), answer.text
        self.expect(action, "succeeded")

    def approve_by_link(self, action):
        while not (letters := [each for each in self.stage.letters() if action["summary"] in each]):
            yield
        self.consent(action)
        link, form = re.search(r"/approve/\S+", letters[0])[0], "application/x-www-form-urlencoded"
        stranger = Person(self.stage.http, key=None)
        answer = yield from insist(
            lambda: stranger.request("POST", link, "decision=approve", Content_Type=form)
        )
        assert answer.status == 200, answer.text
        self.expect(action, "succeeded")

    def undo(self, action):
        self.consent(action, reversal=True)
        path = f"/v1/actions/{action['id']}"
        while (answer := self.member.request("POST", f"{path}/undo")).status >= 500:
            yield
            # Asking again after an undo has failed would start a second one.
            for event in (yield from self.read(path))["history"]:
                if event["event"] == "undo proposed":
                    self.expect({"id": event["note"]}, "succeeded")
                    return
        # It is refused if the bank cannot be asked whether the payment still stands.
        if not (answer.status == 409 and self.case.fired):
            self.expect(answer.ok(), "succeeded")

    def outcome(self, action):
        while True:
            yield
            if (now := (yield from self.read(f"/v1/actions/{action['id']}")))["receipt"]:
                return now["status"]

    def read(self, path):
        return (yield from insist(lambda: self.member.request("GET", path))).ok()

    def _say(self, message):
        self._messages += 1
        key = f"{self.case.reference}/{self._messages}"
        turn = (
            yield from insist(lambda: self.member.post_chat(message, self._turn, Idempotency_Key=key))
        ).ok()
        while turn["reply"] is None:
            yield
            turn = yield from self.read(f"/v1/turns/{turn['turn_id']}")
        self._turn = turn
        return turn


def insist(request):
    """Try again after an error, but only after a round: the sweeper must manage without our help."""
    while (answer := request()).status >= 500:
        yield
    return answer
