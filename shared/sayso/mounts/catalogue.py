"""The file that pins a server's tools: what the author has read, and what an approval rests on."""

import json
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError
from typing_extensions import TypedDict

from sayso.core.errors import DefinitionError, explain

# Set by `sayso mcp pull` while it imports an assistant, to write each catalogue just before it is read.
PULL: ContextVar[Callable[[Any], None] | None] = ContextVar("pull", default=None)


class Entry(TypedDict):
    description: str
    inputSchema: dict[str, Any]


Catalogue = dict[str, Entry]


def read(file: Path) -> Catalogue:
    try:
        return TypeAdapter(Catalogue).validate_json(file.read_bytes())
    except FileNotFoundError:
        raise DefinitionError(f"There is no {file}. Write it with `sayso mcp pull`, and commit it.") from None
    except ValidationError as error:
        raise DefinitionError(f"{file} is damaged ({explain(error)}). Pull it again.") from None


def write(file: Path, tools: Catalogue) -> None:
    # ASCII only, so that a character which an editor would not show stands out in review.
    file.write_text(json.dumps(dict(sorted(tools.items())), indent=2) + "\n")
