"""What LangChain's tools and a server's have in common once they are mounted."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Coroutine, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any, Protocol

from pydantic_core import to_json

from sayso.core.context import Context
from sayso.core.errors import DefinitionError, ToolError, Unsure
from sayso.core.result import UNEXPECTED
from sayso.core.schema import Schema
from sayso.core.signature import Arguments, Foreign
from sayso.core.text import clip
from sayso.mounts.names import tool_names

log = logging.getLogger(__name__)

Injections = Mapping[str, Callable[[Context], Any]]


class Form(Protocol):
    """A tool's arguments, under our names."""

    schema: Schema
    theirs: dict[str, str]
    injected: list[str]

    @property
    def shape(self) -> bytes: ...
    def parse(self, arguments: Mapping[str, Any]) -> dict[str, Any]: ...
    def dump(self, values: dict[str, Any]) -> Arguments: ...


class Source(ABC):
    """Tools by their own names. Each is adapted when first asked for, so one left out cannot do harm."""

    untrusted = False

    def __init__(self, label: str, names: Collection[str], prefix: str, inject: Injections) -> None:
        if not all(map(callable, inject.values())):
            raise DefinitionError(f"{label}: `inject` takes a function of `ctx` for each argument.")
        self.label, self.names, self.inject = label, tool_names(names, prefix), inject
        self._adapted: dict[str, Mounted] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __getitem__(self, name: str) -> "Mounted":
        if name not in self.names:
            raise DefinitionError(f"{self.label} has no tool {name}. It has: {', '.join(self) or 'none'}.")
        if name not in self._adapted:
            try:
                self._adapted[name] = self.adapt(name)
            except DefinitionError as error:
                raise DefinitionError(
                    f"{name} cannot be mounted: {str(error).rstrip('.')}. `only=` can leave it out."
                ) from None
        return self._adapted[name]

    def call(self, ctx: Context, tool: str, /, **arguments: Any) -> Any:
        """Call any of its tools from a hook, mounted or not, with no approval of its own."""
        return self[tool].function(ctx, **arguments)

    @abstractmethod
    def adapt(self, name: str) -> "Mounted": ...

    @abstractmethod
    def send(self, ctx: Context, name: str, arguments: dict[str, Any]) -> Any:
        """Raises ToolError only if nothing was changed."""

    def _require_injectable(self, arguments: Collection[str]) -> None:
        """A misspelt name would leave the real argument to the model."""
        for name in self.inject.keys() - set(arguments):
            raise DefinitionError(f"{self.label}: no tool has an argument `{name}` to inject.")


class Mounted(Foreign):
    def __init__(self, source: Source, name: str, description: str, form: Form, pin: object = None) -> None:
        """`pin` is whatever, beside the arguments' types, an approval rests on."""
        self._source, self._original, self._form, self._pin = source, name, form, pin
        self.name, self.untrusted = source.names[name], source.untrusted
        self.description = clip(" ".join(description.split()) or name.replace("_", " "), 1024)
        self.names, self.schema, self.returns = list(form.theirs), form.schema, Any
        self.function = self._call_directly

    @property
    def shape(self) -> bytes:
        form = self._form
        return form.shape + to_json([self._original, form.theirs, form.injected, self._pin])

    def parse(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return self._form.parse(arguments)

    def dump(self, values: dict[str, Any]) -> Arguments:
        return self._form.dump(values)

    def __call__(self, ctx: Context, values: Mapping[str, Any]) -> Any:
        arguments = {self._form.theirs.get(name, name): value for name, value in values.items()}
        with before_sending():
            arguments |= {name: self._source.inject[name](ctx) for name in self._form.injected}
        return self._source.send(ctx, self._original, arguments)

    def _call_directly(self, ctx: Context, /, **arguments: Any) -> Any:
        try:
            return self(ctx, self.parse(arguments))
        except ToolError as error:  # from `verify` it would say that the write failed, not the look-up
            raise Unsure(str(error)) from None


@contextmanager
def before_sending() -> Iterator[None]:
    """The tool has not been reached yet, so any exception is a definite failure."""
    try:
        yield
    except ToolError:
        raise
    except Exception:
        log.exception("A mounted tool could not be called")
        raise ToolError(UNEXPECTED) from None


def wait_for(coroutine: Coroutine[Any, Any, Any]) -> Any:
    """On a thread of its own, because an async hook that calls a mounted tool has a loop running on this."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def require_extra(extra: str, *modules: str) -> None:
    """Looks without importing, which would slow every cold start."""
    for module in modules:
        if find_spec(module) is None:
            raise DefinitionError(f"{module} is not installed. Add sayso[{extra}] to your dependencies.")
