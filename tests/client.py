"""The HTTP API as one person calls it, whatever carries the requests."""

import json
from dataclasses import dataclass


@dataclass
class Answer:
    status: int
    headers: dict
    text: str

    @property
    def json(self):
        return json.loads(self.text)

    def ok(self):
        assert self.status < 300, self.text
        return self.json


class Person:
    def __init__(self, send, key, assistant="shop"):
        self.send, self.key, self.assistant = send, key, assistant

    def request(self, method, path, body=None, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        return self.send(
            method, path, body if body is None or isinstance(body, str) else json.dumps(body), headers
        )

    def get(self, path):
        return self.request("GET", path).ok()

    def post_chat(self, message, conversation=None, assistant=None, **headers):
        """`conversation` is a turn or an action of the conversation to go on with."""
        body = {"assistant": assistant or self.assistant, "message": message}
        if conversation:
            body["conversation_id"] = conversation["conversation_id"]
        return self.request("POST", "/v1/chat", body, **headers)

    def say(self, message, conversation=None, assistant=None, **headers):
        return self.post_chat(message, conversation, assistant, **headers).ok()

    def decide(self, action, decision="approve", **fields):
        body = {"decision": decision, "revision": action["revision"]} | fields
        return self.request("POST", f"/v1/actions/{action['id']}/decision", body)

    def action(self, action):
        return self.get(f"/v1/actions/{action['id']}")

    def actions(self, status=None):
        return self.get("/v1/actions" + (f"?status={status}" if status else ""))["items"]

    def messages(self, conversation, kind=None):
        messages = self.get(f"/v1/conversations/{conversation['conversation_id']}")["messages"]
        return [message["content"] for message in messages if kind in (None, message["kind"])]
