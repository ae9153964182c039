import io
import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.support import DATA, chat
from threadkeep.cli import main

TEAM = chat("team", "ada: I live in Ghent.", "ben: I play the oboe.", "ada: I'll send the budget by Friday.")


@pytest.fixture
def run(sqlite_file, monkeypatch, capsys):
    monkeypatch.setenv("THREADKEEP_DB", sqlite_file)

    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "argv", ["threadkeep", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stopped.value.code, out=out, err=err)

    return run


@pytest.fixture
def export(tmp_path):
    path = tmp_path / "team.json"
    path.write_text(json.dumps(TEAM))
    return path


def test_import_then_ask(run, export):
    assert run("import", "--input", export, "--scene", "group_chat").out == "Imported 3 messages in team: 3 added.\n"
    assert "0 added, 3 already stored" in run("import", "--input", export, "--scene", "group_chat").out

    assert run("recall", "musician", "--group", "team", "-k", 1).out.startswith("Ben: I play the oboe.\n")
    assert run("recall", "musician", "--group", "team", "--context").out.startswith("- 2025-03-03")
    assert "lives in Ghent" in run("profile", "--user", "ada").out
    assert "group_chat · 3 messages" in run("groups").out
    owed = json.loads(run("memories", "--all-groups", "--promises", "--status", "overdue", "--json").out)
    assert [memory["subject"] for memory in owed["memories"]] == ["ada"]
    assert run("changes", "--group", "team").out == "Nothing found.\n"
    assert run("rebuild").out.startswith("Rebuilt")


def test_the_guides_api_url_and_a_bare_origin_both_reach_the_server(run, export, url, keep):
    for address, added in ((f"{url}/api/v1/memories", 3), (url, 0)):
        result = run("import", "--input", export, "--api-url", address, "--scene", "group_chat", "--json")
        assert (result.code, json.loads(result.out)["added"]) == (0, added)
    assert keep.groups().groups[0].pending == 0


def test_validating_stores_nothing_and_loads_no_engine(export, tmp_path):
    command = ["-X", "importtime", "-m", "threadkeep", "import", "--input", export, "--scene", "group_chat"]
    done = subprocess.run(
        [sys.executable, *command, "--validate-only", "--db", tmp_path / "unused.db"], capture_output=True, text=True
    )

    assert (done.returncode, done.stdout) == (0, "Valid: 3 messages in team. Nothing was stored.\n")
    assert not any(heavy in done.stderr for heavy in ("numpy", "sqlalchemy", "fastapi"))
    assert not (tmp_path / "unused.db").exists()


def test_mistakes_get_one_clear_message(run, export, tmp_path):
    broken = tmp_path / "broken.json"
    broken.write_text(export.read_text().replace("2025-03-03T09:01:00+00:00", "soon"))
    for arguments, words in [
        (("groups",), "There is no database"),
        (("import", "--input", broken, "--scene", "group_chat"), "conversation_list[1].create_time"),
        (("import", "--input", broken, "--scene", "group_chat", "--validate-only"), "conversation_list[1]"),
        (("import", "--input", export), "--scene"),
        (("import", "--input", export, "--scene", "work"), "'assistant' or 'group_chat'"),
        (("import", "--input", tmp_path / "missing.json", "--scene", "assistant"), "missing.json"),
        (("import", "--input", export, "--scene", "assistant", "--api-url", "http://127.0.0.1:9"), "No answer"),
        (("import", "--input", export, "--scene", "assistant", "--api-url", "localhost:8001"), "http://"),
        (("recall", "bees"), "--user or --group"),
        (("memories", "--user", "ada", "--since", "soon"), "since"),
        (("keys", "revoke", "abc"), "no such key"),
    ]:
        result = run(*arguments)
        assert (result.code, result.out, words in result.err) == (1, "", True), result.err
    assert run("groups").out == "Nothing found.\n"


def test_notes_conflicts_and_erasure(run):
    def add(text):
        return json.loads(run("notes", "add", text, "--user", "ada", "--metadata", '{"a": 1}', "--json").out)["memory"]

    old, new = add("I live in Porto."), add("I live in Leeds.")
    [conflict] = json.loads(run("conflicts", "list", "--user", "ada", "--json").out)["conflicts"]
    assert "winner" in run("conflicts", "resolve", conflict["id"], "--user", "ada", "--winner", new["id"]).out
    assert "open" in run("conflicts", "reopen", conflict["id"], "--user", "ada").out
    assert "changed importance" in run("notes", "edit", new["id"], "--user", "ada", "--importance", 1).out
    assert "importance: 0.5 → 1.0" in run("notes", "history", new["id"], "--user", "ada").out
    assert run("forget", old["id"], "--user", "ada").out.startswith("Removed: note 1")

    assert run("erase", "--user", "ada", typed="n\n").code == 1
    assert "Leeds" in run("export-user", "--user", "ada").out
    assert run("erase", "--user", "ada", typed="y\n").code == 0
    assert "Leeds" not in run("export-user", "--user", "ada").out
    assert [each["action"] for each in json.loads(run("audit", "--json").out)["receipts"]] == ["erase", "forget"]


def test_a_new_key_is_printed_alone(run):
    [key] = run("keys", "create", "--tenant", "acme").out.splitlines()

    assert run("keys", "revoke", key).code == 0
    listed = run("keys", "list").out
    assert all(word in listed for word in ("tenant acme", "revoked"))
    assert key not in listed


def test_stored_text_sends_no_control_code_to_the_terminal(run):
    text = "Likes \x1b]0;title\x07 and \x9b2J and \u202egnihtemos"
    run("notes", "add", text, "--user", "ada")

    plain, as_json = (run("memories", "--user", "ada", "--kind", "note", *more).out for more in ((), ("--json",)))

    assert not set(plain + as_json) & set("\x1b\x07\x9b\u202e")
    assert json.loads(as_json)["memories"][0]["text"] == text


def test_the_demo_shows_every_kind_of_memory_and_cited_answers(run):
    result = run("demo")

    assert result.code == 0
    assert all(f"{kind} " in result.out for kind in ("episode", "fact", "foresight", "Profile", "score"))
    assert "Worldpay" in result.out.partition("Why did we drop Stripe?")[2]
    assert json.loads((DATA / "group_chat_en.json").read_bytes())["conversation_list"][0]["message_id"] in result.out
