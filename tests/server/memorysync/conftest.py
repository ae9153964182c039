import asyncio
from contextlib import ExitStack

import httpx
import pytest
from memorysync import AsyncMemorySyncClient, MemorySyncClient


class Awaited:
    """The async client, called like the other one."""

    def __init__(self, client, runner):
        self._client, self._runner = client, runner

    def __getattr__(self, name):
        return lambda *args, **options: self._runner.run(getattr(self._client, name)(*args, **options))


@pytest.fixture
def db(request):
    """SQLite alone, unless a test that reaches queries of its own asks for PostgreSQL too."""
    return request.getfixturevalue(getattr(request, "param", "sqlite_file"))


@pytest.fixture
def key(keep):
    return keep.create_key(tenant="default")


@pytest.fixture
def connect(url, key):
    """Makes the vendor's client, by default for the end user `ada`."""
    with ExitStack() as clients:
        yield lambda user="ada", key=key, **options: clients.enter_context(
            MemorySyncClient(key, url, end_user_id=user, **options)
        )


@pytest.fixture
def ms(connect):
    return connect()


@pytest.fixture(params=["sync", "async"])
def either(request, url, key, connect):
    if request.param == "sync":
        yield connect()
        return
    with asyncio.Runner() as runner:
        client = AsyncMemorySyncClient(key, url, end_user_id="ada")
        yield Awaited(client, runner)
        runner.run(client.aclose())


@pytest.fixture
def raw(url, key):
    """For what the vendor's client can't send."""
    with httpx.Client(base_url=url, headers={"X-API-Key": key, "X-End-User-ID": "ada"}, timeout=60) as client:
        yield client
