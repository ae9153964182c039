from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import chat, texts
from threadkeep import Threadkeep
from threadkeep.errors import InvalidInput, NotFound

EVERY_KIND = ["message", "note", "episode", "fact", "foresight"]
WORDS = ("bees", "oboe", "canoe", "marzipan")


@pytest.fixture
def keep(keep):
    keep.import_chat(chat("private", "ada: I keep bees.", "bot: Lovely."), "assistant")
    keep.import_chat(chat("team", "ada: I play the oboe.", "ben: Nice."), "group_chat")
    keep.import_chat(chat("club", "ben: I own a canoe.", "cy: Nice."), "group_chat")
    keep.add_note("I love marzipan.", user_id="ada")
    return keep


def seen(found):
    return {word for word in WORDS if word in found.model_dump_json()}


def test_each_scope_reads_what_the_design_says(keep):
    for scope, expected in [
        ({"user_id": "ada"}, {"bees", "oboe", "marzipan"}),
        ({"user_id": "ben"}, {"oboe", "canoe"}),
        ({"user_id": "nobody"}, set()),
        ({"group_id": "team"}, {"oboe"}),
        ({"group_ids": ["private", "club"]}, {"bees", "canoe"}),
        ({"all_groups": True}, {"oboe", "canoe"}),
        ({"user_id": "ada", "group_ids": ["team", "club"]}, {"oboe"}),
        ({"user_id": "ada", "all_groups": True}, {"oboe"}),
    ]:
        assert seen(keep.memories(**scope)) == expected, scope
        assert seen(keep.recall(" ".join(WORDS), kinds=EVERY_KIND, k=50, **scope)) == expected, scope
    assert seen(keep.profile("ada", group_id="team")) == {"oboe"}

    note = keep.memories(user_id="ada", kind=["note"]).memories[0]
    with pytest.raises(NotFound):
        keep.get(note.id, user_id="ben")
    with pytest.raises(InvalidInput, match="user_id"):
        keep.recall("bees")
    with pytest.raises(InvalidInput, match="userid"):
        keep.recall("bees", group_id="team", userid="ben")


def test_a_member_cannot_forget_what_another_said(keep):
    [theirs] = keep.memories(group_id="team", kind=["message"], subject="ada").memories

    assert keep.forget([theirs.id], user_id="ben").removed == {}
    assert keep.forget([theirs.id], user_id="ada").removed["message"] == 1


def test_a_bare_date_as_until_covers_that_whole_day(keep):
    assert keep.memories(group_id="team", kind=["message"], until="2025-03-03").total == 2
    assert keep.memories(group_id="team", kind=["message"], until="2025-03-02").total == 0


def test_tenants_and_projects_that_write_at_once_under_the_same_ids_see_only_their_own(db):
    def write_and_read(place):
        tenant, project, word = place
        with Threadkeep(db, tenant=tenant, project=project) as keep:
            keep.import_chat(chat("g", f"ada: I love {word}."), "assistant")
            keep.add_note(f"Talks about {word}.", user_id="ada")
            return seen(keep.recall("love", user_id="ada", kinds=EVERY_KIND)) | seen(keep.profile("ada"))

    places = [("a", "p", "bees"), ("b", "p", "oboe"), ("a", "q", "canoe")]
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(write_and_read, places)) == [{"bees"}, {"oboe"}, {"canoe"}]


def test_merged_ids_are_one_person(keep):
    keep.merge_users("cy", into="ada")

    assert seen(keep.memories(user_id="ada")) == set(WORDS)
    assert keep.import_chat(chat("club", "ben: I own a canoe.", "cy: Nice."), "group_chat").added == 0
    assert texts(keep.memories(group_id="club", kind=["message"], subject="ada")) == ["Nice."]
