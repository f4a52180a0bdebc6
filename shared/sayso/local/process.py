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
from typing import Any

from sayso.core.errors import SetupError
from sayso.local.environment import for_emulator
from sayso.local.state import State

FINISH_SECONDS = 60


@dataclass(frozen=True)
class Emulator:
    endpoint: str
    _child: subprocess.Popen[str]
    _log: Path

    def ready(self) -> list[str]:
        """Wait until the stack is deployed and warm, and return its assistants' names."""
        assert self._child.stdout
        report = json.loads(self._child.stdout.readline() or '{"error": "The emulator stopped."}')
        if "error" in report:
            raise SetupError(f"{' '.join(report['error'].split())} See {self._log}")
        names: list[str] = report["assistants"]
        return names

    def require_running(self) -> None:
        if self._child.poll() is not None:
            raise SetupError(f"The emulator stopped. See {self._log}")

    def finish(self) -> None:
        """Have it take no more requests, and end once no function runs: a write cut short is `unknown`."""
        self._child.send_signal(signal.SIGUSR1)
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(FINISH_SECONDS)


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port), backlog=512)
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise SetupError(f"Cannot use port {port} ({cause}): pass another with --port.") from error


@contextmanager
def start_emulator(
    state: State, orders: dict[str, Any], environment: dict[str, str], *, lock: int, public: socket.socket
) -> Iterator[Emulator]:
    with listen(0) as private, state.log.open("a") as log:
        port = private.getsockname()[1]
        orders = orders | {
            "socket": public.fileno(),
            "private_socket": private.fileno(),
            "state": str(state.folder),
        }
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", "sayso.local.emulator"],
            env={**for_emulator(port, environment), "TMPDIR": str(state.scratch)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            pass_fds=[lock, public.fileno(), private.fileno()],
            start_new_session=True,
        )
    with child:
        assert child.stdin
        try:
            # By pipe, so that secrets are in no file, argument list or environment.
            print(json.dumps(orders), file=child.stdin, flush=True)
            yield Emulator(f"http://127.0.0.1:{port}", child, state.log)
        finally:
            # Every acknowledged write is on disk already, so there is nothing to shut down.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
