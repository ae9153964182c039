"""Who a request acts as. It is settled before any route runs or any body is read."""

import ipaddress
from dataclasses import replace
from time import monotonic

from cachetools import LRUCache
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import URL, Headers, MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send

from threadkeep.engine import access
from threadkeep.engine.core import Engine
from threadkeep.errors import Forbidden, InvalidInput, TooManyRequests
from threadkeep.model.chats import MAX_ID_LENGTH
from threadkeep.model.fields import checked
from threadkeep.model.scope import DEFAULT, Caller, Place

MAKE_A_KEY = "Make one with `threadkeep keys create`."
# Everything else needs a key. These hold no memory.
OPEN_PATHS = ("/", "/health", "/docs", "/openapi.json")
CONSOLE = "/console/"
BURST_SECONDS = 10  # a key that has been idle may send the requests of this long at once

_FORWARDING = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")


class Gate:
    def __init__(self, app: ASGIApp, engine: Engine) -> None:
        self._app, self._engine = app, engine
        self._spent: LRUCache[str | None, float] = LRUCache(100_000)  # up to when each key has used its rate

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"] not in OPEN_PATHS and not scope["path"].startswith(CONSOLE):
            headers = MutableHeaders(scope=scope)
            scheme, _, token = headers.get("authorization", "").partition(" ")
            key = headers.get("x-api-key") or (token.strip() if scheme.lower() == "bearer" else None)
            scope["state"]["engine"] = self._engine.acting_as(await self._caller(scope, headers, key))
            # `fetch` labels a string as text. No other site's form can send a key, so this is safe to read as JSON.
            if key and headers.get("content-type", "text/plain").startswith("text/plain"):
                headers["content-type"] = "application/json"
        await self._app(scope, receive, send)

    async def _caller(self, scope: Scope, headers: Headers, key: str | None) -> Caller:
        project, user_id = _id(headers, "X-Project-ID"), _id(headers, "X-End-User-ID")
        if project:
            checked(Place, project=project)
        if self._engine.database.is_file:  # then one read is quicker than the trip to a thread
            caller = access.authenticate(self._engine, key, project)
        else:
            caller = await run_in_threadpool(access.authenticate, self._engine, key, project)
        if caller is None:
            if not _is_local(scope, headers):
                raise Forbidden(f"Until it has an API key, this server answers only its own machine. {MAKE_A_KEY}")
            caller, key = Caller(project=project or DEFAULT), None
        self._count(key)
        if user_id is None:
            return caller
        self._engine.acting_as(caller).require_user(user_id)
        return replace(caller, pinned_user=user_id)

    def _count(self, key: str | None) -> None:
        now, rate = monotonic(), self._engine.settings.requests_per_second
        spent = max(self._spent.get(key, now - BURST_SECONDS), now - BURST_SECONDS) + 1 / rate
        if spent > now:
            raise TooManyRequests(f"A key may send {rate} requests a second (THREADKEEP_REQUESTS_PER_SECOND).")
        self._spent[key] = spent


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _is_local(scope: Scope, headers: Headers) -> bool:
    """Neither a proxy, nor a page of another site, nor a name that an attacker has pointed at this machine."""
    host = headers.get("host", "")
    try:
        name = URL(f"//{host}").hostname
    except ValueError:
        return False
    return (
        is_loopback((scope.get("client") or [""])[0])
        and is_loopback(name or "")
        and headers.get("origin", f"http://{host}") == f"http://{host}"
        and headers.get("sec-fetch-site") not in ("cross-site", "same-site")
        and not any(header in headers for header in _FORWARDING)
    )


def _id(headers: Headers, name: str) -> str | None:
    values = set(headers.getlist(name))
    try:
        ids = [value.encode("latin-1").decode() for value in values]
    except UnicodeDecodeError:
        raise InvalidInput(f"{name} must be UTF-8.") from None
    if len(ids) > 1 or not all(0 < len(id) <= MAX_ID_LENGTH for id in ids):
        raise InvalidInput(f"{name} must be one id of 1 to {MAX_ID_LENGTH} characters.")
    return ids[0] if ids else None
