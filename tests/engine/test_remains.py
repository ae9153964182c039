"""What a removal must not leave behind, and must not take with it."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.support import MONDAY, bytes_on_disk, chat, texts
from threadkeep import Threadkeep
from threadkeep.engine import descriptions, erasure, owners
from threadkeep.model.chats import Participant
from threadkeep.model.live import Description
from threadkeep.model.privacy import Removal

ZOFIA = Participant("zofia", "Zofia Nowak", details={"full_name": "Zofia Nowak", "pet": "axolotl"})


@pytest.fixture
def keep(sqlite_file):
    with Threadkeep(sqlite_file, background=False) as opened:
        yield opened


@pytest.fixture
def remains(sqlite_file):
    return lambda *words: [word for word in words if word.encode() in bytes_on_disk(sqlite_file)]


def said(keep, **scope):
    return sorted(texts(keep.memories(kind="message", **scope)))


def test_the_id_of_a_persons_assistant_goes_with_them(keep, remains):
    keep.record("I keep bees.", user_id="zofia")
    keep.record("How lovely.", user_id="zofia", role="assistant")
    shared = chat("team", "ben: Hello.", "zofia: Hello.", "zofia: Your quinoa is ordered.")
    shared["conversation_list"][1]["role"], shared["conversation_list"][2]["role"] = "user", "assistant"
    keep.import_chat(shared, "group_chat")

    keep.erase("zofia")

    assert remains("zofia", "quinoa") == []
    assert keep.import_chat(shared, "group_chat").added == 0
    assert remains("zofia", "quinoa") == []


def test_a_name_goes_from_the_description_of_a_group_that_others_keep(keep, remains):
    document = chat("team", "zofia: Hello.", "ben: Hello.", "cy: Hello.")
    meta = document["conversation_meta"]
    meta |= {"name": "Ben and Zofia", "description": "Led by Zofia Nowak", "tags": ["nowak", "honey"]}
    meta["user_details"]["zofia"] = {"full_name": "Zofia Nowak"}
    meta["user_details"]["ben"] |= {"custom_role": "Deputy of Zofia", "extra": {"reports_to": "zofia"}}
    keep.import_chat(document, "group_chat")

    keep.erase("zofia")

    for _ in ("erased", "imported again"):
        [group] = keep.groups(group_id="team").groups
        assert (group.name, group.details["tags"]) == ("Ben and [removed]", ["[removed]", "honey"])
        assert remains("zofia", "nowak") == []
        keep.import_chat(document, "group_chat")


def test_the_default_description_is_exported_and_erased(keep, remains):
    default = Description(
        None, "group_chat", "Zofia's hives", participants=[ZOFIA, Participant("ben", details={"a": 1})]
    )
    descriptions.overwrite(keep.engine, default)

    assert keep.export_user("zofia").description == ZOFIA
    keep.erase("zofia")
    descriptions.overwrite(keep.engine, default)

    assert remains("zofia", "nowak", "axolotl") == []
    assert [each.id for each in descriptions.find(keep.engine, None).description.participants] == ["ben"]


def test_a_name_goes_from_every_reason_and_from_notes_on_conflicts(keep, remains):
    document = chat("team", "u17: Hello.", "ben: I love ramen.", "cy: Hello.", "ben: I hate ramen.")
    document["conversation_meta"]["user_details"]["u17"] = {"full_name": "Zofia Nowak"}
    keep.import_chat(document, "group_chat")
    keep.import_chat(chat("old", "ben: Hello.", "cy: Hello."), "group_chat")
    keep.delete_group("old", reason="Zofia Nowak asked")
    [conflict] = keep.conflicts(group_id="team").conflicts
    keep.resolve(conflict.id, group_id="team", keep_both=True, note="Says Zofia")
    inner = owners.acting_for(keep.engine, "u17", "namespace")
    descriptions.overwrite(
        inner, Description("inner", "assistant", participants=[Participant("u17", details={"a": 1})])
    )

    receipt = keep.erase("u17", reason="Zofia wrote in")

    assert remains("zofia", "nowak") == []
    assert receipt.reason == "[removed] wrote in"
    assert keep.conflicts(group_id="team", status="resolved").conflicts[0].note == "Says [removed]"


def test_what_an_assistant_echoed_while_a_group_was_private_goes_after_others_have_joined(keep, remains):
    lines = ["zofia: I am allergic to quinoa.", "bot: No quinoa, then.", "ben: Hello.", "bot: Welcome, Ben."]
    keep.import_chat(chat("g", *lines[:2]), "assistant")
    keep.import_chat(chat("g", *lines), "assistant")

    keep.erase("zofia")
    keep.import_chat(chat("g", *lines), "assistant")

    assert (said(keep, group_id="g"), remains("quinoa")) == (["Hello.", "Welcome, Ben."], [])


def test_erasing_the_only_member_so_far_does_not_cost_others_their_history(keep):
    lines = ["zofia: I keep bees.", "bot: Bees!", "ben: I play the oboe."]
    keep.import_chat(chat("g", *lines[:2]), "group_chat")

    keep.erase("zofia")
    keep.import_chat(chat("g", *lines), "group_chat")

    assert said(keep, group_id="g") == ["I play the oboe."]


def test_an_end_user_with_an_assistants_id_erases_nothing_of_other_peoples_chats(keep):
    keep.import_chat(chat("first", "ada: Hello.", "bot: Hello, Ada."), "assistant")
    keep.add_note("I keep bees.", user_id="bot")
    pinned = keep.engine.acting_as(replace(keep.engine.caller, pinned_user="bot"))

    assert erasure.erase(pinned, "bot", Removal()).removed["note"] == 1

    keep.import_chat(chat("second", "ben: Hello.", "bot: Hello, Ben."), "assistant")
    assert said(keep, group_ids=["first", "second"]) == ["Hello, Ada.", "Hello, Ben.", "Hello.", "Hello."]
    assert keep.memories(user_id="bot").total == 0


def test_a_merged_person_goes_under_each_of_their_ids(keep, remains):
    keep.import_chat(chat("team", "zofia: Hello.", "nowak: Hello.", "ben: Nowak will bring the honey."), "group_chat")
    keep.merge_users("nowak", into="zofia")

    keep.erase("zofia")

    assert (
        "nowak" not in keep.memories(group_id="team", kind=["fact", "foresight", "episode"]).model_dump_json().lower()
    )


def test_a_member_who_forgets_a_shared_episode_forgets_their_own_part_of_it(keep):
    keep.import_chat(chat("team", "ada: I keep bees.", "ben: I play the oboe."), "group_chat")
    [episode] = keep.memories(group_id="team", kind="episode").memories

    receipt = keep.forget([episode.id], user_id="ada")

    assert (receipt.memory_ids, said(keep, group_id="team")) == ([episode.id], ["I play the oboe."])


def test_what_lost_to_a_deleted_group_is_current_again(keep):
    keep.add_note("I love ramen.", user_id="ada", occurred_at=MONDAY - timedelta(1))
    keep.import_chat(chat("g", "ada: I hate ramen."), "assistant")
    [conflict] = keep.conflicts(user_id="ada").conflicts
    keep.resolve(conflict.id, user_id="ada", winner_id=conflict.sides[0].id)

    keep.delete_group("g")

    assert texts(keep.recall("ramen", user_id="ada")) == ["I love ramen."]
    keep.import_chat(chat("g", "ada: I hate ramen."), "assistant")
    assert keep.conflicts(user_id="ada").total == 1


def test_a_pii_note_keeps_no_earlier_text_even_as_it_loses_its_tag(keep, remains):
    note = keep.add_note("My passport is Quinoa77.", user_id="ada", tags=["pii"]).memory

    keep.update_note(note.id, user_id="ada", text="I have a passport.", tags=[])

    assert remains("quinoa77") == []


def test_a_newer_export_does_not_bring_back_words_that_were_forgotten_from_a_note(keep, remains, tmp_path):
    def import_as_of(day):
        memory = {"id": "m1", "memory": "I keep bees. I play the oboe.", "user_id": "ada"}
        times = {"created_at": MONDAY.isoformat(), "updated_at": (MONDAY + timedelta(day)).isoformat()}
        (tmp_path / "mem0.json").write_text(json.dumps([memory | times]))
        keep.import_file(tmp_path / "mem0.json")

    import_as_of(1)
    keep.forget(
        [each.id for each in keep.memories(user_id="ada", kind="fact").memories if "bees" in each.text], user_id="ada"
    )
    import_as_of(2)

    assert (texts(keep.memories(user_id="ada", kind="note")), remains("keep bees")) == (["I play the oboe."], [])
