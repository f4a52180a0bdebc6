"""`sayso init`, and what `sayso dev` makes of `[tool.sayso]`."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from sayso.cli import main
from sayso.local.project.settings import require_project
from sayso.local.reloading import Reloader

ROOT = Path(__file__).parents[1]
LISTED = '[tool.sayso]\nassistants = ["shop:shop"]\n'


@pytest.fixture
def refusal(tmp_path, monkeypatch, capsys):
    """Run a command that must fail, and return its one line."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        assert main(arguments) == 1
        [line] = capsys.readouterr().err.splitlines()
        return line

    return run


@pytest.fixture
def installed_from(tmp_path, monkeypatch):
    def install(record):
        (folder := tmp_path / "site/sayso-0.1.0.dist-info").mkdir(parents=True)
        if record:
            (folder / "direct_url.json").write_text(json.dumps(record))
        monkeypatch.syspath_prepend(folder.parent)

    return install


def source_of_sayso(project):
    [dependency] = tomllib.loads((project / "pyproject.toml").read_text())["project"]["dependencies"]
    return dependency.partition(" @ ")[2]


def test_a_new_project_passes_its_own_tests(tmp_path):
    assert main(["init", str(tmp_path / "my-shop")]) == 0

    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path / "my-shop", capture_output=True)
    assert b"4 passed" in done.stdout, done.stdout.decode()


@pytest.mark.parametrize(
    ("record", "source"),
    [
        ({"url": "https://example.com/sayso.whl", "archive_info": {}}, "https://example.com/sayso.whl"),
        ({"url": ROOT.as_uri(), "dir_info": {"editable": True}}, ROOT.as_uri()),
        (
            {
                "url": "https://example.com/s",
                "vcs_info": {"vcs": "git", "commit_id": "abc"},
                "subdirectory": "d",
            },
            "git+https://example.com/s@abc#subdirectory=d",
        ),
    ],
)
def test_a_new_project_gets_sayso_from_where_this_copy_came(installed_from, tmp_path, record, source):
    installed_from(record)
    main(["init", str(tmp_path / "kiosk")])

    assert source_of_sayso(tmp_path / "kiosk") == source


@pytest.mark.parametrize("record", [None, {"url": "file:///gone/sayso.whl", "archive_info": {}}])
def test_a_copy_of_no_known_origin_must_be_told_one(installed_from, refusal, tmp_path, record):
    installed_from(record)
    assert "Pass --from" in refusal("init", "kiosk")

    main(["init", "kiosk", "--from", str(ROOT)])
    assert source_of_sayso(tmp_path / "kiosk") == ROOT.as_uri()


def test_init_writes_nothing_if_one_file_is_in_the_way(refusal, tmp_path):
    (tmp_path / "kiosk").mkdir()
    (mine := tmp_path / "kiosk/README.md").write_text("Mine")

    assert "kiosk/README.md" in refusal("init", "kiosk")
    assert (list(mine.parent.iterdir()), mine.read_text()) == ([mine], "Mine")


@pytest.mark.parametrize("name", ["My Shop", "1st", "shop-", "sayso", "email", "class", "tests"])
def test_init_refuses_a_name_that_could_not_be_imported(refusal, name):
    assert f"Cannot name a project {name!r}" in refusal("init", name)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[tool.sayso", "Cannot read"),
        ("[tool.saiso]", "did you mean [tool.sayso]?"),
        ("[tools.sayso]", "did you mean [tool.sayso]?"),
        ("[tool.sayso]", "assistants: Field required"),
        ('[tool.sayso]\nassistant = ["a:b"]', "no key `assistant`; did you mean `assistants`?"),
        ('[tool.sayso]\nassistants = "a:b"', "assistants: Input should be a valid list"),
        ('[tool.sayso]\nassistants = ["shop.py:shop"]', "'shop.py:shop' is not MODULE:NAME"),
        (LISTED + "security-groups = []", "did you mean `security_groups`?"),
        (LISTED + 'subnets = ["subnet-0a"]', "set both `subnets` and `security_groups`"),
        (LISTED + 'subnets = ["sg-0a"]', "subnets.0: 'sg-0a' is not a subnet's id"),
        (
            LISTED + 'iam = [{action = "sns:Publish"}]',
            "iam.0: there is no key `action`; did you mean `Action`?",
        ),
        (LISTED + 'secrets = ["SHOP_DB", "SHOP_PAY"]', "No value for the secret SHOP_DB, SHOP_PAY"),
    ],
)
def test_a_mistake_in_the_settings_is_named(refusal, tmp_path, text, cause):
    (tmp_path / "pyproject.toml").write_text(text)

    assert cause in refusal("dev", "--port", "0", "--model", "m", "--model-url", "unused")


def test_a_command_run_below_the_project_says_where_to_go(refusal, tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_text(LISTED)
    (tmp_path / "below").mkdir()
    monkeypatch.chdir("below")

    assert f"Run this in {tmp_path}" in refusal("build")


def test_a_pulled_catalogue_reloads_the_stack_and_other_data_does_not(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.sayso]\nassistants = ["shop:shop"]')
    reloader = Reloader(require_project(tmp_path), flags=None)
    for name in ("tracker.mcp.json", "orders.json"):
        (tmp_path / name).write_text("{}")
    assert reloader._changes() == [tmp_path / "tracker.mcp.json"]
