import zipfile

import pytest

from threadkeep.errors import InvalidInput

ROOT = "1772359200.000100"


@pytest.fixture
def workspace(save):
    users = [{"id": f"U{n}", "team_id": "T1", "real_name": name} for n, name in enumerate(["Ana", "Ben", "Cy"], 1)]
    save("w/channels.json", [{"id": "C1", "name": "café", "members": ["U1", "U2", "U3"]}])
    save("w/dms.json", [{"id": "D1", "members": ["U1", "U2"]}])
    save("w/integration_logs.json", [{"user_id": "U1", "date": "1772359200"}])
    text = "<@U2> <!here> see <#C1> &amp;lt; <https://example.com/a|the plan> &lt;3"
    first_day = [
        {"user": "U1", "text": text, "ts": ROOT, "thread_ts": ROOT},
        {"user": "U3", "subtype": "channel_join", "text": "joined", "ts": "1772359201.000100"},
        {"subtype": "bot_message", "bot_id": "B1", "username": "CI", "text": "Green", "ts": "1772359202.000100"},
        {"user": "U1", "ts": "1772359203.000100", "files": [{}]},
    ]
    save("w/café/2026-03-01.json", first_day)
    save("w/café/2026-03-02.json", [{"user": "W9", "text": "Done", "ts": "1772445600.000100", "thread_ts": ROOT}])
    save("w/D1/2026-03-01.json", [{"user": "U2", "text": "Psst", "ts": ROOT}])
    return save("w/users.json", users).parent


def test_a_workspace(workspace, read_path):
    result = read_path(workspace, map={"Ana": "ana"})
    direct, channel = result.chats
    assert (result.groups, direct.name) == (["slack:T1:D1", "slack:T1:C1"], "Ana, Ben")
    assert [(message.sender, message.text, message.replies_to) for message in channel.messages] == [
        ("ana", "@Ben @here see #café &lt; the plan (https://example.com/a) <3", ()),
        ("slack:T1:B1", "Green", ()),
        ("slack:T1:W9", "Done", (ROOT,)),
    ]
    assert result.people["slack:T1:B1"].assistant
    assert result.people["slack:T1:U3"].name == "Cy"
    assert result.left_out == {"notices": 1, "messages without text": 1}


@pytest.mark.parametrize("flagged", [True, False])
def test_a_zip_with_or_without_the_flag_for_utf8_names(workspace, read_path, tmp_path, flagged):
    archive = tmp_path / "export.zip"
    with zipfile.ZipFile(archive, "w") as zipped:
        for path in workspace.rglob("*.json"):
            name = path.relative_to(workspace).as_posix()
            zipped.write(path, name if flagged else name.replace("café", "caf~~"))
    archive.write_bytes(archive.read_bytes().replace(b"caf~~", "café".encode()))
    assert read_path(archive).chats == read_path(workspace).chats


def test_a_broken_day_is_not_passed_over(workspace, save, read_path):
    save("w/café/2026-03-03.json", '[{"ts": ')
    with pytest.raises(InvalidInput, match=r"2026-03-03\.json, line 1"):
        read_path(workspace)


def test_channels_saved_one_to_a_file_stay_apart(save, read_path):
    for name in ("C1", "C2"):
        path = save(f"dump/{name}.json", {"messages": [{"user": "U1", "ts": "1772359200.1", "text": name}]})
    result = read_path(path.parent)
    assert (result.texts, len(set(result.groups))) == (["C1", "C2"], 2)
