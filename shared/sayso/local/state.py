"""The state folder: what a local stack keeps, and how other commands find a running one."""

import fcntl
import json
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from sayso.core.errors import SetupError

DEFAULT_STATE = Path(".sayso")


class State:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.dev = self.folder / "dev.json"
        self.emulator = self.folder / "emulator.json"
        self.keys = self.folder / "keys.json"
        self.data = self.folder / "data.sqlite"
        self.log = self.folder / "stack.log"
        self.scratch = self.folder / "sayso-tmp"  # Wiped, so named unlike any folder of the user's.
        self._lock = self.folder / "lock"

    @contextmanager
    def claim(self) -> Iterator[int]:
        """Hold the folder for one stack. Yields the lock's descriptor, for a child to share."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = self._lock.open("a")
        except OSError as error:
            raise SetupError(f"Cannot keep state in {self.folder}: {error.strerror}.") from error
        with lock:
            # A stack that was killed a moment ago may still be letting go.
            if not any(_take(lock, after=pause) for pause in (0, 0.2, 0.8)):
                raise SetupError(f"{self.folder} is in use by another `sayso dev`: stop it, or pass --state.")
            self.tidy()
            self.clear_scratch()
            try:
                yield lock.fileno()
            finally:
                self.tidy()

    def running(self, path: Path) -> dict[str, Any]:
        """Read dev.json or emulator.json, unless a killed stack left it behind."""
        try:
            with self._lock.open() as lock:
                if not _take(lock):
                    content: dict[str, Any] = json.loads(path.read_text())
                    return content
        except (FileNotFoundError, NotADirectoryError):
            pass
        raise SetupError(f"No local stack is running in {self.folder}: start one with `sayso dev`.")

    def clear_scratch(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(exist_ok=True)

    def tidy(self) -> None:
        """Remove what belongs only to a running stack."""
        self.dev.unlink(missing_ok=True)
        self.emulator.unlink(missing_ok=True)
        shutil.rmtree(self.scratch, ignore_errors=True)


def write_private(path: Path, content: object) -> None:
    """Write JSON that only its owner can read, and nobody can see half written."""
    draft = path.with_suffix(".draft")
    draft.touch(mode=0o600)
    draft.write_text(json.dumps(content, indent=2) + "\n")
    draft.replace(path)


def _take(lock: IO[str], *, after: float = 0) -> bool:
    time.sleep(after)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
