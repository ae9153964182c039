"""Listening on a port."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from threadkeep.engine import access
from threadkeep.engine.core import Engine
from threadkeep.errors import InvalidInput, Unavailable
from threadkeep.server.app import create_app
from threadkeep.server.gate import MAKE_A_KEY, is_loopback

SHUTDOWN_SECONDS = 20


@contextmanager
def listening(engine: Engine, host: str, port: int) -> Iterator[socket.socket]:
    if not is_loopback(host) and not access.needs_key(engine):
        raise InvalidInput(f"Listening on {host} would let anyone in, since there is no API key yet. {MAKE_A_KEY}")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise Unavailable(f"Can't listen on {host}, port {port}: {error.strerror}.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # each connection inherits it
    with listener:
        yield listener


def server(engine: Engine) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(engine),
        log_config=None,
        access_log=False,  # paths and queries hold end users' ids
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_keep_alive=75,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)
