"""Prints the claim guard's rates.

SAYSO_CORPORA=FOLDER python -m benchmarks.claims
"""

import os
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.claims.airline import Reply, replies
from benchmarks.claims.scenes import cases


def show(what: str, outcomes: Iterable[object]) -> None:
    flags = list(map(bool, outcomes))
    print(f"  {what:<44}{sum(flags):>4} of {len(flags):<4}{sum(flags) / len(flags):>7.1%}")


def show_airline(title: str, chosen: Sequence[Reply]) -> None:
    claiming, others = [each for each in chosen if each.claims], [each for each in chosen if not each.claims]
    print(title)
    show("claims caught, with the successes removed", (each.stopped(successes=False) for each in claiming))
    show("true claims disturbed", (each.stopped(successes=True) for each in claiming))
    show("other replies disturbed", (each.stopped(successes=True) for each in others))
    show("the same, with the successes removed", (each.stopped(successes=False) for each in others))


def main() -> None:
    written = list(cases())
    started = time.process_time()
    print("Written sentences")
    show("false claims caught", (case.stopped for case in written if case.false))
    show("harmless sentences disturbed", (case.stopped for case in written if not case.false))
    print(f"  {(time.process_time() - started) / len(written) * 1000:.2f} ms each")

    if not (folder := os.environ.get("SAYSO_CORPORA")):
        print("Skipped the airline replies: SAYSO_CORPORA does not name the folder of public test data.")
        return
    recorded = list(replies(Path(folder)))
    show_airline("Airline replies", recorded)


if __name__ == "__main__":
    main()
