"""The `openai` SDK, imported without the types of the APIs that we never call.

Two of its packages import hundreds of modules between them. Here that waits until something asks one
of them for a name, so a tool that uses the SDK still finds it whole.
"""

import sys
import threading
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any

_loading = threading.RLock()


def _defer(name: str) -> None:
    """Let a package's modules be imported without running its `__init__`, which LazyLoader would."""
    parent, _, child = name.rpartition(".")
    around = find_spec(parent)
    spec = around and PathFinder.find_spec(name, around.submodule_search_locations)
    if not (spec and spec.loader):
        return
    package, waiting = module_from_spec(spec), [spec.loader]

    def load(attribute: str) -> Any:
        with _loading:
            if waiting:
                waiting.pop().exec_module(package)
        if attribute not in vars(package):
            raise AttributeError(f"module {name!r} has no attribute {attribute!r}")
        return vars(package)[attribute]

    vars(package)["__getattr__"] = load
    sys.modules[name] = package
    if parent in sys.modules:
        setattr(sys.modules[parent], child, package)


if "openai" not in sys.modules:
    _defer("openai.types")
    _defer("openai.types.responses")

import openai  # noqa: E402

__all__ = ["openai"]
