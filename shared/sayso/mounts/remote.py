"""One conversation with an MCP server, through the official SDK. Nothing in it is ever sent twice."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import Any, NamedTuple

import anyio
import httpx2
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CallToolResult, ContentBlock, EmbeddedResource, ResourceLink, TextContent

from sayso.core.errors import ToolError, Unsure
from sayso.mounts.catalogue import Catalogue, Entry
from sayso.mounts.source import wait_for

TURNED_AWAY = (401, 403, 429)  # the statuses that say a request never got to the tool


class Answer(NamedTuple):
    value: Any
    error: str | None


class Remote:
    def __init__(self, name: str, url: str, headers: Mapping[str, str], timeout: float) -> None:
        self._name, self._url, self._headers, self._timeout = name, url, headers, timeout
        self._sent = False
        self._status = 0
        self._outcome: list[Any] = []

    def catalogue(self) -> Catalogue:
        async def work(client: Client) -> Catalogue:
            return {name: entry async for name, entry in _tools(client)}

        tools: Catalogue = self._run(work)
        return tools

    def call(self, name: str, pinned: Entry, arguments: dict[str, Any]) -> Answer:
        async def work(client: Client) -> CallToolResult | None:
            if {key: entry async for key, entry in _tools(client)}.get(name) != pinned:
                return None
            self._sent, self._status = True, 0
            # The client's own `call_tool` sends a call again after some errors. The session's does not.
            return await client.session.call_tool(name, arguments)

        if (result := self._run(work)) is None:
            raise ToolError(
                f"{self._name} has changed or removed {name} since it was pinned, so it was not called. "
                "A developer must review the change, with `sayso mcp pull`."
            )
        text = "\n".join(map(_text, result.content))
        if result.is_error:
            return Answer(None, text or "an error, with no reason")
        value = text if result.structured_content is None else result.structured_content
        # The SDKs wrap whatever is not an object, and a wrapped None would pass for proof in `verify`.
        return Answer(
            value["result"] if isinstance(value, dict) and list(value) == ["result"] else value, None
        )

    def _run(self, work: Callable[[Client], Awaitable[Any]]) -> Any:
        try:
            wait_for(self._converse(work))
        except Exception as error:
            if not self._outcome:  # an answer stands, however the connection ends
                unsure = self._sent and self._status not in TURNED_AWAY
                raise (Unsure if unsure else ToolError)(f"{self._name} {self._trouble(error)}.") from None
        return self._outcome[0]

    async def _converse(self, work: Callable[[Client], Awaitable[Any]]) -> None:
        hooks = {"response": [self._note_status]}
        with anyio.fail_after(self._timeout):
            async with (
                httpx2.AsyncClient(headers=self._headers, timeout=None, event_hooks=hooks) as http,
                Client(
                    streamable_http_client(self._url, http_client=http),
                    cache=None,
                    validate_tool_results=False,  # a write has happened, whatever shape its result has
                ) as client,
            ):
                self._outcome.append(await work(client))

    async def _note_status(self, response: httpx2.Response) -> None:
        """The SDK reports every HTTP error alike. Once the call is sent, only its own status counts."""
        request = response.request
        if request.method != "POST" or response.is_redirect:
            return
        if not self._sent or json.loads(await request.aread()).get("method") == "tools/call":
            self._status = response.status_code

    def _trouble(self, error: BaseException) -> str:
        """Never an HTTP exception's own text, which may quote the URL or a header."""
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, TimeoutError):
            return f"did not answer within {self._timeout:g} seconds"
        if self._status >= 400:
            return f"answered with HTTP status {self._status}"
        if isinstance(error, MCPError):
            return f"gave no result: {error.message}"
        return f"{'gave no result' if self._sent else 'could not be reached'} ({type(error).__name__})"


async def _tools(client: Client) -> AsyncIterator[tuple[str, Entry]]:
    cursor = None
    while True:  # the timeout ends a list that does not
        page = await client.list_tools(cursor=cursor)
        for tool in page.tools:
            yield tool.name, Entry(description=tool.description or "", inputSchema=tool.input_schema)
        if not (cursor := page.next_cursor):
            return


def _text(block: ContentBlock) -> str:
    match block:
        case TextContent():
            return block.text
        case ResourceLink():
            return f"{block.name}: {block.uri}"
        case EmbeddedResource():
            return getattr(block.resource, "text", f"[{block.resource.uri} omitted]")
    return f"[{block.type} omitted]"
