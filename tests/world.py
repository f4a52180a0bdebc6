"""The real handlers in one process. Storage is moto's; queues and workflows wait until a test runs them."""

import io
import json
import re
from collections import deque
from datetime import timedelta
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlencode, urlsplit

from botocore.exceptions import ClientError

from sayso.app import handlers
from sayso.app.runtime import Runtime
from sayso.app.settings import Settings
from sayso.aws import Clients
from sayso.core import clock
from sayso.testing import call
from tests.client import Answer, Person

LAMBDA = SimpleNamespace(get_remaining_time_in_millis=lambda: 60_000)
FUNCTIONS = {
    "/v1/chat": "chat",
    "/v1/(starters|openapi.json)": "starters",
    "/approve/.*|/v1/actions/[^/]*/.*|/v1/decisions": "approval",
    ".*": "records",
}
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


def aws_error(code, **extra):
    return ClientError({"Error": {"Code": code, "Message": code}, **extra}, "call")


class Tapped:
    """A client whose every call goes through the world's `tap`, where a test can count or break it."""

    def __init__(self, world, client):
        self._world, self._client = world, client

    def __getattr__(self, name):
        return lambda **request: self._world.tap(
            name, request, lambda: getattr(self._client, name)(**request)
        )


class World:
    def __init__(self, model, time, aws: Clients):
        self.model, self.time, self.aws = model, time, aws
        self.tap = lambda name, request, perform: perform()
        self.queue, self.delayed, self.emails, self.executions = deque(), [], [], {}
        self.deploy()
        for tenant in ("acme", "other"):
            self.runtime.directory.put_tenant(tenant, name=tenant.title(), zone="Europe/London")

    def deploy(self, *assistants, **settings):
        """Start all functions afresh, with these assistants in place of the shop."""
        names = {"table": "sayso", "bucket": "sayso", "workflow": "workflow", "tools_function": "tools"}
        names |= {f"{function}_queue": function for function in ("chat", "tools", "deliver")}
        names |= {"model": self.model.name, "model_url": self.model.url, "assistants": "tests.shop:shop"}
        names |= {"public_url": "https://sayso.example", "email_from": "sayso@sayso.example"}
        self.runtime = Runtime(Settings(**names | settings), self._client)
        if assistants:
            self.runtime.assistants = {assistant.name: assistant for assistant in assistants}
        self._handlers = {}

    def __getattr__(self, name):
        """`world.member`, `world.manager` and the rest are made when first used."""
        if name not in PEOPLE:
            raise AttributeError(name)
        tenant, roles = PEOPLE[name]
        self.runtime.directory.put_user(tenant, name, roles=roles, email=f"{name}@{tenant}.example")
        setattr(self, name, Person(self.http, self.runtime.directory.create_key(tenant, name)))
        return getattr(self, name)

    def invoke_function(self, name, event):
        if name not in self._handlers:
            self._handlers[name] = getattr(handlers, name)(self.runtime)
        return self._handlers[name](event, LAMBDA)

    def http(self, method, url, body=None, headers=None):
        parts = urlsplit(url)
        function = next(name for pattern, name in FUNCTIONS.items() if re.fullmatch(pattern, parts.path))
        event = {"httpMethod": method, "path": parts.path, "headers": headers, "body": body}
        event |= {
            "queryStringParameters": dict(parse_qsl(parts.query)) or None,
            "requestContext": {"stage": "v"},
        }
        answer = self.invoke_function(function, event)
        headers = {name.lower(): values[0] for name, values in answer["multiValueHeaders"].items()}
        return Answer(answer["statusCode"], headers, answer["body"])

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

    def deliver(self, function, event):
        answer = self.invoke_function(function, event)
        assert not (answer or {}).get("batchItemFailures"), "a job failed: see the log"
        if event.get("op") == "advance" and answer["status"] == "pending":
            self._wait(answer)

    def settle(self):
        """Run all that is due now, and all that follows from it."""
        self.queue += [work for due, work in self.delayed if due <= clock.now()]
        self.delayed = [(due, work) for due, work in self.delayed if due > clock.now()]
        while self.queue:
            self.deliver(*self.queue.popleft())

    def wait(self, **duration):
        """Let time pass, then sweep and settle."""
        self.time.shift(timedelta(**duration))
        self.invoke_function("sweeper", {})
        self.settle()

    def rows(self):
        return self.aws("dynamodb").scan(TableName="sayso")["Items"]

    # The stand-ins for SQS, Step Functions, Lambda and SES.

    def _client(self, service, **options):
        return Tapped(self, self.aws(service) if service in ("dynamodb", "s3", "secretsmanager") else self)

    def send_message(self, QueueUrl, MessageBody, DelaySeconds):
        work = (QueueUrl, {"Records": [{"messageId": "1", "body": MessageBody}]})
        if DelaySeconds:
            self.delayed.append((clock.now() + timedelta(seconds=DelaySeconds), work))
        else:
            self.queue.append(work)

    def start_execution(self, stateMachineArn, name, input):
        if name in self.executions:
            raise aws_error("ExecutionAlreadyExists")
        self._wait(json.loads(input))

    def _wait(self, position):
        self.executions[position["action_id"]] = position
        self.queue.append(("tools", position | {"op": "wait", "token": position["action_id"]}))

    def send_task_success(self, taskToken, output):
        if not (position := self.executions.get(taskToken)):
            raise aws_error("TaskTimedOut")
        self.executions[taskToken] = None
        self.queue.append(("tools", position | {"op": "advance"}))

    def invoke(self, FunctionName, Payload):
        return {
            "Payload": io.BytesIO(
                json.dumps(self.invoke_function(FunctionName, json.loads(Payload))).encode()
            )
        }

    def send_email(self, FromEmailAddress, Destination, Content):
        [to], letter = Destination["ToAddresses"], Content["Simple"]
        self.emails.append(
            {"to": to, "subject": letter["Subject"]["Data"], "body": letter["Body"]["Text"]["Data"]}
        )
