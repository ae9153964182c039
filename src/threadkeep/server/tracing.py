"""Gives each request an id, a line in the log, a place in the metrics, and an answer whatever goes wrong."""

import logging
import re
import secrets
import time
from collections.abc import Awaitable, Callable
from http import HTTPMethod

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from threadkeep.errors import cause_of
from threadkeep.server.metrics import Metrics

log = logging.getLogger(__name__)

_REQUEST_ID = re.compile(r"[\w.:-]{1,128}", re.ASCII)
_HUNG_UP = 499  # no answer was sent


class Tracing:
    def __init__(self, app: ASGIApp, answer: Callable[[Request, Exception], Awaitable[Response]]) -> None:
        self._app, self._answer = app, answer
        self._metrics = Metrics()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        given = request.headers.get("x-request-id", "")
        request_id = request.state.request_id = given if _REQUEST_ID.fullmatch(given) else secrets.token_hex(12)
        request.state.metrics = self._metrics
        status, started = 0, time.perf_counter()

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", request_id.encode())]
            await send(message)

        try:
            await self._app(scope, receive, send_with_id)
        except ClientDisconnect:
            pass
        except Exception as error:  # noqa: BLE001  Uvicorn would log its message, which may quote stored text.
            request.state.cause = cause_of(error)
            if status:
                status = 500  # part of an answer is out, and the rest will not come
            else:
                await (await self._answer(request, error))(scope, receive, send_with_id)
        self._record(scope, status or _HUNG_UP, time.perf_counter() - started)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        state, route = scope["state"], _route(scope)
        self._metrics.observe(route, status, seconds, state["engine"].caller if "engine" in state else None)
        fields = {"request_id": state["request_id"], "route": route, "status": status, "ms": round(seconds * 1000, 2)}
        if status < 500:
            log.info("Answered", extra={"fields": fields})
        else:
            cause = state.get("cause", "its answer has the cause")
            log.error("Request %s failed: %s", state["request_id"], cause, extra={"fields": fields})


def _route(scope: Scope) -> str:
    """Its template, such as `GET /v1/memories/{memory_id}`. The path itself may hold an end user's or a group's id."""
    route = scope.get("fastapi", {}).get("effective_route_context") or scope.get("route")  # the first has the prefix
    template = getattr(route, "path_format", None)
    return f"{scope['method']} {template}" if template and scope["method"] in HTTPMethod.__members__ else "other"
