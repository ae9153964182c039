import pytest
from memorysync import NotFoundError, ValidationError

from tests.support import chat


def test_light_mode_replaces_dark_mode_and_concise_replies_survive(either):
    old = either.add("User Ada prefers concise replies and uses dark mode.", tags=["persona", "ui"], importance=0.85)
    new = either.add("actually use light mode now", tags=["persona", "ui"])
    [decision] = either.decisions()["decisions"]
    assert (decision["status"], decision["entity"], decision["recommended_memory_id"]) == ("open", "ada", new.id)
    assert [(each["id"], each["text"]) for each in decision["memories"]] == [(new.id, new.text), (old.id, old.text)]
    disputed = either.clusters()["clusters"][0]
    assert (disputed["memory_ids"], disputed["decision_ids"]) == ([new.id, old.id], [decision["decision_id"]])
    context = either.query("Which display mode?").context
    assert context.index("light") < context.index("dark")
    assert context.count("in open conflict") == 2

    resolved = either.resolve_decision(decision_id=decision["decision_id"], winning_memory_id=new.id, note="She asked")
    assert (resolved["status"], resolved["winning_memory_id"], resolved["note"]) == ("resolved", new.id, "She asked")
    assert resolved["superseded_memory_ids"] == [old.id]
    assert either.decisions() == {"decisions": [], "total": 0}
    persona = [memory.text for memory in either.query("preferences", filters={"tags": ["persona"]}).memories]
    listed = [memory["raw_text"] for memory in either.list_memories(tenant_id="default", user_id="ada")["memories"]]
    assert sorted(persona) == sorted(listed) == ["User Ada prefers concise replies.", new.text]
    assert either.get(old.id).text == old.text
    assert either.history(old.id).revisions[-1].event == "superseded"


def test_the_ways_to_resolve(ms, raw, connect):
    old, new, other = (ms.add(text) for text in ("I live in Berlin.", "I live in Madrid.", "I play the cello."))
    decision_id = ms.decisions()["decisions"][0]["decision_id"]
    for wrong in ({}, {"resolution": "supersede"}, {"winning_memory_id": other.id}):
        with pytest.raises(ValidationError) as refused:
            ms.resolve_decision(decision_id=decision_id, **wrong)
        assert refused.value.status_code == 422
    with pytest.raises(NotFoundError):
        ms.resolve_decision(winning_memory_id=other.id)
    with pytest.raises(NotFoundError):
        connect("ben").resolve_decision(decision_id=decision_id, winning_memory_id=new.id)

    resolved = ms.resolve_decision(winning_memory_id=new.id)
    assert ms.resolve_decision(decision_id=decision_id, winning_memory_id=new.id) == resolved
    with pytest.raises(ValidationError) as refused:
        ms.resolve_decision(decision_id=decision_id, resolution="keep_both")
    assert (refused.value.status_code, refused.value.response["error"]["code"]) == (409, "ALREADY_RESOLVED")
    assert old.id not in [memory.id for memory in ms.query("Which city is home?").memories]
    assert raw.get("/memory/decisions", params={"status": "resolved"}).json()["total"] == 1


def test_a_note_and_a_chat_can_disagree_and_both_be_kept(keep, ms):
    keep.import_chat(chat("hello", "ada: I prefer dark mode.", "bot: Good to know."), "assistant")
    note = ms.add("I prefer light mode.")
    [decision] = ms.decisions()["decisions"]
    assert decision["memory_ids"][0] == note.id
    assert "dark" in ms.get(decision["memory_ids"][1]).text

    kept = ms.resolve_decision(decision_id=decision["decision_id"], resolution="dismiss")
    assert (kept["status"], kept["resolution"], kept["superseded_memory_ids"]) == ("resolved", "dismiss", [])
    assert {memory.id for memory in ms.query("Which mode?").memories} == set(decision["memory_ids"])


def test_overruling_an_allergy_is_never_recommended(ms):
    ms.add("I am allergic to peanuts.")
    ms.add("I am not allergic to peanuts.")
    [decision] = ms.decisions()["decisions"]
    assert decision["recommended_memory_id"] is None


def test_clusters_gather_one_matter_and_keep_others_apart(keep, ms, raw):
    keep.import_chat(chat("team", "ada: I live in Lisbon.", "ben: I am allergic to pollen."), "group_chat")
    notes = ["I am allergic to peanuts.", "I am allergic to walnuts.", "I prefer window seats.", "I prefer jazz."]
    peanuts, walnuts, *_ = (ms.add(text).id for text in notes)
    found = ms.clusters()
    first, *rest = found["clusters"]
    assert (first["entity"], first["attribute"], first["memory_ids"]) == ("ada", "allergy", [walnuts, peanuts])
    assert [len(cluster["claims"]) for cluster in rest] == [1, 1, 1]
    assert ms.clusters(limit=1) == {"clusters": [first], "total": 4}
    assert raw.get("/v1/clusters").json() == keep.clusters(user_id="ada").model_dump(mode="json")
    assert sorted(cluster.subject for cluster in keep.clusters(group_id="team").clusters) == ["ada", "ben"]
