import io
import json
import subprocess
import sys
import zipfile

import pytest
from pydantic import ValidationError

from threadkeep.errors import InvalidInput
from threadkeep.formats import files
from threadkeep.formats.exports import FORMATS, survey
from threadkeep.model.imports import ImportOptions

TABLE = "sender,time,text\nBen,2026-03-04,Hi\n"


def claude(uuid):
    return json.dumps(
        [{"uuid": uuid, "chat_messages": [{"sender": "human", "created_at": "2026-03-01", "text": uuid}]}]
    )


def zipped(entries, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, text in entries.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def test_a_zip_gives_its_parts_and_not_its_attachments(imported):
    archive = zipped(
        {
            "x/conversations-001.json": claude("b"),
            "x/conversations-000.json": claude("a"),
            "__MACOSX/x/._conversations-000.json": "\0",
            "x/users.json": '[{"uuid": "u"}]',
            "x/group_chats.json": '{"chats": []}',
            "x/upload.csv": TABLE,
            "x/broken.json": '{"a": ',
        }
    )
    result = imported(archive)
    assert result.texts == ["a", "b"]
    assert "--format csv" in result.warnings
    assert "telegram" not in result.warnings
    assert "broken.json" in result.warnings
    assert imported(archive, format="csv", scene="group_chat").texts == ["Hi"]


def test_zip_limits(imported, monkeypatch):
    monkeypatch.setattr(files, "MAX_HELD", 1000)
    with pytest.raises(InvalidInput, match="200 times its own size"):
        imported(zipped({"a.json": " " * 1_000_000}))
    with pytest.raises(InvalidInput, match="split it"):
        imported(TABLE + "\n" * 1000)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"a.json": claude("a")})[:-30], "incomplete zip"),
        (zipped({"a.json": claude("a")}, zipfile.ZIP_STORED).replace(b"human", b"humus"), "zip is damaged"),
        (zipped({"a.json": claude("a")}, zipfile.ZIP_BZIP2), "unusual compression"),
        (zipped({"photo.jpg": ""}), "Found no chat export"),
        ("Dear diary", "Found no chat export"),
        (b"\x89PNG\r\n", "expected UTF-8"),
    ],
    ids=range(6),
)
def test_unreadable_input(imported, content, cause):
    with pytest.raises(InvalidInput, match=cause):
        imported(content)


def test_a_missing_path(read_path, tmp_path):
    with pytest.raises(InvalidInput, match="no file or folder"):
        read_path(tmp_path / "nothing")


@pytest.mark.parametrize("wrong", FORMATS)
@pytest.mark.parametrize("content", ["Dear diary", '{"a": 1}', "[1]"])
def test_the_wrong_format_is_an_error(imported, wrong, content):
    with pytest.raises(InvalidInput):
        imported(content, format=wrong, scene="group_chat")


@pytest.mark.parametrize("zone", ["Mars/Olympus", "../x", "Europe", ""])
def test_an_unknown_time_zone(zone):
    with pytest.raises(ValidationError, match="IANA"):
        ImportOptions(timezone=zone)


def test_a_survey_sums_up_the_whole_export(save):
    save("export/a.csv", TABLE + "Ben,2026-03-05,\nAva,2026-03-05,Hello\n")
    path = save("export/b.csv", "sender,time,text\nCy,2026-03-06,Lunch?\nCy,2026-03-06,\n")
    summary = survey(path.parent, ImportOptions(scene="group_chat"))
    assert (len(summary.group_ids), summary.found, summary.added) == (2, 3, 0)
    assert summary.left_out == {"messages without text": 2}
    assert summary.warnings == ["Times without an offset were read as UTC. Give --timezone to change that."]


def test_a_survey_finds_a_fault_at_the_very_end(save):
    with pytest.raises(InvalidInput, match="line 3"):
        survey(save("a.csv", TABLE + "Ben,soon,Hi\n"), ImportOptions(scene="group_chat"))


def test_validating_loads_nothing_heavy():
    code = "import sys, threadkeep.formats.exports; print(*{'numpy', 'sqlalchemy', 'httpx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
