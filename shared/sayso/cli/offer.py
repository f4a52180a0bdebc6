"""Putting one pending action to the person at the terminal."""

import json
from dataclasses import dataclass

from sayso.actions.receipts import argument_lines
from sayso.cli.client import Client, Json
from sayso.cli.news import News
from sayso.cli.terminal import Terminal
from sayso.core.errors import Problem

QUESTION = "Approve? [y]es, [n]o and a reason, [e]dit, [l]ater: "


class Overtaken(Exception):
    """The action was decided or changed somewhere else while the question stood."""


@dataclass(frozen=True)
class Offer:
    client: Client
    terminal: Terminal
    news: News
    action: Json

    def put(self) -> Json:
        """Ask until there is an answer. Returns the action as the person last knew it."""
        action = self.action
        self.terminal.say(f"\n  {' '.join(action['summary'].split())}")
        self.terminal.say(f"  ({action['tool']}, for {action['requester']})")
        for name, value in argument_lines(action["arguments"]):
            self.terminal.say(f"    {name}: {value}")
        self.terminal.forget_typing()
        try:
            while decision := self._decision():
                try:
                    body = decision | {"revision": action["revision"]}
                    return self.client.post(f"/v1/actions/{action['id']}/decision", body)
                except Problem as problem:
                    self.terminal.say(str(problem))
                    self._look_again()
            self.terminal.say("Left for later. /pending brings it back.")
        except Overtaken:
            self.terminal.say("That question no longer stands.")
            self.terminal.forget_typing()
        return action

    def _decision(self) -> Json | None:
        while True:
            word, _, rest = self._read(QUESTION).partition(" ")
            match word.lower().rstrip(",.:"), rest.strip():
                # "Yes, but at four" is not an approval of what is shown.
                case "y" | "yes", "":
                    return {"decision": "approve"}
                case "n" | "no", reason:
                    return {"decision": "reject", "reason": reason or None}
                case "e" | "edit", "":
                    if changes := self._changes():
                        return {"decision": "approve", "arguments": changes}
                case "l" | "later", "":
                    return None
                case "/quit", "":
                    raise EOFError
                case typed, _ if typed:
                    self.terminal.say("Answer y, n, e or l. To send a message instead, answer l first.")

    def _changes(self) -> Json:
        self.terminal.say("Type a new value, or Enter to keep one. With any change, the action is approved.")
        changes = {}
        for name, value in self.action["arguments"].items():
            if typed := self._read(f"    {name} [{json.dumps(value, ensure_ascii=False)}]: "):
                changes[name] = typed if isinstance(value, str) else _parse(typed)
        return changes

    def _read(self, prompt: str) -> str:
        while (line := self.terminal.read(prompt, seconds=self.news.pause)) is None:
            self._look_again()
        return line

    def _look_again(self) -> None:
        self.news.catch_up()
        now = self.news.open.get(self.action["id"])
        if not (now and now["can_decide"] and now["revision"] == self.action["revision"]):
            raise Overtaken


def _parse(typed: str) -> object:
    """JSON if it is that, else text. The tool's own validation has the last word."""
    try:
        return json.loads(typed, parse_constant=str)
    except ValueError:
        return typed
