"""What pip is asked for, when it fills a project's layer."""

from collections.abc import Iterator
from importlib.metadata import distributions, requires
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from sayso.core.errors import SetupError
from sayso.local.project.settings import Project

FOR_DEVELOPERS = {"local", "embedded", "testing"}


def requirements(project: Project) -> list[str]:
    """Its dependencies. Sayso has a layer of its own, so it stands only for what its extras add."""
    if "dependencies" in project.metadata.get("dynamic", []):
        raise SetupError("List `dependencies` under [project] in pyproject.toml: dynamic ones are not read.")
    wanted = []
    for line in project.metadata.get("dependencies", []):
        try:
            requirement = Requirement(line)
        except InvalidRequirement as error:
            raise SetupError(f"pyproject.toml: the dependency {line!r} cannot be read.") from error
        if requirement.name.lower() == "sayso":
            wanted += [each for extra in sorted(requirement.extras - FOR_DEVELOPERS) for each in _of(extra)]
        else:
            wanted.append(line)
    return wanted


def constraints(pins: Path) -> str:
    """The runtime's own versions. No version of `sayso` will do: one on a registry is a stranger's."""
    return pins.read_text() + "sayso<0\n"


def untested_versions(layer: Path) -> Iterator[str]:
    """pip chooses afresh for Lambda, and goes back to an older version when the newest has no wheel."""
    for package in distributions(path=[str(layer)]):
        here = next(iter(distributions(name=package.name)), package)
        if here.version != package.version:
            yield f"{package.name} {package.version} is deployed, but {here.version} is installed here."


def _of(extra: str) -> list[str]:
    added = []
    for requirement in map(Requirement, requires("sayso") or []):
        if requirement.marker and requirement.marker.evaluate({"extra": extra}):
            requirement.marker = None
            added.append(str(requirement))
    if not added:
        raise SetupError(f"pyproject.toml: the installed Sayso has no extra `{extra}`.")
    return added
