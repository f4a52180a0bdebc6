"""Sayso as a user installs it, away from the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.slow.projects import ProjectDev

ROOT = Path(__file__).parents[2]
TOOLS = Path(sys.executable).parent
MORE = """iam = [{Action = "sns:Publish", Resource = "arn:aws:sns:${AWS::Region}:${AWS::AccountId}:refunds"}]
subnets = ["subnet-0a1b2c3d"]
security_groups = ["sg-0a1b2c3d"]"""


def run(*command, cwd):
    subprocess.run(command, cwd=cwd, check=True)


def wheel(top):
    [file] = WheelBuilder(str(ROOT)).build(directory=str(top), versions=["standard"])
    return Path(file).as_uri()


def repository(top):
    """Of the files as they are now, committed or not."""
    shutil.copytree(ROOT, top / "repository", ignore=shutil.ignore_patterns(".*", "__pycache__"))
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Sayso"]):
        run(*git, *step, cwd=top / "repository")
    return f"git+{(top / 'repository').as_uri()}"


@pytest.fixture(scope="module", params=[wheel, repository])
def shop(request, tmp_path_factory):
    """A new project with a dependency of its own, installed by its pyproject.toml alone."""
    top = tmp_path_factory.mktemp("installed")

    def install(environment, *wanted):
        run(sys.executable, "-m", "venv", "--without-pip", environment, cwd=top)
        pins = ["--constraint", ROOT / "constraints.txt"]
        run(TOOLS / "uv", "pip", "install", "-q", "--python", environment, *pins, *wanted, cwd=top)

    install(top / "first", f"sayso @ {request.param(top)}")
    run(top / "first/bin/sayso", "init", "shop", cwd=top)
    settings, backend = top / "shop/pyproject.toml", top / "shop/shop/backend.py"
    text = settings.read_text().replace("iam = []\nsubnets = []\nsecurity_groups = []", MORE)
    settings.write_text(text.replace("dependencies = [", 'dependencies = ["pydantic-settings",'))
    backend.write_text(backend.read_text() + "import pydantic_settings\n")
    install(top / "shop/.venv", "--editable", top / "shop")
    return top / "shop"


def test_its_tests_pass(shop):
    run(".venv/bin/pytest", "-q", cwd=shop)


def test_it_refunds_a_demo_order_under_sayso_dev(shop, obedient_model):
    with ProjectDev(shop, obedient_model, [shop / ".venv/bin/sayso"]) as dev:
        action = dev.start().propose("refund", order_id="A-2", amount=200)
        dev.manager.decide(action).ok()

        assert dev.ended(action)["verified"]


def test_it_builds_a_valid_application_with_each_package_in_one_layer(shop):
    run(".venv/bin/sayso", "build", cwd=shop)
    # W253x: the Python that runs these tests may be one that Lambda is retiring.
    run(TOOLS / "cfn-lint", ".sayso-build/template.json", "--ignore-checks", "W253", cwd=shop)

    layers = [shop / f".sayso-build/{name}/python" for name in ("runtime", "project")]
    runtime, own = ({path.name for path in layer.iterdir()} for layer in layers)
    assert {"shop", "pydantic_settings"} <= own
    assert {"sayso", "pydantic"} <= runtime - own
