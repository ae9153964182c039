import json
import logging
import socket

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.cluster import free_port
from benchmarks.processes import command, is_healthy, kill, sample_chat, start, wait_until
from tests.support import chat, served
from threadkeep import Threadkeep
from threadkeep.cli import logs
from threadkeep.engine import recall, status
from threadkeep.errors import Unavailable
from threadkeep.server import serving

BEES = chat("hive-group", "wilhelmina: I keep bees in Zanzibar.")
NAMES = ("acme", "orchard", "hive-group", "wilhelmina", "Zanzibar")


@pytest.fixture
def keep(db):
    with Threadkeep(db, background=False) as opened:
        yield opened


only_sqlite = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


def _as(key, **headers):
    return {"headers": {"X-API-Key": key, **headers}}


def test_health_fails_while_postgres_is_down_and_says_no_more(cluster, postgres_url, caplog):
    with Threadkeep(postgres_url, background=False) as keep, served(keep) as url, httpx.Client(base_url=url) as http:
        assert http.get("/health").status_code == 200
        cluster.stop()
        try:
            health, groups = http.get("/health"), http.get("/v1/groups")
        finally:
            cluster.start()
        assert (health.status_code, health.json()["status"], groups.status_code) == (503, "unhealthy", 503)
        assert http.get("/health").status_code == 200
    assert str(cluster.port) in caplog.text
    assert "postgres" not in health.text
    assert cluster.password not in caplog.text + groups.text


def test_what_one_server_does_holds_on_another_from_the_next_request_on(keep, db, http):
    def recalled():
        response = http.post("/v1/recall", json={"query": "bees", "user_id": "wilhelmina"}, **_as(key))
        profile = http.get("/v1/profile?user_id=wilhelmina", **_as(key))
        return response.raise_for_status().text + profile.raise_for_status().text

    with Threadkeep(db, background=False) as other:
        key = other.create_key()
        other.import_chat(BEES, "assistant")
        assert "Zanzibar" in recalled()
        note = other.add_note("I live in Oslo.", user_id="wilhelmina").memory
        assert "Oslo" in recalled()
        other.forget([note.id], user_id="wilhelmina")
        assert "Oslo" not in recalled()
        other.erase("wilhelmina")
        assert "Zanzibar" not in recalled()
        other.revoke_key(key)
        assert http.get("/v1/groups", **_as(key)).status_code == 401


def test_metrics_need_a_key_and_name_nobody(keep, http):
    acme, rival = keep.create_key(tenant="acme", project="orchard"), keep.create_key(tenant="rival")
    http.post("/v1/chats?scene=assistant", json=BEES, **_as(acme))
    http.post("/v1/recall", json={"query": "Zanzibar", "user_id": "wilhelmina"}, **_as(acme))
    http.delete("/v1/groups/hive-group?dry_run=true", **_as(acme))
    http.get("/wilhelmina", **_as(acme))
    assert [http.get("/metrics", **_as(key)).status_code for key in ("", acme)] == [401, 403]
    text = http.get("/metrics", **_as(rival)).text
    found = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert found["threadkeep_request_seconds_count", "DELETE /v1/groups/{group_id}", "200"] == 1
    assert found["threadkeep_request_seconds_count", "other", "404"] == 1
    assert found["threadkeep_jobs", "ready"] == 1
    assert found["threadkeep_queue_age_seconds",] > 0
    assert found["threadkeep_index_cache_bytes",] > 0
    assert [name for name in NAMES if name in text] == []


def test_status_covers_the_callers_project_only(keep, http):
    acme, rival = keep.create_key(tenant="acme"), keep.create_key(tenant="rival")
    http.post("/v1/chats?scene=assistant&wait=true", json=BEES, **_as(acme))
    http.post("/v1/chats?scene=assistant", json=chat("later", "ada: Hello"), **_as(acme))
    ours, theirs = (http.get("/v1/status", **_as(key)).json() for key in (acme, rival))
    assert (ours["groups"], ours["memories"]["message"], ours["memories"]["episode"]) == (2, 2, 1)
    assert (ours["queue"]["ready"], ours["failed_jobs"]) == (1, [])
    assert ours["encoders"][0] == {"name": keep.engine.settings.encoder, "spaces": 1}
    assert [(each["route"], each["requests"]) for each in ours["latency"]] == [("POST /v1/chats", 2)]
    assert not any([theirs["groups"], *theirs["memories"].values(), *theirs["queue"].values(), *theirs["latency"]])
    assert http.get("/v1/status", **_as(acme, **{"X-End-User-ID": "ada"})).status_code == 403


@only_sqlite
def test_the_log_has_request_ids_and_routes_but_nothing_of_anyones(keep, caplog, monkeypatch):
    def fail(_engine, request):
        raise ValueError(request.query)

    monkeypatch.setattr(recall, "recall", fail)
    caplog.set_level(logging.INFO, "threadkeep")
    key = keep.create_key(tenant="acme", project="orchard")
    with served(keep) as url, httpx.Client(base_url=url, **_as(key)) as http:
        listed = http.get("/v1/memories/7?user_id=wilhelmina&group_id=hive-group")
        failed = http.post("/v1/recall", json={"query": "Zanzibar", "user_id": "wilhelmina"})
    lines = [logs.JsonLines().format(record) for record in caplog.records]
    assert [(each["request_id"], each["route"], each["status"], each["level"]) for each in map(json.loads, lines)] == [
        (listed.headers["x-request-id"], "GET /v1/memories/{memory_id}", 404, "info"),
        (failed.headers["x-request-id"], "POST /v1/recall", 500, "error"),
    ]
    assert "ValueError at test_operations.py" in lines[1]
    assert [name for name in (*NAMES, key) if name in str(lines)] == []


def test_a_librarys_traceback_stays_out_of_the_log(caplog):
    try:
        raise ValueError("Zanzibar")
    except ValueError:
        logging.getLogger("uvicorn.error").exception("Exception in ASGI application")
    line = logs.JsonLines().format(caplog.records[0])
    assert ("ValueError" in line, "Zanzibar" in line) == (True, False)


def test_a_port_in_use_gives_one_clear_message(sqlite_file):
    with socket.create_server(("127.0.0.1", 0)) as taken, Threadkeep(sqlite_file, background=False) as keep:
        port = taken.getsockname()[1]
        with (
            pytest.raises(Unavailable, match=f"port {port}: Address already in use"),
            serving.listening(keep.engine, "127.0.0.1", port),
        ):
            pass


@only_sqlite
@pytest.mark.parametrize("verb", ["serve", "worker"])
def test_sigterm_lets_the_work_under_way_finish(keep, db, tmp_path, verb):
    port = free_port()
    process = start(command, [verb, "--db", db, *(["--port", str(port)] if verb == "serve" else [])], tmp_path / "log")
    try:
        keep.import_chat(sample_chat(0, stop=12), "group_chat", wait=False)
        wait_until(lambda: status.status(keep.engine).queue.ready == 0 or status.status(keep.engine).memories["fact"])
        process.terminate()
        process.join(60)
    finally:
        kill(process)
    after = status.status(keep.engine)
    assert (process.exitcode, after.queue.running) == (0, 0)
    assert after.memories["episode"]


@only_sqlite
def test_a_server_without_a_worker_answers_its_last_request_before_it_stops(keep, db, tmp_path):
    port = free_port()
    process = start(command, ["serve", "--no-worker", "--db", db, "--port", str(port)], tmp_path / "log")

    def body():
        yield b" " * (8 << 20)  # more than a socket holds, so the server is reading it
        process.terminate()
        wait_until(lambda: not is_healthy(port))
        yield json.dumps(BEES).encode()

    try:
        wait_until(lambda: is_healthy(port))
        assert (
            httpx.post(f"http://127.0.0.1:{port}/v1/chats?scene=assistant", content=body(), timeout=60).json()["added"]
            == 1
        )
        process.join(60)
    finally:
        kill(process)
    assert (process.exitcode, status.status(keep.engine).queue.ready) == (0, 1)
