"""A real `sayso dev` process, and the means to look behind it."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import boto3
import httpx2
import psutil

from sayso.testing import call
from tests.client import Answer, Person
from tests.shop import effects

SAYSO = [sys.executable, "-m", "sayso"]
TESTS = Path(__file__).parents[1]
ASSISTANTS = [f"{TESTS}/shop.py:shop", f"{TESTS}/stack/lab.py:lab", "sayso.assistants.clinic:clinic"]


def order(tool, **arguments):
    """A message that the obedient model turns into this call."""
    return json.dumps([tool, arguments])


def obedient(request):
    """A model with no script to keep in step, so that any number of people can use it at once."""
    last = request["messages"][-1]
    if last["role"] == "user" and (found := re.search(r'\["\w+", \{.*\}\]', last["content"])):
        tool, arguments = json.loads(found[0])
        return call(tool, **{"more": False} | arguments)
    return "Is there anything else?"


def eventually(look, seconds=60):
    deadline = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return seen


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Dev:
    def __init__(self, folder, model, *flags, **environment):
        self.state = folder / "state"
        self.environment = os.environ | {"SHOP_EFFECTS": str(folder / "effects")} | environment
        self.command = [*SAYSO, "dev", "--port", "0", "--state", str(self.state), *flags]
        self.command += ["--model", model.name, "--model-url", model.url]
        self.command += [f"--assistant={spec}" for spec in ASSISTANTS]
        self.process = None
        self._http = httpx2.Client(timeout=60)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._http.close()
        if self.process and self.process.poll() is None:
            self.stop(signal.SIGTERM)

    def start(self, **pipes):
        ready = self.state / "dev.json"
        stale = ready.read_text() if ready.exists() else None
        self.process = subprocess.Popen(self.command, env=self.environment, text=True, **pipes)

        def announcement():
            assert self.process.poll() is None, "sayso dev ended before it was ready"
            with suppress(FileNotFoundError):
                return (text := ready.read_text()) != stale and json.loads(text)

        self.announced = eventually(announcement)
        self.url = self.announced["url"]
        self.emulator = json.loads((self.state / "emulator.json").read_text())
        self.member, self.manager, self.outsider = (
            Person(self.http, self.announced["users"][name]["key"])
            for name in ("member", "manager", "outsider")
        )
        return self

    def family(self):
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]

    def stop(self, sig, *, everyone=False):
        """Signal `sayso dev`, or all its processes, and wait until none of them is left."""
        family = self.family()
        assert len(family) > 2, "the emulator and its functions should be among them"
        for process in family if everyone else family[:1]:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(sig)
        status = self.process.wait(30)
        eventually(lambda: not any(map(alive, family)), seconds=10)
        return status

    def http(self, method, path, body=None, headers=None):
        response = self._http.request(method, self.url + path, content=body, headers=headers)
        return Answer(response.status_code, response.headers, response.text)

    def aws(self, service):
        keys = {"aws_access_key_id": "test", "aws_secret_access_key": "test"}
        return boto3.client(service, endpoint_url=self.emulator["endpoint"], region_name="us-east-1", **keys)

    def sayso(self, *arguments, typing=""):
        command = [*SAYSO, *arguments, "--state", str(self.state)]
        return subprocess.run(command, input=typing, capture_output=True, text=True, timeout=60)

    def propose(self, tool, by=None, assistant=None, **arguments):
        [action] = (by or self.member).say(order(tool, **arguments), assistant=assistant)["actions"]
        return action

    def ended(self, action, by=None):
        return eventually(lambda: (now := (by or self.member).action(action))["receipt"] and now)

    def link(self, mentioning, to="member@example.com"):
        def letters():
            sent = self.http("GET", "/_dev/outbox").ok()["items"]
            return [email["body"] for email in sent if email["to"] == to and mentioning in email["body"]]

        return re.search(r"/approve/\S+", eventually(letters)[-1])[0]

    def submit(self, link, decision="approve"):
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        return self.http("POST", link, f"decision={decision}", form)

    def effects(self, action):
        return [each for each in effects(self.environment["SHOP_EFFECTS"]) if each["action"] == action["id"]]
