"""MCP over HTTP, behind the same gate as every other route."""

from functools import cache
from typing import TYPE_CHECKING

from starlette.concurrency import run_in_threadpool
from starlette.types import Receive, Scope, Send

from threadkeep.errors import InvalidInput

if TYPE_CHECKING:
    from mcp.server.mcpserver import MCPServer


class McpRoute:
    """Keeps no session, so that any server can answer any request."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["state"]["engine"].caller.pinned_user is None:
            raise InvalidInput("Name the end user with X-End-User-ID, or use a key that is pinned to one.")
        server = await run_in_threadpool(_server)
        from mcp.server.transport_security import TransportSecuritySettings

        gated = TransportSecuritySettings(enable_dns_rebinding_protection=False)  # the gate has seen to that
        app = server.streamable_http_app(json_response=True, stateless_http=True, transport_security=gated)
        async with server.session_manager.run():
            await app(scope, receive, send)


@cache
def _server() -> "MCPServer":
    # The SDK is slow and large to import, and many servers never need it.
    from threadkeep.mcp import create_server

    return create_server(lambda context: context.request_context.request.state.engine)  # type: ignore[union-attr]
