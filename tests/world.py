"""The stage of `sayso.testing`, with the shop, a cast, and shorthand for the runtime's own tests."""

import re
from urllib.parse import urlencode

from sayso.testing import call
from sayso.testing.services import aws_error
from sayso.testing.stage import Stage
from tests.client import Person

__all__ = ["Crash", "World", "aws_error"]

PEOPLE = {
    "member": ("acme", []),
    "colleague": ("acme", []),
    "manager": ("acme", ["manager"]),
    "director": ("acme", ["manager", "director"]),
    "admin": ("acme", ["admin"]),
    "outsider": ("other", ["manager", "admin"]),
}


class Crash(BaseException):
    """The process dies here: no `except Exception` sees it."""


class World(Stage):
    def __init__(self, model, time, aws):
        super().__init__(model, time, aws)
        for tenant in ("acme", "other"):
            self.runtime.directory.put_tenant(tenant, name=tenant.title(), zone="Europe/London")

    def deploy(self, *assistants, **settings):
        """Start all functions afresh, with these assistants in place of the shop."""
        super().deploy(*assistants, **{"assistants": "tests.shop:shop"} | settings)

    def __getattr__(self, name):
        """`world.member`, `world.manager` and the rest are made when first used."""
        if name not in PEOPLE:
            raise AttributeError(name)
        tenant, roles = PEOPLE[name]
        self.runtime.directory.put_user(tenant, name, roles=roles, email=f"{name}@{tenant}.example")
        setattr(self, name, Person(self.http, self.runtime.directory.create_key(tenant, name)))
        return getattr(self, name)

    def propose(self, tool, conversation=None, /, **arguments):
        """Have the model propose one write to `member`, and return the action."""
        [action] = self.say(f"Please {tool}", conversation, call(tool, **{"more": False} | arguments))[
            "actions"
        ]
        return action

    def say(self, message, conversation=None, *script):
        """`member` speaks to the first assistant, and the model answers from this script."""
        self.model.will(*script)
        return self.member.say(message, conversation, next(iter(self.runtime.assistants)))

    def undo(self, action, by=None):
        answer = (by or self.member).request("POST", f"/v1/actions/{action['id']}/undo")
        self.settle()
        return answer

    def carry_out(self, action, by=None):
        (by or self.member).decide(action).ok()
        self.settle()
        return self.member.action(action)

    def links(self, name):
        self.settle()
        bodies = (email["body"] for email in self.emails if email["to"].startswith(f"{name}@"))
        return [re.search(r"/approve/\S+", body)[0] for body in bodies]

    def submit(self, link, decision="approve", **fields):
        return self.http("POST", link, urlencode({"decision": decision} | fields))
