"""The pytest plugin. It lies outside `sayso` so that a run which does not use it imports nothing more."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from sayso.testing import Sandbox


@pytest.fixture
def sayso(request: pytest.FixtureRequest) -> Iterator["Sandbox"]:
    """An empty stack with a scripted model, serving the assistants that [tool.sayso] lists."""
    from sayso.testing import sandbox
    from sayso.testing.project import project_assistants

    with sandbox() as box:
        box.deploy(*project_assistants(request.path.parent))
        yield box
