"""The code of docs/guide.md, on a real Postgres and a small payments API."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import parse_qs, urlsplit

import psycopg
import pytest

from tests.client import Person
from tests.slow.projects import ProjectDev
from tests.stack.dev import SAYSO, order

GUIDE = (Path(__file__).parents[2] / "docs/guide.md").read_text()


def block(language, opening=""):
    return re.search(rf"```{language}\n({re.escape(opening)}.*?)```", GUIDE, re.S)[1]


class Payments(BaseHTTPRequestHandler):
    refunds = {}

    def do_GET(self):
        [wanted] = parse_qs(urlsplit(self.path).query)["order"]
        self.answer([each for each in self.refunds.values() if each["order"] == wanted])

    def do_POST(self):
        key, body = self.headers["Idempotency-Key"], self.rfile.read(int(self.headers["Content-Length"]))
        refund = self.refunds.setdefault(key, json.loads(body) | {"key": key})
        if refund["amount"] != "13":  # That answer is lost.
            self.answer(refund)

    def answer(self, content):
        self.send_response(200 if self.headers["Authorization"] == "Bearer a-test-key" else 401)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())


@pytest.fixture(scope="module")
def payments():
    with ThreadingHTTPServer(("127.0.0.1", 0), Payments) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def database():
    pg_ctl = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
    user = "nobody" if os.geteuid() == 0 else None  # Postgres will not run as root.
    with TemporaryDirectory() as folder:
        shutil.chown(folder, user or os.geteuid())

        def control(*arguments):
            subprocess.run([pg_ctl, "-s", "-D", "data", *arguments], cwd=folder, user=user, check=True)

        control("init", "-o", "--auth=trust --username=shop --no-sync")
        control("start", "-l", "log", "-o", f"-h '' -k {folder}")
        try:
            with psycopg.connect(url := f"postgresql://shop@/postgres?host={folder}") as connection:
                connection.execute(block("sql"))
            yield url
        finally:
            control("stop", "-m", "immediate")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guide") / "shop"
    subprocess.run([*SAYSO, "init", folder], check=True)
    settings = folder / "pyproject.toml"
    settings.write_text(re.sub(r"\[tool\.sayso\].*?\n\n", block("toml"), settings.read_text(), flags=re.S))
    for name in ("shop/backend.py", "shop/assistant.py", "tests/test_assistant.py"):
        (folder / name).write_text(block("python", f"# {name}"))
    return folder


@pytest.fixture(scope="module")
def shop(project, database, payments, obedient_model):
    (project / ".env").write_text(
        f"DATABASE_URL={database}\nPAYMENTS_URL={payments}\nPAYMENTS_KEY=a-test-key"
    )
    with ProjectDev(project, obedient_model) as dev:
        yield dev.start()


def test_the_guides_own_tests_pass(project):
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=project, check=True)


def test_a_large_refund_is_paid_once_a_manager_follows_the_link(shop):
    action = shop.propose("refund", order_id="A-2", amount=200)
    assert action["id"] not in Payments.refunds

    shop.submit(shop.link("Refund 200", to="manager@example.com"))
    assert shop.ended(action)["verified"]
    assert Payments.refunds[action["id"]]["amount"] == "200"


def test_a_refund_whose_answer_is_lost_is_found(shop):
    action = shop.propose("refund", order_id="A-1", amount=13)
    shop.member.decide(action).ok()

    assert shop.ended(action)["verified"]


def test_a_customer_of_the_shops_own_login_can_refund_their_order_and_no_other(shop):
    exec(block("python", "# in your web application"), web := {})
    token = web["token_for"](
        "ana", "ana@example.com", [], url=shop.url, server_key=shop.announced["server_key"]
    )
    ana = Person(shop.http, token)

    assert ana.say(order("refund", order_id="A-1", amount=5))["actions"] == []
    assert shop.propose("refund", by=ana, order_id="B-1", amount=5)["status"] == "pending"
