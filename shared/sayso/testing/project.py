"""The assistants that a project lists."""

import sys
from collections.abc import Sequence
from pathlib import Path

from sayso.app.loading import load_assistants
from sayso.core.assistant import Assistant
from sayso.local.project.settings import find_project


def project_assistants(within: Path, instead: Sequence[str] = ()) -> list[Assistant]:
    """Those in [tool.sayso] of the pyproject.toml nearest to this folder, or others `instead`."""
    roots = (folder for folder in (within, *within.parents) if (folder / "pyproject.toml").is_file())
    if not (project := find_project(next(roots, within))):
        return list(load_assistants(instead).values())
    if str(project.source) not in sys.path:
        sys.path.insert(0, str(project.source))
    return list(load_assistants(instead or project.settings.assistants).values())
