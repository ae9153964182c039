import json
from dataclasses import replace

import pytest

from tests.support import texts
from threadkeep.engine import imports
from threadkeep.errors import Forbidden, InvalidInput
from threadkeep.model.imports import ImportOptions

WHATSAPP = "13/03/2026, 09:15 - Ana: Shall we meet at the lake?\n13/03/2026, 09:16 - Ben: Yes\n"
MEMORY = {"id": "m1", "memory": "Lives in Porto", "user_id": "ana", "created_at": "2025-03-01T10:00:00-08:00"}


@pytest.fixture
def save(tmp_path):
    def save(content, name="export"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return path

    return save


def claude(uuid, text, time="2026-03-01T10:00:00Z"):
    return {"uuid": uuid, "chat_messages": [{"uuid": "m", "sender": "human", "created_at": time, "text": text}]}


def said(keep, **scope):
    return sorted(texts(keep.memories(kind="message", **scope)))


def test_a_later_export_adds_only_what_is_new(keep, save):
    first = keep.import_file(save(WHATSAPP))
    later = keep.import_file(save(WHATSAPP + "13/03/2026, 09:16 - Ben: Yes\n", "other name"))
    assert (first.added, later.added, later.skipped, later.group_ids) == (2, 1, 2, first.group_ids)


@pytest.mark.parametrize("options", [{"timezone": "Asia/Tokyo"}, {"map": {"Ben": "ben"}}], ids=["timezone", "map"])
def test_other_options_add_nothing_twice(keep, save, options):
    keep.import_file(save(WHATSAPP))
    assert keep.import_file(save(WHATSAPP), **options).added == 0


def test_an_edit_replaces_the_text_and_the_older_export_does_not_undo_it(keep, save):
    older, newer = save([claude("c", "I leave on Monday")], "a"), save([claude("c", "I leave on Friday")], "b")
    assert [keep.import_file(path, user="ana").edited for path in (older, newer, older)] == [0, 1, 0]
    assert said(keep, user_id="ana") == ["I leave on Friday"]


def test_a_fault_at_the_end_stores_nothing(keep, save):
    with pytest.raises(InvalidInput, match=r"\[1\].chat_messages\[0\].created_at"):
        keep.import_file(save([claude("a", "Hello"), claude("b", "Hello", "soon")]))
    assert keep.groups().total == 0


def test_a_listed_member_reads_a_channel_without_writing_in_it(keep, save):
    save([{"id": "C1", "name": "general", "members": ["U1", "U2"]}], "slack/channels.json")
    day = save([{"type": "message", "user": "U1", "ts": "1772359200.1", "text": "Hi"}], "slack/general/2026-03-01.json")
    keep.import_file(day.parents[1], map={"U2": "ben"})
    assert said(keep, user_id="ben") == ["Hi"]


def test_merged_people_stay_one_in_the_next_export(keep, save):
    keep.import_file(save([claude("c", "I row")], "a"), user="ana")
    keep.import_file(save(WHATSAPP))
    keep.merge_users("whatsapp:Ana", into="ana")
    assert keep.import_file(save(WHATSAPP + "14/03/2026, 09:00 - Ana: Good\n")).added == 1
    assert said(keep, user_id="ana") == ["Good", "I row", "Shall we meet at the lake?", "Yes"]


def test_the_summary_says_when_the_project_skips_old_messages(keep, save):
    keep.configure(max_message_days=1)
    summary = keep.import_file(save([claude("c", "Hello", "2020-01-01T10:00:00Z")]), user="ana")
    assert summary.added == 0
    assert "max_message_days" in summary.warnings[0]


def test_a_pinned_caller_imports_as_themselves_or_not_at_all(keep, save):
    engine = keep.engine.acting_as(replace(keep.engine.caller, pinned_user="ana"))
    with pytest.raises(Forbidden):
        imports.import_export(engine, save([MEMORY] * 200 + [MEMORY | {"user_id": "ben"}]), ImportOptions())
    assert keep.memories(user_id="ana").total == 0
    imports.import_export(engine, save([claude("c", "Hello")]), ImportOptions())
    assert said(keep, user_id="ana") == ["Hello"]


def test_mem0_memories_become_notes_and_follow_their_changes(keep, save):
    older = save({"results": [MEMORY | {"categories": ["home"], "metadata": {"room": 4}}]}, "a")
    newer = save({"results": [MEMORY | {"memory": "Lives in Oslo", "updated_at": "2025-04-01T10:00:00Z"}]}, "b")
    assert keep.import_file(older).added == 1
    (note,) = keep.memories(user_id="ana", kind="note").memories
    assert (note.text, note.tags, note.metadata["room"]) == ("Lives in Porto", ["home"], 4)
    assert note.time.isoformat() == MEMORY["created_at"]
    assert [keep.import_file(path).edited for path in (older, newer, newer, older)] == [0, 1, 0, 0]
    assert texts(keep.memories(user_id="ana", kind="note")) == ["Lives in Oslo"]


def test_an_upload(http, keep):
    query = {"filename": "WhatsApp Chat with Ben.txt", "user": "ana", "map": '{"Ben": "ben"}', "timezone": "Asia/Tokyo"}
    answers = [http.post("/v1/imports", params=query, content=WHATSAPP).json() for _ in range(2)]
    assert [(answer["added"], answer["skipped"]) for answer in answers] == [(2, 0), (0, 2)]
    messages = keep.memories(user_id="ben", kind="message").memories
    assert {(each.subject, each.time.isoformat()) for each in messages} == {
        ("ana", "2026-03-13T09:15:00+09:00"),
        ("ben", "2026-03-13T09:16:00+09:00"),
    }
