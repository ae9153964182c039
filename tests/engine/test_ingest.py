from datetime import UTC, datetime, timedelta

import pytest

from tests.support import chat, sample, texts
from threadkeep import Threadkeep
from threadkeep.errors import EncoderUnavailable, InvalidInput

SAMPLES = [("group_chat_en", "group_chat"), ("group_chat_zh", "group_chat"), ("assistant_chat_en", "assistant")]


@pytest.mark.parametrize(("name", "scene"), SAMPLES)
def test_a_sample_yields_every_kind_of_memory_once(keep, name, scene):
    document = sample(name)
    sent = {message["message_id"] for message in document["conversation_list"]}
    group = keep.import_chat(document, scene).group_id
    before = keep.memories(group_id=group, limit=500)

    for kind in ("episode", "fact", "foresight"):
        found = [memory for memory in before.memories if memory.kind == kind]
        assert found
        assert all(memory.message_ids and set(memory.message_ids) <= sent for memory in found)
        assert all(any("\u4e00" <= letter <= "\u9fff" for letter in each.text) == ("zh" in name) for each in found)
    episodes = [memory for memory in before.memories if memory.kind == "episode"]
    assert sorted(id for episode in episodes for id in episode.message_ids) == sorted(sent)
    assert any(keep.profile(user).entries for user in document["conversation_meta"]["user_details"])

    again = keep.import_chat(document, scene)
    assert (again.added, again.skipped) == (0, len(sent))
    assert keep.memories(group_id=group, limit=500) == before


def test_a_longer_export_adds_only_what_is_new(keep):
    lines = ["ada: I keep bees.", "ben: I play the oboe.", "ada: I live in Ghent."]
    keep.import_chat(chat("g", *lines[:2]), "group_chat")
    facts = keep.memories(group_id="g", kind=["fact"]).memories

    result = keep.import_chat(chat("g", *lines), "group_chat")

    assert (result.added, result.skipped) == (1, 2)
    assert {fact.id for fact in facts} < {fact.id for fact in keep.memories(group_id="g", kind=["fact"]).memories}


def test_an_interrupted_import_is_finished_by_running_it_again(db):
    document = chat("g", "ada: I keep bees.", "ben: I play the oboe.")
    with Threadkeep(db, background=False) as keep:
        keep.import_chat(document, "group_chat", wait=False)
        assert texts(keep.recall("oboe", group_id="g", strategy="keyword")) == ["I play the oboe."]
        assert keep.groups().groups[0].pending == 2
    with Threadkeep(db, background=False) as keep:
        assert keep.import_chat(document, "group_chat").added == 0
        assert keep.groups().groups[0].pending == 0
        assert keep.memories(group_id="g", kind=["fact"]).total == 2


def test_messages_that_share_an_id_or_step_back_in_time_are_all_kept(keep):
    document = chat("g", "ada: First.", "ben: Second.", "ada: Third.")
    first, second, third = document["conversation_list"]
    second["message_id"] = first["message_id"]
    third["create_time"] = "2025-03-03T08:00:00Z"

    result = keep.import_chat(document, "group_chat")

    assert result.added == 3
    assert len(result.warnings) == 1
    assert texts(keep.memories(group_id="g", kind=["message"], order="oldest")) == ["Third.", "First.", "Second."]


def test_an_invalid_document_stores_nothing_and_names_every_problem(keep):
    document = chat("g", "ada: First.", "ben: Second.", "ada: Third.")
    document["conversation_list"][1]["create_time"] = "soon"
    del document["conversation_list"][2]["content"]

    with pytest.raises(InvalidInput) as raised:
        keep.import_chat(document, "group_chat")

    places = [problem.place for problem in raised.value.problems]
    assert places == ["conversation_list[1].create_time", "conversation_list[2].content"]
    assert keep.groups().total == 0


def test_a_relative_date_resolves_against_when_it_was_said(keep):
    keep.import_chat(chat("g", "ada: I was in Ghent last week.", start=datetime(2023, 5, 10, tzinfo=UTC)), "assistant")

    [fact] = keep.memories(group_id="g", kind=["fact"]).memories
    assert (str(fact.start), str(fact.end)) == ("2023-05-01", "2023-05-07")


def test_a_day_is_the_groups_own(keep):
    document = chat("g", "ada: I moved to Osaka yesterday.", start=datetime(2025, 3, 3, 23, tzinfo=UTC))
    document["conversation_meta"]["default_timezone"] = "Asia/Tokyo"
    keep.import_chat(document, "assistant")

    [fact] = keep.memories(group_id="g", kind=["fact"]).memories
    assert str(fact.start) == "2025-03-03"


def test_what_an_assistant_repeats_is_no_fact(keep):
    echo = "bot: I know that you love jazz, and I love jazz too."
    keep.import_chat(chat("g", "ada: I love jazz.", echo, "ada: What should I cook?", echo), "assistant")

    [fact] = keep.memories(group_id="g", kind=["fact"]).memories
    assert (fact.subject, fact.message_ids) == ("ada", ["m0"])
    assert keep.memories(user_id="bot").total == 0


def test_a_repeated_fact_gains_a_source(keep):
    keep.import_chat(chat("g", "ada: I keep bees.", "bot: Lovely.", "ada: I keep bees!"), "assistant")

    [fact] = keep.memories(group_id="g", kind=["fact"]).memories
    assert fact.message_ids == ["m0", "m2"]


def test_without_an_encoder_messages_are_stored_and_found_by_keyword(db, tmp_path):
    with Threadkeep(db, background=False, encoder=str(tmp_path / "missing")) as keep:
        with pytest.raises(EncoderUnavailable, match=r"(?s)stored.*THREADKEEP_ENCODER"):
            keep.import_chat(chat("g", "ada: I keep bees.", "ben: I play the oboe."), "group_chat")
        found = keep.recall("who plays the oboe?", group_id="g")
        assert texts(found)[0] == "I play the oboe."
        assert found.warnings
        assert keep.groups().groups[0].error
    with Threadkeep(db, background=False) as keep:
        assert keep.flush().done
        assert keep.memories(group_id="g", kind=["fact"]).total == 2


def test_a_changed_encoder_takes_over_while_recall_keeps_working(db, settings):
    with Threadkeep(db) as keep:
        keep.import_chat(chat("g", "ada: I keep bees.", "ben: I play the oboe."), "group_chat")
        ids = [memory.id for memory in keep.memories(group_id="g").memories]
    with Threadkeep(db, background=False, encoder=settings.multilingual_encoder) as keep:
        assert texts(keep.recall("oboe", group_id="g"))[0] == "I play the oboe."
        keep.rebuild()
        found = keep.recall("woodwind instrument", group_id="g", strategy="vector")
        assert (texts(found)[0], found.warnings) == ("I play the oboe.", [])
        assert [memory.id for memory in keep.memories(group_id="g").memories] == ids


def test_secrets_are_masked_on_every_way_in_unless_the_project_says_no(keep):
    secret = "ghp_" + "a1B2c3" * 6
    note = keep.add_note("A note", user_id="ada").memory
    assert keep.import_chat(chat("g", f"ada: My token is {secret}"), "assistant").masked == 1
    assert keep.record(f"Use {secret}", user_id="ada").masked == 1
    assert keep.add_note(f"Deploys with {secret}", user_id="ada").masked == 1
    keep.update_note(note.id, user_id="ada", text=f"Now {secret}")
    assert secret not in keep.export_user("ada").model_dump_json()

    keep.configure(mask_secrets=False)
    assert secret in keep.add_note(f"Keep {secret}", user_id="ada").memory.text


def test_messages_past_the_projects_maximum_age_go_and_stay_out(keep):
    old = chat("g", "ada: I keep bees.", start=datetime.now(UTC) - timedelta(days=31))
    keep.import_chat(old, "assistant")
    keep.import_chat(chat("g", "ada: I play the oboe.", start=datetime.now(UTC), first_id=1), "assistant")

    keep.configure(max_message_days=30)
    keep.compact()
    again = keep.import_chat(old, "assistant")

    assert (again.added, len(again.warnings)) == (0, 1)
    remaining = " ".join(texts(keep.memories(group_id="g")))
    assert "oboe" in remaining
    assert "bees" not in remaining
