import os
import re
import sys
from pathlib import Path

import pytest

from sayso.cli import main
from tests.mounts.desk import module
from tests.mounts.tracker import TOKEN, Tracker

os.environ.update(LANGSMITH_TRACING_V2="false", LANGSMITH_TRACING="false", LANGCHAIN_TRACING_V2="false")

MANUAL = Path(__file__).parents[2] / "docs/mounting.md"


@pytest.fixture
def examples(tracker):
    page = re.sub(r'"https://[^"]*"', repr(tracker.url), MANUAL.read_text())
    return re.findall(r"```python\n(.*?)```", page, re.S)


@pytest.fixture
def tracker(monkeypatch):
    with Tracker() as tracker:
        monkeypatch.setenv("TRACKER_URL", tracker.url)
        monkeypatch.setenv("TRACKER_TOKEN", TOKEN)
        yield tracker


@pytest.fixture
def pull(tmp_path, monkeypatch):
    """Save a module as desk.py, and run `sayso mcp pull` on it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def pull(source):
        sys.modules.pop("desk", None)
        Path("desk.py").write_text(source)
        return main(["mcp", "pull", "--assistant", "desk.py:desk"])

    yield pull
    sys.modules.pop("desk", None)


@pytest.fixture
def deploy(world, tracker, pull):
    world.aws("secretsmanager").create_secret(Name="desk/TRACKER_TOKEN", SecretString=TOKEN)
    world.model.otherwise = "I see."

    def deploy(source=None):
        assert pull(source or module()) == 0
        del sys.modules["desk"]  # so that it is imported again, from the catalogue alone
        world.deploy(assistants="desk.py:desk", secrets_prefix="desk/")
        tracker.requests.clear()

    return deploy
