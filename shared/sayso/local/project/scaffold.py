"""Write a new project, from the files in starter/."""

import keyword
import re
from importlib.util import find_spec
from pathlib import Path
from string import Template

from sayso.core.errors import SetupError

STARTER = Path(__file__).with_name("starter")
PLACES = {
    "pyproject.toml.in": "pyproject.toml",
    "gitignore.in": ".gitignore",
    "README.md.in": "README.md",
    "init.py.in": "$package/__init__.py",
    "assistant.py.in": "$package/assistant.py",
    "backend.py.in": "$package/backend.py",
    "test_assistant.py.in": "tests/test_assistant.py",
}


def write_project(folder: Path, origin: str) -> None:
    name = folder.resolve().name
    words = {"name": name, "package": _package(name), "origin": origin}
    files = {
        folder / Template(place).substitute(words): Template((STARTER / file).read_text()).substitute(words)
        for file, place in PLACES.items()
    }
    try:
        if taken := [str(path) for path in files if path.exists() or path.is_symlink()]:
            raise SetupError(f"Nothing was written, because these exist already: {', '.join(taken)}.")
        for path in files:
            path.parent.mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            with path.open("x") as file:
                file.write(text)
    except OSError as error:
        raise SetupError(f"Cannot write {error.filename}: {error.strerror}.") from error


def _package(name: str) -> str:
    if not re.fullmatch(r"[a-z]([a-z0-9_-]{0,38}[a-z0-9])?", name):
        raise SetupError(
            f"Cannot name a project {name!r}: use up to 40 lower-case letters and digits, "
            "with a letter first, and _ or - only between them."
        )
    package = name.replace("-", "_")
    spec = find_spec(package)
    if keyword.iskeyword(package) or package == "tests" or (spec and spec.origin):
        raise SetupError(f"Cannot name a project {name!r}: Python has another use for that name.")
    return package
