"""Turns, history and state, through the vendor's SDK."""

from datetime import UTC, datetime, timedelta

import pytest

from threadkeep.engine import maintenance

pytestmark = pytest.mark.parametrize("db", ["sqlite_file", "postgres_url"], indirect=True)

ADA = {"tenant_id": "default", "user_id": "ada"}
TOKEN = "ghp_" + "aB3dE6gH9jK2" * 3


def facts(client, **options):
    return [memory["raw_text"] for memory in client.list_memories(**ADA, **options)["memories"]]


def contents(page):
    return [turn["content"] for turn in page["items"]]


def test_a_turn_leaves_only_its_facts(either):
    said = {"text": "Hello! I am allergic to peanuts. What should I cook?", "session_id": "s"}
    turns = [
        said | {"metadata": {"app": "chef", "trace": {"id": 1}}},
        said,
        {"text": "Thanks!"},
        {"text": "assistant: I live in Oslo."},
        {"text": "I live in Oslo.", "speaker": "ai@s#1"},
        {"text": "I live in Oslo.", "metadata": {"role": "tool"}},
        {"text": "human: I play the cello.", "speaker": "ai@s#2"},
    ]
    assert [either.add_turn(**ADA, **turn)["processing_status"] for turn in turns] == [
        *("completed", "skipped_replay", "skipped_low_value"),
        *["skipped_non_user_turn"] * 3,
        "completed",
    ]
    cello, allergy = either.list_memories(**ADA, limit=0)["memories"]
    assert (cello["raw_text"], allergy["raw_text"]) == ("User plays the cello.", "User is allergic to peanuts.")
    assert (allergy["source"], allergy["metadata"]) == ("chat", {"app": "chef", "session_id": "s", "origin": "turn"})
    assert facts(either, limit=1, offset=1) == [allergy["raw_text"]]
    recalled = either.recall(**ADA, prompt="Which food should I avoid?", k=1, types=["persona", "unheard-of"])
    assert [memory["memory_id"] for memory in recalled["memories"]] == [allergy["memory_id"]]
    assert "peanuts" in recalled["context"]
    assert either.recall(**ADA, prompt="peanuts", types=["decision"])["memories"] == []


def test_an_opt_out_in_a_turn_reaches_the_profile(keep, ms):
    ms.add_turn(**ADA, text="Please stop sending me marketing emails.")
    assert "marketing emails" in keep.profile("ada").context


def test_a_list_takes_an_id_with_a_slash_and_a_metadata_filter(connect, raw):
    client = connect("org/ada")
    client.add("Ada rows.", metadata={"team": 1})
    client.add("Ada runs.", metadata={"team": 2})
    del raw.headers["X-End-User-ID"]
    assert client.list_memories(tenant_id="default", user_id="org/ada")["total"] == 2
    found = raw.get("/v1/memory/default/org%2Fada/list", params={"metadata": '{"team": 1}'}).json()
    assert ([memory["raw_text"] for memory in found["memories"]], found["total"]) == (["Ada rows."], 1)


def test_history(either):
    session = ADA | {"session_id": "s"}
    turns = [
        {"role": "AI", "content": "I live in a data centre.", "seq": 1, "payload": [None, {"n": 1.5}]},
        {"role": "human", "content": "I live in Oslo.", "seq": 0, "idempotency_key": "first"},
    ]
    reply, question = either.append_history(**session, turns=turns)["items"]
    assert (reply["role"], reply["payload"], question["role"]) == ("assistant", [None, {"n": 1.5}], "user")
    retried = [turns[0] | {"payload": "other"}, {"role": "user", "content": "Other", "idempotency_key": "first"}]
    assert either.append_history(**session, turns=retried)["items"] == [
        each | {"created": False} for each in (reply, question)
    ]
    unnumbered = [{"role": "user", "content": text} for text in ("I play the cello.", "", "")]
    either.append_history(**session, turns=unnumbered, source="other", extract=False)

    everything = ["I live in Oslo.", "I live in a data centre.", "I play the cello.", "", ""]
    assert contents(either.list_history(**session)) == everything
    last = either.list_history(**session, source="api", limit=1)
    assert (contents(last), last["total"]) == (["I live in a data centre."], 2)
    assert either.list_history(**ADA, session_id="s2")["items"] == []
    assert facts(either) == ["User lives in Oslo."]

    ids = [int(reply["id"].removeprefix("h_")), "h_99999"]
    assert either.delete_history(**ADA, ids=ids, source="other")["deleted_ids"] == []
    assert either.delete_history(**ADA, ids=ids) == {"deleted_ids": [reply["id"]], "deleted_fact_ids": []}
    deleted = either.delete_history(**session, source="api", delete_derived_facts=True)
    assert (deleted["deleted_ids"], len(deleted["deleted_fact_ids"]), facts(either)) == ([question["id"]], 1, [])
    assert either.list_history(**session)["total"] == 3


def test_state(either):
    def put(namespace, key, value, **options):
        return either.put_state(**ADA, namespace=namespace, key=key, value=value, **options)

    def keys(page):
        return [item["key"] for item in page["items"]]

    first = put(["a"], "pet", {"kind": "kitten", "age": 1})
    put(["a", "b"], "car", {"kind": "van", "owner": None}, index=False)
    put(["ab"], "pet", {"kind": "puppy"}, source="other")
    put(["ab"], "job", {"kind": "baker"})
    assert put(["a"], "pet", {"age": 1, "kind": "kitten"}) | {"request_id": 0} == first | {
        "created": False,
        "request_id": 0,
    }
    changed = put(["a"], "pet", {"kind": "kitten", "age": True})
    assert changed["created"]
    assert [changed["item"][name] == first["item"][name] for name in ("id", "created_at", "updated_at")] == [1, 1, 0]

    assert either.get_state(**ADA, namespace=["a", "b"], key="car")["item"]["value"] == {"kind": "van", "owner": None}
    assert either.get_state(**ADA, namespace=["ab"], key="pet") == {"item": None}
    assert keys(either.list_state(**ADA, namespace_prefix=["a"])) == ["pet", "car"]
    page = either.list_state(**ADA, limit=1, offset=1)
    assert (keys(page), page["total"]) == (["job"], 3)
    assert keys(either.search_state(**ADA, query="a young cat", limit=1)) == ["pet"]
    assert keys(either.search_state(**ADA, query="van", limit=1)) == ["car"]
    assert either.list_state_namespaces(**ADA)["namespaces"] == [["a"], ["a", "b"], ["ab"]]
    assert either.list_state_namespaces(**ADA, prefix=["a"], max_depth=1)["namespaces"] == [["a"]]
    assert either.query("kitten").memories == []

    assert either.delete_state(**ADA, namespace=["a"], keys=[])["deleted_ids"] == []
    assert either.delete_state(**ADA, namespace=["a"])["deleted_ids"] == [first["item"]["id"]]
    assert keys(either.list_state(**ADA)) == ["job", "car"]


def test_facts_follow_the_item_that_they_come_from(ms):
    item = ADA | {"namespace": ["profile"], "key": "home", "extract": True, "replace_derived_facts": True}
    ms.put_state(**item, value={"v": 1}, text="I live in Oslo.")
    for expected in (1, 0):
        assert len(ms.put_state(**item, value={"v": 2}, text="I live in Rome.")["deleted_fact_ids"]) == expected
        assert facts(ms) == ["User lives in Rome."]
    ms.delete_state(**ADA, namespace=["profile"], keys=["home"], delete_derived_facts=True)
    assert facts(ms) == []


def test_secrets_are_masked_unless_the_project_says_otherwise(keep, ms):
    def stored(tenant):
        owner = ADA | {"tenant_id": tenant}
        turn = {"role": "user", "content": f"I use the token {TOKEN} at work.", "payload": {"deep": [TOKEN]}}
        appended = ms.append_history(**owner, session_id="s", turns=[turn])
        put = ms.put_state(**owner, namespace=["n"], key="k", value={"token": TOKEN})
        everything = [ms.list_history(**owner, session_id="s"), ms.list_state(**owner), ms.list_memories(**owner)]
        return appended["masked"], put["masked"], TOKEN in str(everything)

    assert stored("default") == stored("inner") == (2, 1, False)
    keep.configure(mask_secrets=False)
    assert stored("default") == stored("inner") == (0, 0, True)


def test_entries_follow_a_merge(keep, connect):
    client, turn = connect(None), {"session_id": "s", "turns": [{"role": "tool", "content": "Hi", "seq": 0}]}
    client.append_history(**ADA, **turn)
    client.append_history(tenant_id="inner", user_id="ada::agents::s", **turn)
    keep.add_note("Ada rows.", user_id="lovelace")
    keep.merge_users("ada", into="lovelace")
    assert not client.append_history(tenant_id="default", user_id="lovelace", **turn)["items"][0]["created"]
    assert keep.erase("lovelace").removed["turn"] == 2


def test_turns_are_kept_no_longer_than_messages(keep, ms):
    old = (datetime.now(UTC) - timedelta(days=9)).isoformat()
    turns = [{"role": "tool", "content": "Old", "occurred_at": old}, {"role": "tool", "content": "New"}]
    sessions = [ADA | {"tenant_id": tenant, "session_id": "s"} for tenant in ("default", "inner")]
    for session in sessions:
        ms.append_history(**session, turns=turns)
    keep.configure(max_message_days=7)
    maintenance.purge_expired(keep.engine)
    assert [contents(ms.list_history(**session)) for session in sessions] == [["New"], ["New"]]
