from datetime import timedelta

import pytest

from tests.support import MONDAY, chat, texts
from threadkeep.errors import Clash, InvalidInput

DARK = "User prefers concise replies and uses dark mode."
LIGHT = "User uses light mode."


def add(keep, *notes):
    return [keep.add_note(text, user_id="ada").memory for text in notes]


def open_conflicts(keep, **scope):
    return keep.conflicts(**scope or {"user_id": "ada"}).conflicts


def test_a_note_without_a_subject_is_split_too(keep):
    _, light = add(keep, "Prefers concise replies and uses dark mode.", "Uses light mode.")
    keep.resolve(open_conflicts(keep)[0].id, user_id="ada", winner_id=light.id)

    assert sorted(texts(keep.recall("replies", user_id="ada"))) == ["Prefers concise replies.", "Uses light mode."]


def test_both_sides_stay_and_are_marked_until_a_winner_retires_only_the_contradicted_claim(keep):
    dark, light = add(keep, DARK, LIGHT)
    [conflict] = open_conflicts(keep)
    found = keep.recall("dark mode", user_id="ada")
    assert all(hit.conflict_ids == [conflict.id] for hit in found.hits)
    assert found.context.index("light mode") < found.context.index("dark mode")

    keep.resolve(conflict.id, user_id="ada", winner_id=light.id)

    for _ in ("as resolved", "after a rebuild"):
        for context in (keep.recall("dark mode replies", user_id="ada").context, keep.profile("ada").context):
            assert "concise replies" in context
            assert "light mode" in context
            assert "dark" not in context
        assert not open_conflicts(keep)
        keep.rebuild()
    assert keep.get(dark.id, user_id="ada").text == DARK

    keep.reopen(conflict.id, user_id="ada")
    assert DARK in texts(keep.recall("dark mode", user_id="ada"))
    assert [each.event for each in keep.history(dark.id, user_id="ada")] == ["created", "superseded", "restored"]


def test_exactly_the_winner_is_recalled(keep):
    love, hate = add(keep, "I love ramen.", "I hate ramen.")
    [conflict] = open_conflicts(keep)
    with pytest.raises(InvalidInput):
        keep.resolve(conflict.id, user_id="ada")

    keep.resolve(conflict.id, user_id="ada", winner_id=love.id)

    assert texts(keep.recall("ramen", user_id="ada")) == ["I love ramen."]
    assert keep.resolve(conflict.id, user_id="ada", winner_id=love.id).status == "resolved"
    with pytest.raises(Clash):
        keep.resolve(conflict.id, user_id="ada", winner_id=hate.id)


def test_going_back_to_a_retired_value_is_no_duplicate(keep):
    first, light = add(keep, "Uses dark mode.", "Uses light mode.")
    keep.resolve(open_conflicts(keep)[0].id, user_id="ada", winner_id=light.id)

    [third] = add(keep, "Uses dark mode.")

    assert third.id != first.id
    [conflict] = open_conflicts(keep)
    assert [side.source_ids for side in conflict.sides] == [[third.id], [light.id]]


def test_the_profile_shows_the_newer_value_and_marks_it(keep):
    add(keep, "My name is Noor.", "My name is Nora.")

    [conflict] = open_conflicts(keep)
    [entry] = keep.profile("ada").entries
    assert "Nora" in entry.text
    assert entry.conflict_ids == [conflict.id]


def test_a_second_role_is_no_conflict(keep):
    add(keep, "Dana heads design.", "Dana also runs our code hosting.")

    assert not open_conflicts(keep)


def test_keeping_both_settles_it_for_later_repeats_too(keep):
    add(keep, "I live in Porto.", "I live in Leeds.")
    keep.resolve(open_conflicts(keep)[0].id, user_id="ada", keep_both=True)

    add(keep, "I live in Porto!")

    assert not open_conflicts(keep)
    assert {"I live in Porto.", "I live in Leeds."} <= set(texts(keep.recall("Where do I live?", user_id="ada")))


def test_a_groups_readers_learn_nothing_of_a_conflict_with_a_members_note(keep):
    keep.import_chat(chat("team", "ada: I live in Porto.", "ben: Nice."), "group_chat")
    before = keep.memories(group_id="team"), keep.recall("Porto", group_id="team", kinds=["message", "fact"])
    [note] = add(keep, "I live in Leeds.")
    [conflict] = open_conflicts(keep)

    for _ in ("open", "resolved"):
        assert keep.conflicts(group_id="team", status="all").total == keep.conflicts(user_id="ben").total == 0
        assert keep.memories(group_id="team") == before[0]
        assert keep.recall("Porto", group_id="team", kinds=["message", "fact"]).context == before[1].context
        keep.resolve(conflict.id, user_id="ada", winner_id=note.id)
    assert "Porto" not in keep.profile("ada").context
    assert keep.memories(user_id="ada", kind=["message"], subject="ada").memories[0].status == "retired"


def test_newest_wins_resolves_at_once_but_never_over_an_opt_out_or_an_allergy(keep):
    keep.configure(conflict_policy="newest_wins")
    add(keep, "I am allergic to peanuts.", "I am not allergic to peanuts.")
    add(keep, "Opted out of marketing emails.", "Opted in to marketing emails.")
    assert len(open_conflicts(keep)) == 2

    keep.add_note("Uses light mode.", user_id="ada")
    keep.add_note("Uses dark mode.", user_id="ada", occurred_at=MONDAY)

    assert len(open_conflicts(keep)) == 2
    assert "dark" not in keep.recall("dark mode", user_id="ada").context


def test_a_lead_can_list_who_owes_what_and_what_changed(keep):
    lines = ["ada: I'll send the budget by Friday.", "ben: I'll write the release notes by Friday."]
    keep.import_chat(chat("team", *lines, "ada: I sent the budget."), "group_chat")
    owed = {"group_id": "team", "promise": True, "now": MONDAY + timedelta(days=10)}

    assert {(each.subject, each.status) for each in keep.memories(**owed).memories} == {
        ("ada", "done"),
        ("ben", "overdue"),
    }
    assert keep.memories(**owed, status=["overdue"], subject="ben").total == 1
    [change] = keep.changes(group_id="team").changes
    assert (change.change, change.before.message_ids, change.after.message_ids) == ("done", ["m0"], ["m2"])
