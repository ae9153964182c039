"""People, groups and notes that could be taken for one another."""

from dataclasses import replace
from datetime import timedelta

import pytest

from tests.support import MONDAY, chat, texts
from threadkeep import Threadkeep
from threadkeep.engine import access, imports, notes, owners
from threadkeep.errors import Clash, NotFound, Unauthorized
from threadkeep.formats import groupchat
from threadkeep.model.notes import NewNote


def test_a_turn_never_lands_in_a_group_that_someone_else_made_under_its_id(keep):
    as_ben = keep.engine.acting_as(replace(keep.engine.caller, pinned_user="ben"))
    imports.import_chat(as_ben, groupchat.parse(chat("ada/chat", "ben: Hello."), "assistant"), wait=False)

    with pytest.raises(Clash, match="another end user"):
        keep.record("I keep bees.", user_id="ada")

    assert texts(keep.memories(user_id="ben", kind="message")) == ["Hello."]


def test_nor_does_a_message_without_a_group(keep, http):
    def post(sender, **group):
        message = {"message_id": sender, "create_time": MONDAY.isoformat(), "sender": sender, "content": "Hello."}
        return http.post("/api/v0/memories", json=message | group)

    post("ada")
    [own] = keep.groups().groups
    keep.delete_group(own.group_id)
    assert post("ben", group_id=own.group_id).is_success

    assert post("ada").status_code == 409
    assert keep.memories(user_id="ben", kind="message").total == 1


def test_a_pinned_key_keeps_working_after_a_merge_until_the_person_is_erased(keep):
    key = keep.create_key(user_id="ada-phone")
    keep.add_note("I keep bees.", user_id="ada")
    keep.add_note("I play the oboe.", user_id="ada-phone")

    keep.merge_users("ada-phone", into="ada")

    pinned = keep.engine.acting_as(access.authenticate(keep.engine, key, None))
    for text in ("I keep bees.", "I play the oboe."):
        assert notes.add(pinned, NewNote(user_id="ada-phone", text=text)).status == "duplicate"
    keep.erase("ada")
    with pytest.raises(Unauthorized):
        access.authenticate(keep.engine, key, None)


def test_an_assistant_is_not_merged_with_a_person(keep):
    keep.import_chat(chat("g", "ada: Hello.", "bot: I keep bees."), "assistant")

    for user_id, into in (("bot", "ada"), ("ada", "bot")):
        with pytest.raises(NotFound, match="no end user 'bot'"):
            keep.merge_users(user_id, into=into)


def test_the_same_words_on_another_day_are_another_event(keep):
    def add(text, days):
        return keep.add_note(text, user_id="ada", occurred_at=MONDAY + timedelta(days)).status

    assert [add("I went to the dentist yesterday.", days) for days in (0, 0.1, 30)] == [
        "created",
        "duplicate",
        "created",
    ]
    assert [add("I keep bees.", days) for days in (0, 30)] == ["created", "duplicate"]


def test_a_note_on_a_conflict_is_shown_only_to_those_who_see_all_of_its_sides(keep):
    keep.import_chat(chat("team", "ada: My name is Noor.", "ben: Hello.", "ada: My name is Nora."), "group_chat")
    keep.add_note("My name is Quinoa.", user_id="ada")
    [conflict] = keep.conflicts(user_id="ada").conflicts
    assert len(conflict.sides) == 3

    keep.resolve(conflict.id, user_id="ada", keep_both=True, note="Quinoa is her secret name")

    assert keep.conflicts(user_id="ada", status="all").conflicts[0].note
    assert keep.conflicts(group_id="team", status="all").conflicts[0].note is None


def test_a_rebuild_reaches_sub_projects(db):
    with Threadkeep(db, background=False) as keep:
        notes.add(owners.acting_for(keep.engine, "ada", "namespace"), NewNote(user_id="ada", text="I keep bees."))

        assert keep.rebuild() == 1
