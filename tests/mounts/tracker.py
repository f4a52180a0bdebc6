"""A real MCP server on loopback, behind a door that can page its list, turn calls away or cut them off."""

import json
import socket
import threading
import time

import anyio
import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

TOKEN = "the-trackers-own-token"


class Paged(MCPServer):
    async def _handle_list_tools(self, ctx, params):
        page = await super()._handle_list_tools(ctx, params)
        start = int(params.cursor) if params and params.cursor else 0
        more = str(start + 2) if start + 2 < len(page.tools) else None
        return page.model_copy(update={"tools": page.tools[start : start + 2], "next_cursor": more})


class Tracker:
    def __init__(self):
        self.server = Paged("tracker", log_level="CRITICAL")
        self.closed, self.requests, self.calls = {}, [], []
        self.on_call = None  # "cut", or an HTTP status
        self.legacy = False
        self._declare(self.server.tool)
        self._app = self.server.streamable_http_app()
        self._socket = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}/mcp"
        config = uvicorn.Config(self._door, interface="asgi3", log_config=None, ws="none")
        self._http = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._http.run, args=[[self._socket]], daemon=True)

    def __enter__(self):
        self._thread.start()
        while not self._http.started and self._thread.is_alive():
            time.sleep(0.005)
        return self

    def __exit__(self, *_):
        self._http.should_exit = True

    def stop(self):
        self._http.should_exit = True
        self._thread.join()

    def _declare(self, tool):
        @tool(annotations=ToolAnnotations(read_only_hint=True))
        def get_ticket(number: int) -> dict[str, object]:
            """Look up a ticket."""
            if number == 404:
                raise ToolError("No such ticket")
            return {"closed": number in self.closed}

        @tool()
        def closed_by(number: int) -> str | None:
            """Say who closed a ticket."""
            return self.closed.get(number)

        @tool()
        def reopen_ticket(number: int) -> None:
            """Reopen a ticket."""
            del self.closed[number]

        @tool()
        async def close_ticket(number: int, by: str = "bot", resolution: str = "fixed") -> str:
            """Close a ticket."""
            if number == 404:
                raise ToolError("No such ticket")
            self.closed[number] = by
            if number == 500:
                raise RuntimeError("half way through")
            if number == 504:
                await anyio.sleep(30)
            return f"Closed as {resolution}"

    async def _door(self, scope, receive, send):
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        body, first = b"", {"more_body": True}
        while first.get("more_body"):
            body += (first := await receive()).get("body", b"")
        request, headers = json.loads(body or "{}"), {k.decode(): v.decode() for k, v in scope["headers"]}
        self.requests.append(headers)
        replay = [first | {"body": body}]

        async def again():
            return replay.pop() if replay else await receive()

        async def lose(message):
            pass

        async def answer(status, *headers):
            await send({"type": "http.response.start", "status": status, "headers": headers})
            await send({"type": "http.response.body"})

        if f"Bearer {TOKEN}" != headers.get("authorization") and headers.get("x-api-key") != TOKEN:
            return await answer(401)
        if self.legacy and request.get("method") == "server/discover":
            return await answer(400)
        if request.get("method") == "tools/call":
            self.calls.append(request["params"])
            if self.on_call and request["params"]["name"] == "close_ticket":
                if self.on_call != "cut":
                    return await answer(self.on_call)
                await self._app(scope, again, lose)
                return await answer(200, (b"content-length", b"100"), (b"content-type", b"application/json"))
        return await self._app(scope, again, send)
