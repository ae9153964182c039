"""The limits of docs/security.md."""

import json
import resource
import socket
import threading
from http.client import HTTPConnection

import httpx
import pytest
from memorysync import MemorySyncClient, RateLimitError

from benchmarks import processes
from tests.support import chat, served
from threadkeep import Threadkeep
from threadkeep.client import Client
from threadkeep.engine import ingest
from threadkeep.errors import TooManyRequests
from threadkeep.server import gate

SPARE_MEMORY = 1 << 30  # of address space, which threads reserve more of than they use
SPARE_SECONDS = 20  # of CPU time
NOTE, QUESTION = {"user_id": "ada", "text": "Hello."}, {"user_id": "ada", "query": "Hello?"}
PAST_A_LIMIT = [
    ("/v1/turns", NOTE | {"text": "x" * 1_000_001}, "1000000"),
    ("/v1/chats?scene=assistant", chat("g", "ada: " + "x" * 1_000_001), "1000000"),
    ("/v1/notes", NOTE | {"text": "x" * 100_001}, "100000"),
    ("/v1/recall", QUESTION | {"query": "x" * 20_001}, "20000"),
    ("/v1/notes", NOTE | {"user_id": "x" * 513}, "512"),
    ("/v1/notes", NOTE | {"tags": ["x" * 513]}, "512"),
    ("/v1/notes", NOTE | {"tags": [str(number) for number in range(101)]}, "100"),
    ("/v1/notes", NOTE | {"metadata": {"k": "x" * 65_536}}, "65536"),
    ("/v1/notes", NOTE | {"metadata": {"k": json.loads("[" * 200 + "]" * 200)}}, "190 levels"),
    ("/v1/notes", NOTE | {"occurred_at": "2201-01-01T00:00:00Z"}, "2200"),
    ("/v1/recall", QUESTION | {"k": 101}, "100"),
    ("/v1/recall", QUESTION | {"group_ids": ["g"] * 10_001}, "10000"),
    ("/v1/recall", QUESTION | {"tags": [0] * 99_000}, "tags.0"),
    # It would take gigabytes to find each fault in these.
    ("/v1/forget", {"user_id": "ada", "memory_ids": [[]] * 2_000_000}, "100000 values"),
    ("/memory/bulk-add", {"items": [{"tags": [0] * 2_000_000}]}, "100000 values"),
    ("/v1/chats?scene=assistant", chat("g") | {"conversation_list": [0] * 3_000_000}, "and 980 more"),
    ("/api/v0/memories", {"refer_list": [0] * 2_000_000}, "100000 values"),
]


@pytest.fixture
def capped(sqlite_file, tmp_path):
    """The port of a server that the kernel stops if it takes much more memory or time than it took to start."""
    if not hasattr(resource, "prlimit"):
        pytest.skip("Only Linux can limit another process.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    arguments = ["serve", "--no-worker", "--port", str(port), "--db", sqlite_file]
    server = processes.start(processes.command, arguments, tmp_path / "log")
    try:
        processes.wait_until(lambda: processes.is_healthy(port))
        with open(f"/proc/{server.pid}/statm") as status:  # noqa: PTH123
            used = int(status.read().split()[0]) * resource.getpagesize()
        resource.prlimit(server.pid, resource.RLIMIT_AS, (used + SPARE_MEMORY,) * 2)
        resource.prlimit(server.pid, resource.RLIMIT_CPU, (SPARE_SECONDS,) * 2)
        yield port
    finally:
        processes.kill(server)


def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(capped):
    with httpx.Client(base_url=f"http://127.0.0.1:{capped}", timeout=120) as http:
        for path, body, words in PAST_A_LIMIT:
            refusal = http.post(path, json=body)
            assert (refusal.status_code in (400, 413, 422), words in refusal.text) == (True, True), refusal.text[:300]
            assert len(refusal.content) < 5000
        assert http.get("/v1/groups?limit=501").status_code == 422
        for path in ("/v1/notes", "/v1/chats?scene=assistant", "/memory/add", "/api/v0/memories"):
            deep = http.post(path, content="[" * 5_000_000, headers={"Content-Type": "application/json"})
            assert deep.status_code in (400, 413, 422)
        assert http.get("/v1/users").json()["total"] == 0
        assert http.post("/v1/turns", json=NOTE | {"text": '\\", [{' * 60_000}).json()["added"] == 1

    for path, megabytes in (("/memory/add", 16), ("/v1/chats?scene=assistant", 128), ("/v1/imports", 8192)):
        connection = HTTPConnection("127.0.0.1", capped, timeout=60)
        connection.request("POST", path, headers={"Content-Length": str((megabytes << 20) + 1)})
        assert connection.getresponse().status == 413
        connection.close()


def test_a_key_past_its_rate_is_told_when_to_return_in_each_dialect(sqlite_file, monkeypatch):
    now = [1000.0]
    monkeypatch.setattr(gate, "monotonic", lambda: now[0])
    with Threadkeep(sqlite_file, background=False, requests_per_second=1) as keep, served(keep) as url:
        key, other = keep.create_key(), keep.create_key()
        with httpx.Client(base_url=url, headers={"X-API-Key": key}) as http:
            assert [http.get("/v1/groups").status_code for _ in range(11)] == [200] * 10 + [429]

            refused = http.get("/api/v0/memories?user_id=ada")
            assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
            assert refused.json()["status"] == "failed"
            with MemorySyncClient(key, url, end_user_id="ada") as vendors, pytest.raises(RateLimitError) as raised:
                vendors.add("I keep bees.")
            assert raised.value.retry_after_seconds == 1
            with Client(url, key=key) as ours, pytest.raises(TooManyRequests, match="REQUESTS_PER_SECOND"):
                ours.record("Hello.", user_id="ada")
            assert http.get("/health").is_success
            assert http.get("/v1/users", headers={"X-API-Key": other}).json()["total"] == 0

            now[0] += 1
            assert [http.get("/v1/groups").status_code for _ in range(2)] == [200, 429]


def test_a_tenant_is_served_in_the_middle_of_anothers_huge_import(keep, url, monkeypatch):
    monkeypatch.setattr(ingest, "BATCH", 20)
    huge = chat("huge", *(f"ben: Line {number}" for number in range(3000)))
    with Client(url, key=keep.create_key()) as big, Client(url, key=keep.create_key(tenant="small")) as small:
        importing = threading.Thread(target=lambda: big.import_chat(huge, "assistant", wait=False))
        importing.start()
        processes.wait_until(lambda: keep.groups().total)

        small.record("I am allergic to bees.", user_id="ada")
        stored_meanwhile = keep.groups().groups[0].messages
        small.flush()

        assert "bees" in small.profile("ada").context
        importing.join()
        assert stored_meanwhile < 3000
        assert keep.groups().groups[0].pending > 0
