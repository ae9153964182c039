"""Gives each request an id, and an answer whatever goes wrong."""

import logging
import re
import secrets
from collections.abc import Awaitable, Callable

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from threadkeep.errors import ThreadkeepError, cause_of

log = logging.getLogger(__name__)

_REQUEST_ID = re.compile(r"[\w.:-]{1,128}", re.ASCII)


class Tracing:
    def __init__(self, app: ASGIApp, answer: Callable[[Request, Exception], Awaitable[Response]]) -> None:
        self._app, self._answer = app, answer

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope)
        given = request.headers.get("x-request-id", "")
        request_id = request.state.request_id = given if _REQUEST_ID.fullmatch(given) else secrets.token_hex(12)
        status = 0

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
            if not isinstance(error, ThreadkeepError):
                log.error("Request %s failed with %s", request_id, cause_of(error))
            if not status:
                await (await self._answer(request, error))(scope, receive, send_with_id)
