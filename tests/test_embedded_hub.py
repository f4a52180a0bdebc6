"""Fetching a model, from a stand-in for the hub on loopback."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.tiny_model import write_model

# The hub's client reads its settings at import, so each start is a process of its own.
START = """
import sys
from sayso.core.errors import SetupError
from sayso.local.embedded import serve
try:
    with serve(sys.argv[1]) as model:
        print("Serving", model.name)
except SetupError as error:
    print("Refused:", error)
"""


class Repository(BaseHTTPRequestHandler):
    """Serves one folder as `acme/tiny`."""

    def do_GET(self):
        path = self.path.partition("?")[0]
        headers = {"X-Repo-Commit": "0" * 40}
        if "/acme/tiny/" not in path:
            status, body, headers = 404, b"{}", {"X-Error-Code": "RepoNotFound"}
        elif "/tree/" in path:
            files = self.server.folder.iterdir()
            listing = [{"type": "file", "path": file.name, "size": 1, "oid": "0"} for file in files]
            status, body = 200, json.dumps(listing).encode()
        else:
            file = self.server.folder / path.rpartition("/")[2]
            status, body = 200, file.read_bytes()
            self.server.fetched += [file.name] * (self.command == "GET")
        self.send_response(status)
        for name, value in (
            headers | {"ETag": hashlib.sha256(body).hexdigest(), "Content-Length": len(body)}
        ).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Repository) as server:
        server.folder, server.fetched = tmp_path / "repository", []
        server.folder.mkdir()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def start(hub, tmp_path):
    env = {name: value for name, value in os.environ.items() if not name.startswith("HF_")} | {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(tmp_path / "hub-cache"),
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
        "no_proxy": "127.0.0.1",
    }

    def run(source):
        command = [sys.executable, "-c", START, source]
        return subprocess.check_output(command, env=env, text=True, stderr=subprocess.STDOUT)

    return run


def test_a_repository_is_announced_fetched_once_and_then_needs_no_hub(hub, start):
    write_model(hub.folder)
    (hub.folder / "training_log.bin").write_text("not needed")
    assert "Downloading acme/tiny, once: 0.2 MB" in start("acme/tiny")
    assert "training_log.bin" not in hub.fetched

    hub.shutdown()
    hub.server_close()
    assert start("acme/tiny") == "Serving tiny\n"


@pytest.mark.parametrize(
    ("source", "file"), [("acme/tiny", "tiny-Q4_K_M.gguf"), ("acme/tiny:tiny-F16.gguf", "tiny-F16.gguf")]
)
def test_only_one_of_several_gguf_files_is_fetched(hub, start, tmp_path, source, file):
    write_model(tmp_path / "local")
    start(str(tmp_path / "local"))
    (converted,) = tmp_path.glob("cache/sayso/models/*.gguf")
    for name in ("tiny-F16.gguf", "tiny-Q4_K_M.gguf"):
        shutil.copy(converted, hub.folder / name)

    assert "Serving" in start(source)
    assert hub.fetched == [file]


def test_another_architecture_is_refused_before_its_weights_are_fetched(hub, start):
    write_model(hub.folder, model_type="bert")
    assert "Refused: Only Llama-architecture weights are converted, not bert" in start("acme/tiny")
    assert hub.fetched == ["config.json"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("acme/missing", "The hub has no repository acme/missing"),
        ("acme/tiny", "acme/tiny has neither GGUF files nor safetensors weights"),
        ("acme/tiny:other.gguf", "acme/tiny has no GGUF file other.gguf"),
    ],
)
def test_a_repository_without_a_usable_model_is_refused(start, source, cause):
    assert f"Refused: {cause}" in start(source)


def test_a_hub_that_cannot_be_reached_is_named_as_the_cause(hub, start):
    hub.shutdown()
    hub.server_close()
    assert "Refused: Could not download acme/tiny" in start("acme/tiny")
