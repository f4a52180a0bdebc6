"""A remote MCP server, known by a catalogue of its tools that lies beside the author's module.

Every function imports that module, and only `tools` may hold the server's secret or be able to reach it.
So the catalogue says what the tools are, and the server is asked only when one is called.
"""

import inspect
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from sayso.core.context import Context
from sayso.core.errors import DefinitionError, ToolError, Unsure
from sayso.mounts import catalogue
from sayso.mounts.forms import JsonForm
from sayso.mounts.schemas import arguments_of
from sayso.mounts.source import Injections, Mounted, Source, before_sending, require_extra


class MCP(Source):
    untrusted = True

    def __init__(
        self,
        name: str,
        url: str,
        *,
        secret: str | None = None,
        header: str | None = None,
        headers: Callable[[Context], Mapping[str, str]] | None = None,
        timeout: float = 20,
        definite_errors: bool | Callable[[str], bool] = False,
        prefix: str = "",
        inject: Injections | None = None,
    ) -> None:
        require_extra("mcp", "mcp", "jsonschema")
        if not re.fullmatch(r"[\w-]{1,40}", name, re.ASCII):
            raise DefinitionError('Name a server with up to 40 letters, digits, _ or -: MCP("tracker", URL).')
        if not re.match(r"https?://[^/]", url):
            raise DefinitionError(f"{name}: give the URL of the server's streamable HTTP endpoint.")
        if not timeout > 0:
            raise DefinitionError(f"{name}: `timeout` takes a positive number of seconds.")
        self.label, self.url, self.timeout = name, url, timeout
        self._secret, self._header, self._headers = secret, header, headers
        self._definite = definite_errors if callable(definite_errors) else lambda _: definite_errors
        self.file = _callers_folder() / f"{name}.mcp.json"
        if pull := catalogue.PULL.get():
            pull(self)
        self._pinned = catalogue.read(self.file)
        super().__init__(name, self._pinned, prefix, inject or {})
        if inject:
            schemas = (tool["inputSchema"] for tool in self._pinned.values())
            self._require_injectable([name for schema in schemas for name in arguments_of(schema)])

    def authorization(self, secret: Callable[[str], str]) -> dict[str, str]:
        if self._secret is None:
            return {}
        value = secret(self._secret).strip()
        return {self._header: value} if self._header else {"Authorization": f"Bearer {value}"}

    def adapt(self, name: str) -> Mounted:
        tool = self._pinned[name]
        form = JsonForm(tool["inputSchema"], self.inject)
        # Here even prose counts: a description is all that a server says of what its tool does.
        return Mounted(self, name, tool["description"], form, pin=[self.url, tool])

    def send(self, ctx: Context, name: str, arguments: dict[str, Any]) -> Any:
        with before_sending():
            from sayso.mounts.remote import Remote  # the SDK is slow to import

            headers = {**self.authorization(ctx.secret), **(self._headers(ctx) if self._headers else {})}
            remote = Remote(self.label, self.url, headers, self.timeout)
            arguments = to_jsonable_python(arguments)
        answer = remote.call(name, self._pinned[name], arguments)
        if answer.error is None:
            return answer.value
        # MCP flags a refusal and a crash half way through alike. Only the author can tell them apart.
        kind = ToolError if self._definite(answer.error) else Unsure
        raise kind(f"{self.label} answered: {answer.error}")


def _callers_folder() -> Path:
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__") == __name__:
        frame = frame.f_back
    file = frame.f_globals.get("__file__") if frame else None
    return Path(file).resolve().parent if file else Path.cwd()
