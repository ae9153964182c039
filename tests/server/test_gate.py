import pytest

from tests.support import bytes_on_disk, chat
from threadkeep import Threadkeep
from threadkeep.errors import InvalidInput
from threadkeep.server import serving


def bearer(key, **more):
    return {"Authorization": f"Bearer {key}"} | {name.replace("_", "-"): value for name, value in more.items()}


def group_ids(response):
    return [group["group_id"] for group in response.json()["groups"]]


def test_without_a_key_only_this_machine_itself_is_answered(http, url):
    for headers in ({}, {"Origin": url}, {"Host": "localhost:8001"}, bearer("anything")):
        assert http.get("/v1/groups", headers=headers).status_code == 200
    for headers in (
        {"Host": "rebound.example"},
        {"Host": "localhost.example"},
        {"Host": "["},
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"X-Forwarded-For": "127.0.0.1"},
        {"Forwarded": "for=192.0.2.1"},
    ):
        refused = http.get("/v1/groups", headers=headers)
        assert refused.status_code == 403, headers
        assert "threadkeep keys create" in refused.json()["message"]


def test_the_server_will_not_listen_elsewhere_without_a_key(keep):
    with pytest.raises(InvalidInput, match="threadkeep keys create"), serving.listening(keep.engine, "0.0.0.0", 0):
        pass


def test_the_first_key_closes_the_server_for_good(keep, http):
    keep.import_chat(chat("earlier", "ada: Hello."), "assistant", wait=False)
    key = keep.create_key()

    assert http.get("/v1/groups").status_code == http.get("/v1/groups", headers=bearer("wrong")).status_code == 401
    assert http.get("/health").status_code == 200
    for headers in (bearer(key), {"X-API-Key": key}, bearer(key, Host="memory.example", X_Forwarded_For="192.0.2.1")):
        assert group_ids(http.get("/v1/groups", headers=headers)) == ["earlier"]
    assert group_ids(http.get("/v1/groups", headers=bearer(key, X_Project_ID="other"))) == []

    keep.revoke_key(keep.keys()[0].id)
    assert http.get("/v1/groups", headers=bearer(key)).status_code == http.get("/v1/groups").status_code == 401


def test_a_key_is_not_stored(sqlite_file):
    with Threadkeep(sqlite_file) as keep:
        assert keep.create_key().lower().encode() not in bytes_on_disk(sqlite_file)


def test_a_pinned_key_writes_only_as_its_end_user_or_their_assistant(keep, http):
    keep.import_chat(chat("team", "ada: Hello.", "ben: Hello."), "group_chat")
    keep.import_chat(chat("club", "ben: Hello.", "cy: Hello."), "group_chat")
    pinned = bearer(keep.create_key(user_id="ada"))

    def post(group, *lines):
        return http.post("/v1/chats?scene=group_chat", json=chat(group, *lines, first_id=5), headers=pinned).status_code

    assert post("own", "ada: Hi.", "bot: Hi.") == post("team", "ada: Hi.") == 200
    for refused in (("club", "ada: Hi."), ("team", "ben: Hi."), ("team", "bot: Hi."), ("own", "cy: Hi.")):
        assert post(*refused) == 403, refused
    assert post("new", "ada: Hi.", "ben: Hi.") == 403
    assert sorted(group_ids(http.get("/v1/groups", headers=pinned))) == ["own", "team"]

    keep.erase("ada")
    assert http.get("/v1/groups", headers=pinned).status_code == 401


def test_the_end_user_header_pins_a_request_and_a_bad_one_never_widens_it(keep, http):
    keep.add_note("I keep bees.", user_id="李娜")
    as_her = {b"X-End-User-ID": "李娜".encode()}

    assert "bees" in http.get("/v1/profile", headers=as_her).json()["context"]
    assert http.get("/v1/profile?user_id=ben", headers=as_her).status_code == 403
    for headers in ({"X-End-User-ID": ""}, {b"X-End-User-ID": b"\xff"}, [("X-Project-ID", "a"), ("X-Project-ID", "b")]):
        assert http.get("/v1/groups", headers=headers).status_code == 400
