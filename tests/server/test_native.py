import http.client as raw_http
import shutil

import pytest

from tests.support import DATA, chat, texts
from threadkeep import Client
from threadkeep.errors import InvalidInput, Unauthorized, Unavailable

TEAM = chat("team/1", "ada: I keep bees.", "ben: I play the oboe.", "ada: I'll send the budget by Friday.")


def test_a_chat_goes_in_and_its_memories_come_out(http):
    added = http.post("/v1/chats?scene=group_chat&wait=true", json=TEAM).json()
    assert (added["group_id"], added["added"], added["skipped"]) == ("team/1", 3, 0)

    [group] = http.get("/v1/groups").json()["groups"]
    assert (group["name"], group["scene"], group["messages"], group["pending"]) == ("A chat", "group_chat", 3, 0)
    found = http.post("/v1/recall", json={"query": "Who is a musician?", "group_id": "team/1", "k": 1}).json()
    assert [hit["message_ids"] for hit in found["hits"]] == [["m1"]]
    assert all(part in found["context"] for part in ("2025-03-03", "Ben", "I play the oboe."))
    [plan] = http.get("/v1/memories", params={"user_id": "ada", "kind": "foresight"}).json()["memories"]
    assert (plan["subject"], plan["message_ids"], plan["end"]) == ("ada", ["m2"], "2025-03-07")
    page = http.get("/v1/memories?group_id=team/1&kind=message&limit=2&offset=2").json()
    assert (len(page["memories"]), page["total"]) == (1, 3)

    assert http.delete("/v1/groups/team/1").json()["removed"]["message"] == 3


def test_a_profiles_etag_changes_exactly_when_its_block_does(keep, http):
    def fetch(tag=""):
        return http.get("/v1/profile?user_id=ada", headers={"If-None-Match": tag})

    keep.add_note("I keep bees.", user_id="ada")
    tag = fetch().headers["ETag"]
    keep.add_note("Bought a kettle yesterday.", user_id="ada")
    keep.add_note("I keep bees!", user_id="ada")
    assert fetch(tag).status_code == 304

    keep.add_note("I am allergic to peanuts.", user_id="ada")
    changed = fetch(tag)
    assert "peanuts" in changed.json()["context"]
    assert changed.headers["ETag"] != tag


def test_errors_name_the_cause_and_the_place(http):
    broken = chat("g", "ada: Hello.")
    broken["conversation_list"][0]["create_time"] = "soon"
    for response, status, words in [
        (http.post("/v1/chats?scene=group_chat", json=broken), 400, "conversation_list[0].create_time"),
        (http.post("/v1/chats?scene=group_chat", content=b"{"), 400, "line 1"),
        (http.post("/v1/chats?scene=work", json=TEAM), 422, "query.scene"),
        (http.post("/v1/recall", json={"query": "bees"}), 400, "user_id"),
        (http.post("/v1/recall", json={"query": "bees", "user_id": "ada", "k": 101}), 422, "body.k"),
        (http.post("/v1/recall", data={"query": "bees"}), 422, "Content-Type"),
        (http.get("/v1/memories?user_id=ada&limit=501"), 422, "query.limit"),
        (http.get("/v1/memories?user_id=ada&groupid=g"), 422, "query.groupid"),
        (http.get("/v1/memories/7?user_id=ada"), 404, "no memory 7"),
        (http.post("/v1/imports?filename=../x", content=b"x"), 422, "query.filename"),
        (http.post("/v1/imports?map=[", content=b"x"), 422, "query.map"),
    ]:
        assert (response.status_code, words in response.text) == (status, True), response.text
        assert response.json()["request_id"] == response.headers["X-Request-ID"]


def test_an_oversized_body_is_refused_before_it_is_sent(url):
    connection = raw_http.HTTPConnection(url.removeprefix("http://"), timeout=10)
    connection.request("POST", "/v1/recall", headers={"Content-Length": str(17 << 20)})
    assert connection.getresponse().status == 413
    connection.close()


def test_the_client_has_the_embedded_names_and_types(keep, url, tmp_path):
    shutil.copytree(DATA, tmp_path / "export", ignore=shutil.ignore_patterns("group_*"))
    with Client(url) as client:
        summary = client.import_file(tmp_path / "export", scene="assistant", map={"maya": "ada"})
        assert (summary.added, keep.groups().groups[0].pending) == (summary.found, 0)
        assert client.import_chat(TEAM, "group_chat").added == 3
        assert client.record("I own a canoe.", user_id="ada").added == 1
        assert client.flush(user_id="ada").done

        now = {"now": "2026-12-01T00:00:00Z"}
        assert client.profile("ada", **now) == keep.profile("ada", **now)
        assert client.context("boats", user_id="ada", **now) == keep.context("boats", user_id="ada", **now)
        found = client.recall("canoe", user_id="ada", **now)
        assert found == keep.recall("canoe", user_id="ada", **now)
        assert client.forget([found.hits[0].id], user_id="ada").removed["message"] == 1
        assert "I own a canoe." not in texts(client.recall("canoe", user_id="ada"))

        with pytest.raises(InvalidInput) as raised:
            client.import_chat({"conversation_meta": {}}, "assistant")
        assert "conversation_list" in [problem.place for problem in raised.value.problems]
        key = keep.create_key()
        with pytest.raises(Unauthorized):
            client.profile("ada")
    with Client(url, key=key) as client:
        assert client.profile("ada").entries


def test_the_client_says_when_no_server_answers():
    with Client("http://127.0.0.1:9") as client, pytest.raises(Unavailable, match="threadkeep serve"):
        client.profile("ada")
