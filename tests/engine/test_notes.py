from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from tests.support import MONDAY, chat, texts
from threadkeep import Threadkeep
from threadkeep.errors import InvalidInput, NotFound, ReasonRequired


def test_a_notes_category_comes_from_its_labels_or_its_words(keep):
    def category(text, **labels):
        return keep.add_note(text, user_id="ada", **labels).memory.category

    assert category("Has a cat.", tags=["Event"]) == "event"
    assert category("Has a dog.", event_type="decision") == "decision"
    assert category("Prefers short answers.") == "persona"
    assert category("Opted out of marketing emails.") == "decision"
    assert category("Bought a kettle yesterday.") == "event"


def test_the_same_note_added_at_once_is_stored_once(keep):
    with ThreadPoolExecutor(4) as pool:
        added = list(pool.map(lambda _: keep.add_note("Prefers tea.", user_id="ada"), range(4)))

    assert sorted(each.status for each in added) == ["created", "duplicate", "duplicate", "duplicate"]
    assert len({each.memory.id for each in added}) == 1


def test_a_client_ref_makes_a_retry_harmless(keep):
    first = keep.add_note("Prefers tea.", user_id="ada", client_ref="r")
    retry = keep.add_note("Prefers green tea.", user_id="ada", client_ref="r")

    assert (retry.status, retry.memory.id) == ("already_ingested", first.memory.id)
    assert keep.add_note("Prefers tea.", user_id="ben", client_ref="r").status == "created"


def test_an_edit_replaces_the_claims_and_is_kept_in_the_history(keep):
    note = keep.add_note("I keep bees.", user_id="ada").memory
    assert "bees" in keep.profile("ada").context

    changed = keep.update_note(note.id, user_id="ada", text="I keep goats.", importance=0.9)

    assert changed.changed_fields == ["text", "importance"]
    assert "goats" in keep.profile("ada").context
    assert "bees" not in keep.profile("ada").context + keep.recall("bees", user_id="ada").context
    assert keep.history(note.id, user_id="ada")[1].diff["text"] == {"old": "I keep bees.", "new": "I keep goats."}
    with pytest.raises(NotFound):
        keep.update_note(note.id, user_id="ben", text="Mine now.")


def test_notes_and_chats_make_one_profile(keep):
    keep.import_chat(chat("g", "ada: I am allergic to peanuts."), "assistant")
    keep.add_note("Prefers short answers.", user_id="ada")

    profile = keep.profile("ada")

    assert "peanuts" in profile.context
    assert "short answers" in profile.context
    assert profile.entries[0].message_ids == ["m0"]


def test_an_allergy_is_never_crowded_out(keep):
    hobbies = [f"ada: I love {kind} number {n}." for kind in ("painting", "novel") for n in range(30)]
    keep.import_chat(chat("g", "ada: I am allergic to peanuts.", *hobbies), "assistant")

    assert "peanuts" in keep.profile("ada", max_tokens=40).context


def test_a_temporary_state_is_current_only_while_it_lasts(keep):
    keep.import_chat(chat("g", "ada: I'm on antibiotics for the next ten days."), "assistant")
    later = MONDAY + timedelta(days=60)

    assert "antibiotics" in keep.profile("ada", now=MONDAY + timedelta(days=2)).context
    assert "antibiotics" not in keep.profile("ada", now=later).context
    assert not keep.recall("Am I on antibiotics?", user_id="ada", kinds=["foresight"], now=later).hits
    assert keep.recall("When was I on antibiotics?", user_id="ada", kinds=["foresight"], now=later).hits


def test_a_pii_note_expires_keeps_no_earlier_text_and_needs_a_reason_to_forget(keep):
    note = keep.add_note("Lives at 4 Quill Lane.", user_id="ada", tags=["pii"]).memory
    assert abs(note.expires_at - datetime.now(UTC) - timedelta(days=365)) < timedelta(minutes=5)

    keep.update_note(note.id, user_id="ada", text="Lives at 9 Moss Road.")
    assert "Quill" not in keep.export_user("ada").model_dump_json()
    [fact] = keep.memories(user_id="ada", kind=["fact"]).memories
    assert "pii" in fact.tags

    for named in (note, fact):
        with pytest.raises(ReasonRequired):
            keep.forget([named.id], user_id="ada")
    assert keep.forget([note.id], user_id="ada", dry_run=True).removed["note"] == 1
    keep.forget([note.id], user_id="ada", reason="Asked us to drop: lives at 9 Moss Road.")
    assert [receipt.reason for receipt in keep.audit().receipts] == ["Asked us to drop: [removed]"]


def test_an_expired_note_leaves_every_result_at_once_and_is_then_purged(db):
    with Threadkeep(db, background=False, pii_days=1e-9) as keep:
        keep.add_note("I play the oboe.", user_id="ada")
        assert keep.add_note("I keep bees.", user_id="ada", tags=["pii"]).status == "created"

        assert texts(keep.recall("bees", user_id="ada")) == ["I play the oboe."]
        assert "bees" not in keep.profile("ada").context + keep.export_user("ada").model_dump_json()
        keep.compact()
        assert [(each.action, each.removed["note"]) for each in keep.audit().receipts] == [("expire", 1)]


@pytest.mark.parametrize(
    "fields",
    [
        {"text": " "},
        {"text": "half a \ud83d character"},
        {"importance": float("nan")},
        {"metadata": {"weight": float("inf")}},
        {"metadata": {"blob": "x" * 70_000}},
        {"occurred_at": "0001-01-01T00:00:00Z"},
        {"user_id": ""},
    ],
)
def test_a_bad_note_is_refused_by_the_name_of_its_field(sqlite_file, fields):
    with Threadkeep(sqlite_file, background=False) as keep, pytest.raises(InvalidInput) as raised:
        keep.add_note(**{"text": "Fine.", "user_id": "ada"} | fields)

    assert [problem.place for problem in raised.value.problems] == list(fields)


def test_odd_text_and_ids_come_back_as_they_were_sent(keep):
    for user_id in ("a/b c", "__all__", "nul\x00id", "ليلى", "100%"):
        text = f"Likes \x00 and \u202eשלום {'w' * 50_000}"
        note = keep.add_note(text, user_id=user_id, tags=[user_id], metadata={user_id: "\x00"}).memory

        assert (note.text, note.subject, note.metadata) == (text, user_id, {user_id: "\x00"})
        assert [hit.id for hit in keep.recall(text[:100], user_id=user_id, tags=[user_id]).hits] == [note.id]
