"""The API's routes as plain JSON, with nothing run behind the test's back."""

from sayso.testing.client import Answer, Client

__all__ = ["Answer", "Person"]


class Person(Client):
    def __init__(self, send, key, assistant="shop"):
        super().__init__(send, key)
        self.assistant = assistant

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
