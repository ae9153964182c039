"""Refusing a body that is small enough in bytes, but would take gigabytes to parse and to find fault with."""

import re

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_VALUES = 100_000
IMPORTS = ("/v1/chats", "/v1/imports")

_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')


class FewValues:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        chunks = []

        async def counted() -> Message:
            message = await receive()
            chunks.append(message.get("body", b""))
            if not message.get("more_body") and _holds_too_many(b"".join(chunks)):
                raise HTTPException(413, f"A request's JSON may hold {MAX_VALUES} values.")
            return message

        await self._app(scope, counted if scope["type"] == "http" and scope["path"] not in IMPORTS else receive, send)


def _holds_too_many(body: bytes) -> bool:
    return _marks(body) > MAX_VALUES and _marks(_STRING.sub(b"", body)) > MAX_VALUES


def _marks(text: bytes) -> int:
    """Outside strings, one of these comes before each value but the first."""
    return sum(map(text.count, (b",", b"[", b"{")))
