import pytest

from tests.server.evermemos.calls import V1, get, hits, message, result, search

EVERY_TYPE = ["episodic_memory", "event_log", "foresight"]
METHODS = ["keyword", "vector", "rrf", "hybrid", "agentic"]
WORDS = ["Lisbon", "trombone", "ramen", "peanuts"]


@pytest.mark.parametrize(
    ("filters", "words", "owners"),
    [
        ({"user_id": "ada"}, ["Lisbon", "trombone", "ramen"], {"ada"}),
        ({"user_id": "ada", "group_id": "team"}, ["ramen"], {"ada"}),
        ({"user_id": "ada", "group_id": None}, ["trombone"], {"ada"}),
        ({"user_id": "__all__", "group_id": "team"}, ["ramen", "peanuts"], {"ada", "bob", "cy"}),
        ({"user_id": None, "group_id": "private"}, ["Lisbon"], {""}),
        ({"user_id": "", "group_id": "__all__"}, ["ramen", "peanuts"], {""}),
        ({"user_id": "bob", "group_id": "private"}, [], set()),
    ],
)
def test_scopes(http, known, filters, words, owners):
    listed = get(http, **filters, memory_type="event_log")["memories"]
    found = hits(search(http, **filters, query=" ".join(WORDS), memory_types=["event_log"]))
    for facts in (listed, found):
        assert [word for word in WORDS for fact in facts if word in fact["atomic_fact"]] == words
    assert {fact["user_id"] for fact in listed} == owners


def test_bad_parameters(http):
    for path in (V1, f"{V1}/search"):
        for filters in ({}, {"user_id": "__all__", "group_id": "__all__"}, {"group_id": ""}):
            assert http.get(path, params=filters).json()["code"] == "HTTP_ERROR"
        assert http.get(path, params={"user_id": "ada", "start_time": "soon"}).status_code == 400
        assert http.get(path, params={"user_id": "ada"}, headers={"X-End-User-ID": "bob"}).status_code == 403
        assert http.request("GET", path, params={"user_id": "ada"}, content=b"[").status_code == 400
    assert http.get(V1, params={"user_id": "ada", "limit": 501}).status_code == 400
    assert http.get("/api/v0/memories", params={"user_id": "ada", "offset": 2**53 - 1, "page": 9}).status_code == 400
    refused = http.request("GET", V1, json={"user_id": "ada", "limit": 501})
    assert (refused.status_code, refused.json()["detail"][0]["loc"]) == (422, ["body", "limit"])
    assert http.get("/api/v1/nothing").json()["status"] == "failed"


def test_the_body_wins_over_the_query(http):
    answer = http.request("GET", V1, params={"user_id": "bob", "limit": 3, "other": 1}, json={"user_id": "ada"})
    assert [result(answer)["metadata"][name] for name in ("user_id", "limit")] == ["ada", 3]


def test_episodes_are_paged_with_their_real_times(http, known):
    newer, older = (get(http, group_id="team", limit=1, offset=offset) for offset in (0, 1))
    assert [(page["total_count"], page["has_more"]) for page in (newer, older)] == [(2, True), (2, False)]
    [episode] = older["memories"]
    assert (episode["start_time"], episode["end_time"]) == ("2025-03-03T09:00:00+00:00", "2025-03-03T09:01:00+00:00")
    assert (episode["group_name"], episode["participants"]) == ("A chat", ["ada", "bob"])
    assert episode["episode"].startswith(episode["summary"])
    assert get(http, group_id="team", start_time=episode["end_time"])["total_count"] == 2
    assert get(http, group_id="team", end_time=episode["end_time"])["total_count"] == 0
    assert get(http, group_id="team", memory_type="entity")["memories"] == []


def test_a_person_gets_their_view_of_the_episodes_that_they_spoke_in(http, known):
    whole = get(http, group_id="team")["memories"][1]
    [view] = get(http, user_id="ada", group_id="team")["memories"]
    assert (view["id"], view["user_id"], whole["user_id"]) == (whole["id"], "ada", "")
    assert set(view["key_events"]) < set(whole["key_events"])
    assert "ramen" in view["episode"]
    for method in METHODS:
        found = search(http, user_id="ada", group_id="team", query="ramen kayak", retrieve_method=method)
        assert [hit["episode"] for hit in hits(found)] == [view["episode"]]


def test_search_keeps_groups_scores_and_sources_aligned(http, known):
    asked = {"group_ids": ["team", "private"], "query": "red kayak ramen Lisbon"}
    found = search(http, **asked)
    flat = result(http.request("GET", "/api/v0/memories/search", json=asked))["memories"]
    for memories, scores, sources in zip(found["memories"], found["scores"], found["original_data"], strict=True):
        [(group_id, group)] = memories.items()
        assert [hit["timestamp"] for hit in group] == sorted(hit["timestamp"] for hit in group)
        expected = [next(each["score"] for each in flat if each["id"] == hit["id"]) for hit in group]
        assert scores[group_id] == pytest.approx(expected)
        cited = [source["messages"][0]["extend"]["message_id"] for source in sources[group_id]]
        assert cited == {"team": ["m0", "m1", "m2", "m3"], "private": ["m0", "m1", "m2"]}[group_id]
    assert found["total_count"] == len(flat) == 3


def test_several_types_are_searched_at_once(http, known):
    for types in ("event_log,foresight,unknown", ["event_log", "foresight"]):
        answer = http.get(f"{V1}/search", params={"group_id": "team", "query": "budget ramen", "memory_types": types})
        assert {hit["memory_type"] for hit in hits(result(answer))} == {"event_log", "foresight"}
    assert hits(search(http, user_id="ada", query="ramen", memory_types=["profile"])) == []


def test_without_a_query_only_keyword_lists(http, known):
    [newest] = hits(search(http, group_id="team", memory_types=["event_log", "foresight"], top_k=1))
    assert "kayak" in newest["atomic_fact"]
    assert hits(search(http, group_id="team", retrieve_method="vector")) == []


def test_every_method_honours_the_period_and_radius_limits_vector_hits(http, known):
    asked = {"group_id": "team", "query": "ramen kayak", "memory_types": EVERY_TYPE}
    for method in METHODS:
        for period, day in [({"end_time": "2025-03-03"}, "2025-03-03"), ({"start_time": "2025-03-04"}, "2025-03-10")]:
            found = hits(search(http, **asked, **period, retrieve_method=method))
            assert {hit["timestamp"][:10] for hit in found} == {day}
    counts = [
        search(http, **asked, retrieve_method="vector", radius=radius)["total_count"] for radius in (0, 0.3, 0.99)
    ]
    assert counts[0] > counts[1] > counts[2] == 0


def test_a_temporary_state_is_current_only_while_it_lasts(http, known):
    for query in ("antibiotics", None):
        asked = {"user_id": "ada", "query": query, "memory_types": ["foresight"]}
        counts = [search(http, **asked, current_time=day)["total_count"] for day in ("2025-03-08", "2025-05-03", None)]
        assert counts == [1, 0, 1]
    [state] = get(http, user_id="ada", memory_type="foresight", start_time="2025-03-08")["memories"]
    assert (state["start_time"], state["extend"]["status"]) == ("2025-03-03", "expired")
    assert state["duration_days"] in (9, 10)
    assert get(http, user_id="ada", memory_type="foresight", start_time="2025-05-03")["memories"] == []


def test_a_chinese_fact_is_found_by_word_and_by_meaning(http):
    for number, text in enumerate(["我在银行工作", "我每个周末都去西湖边跑步", "我养了一只猫"]):
        http.post(V1, json=message(number, "li", text, sender_name="李明", flush=number == 2))
    for query, method in [("跑步", "keyword"), ("他平时做什么运动", "hybrid")]:
        found = search(http, user_id="li", query=query, retrieve_method=method, memory_types=["event_log"], top_k=1)
        assert "西湖边跑步" in hits(found)[0]["atomic_fact"]


def test_pending_messages_are_the_senders(http):
    for number, sender in enumerate(["ada", "bob"]):
        http.post(V1, json=message(number, sender, "Hello"))
    senders = [
        [each["sender"] for each in search(http, **scope, query="unrelated")["pending_messages"]]
        for scope in ({"group_id": "team"}, {"user_id": "bob"})
    ]
    assert senders == [["ada", "bob"], ["bob"]]


def test_a_profile_within_a_group_holds_nothing_from_outside_it(http, known):
    [own] = get(http, user_id="ada", memory_type="profile")["memories"]
    assert [(each["group_id"], each["scenario"]) for each in own["profiles"]] == [
        ("private", "assistant"),
        ("team", "group_chat"),
    ]
    assert "trombone" in str(own["global_profile"])
    for scope in ({"group_id": "team"}, {"group_id": "team", "user_id": "ada"}, {"user_id": ""}):
        shown = str(get(http, **scope, memory_type="profile"))
        assert [word in shown for word in ("ramen", "Lisbon", "trombone")] == [True, False, False]
    [nothing] = get(http, user_id="nobody", memory_type="profile")["memories"]
    assert (nothing["profiles"], nothing["global_profile"]) == ([], None)
