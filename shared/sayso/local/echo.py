"""Show in the terminal what an author needs from the stack's log: tracebacks, and what tools print."""

import json
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sayso.core.text import visible
from sayso.local.sources import STACK

FROM_A_FUNCTION = re.compile(rf"\[sayso\.functions\] {STACK}-(\w+) (.*)")


@contextmanager
def echoing(log: Path) -> Iterator[None]:
    done = threading.Event()
    with log.open("a+b") as file:  # At its end.

        def follow() -> None:
            rest = b""
            while not done.wait(0.1):
                *lines, rest = (rest + file.read()).split(b"\n")
                for line in lines:
                    if found := FROM_A_FUNCTION.search(line.decode(errors="replace")):
                        _show(*found.groups())

        follower = threading.Thread(target=follow, daemon=True)
        follower.start()
        try:
            yield
        finally:
            done.set()
            follower.join(1)


def _show(function: str, line: str) -> None:
    try:
        entry = json.loads(line)
    except ValueError:
        entry = None
    match entry:
        case {"exception": traceback, "message": message}:
            tool = f" ({entry['tool']})" if "tool" in entry else ""
            text = f"{message}{tool}:\n{traceback}"
        case {"level": _, "message": _}:
            return
        case _:
            text = line
    print(visible(f"[{function}] {text}"), file=sys.stderr, flush=True)
