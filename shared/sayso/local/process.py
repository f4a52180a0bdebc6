"""Start the emulator as a child process, and make sure that it ends when this one does."""

import json
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NoReturn

from sayso.core.errors import SetupError
from sayso.local.environment import for_emulator
from sayso.local.state import State


@dataclass(frozen=True)
class Emulator:
    endpoint: str
    pid: int
    _reports: IO[str]
    _log: Path

    def ready(self) -> dict[str, str]:
        """Wait until the stack is deployed and warm, and return its functions' settings."""
        report = json.loads(self._reports.readline() or '{"error": "The emulator stopped."}')
        if "error" in report:
            raise SetupError(f"{' '.join(report['error'].split())} See {self._log}")
        settings: dict[str, str] = report["environment"]
        return settings

    def watch(self) -> NoReturn:
        """Wait for as long as the emulator runs."""
        self._reports.read()
        raise SetupError(f"The emulator stopped. See {self._log}")


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port), backlog=512)
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise SetupError(f"Cannot use port {port} ({cause}): pass another with --port.") from error


@contextmanager
def start_emulator(
    state: State,
    *,
    lock: int,
    public: socket.socket,
    parameters: dict[str, str],
    secrets: dict[str, str],
) -> Iterator[Emulator]:
    with listen(0) as private, state.log.open("a") as log:
        port = private.getsockname()[1]
        orders = {
            "socket": public.fileno(),
            "private_socket": private.fileno(),
            "state": str(state.folder),
            "parameters": parameters,
            "secrets": secrets,
        }
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", "sayso.local.emulator"],
            env={**for_emulator(port, os.environ), "TMPDIR": str(state.scratch)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            pass_fds=[lock, public.fileno(), private.fileno()],
            start_new_session=True,
        )
    with child:
        assert child.stdin
        assert child.stdout
        try:
            # By pipe, so that secrets are in no file, argument list or environment.
            print(json.dumps(orders), file=child.stdin, flush=True)
            yield Emulator(f"http://127.0.0.1:{port}", child.pid, child.stdout, state.log)
        finally:
            # Every acknowledged write is on disk already, so there is nothing to shut down.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
