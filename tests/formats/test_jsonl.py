import json
import os

import pytest

from threadkeep.errors import InvalidInput

LOG = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": [{"type": "text", "text": "Hi"}, {"type": "image_url"}]},
    {"role": "assistant", "content": "Hello"},
]


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


@pytest.mark.parametrize("export", [lines(*LOG), LOG, lines({"messages": LOG})])
def test_layouts(imported, export):
    result = imported(export, user="ana")
    assert (result.texts, result.senders) == (["Hi", "Hello"], ["ana", "jsonl:assistant"])
    assert result.chats[0].scene == "assistant"


def test_an_undated_log_keeps_its_ids_as_it_grows(imported, save, read_path):
    first = imported(lines(*LOG), "log")
    path = save("log", lines(*LOG, {"role": "user", "content": "Hi"}))
    os.utime(path, (1_772_359_200, 1_772_359_200))
    later = read_path(path)
    assert (later.groups, later.times[0]) == (first.groups, "2026-03-01T10:00:00+00:00")
    assert [message.id for message in later.messages[:2]] == [message.id for message in first.messages]
    assert later.chats[0].real_ids
    assert "no dates" in later.warnings


def test_sessions_that_open_alike_stay_apart(imported):
    said = {"role": "user", "content": "Hi", "timestamp": 1_772_359_200}
    result = imported(lines(*({**said, "session_id": session} for session in "aba")))
    assert [len(chat.messages) for chat in result.chats] == [2, 1]
    assert len(set(result.groups)) == 2


def test_a_fault_names_its_line(imported):
    with pytest.raises(InvalidInput, match=r"line 4\.role: is required"):
        imported(lines(*LOG, {"content": "Who?"}))
