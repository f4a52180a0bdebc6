"""Which of a project's files are its code: what is deployed, and what `sayso dev` watches."""

from collections.abc import Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from sayso.core.errors import SetupError
from sayso.local.project.settings import Project

Rules = list[tuple[Path, GitIgnoreSpec]]

PRIVATE = [".*", "*.[eE][nN][vV]", "*.env.*", "samconfig.*", "pyproject.toml"]
CLUTTER = ["__pycache__/", "*.egg-info/", "node_modules/"]
TESTS = ["tests/", "test/", "test_*.py", "*_test.py", "conftest.py"]
NEVER = GitIgnoreSpec.from_lines(PRIVATE + CLUTTER + TESTS)  # No setting brings these back.
# A virtualenv, a conda environment and a state folder may have any name, so they are known by a file.
MARKS = ("pyvenv.cfg", "conda-meta", "stack.log")


def code_files(project: Project) -> list[Path]:
    """What git would keep, less tests, hidden files, environments and the project's `exclude`."""
    own: Rules = [(project.root, GitIgnoreSpec.from_lines(project.settings.exclude))]

    def walk(folder: Path, inherited: Rules) -> Iterator[Path]:
        rules = _gitignore(folder) + inherited
        for path in sorted(folder.iterdir()):
            if _ignored(path, [(folder, NEVER), *own, *rules]):
                continue
            if path.is_symlink() and NEVER.match_file(path.resolve().name):
                continue  # A link is copied as what it points to, which may be .env.
            if path.is_file():
                yield path
            elif path.is_dir() and not any((path / mark).exists() for mark in MARKS):
                yield from walk(path, rules)

    above = [folder for folder in project.source.parents if _in_repository(folder, project)]
    try:
        return list(walk(project.source, [rule for folder in above for rule in _gitignore(folder)]))
    except PermissionError as error:
        raise SetupError(f"Cannot read {error.filename}. If it is not code, `exclude` it.") from error


def _in_repository(folder: Path, project: Project) -> bool:
    top = next((each for each in (project.root, *project.root.parents) if (each / ".git").exists()), None)
    return folder.is_relative_to(top or project.root)


def _gitignore(folder: Path) -> Rules:
    files = filter(Path.is_file, (folder / ".git/info/exclude", folder / ".gitignore"))
    # Git reads past a byte-order mark, so the first line counts for it.
    lines = [line for file in files for line in file.read_text("utf-8-sig", "replace").splitlines()]
    return [(folder, GitIgnoreSpec.from_lines(lines))] if lines else []


def _ignored(path: Path, rules: Rules) -> bool:
    """The first rule that speaks of the path decides."""
    slash = "/" if path.is_dir() else ""
    verdicts = (spec.check_file(f"{path.relative_to(base)}{slash}").include for base, spec in rules)
    return next((verdict for verdict in verdicts if verdict is not None), False)
