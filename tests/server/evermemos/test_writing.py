from datetime import timedelta

import pytest

from tests.server.evermemos.calls import META, V1, delete, get, hits, message, meta, result, search
from tests.support import MONDAY, bytes_on_disk, texts
from threadkeep.errors import EncoderUnavailable
from threadkeep.extract import claims

CUSTOM = "/api/v1/global-user-profile/custom"
STATUS = "/api/v1/stats/request"
EVERY_TYPE = ["episodic_memory", "event_log", "foresight"]


def everything(keep, **scope):
    return " ".join(texts(keep.memories(**scope, limit=500)))


def test_a_message_is_found_by_keyword_when_its_request_returns(http, keep):
    answer = http.post(V1, json=message(0, "ada", "The code word is marzipan."))
    assert answer.json()["message"] == "Message queued, awaiting boundary detection"
    assert result(answer) == {"saved_memories": [], "count": 0, "status_info": "accumulated"}
    assert texts(keep.recall("marzipan", group_id="team", strategy="keyword")) == ["The code word is marzipan."]


def test_a_closed_topic_is_counted_once(http, keep):
    http.post(V1, json=message(0, "ada", "I live in Lisbon."))
    keep.flush()
    derived = keep.memories(group_id="team", kind=["episode", "fact", "foresight"]).total
    counts = [result(http.post(V1, json=message(number, "ada", "Hello."))) for number in (9000, 9000, 9001)]
    assert [(each["count"], each["status_info"]) for each in counts] == [
        (derived, "extracted"),
        (0, "accumulated"),
        (0, "accumulated"),
    ]


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ({"content": ""}, 400, "Missing required field: content"),
        ({"sender": ""}, 400, "Missing required field: sender"),
        ({"create_time": "soon"}, 400, "expected a date and time"),
        ({"content": None}, 422, "content"),
        ({"role": "robot"}, 422, "role"),
        ({"refer_list": [{"content": "no id"}]}, 422, "refer_list"),
        ({"group_id": "g" * 513}, 422, "group_id"),
    ],
)
def test_a_bad_message_is_refused_and_nothing_is_stored(http, keep, change, status, words):
    answer = http.post(V1, json=message(0, "ada", "Hello") | change)
    assert (answer.status_code, words in answer.text) == (status, True)
    assert answer.json().keys() == ({"detail"} if status == 422 else {"status", "code", "message", "timestamp", "path"})
    assert keep.groups().total == 0


def test_the_later_api_is_named(http):
    assert "later EverOS" in http.post(V1, json={"user_id": "ada", "messages": []}).json()["message"]


def test_half_an_emoji_is_stored(http):
    body = b'{"message_id": 1, "create_time": "2025-03-03", "sender": "ada", "content": "Cut off \\ud83d"}'
    result(http.post(V1, content=body, headers={"Content-Type": "application/json"}))
    assert search(http, user_id="ada")["pending_messages"][0]["content"] == "Cut off \ufffd"


def test_a_time_without_an_offset_is_in_the_groups_zone(http):
    http.post(META, json=meta(None, default_timezone="Asia/Tokyo"))
    http.post(META, json=meta("team", default_timezone="Europe/Lisbon"))
    for group_id, expected in [("team", "2025-07-01T10:00:00+01:00"), ("other", "2025-07-01T10:00:00+09:00")]:
        http.post(V1, json=message(0, "ada", "Hello", group_id, create_time="2025-07-01T10:00:00"))
        assert search(http, group_id=group_id)["pending_messages"][0]["message_create_time"] == expected


def test_an_assistant_is_known_by_its_role_and_not_by_its_id(http, keep):
    http.post(V1, json=message(0, "robot_fan", "I live in Lisbon."))
    http.post(V1, json=message(1, "helper", "I live in the cloud.", role="Assistant", flush=True))
    assert [fact["user_id"] for fact in get(http, group_id="team", memory_type="event_log")["memories"]] == [
        "robot_fan"
    ]


@pytest.mark.parametrize("roles", [("user", "assistant"), ("assistant", "user")])
def test_both_sides_under_one_id_are_told_apart(http, keep, roles):
    words = {"user": "I live in Lisbon.", "assistant": "I live in the cloud."}
    for number, role in [*enumerate(roles), *enumerate(roles)]:
        result(http.post(V1, json=message(number, "ada", words[role], role=role, flush=True)))
    assert keep.groups(user_id="ada").groups[0].messages == 2
    profile = keep.profile("ada").context
    assert "Lisbon" in profile
    assert "cloud" not in profile


def test_a_failed_extraction_is_reported_and_keeps_the_message(http, monkeypatch):
    def fail(*_):
        raise EncoderUnavailable("The encoder is missing.")

    said = message(0, "ada", "I live in Lisbon.")
    with monkeypatch.context() as patch:
        patch.setattr(claims, "read_turns", fail)
        request_id = http.post(V1, json=said).json()["request_id"]
        assert http.post(V1, json=said | {"flush": True}).status_code == 503
        data = http.get(STATUS, params={"request_id": request_id}).json()["data"]
        assert (data["status"], data["error_message"]) == ("failed", "The encoder is missing.")
    assert result(http.post(V1, json=said | {"flush": True}))["status_info"] == "extracted"


def test_status_is_given_only_to_those_who_may_read_the_message(http):
    request_id = http.post(V1, json=message(0, "ada", "Hello", flush=True)).json()["request_id"]
    assert http.get(STATUS, headers={"X-Request-Id": request_id}).json()["data"]["status"] == "success"
    strangers = [{"X-End-User-ID": "bob"}, {"X-Project-ID": "elsewhere"}]
    for headers in strangers:
        assert http.get(STATUS, params={"request_id": request_id}, headers=headers).json()["found"] is False
    assert http.get(STATUS).status_code == 400


@pytest.mark.parametrize("memory_type", EVERY_TYPE)
def test_any_returned_id_deletes_its_words(http, keep, known, memory_type):
    word = {"episodic_memory": "kayak", "event_log": "peanuts", "foresight": "budget"}[memory_type]
    [hit] = hits(search(http, group_id="team", query=word, memory_types=[memory_type], top_k=1))
    assert delete(http, event_id=hit["id"], group_id="private").status_code == 404
    assert delete(http, event_id=hit["id"]).json()["message"] == "Successfully deleted 1 memory"
    assert word not in everything(keep, group_id="team")
    assert "ramen" in everything(keep, group_id="team")


def test_deleting_a_persons_view_leaves_what_others_said(http, keep, known):
    [view] = get(http, user_id="ada", group_id="team")["memories"]
    result(delete(http, event_id=view["id"], user_id="ada"))
    assert ["ramen" in everything(keep, group_id="team"), "peanuts" in everything(keep, group_id="team")] == [
        False,
        True,
    ]


def test_a_profile_and_a_notes_fact_are_deleted_by_their_ids(http, keep, known):
    [wrapper] = get(http, user_id="ada", group_id="team", memory_type="profile")["memories"]
    [noted] = get(http, user_id="ada", group_id="", memory_type="event_log")["memories"]
    for id in (wrapper["profiles"][0]["id"], noted["id"]):
        assert delete(http, event_id=id, user_id="bob").status_code == 404
        assert http.request("DELETE", V1, json={"event_id": id}, headers={"X-End-User-ID": "bob"}).status_code == 404
        result(delete(http, event_id=id))
    left = everything(keep, user_id="ada")
    assert [word in left for word in ("ramen", "trombone", "Lisbon")] == [False, False, True]


def test_a_persons_part_in_one_group_is_deleted(http, keep, known):
    assert result(delete(http, user_id="bob", group_id="team"))["filters"] == ["user_id", "group_id"]
    left = everything(keep, group_id="team")
    assert [word in left for word in ("peanuts", "budget", "ramen")] == [False, False, True]
    assert delete(http, user_id="bob", group_id="private").status_code == 404


def test_a_group_deleted_while_it_is_extracted_stays_gone(http, keep):
    for number in range(20):
        http.post(V1, json=message(number * 3000, "ada", f"I love kayak number {number}."))
    assert result(http.delete(V1, params={"group_id": "team"}))["count"] >= 20
    keep.flush()
    assert search(http, user_id="ada", query="kayak", memory_types=EVERY_TYPE)["total_count"] == 0
    assert keep.memories(user_id="ada").total == 0


def test_deleting_a_user_erases_them_and_the_importer_does_not_bring_them_back(http, keep):
    users = {"zebedee": {"full_name": "Zebedee Quist", "extra": {"town": "Tromsdalen"}}, "bot": {"role": "assistant"}}
    described = [meta(None, user_details=users), meta("own", name="Zebedee's chat", user_details=users)]
    said = message(0, "zebedee", "I collect theremins.", "own", group_name="Zebedee's chat", flush=True)
    for each in described:
        result(http.post(META, json=each))
    http.post(V1, json=said)
    http.post(CUSTOM, json={"user_id": "zebedee", "custom_profile_data": {"initial_profile": ["Keeps axolotls."]}})
    words = [b"zebedee", b"tromsdalen", b"theremins", b"axolotls"]
    assert all(word in bytes_on_disk(keep.engine.settings.db) for word in words)

    result(delete(http, user_id="zebedee"))
    for each in described:
        result(http.post(META, json=each))
    assert result(http.post(V1, json=said))["status_info"] == "skipped"
    assert not any(word in bytes_on_disk(keep.engine.settings.db) for word in words)

    result(http.post(V1, json=said | {"create_time": (MONDAY + timedelta(days=20_000)).isoformat()}))
    assert keep.groups(user_id="zebedee").total == 1


def test_a_group_with_only_a_description_is_deleted(http):
    http.post(META, json=meta())
    assert result(delete(http, group_id="team"))["count"] == 0
    assert http.get(META, params={"group_id": "team"}).status_code == 404


def test_a_repeated_fact_goes_from_all_that_the_filters_cover(http, keep):
    for group_id in ("first", "second"):
        http.post(V1, json=message(0, "ada", "I live in Lisbon.", group_id, flush=True))
    [fact] = get(http, user_id="ada", memory_type="event_log")["memories"]
    result(delete(http, event_id=fact["id"], user_id="ada"))
    assert "Lisbon" not in everything(keep, user_id="ada")


def test_a_delete_needs_a_filter_that_it_can_honour(http, keep, known):
    before = everything(keep, user_id="ada")
    assert http.delete(V1, params={"user_id": "__all__"}).status_code == 400
    for filters in (
        {},
        {"user_id": "__all__"},
        {"user_id": "", "group_id": "team"},
        {"user_id": "ada", "group_ids": ["x"]},
    ):
        assert delete(http, **filters).status_code == 422
    for filters in ({"event_id": "malformed", "user_id": "ada"}, {"event_id": "9" * 24}, {"user_id": "nobody"}):
        assert delete(http, **filters).status_code == 404
    assert everything(keep, user_id="ada") == before


def test_a_custom_profile_replaces_the_last_one(http, keep):
    for lines in (["I live in Oslo."], ["I am a pilot.", "I am allergic to peanuts."]):
        answer = http.post(CUSTOM, json={"user_id": "ada", "custom_profile_data": {"initial_profile": lines}})
        assert answer.json()["success"]
    [wrapper] = get(http, user_id="ada", memory_type="profile")["memories"]
    assert wrapper["global_profile"]["custom_profile_data"] == {"initial_profile": lines}
    assert result(http.get("/api/v0/memories?user_id=ada&memory_type=profile"))["memories"] == [
        wrapper["global_profile"]
    ]
    assert "peanuts" in keep.profile("ada").context
    assert "Oslo" not in everything(keep, user_id="ada")
    assert http.post(CUSTOM, json={"user_id": "ada", "custom_profile_data": {"initial_profile": []}}).status_code == 400
