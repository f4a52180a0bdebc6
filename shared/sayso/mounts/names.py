"""Names that every provider accepts, and that a hook can have as a parameter."""

import hashlib
import keyword
import re
from collections import Counter
from collections.abc import Collection

from sayso.core.tools import RESERVED

LONGEST = 64
TAKEN = {"ctx", "result", *RESERVED, *keyword.kwlist}


def tool_names(originals: Collection[str], prefix: str) -> dict[str, str]:
    """Ours by theirs. A digest keeps apart those that would otherwise come out alike."""
    plain = {name: _plain(prefix + name, r"[^\w-]") for name in originals}
    uses = Counter(plain.values())
    return {
        theirs: f"{ours[: LONGEST - 7]}_{hashlib.sha256(theirs.encode()).hexdigest()[:6]}"
        if len(ours) > LONGEST or (uses[ours] > 1 and ours != prefix + theirs)
        else ours
        for theirs, ours in plain.items()
    }


def argument_names(originals: Collection[str]) -> dict[str, str]:
    """Ours by theirs: `from` becomes `from_`, and `due-date` becomes `due_date`."""
    names: dict[str, str] = {}
    for theirs in originals:
        ours = _plain(theirs, r"\W")
        while ours in TAKEN or ours in names.values() or (ours != theirs and ours in originals):
            ours += "_"
        names[theirs] = ours
    return names


def _plain(name: str, refused: str) -> str:
    name = re.sub(refused, "_", name, flags=re.ASCII)
    return name if re.match(r"[A-Za-z_]", name) else f"_{name}"
