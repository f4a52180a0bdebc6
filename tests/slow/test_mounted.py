"""The manual's mounted tools in a project, through `sayso mcp pull` and `sayso dev`."""

import subprocess

from tests.mounts.conftest import examples, tracker
from tests.mounts.tracker import TOKEN
from tests.slow.projects import ProjectDev
from tests.stack.dev import SAYSO

__all__ = ["examples", "tracker"]

SETTINGS = '[tool.sayso]\nassistants = ["desk:desk", "gifts:shop"]\nsecrets = ["TRACKER_TOKEN"]'


def test_mounted_tools_run_once_approved_on_the_real_stack(
    tmp_path, obedient_model, tracker, examples, monkeypatch
):
    monkeypatch.delenv("TRACKER_TOKEN")
    (project := tmp_path / "desk").mkdir()
    files = {"pyproject.toml": SETTINGS, "gifts.py": examples[0], "desk.py": examples[2]}
    for name, text in (files | {".env": f"TRACKER_TOKEN={TOKEN}"}).items():
        (project / name).write_text(text)
    subprocess.run([*SAYSO, "mcp", "pull"], cwd=project, check=True)
    tracker.requests.clear()

    with ProjectDev(project, obedient_model) as dev:
        dev.start()
        closing = dev.propose("close_ticket", assistant="desk", number=7)
        voucher = dev.propose("send_voucher", assistant="shop", email="ana@example.com")
        assert tracker.requests == []
        dev.manager.decide(closing).ok()
        dev.member.decide(voucher).ok()

        assert dev.ended(closing)["verified"]
        assert [each["name"] for each in tracker.calls] == ["close_ticket", "get_ticket"]
        assert dev.ended(voucher)["result"] == {"code": "GIFT-5"}
