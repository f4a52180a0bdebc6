"""Keep a local stack in step with a project's files."""

import sys
import time
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path

from sayso.core.errors import SetupError
from sayso.core.text import visible
from sayso.local.project.files import code_files
from sayso.local.project.settings import Project, require_project
from sayso.local.stack import LocalStack, Options

# Not every file: a log or a database that a tool writes would reload the stack for ever.
WATCHED = (".py", ".md", ".toml", ".mcp.json")
PAUSE_SECONDS = 0.4


class Reloader:
    """Make it before the stack starts, so that a save made meanwhile is not missed."""

    def __init__(self, project: Project, flags: Options) -> None:
        self._project = project
        self._flags = flags
        self._seen = self._look()

    def watch(self, stack: LocalStack) -> None:
        while not stack.closed:
            time.sleep(PAUSE_SECONDS)
            stack.require_running()
            if changed := self._changes():
                print(f"Reloading: {visible(changed[0].name)} changed.", flush=True)
                self._reload(stack)

    def _reload(self, stack: LocalStack) -> None:
        try:
            self._project = require_project(self._project.root)
            stack.serve(self._flags.within(self._project))
        except SetupError as error:
            if stack.closed:  # The chat ended meanwhile.
                return
            print(f"sayso: {visible(str(error).strip())}\nMend it and save.", file=sys.stderr, flush=True)
        else:
            print(f"Reloaded {', '.join(stack.assistants)}.", flush=True)

    def _changes(self) -> list[Path]:
        try:
            now = self._look()
        except FileNotFoundError:  # An editor is halfway through a save.
            return []
        changed = sorted({path for path, _ in now.items() ^ self._seen.items()})
        self._seen = now
        for path in changed:
            # Python trusts bytecode whose source has the same size and the same whole second.
            with suppress(OSError):
                Path(cache_from_source(str(path))).unlink()
        return changed

    def _look(self) -> dict[Path, int]:
        root = self._project.root
        code = (path for path in code_files(self._project) if path.name.endswith(WATCHED))
        settings = filter(Path.exists, [root / "pyproject.toml", root / ".env"])
        return {path: path.stat().st_mtime_ns for path in (*code, *settings)}
