import gzip
import io
import json
import resource
import sqlite3
import stat
from base64 import urlsafe_b64decode
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import takewhile

import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from benchmarks.processes import sample_chat, wait_until
from tests.support import bytes_on_disk, chat, texts
from threadkeep import Threadkeep
from threadkeep.cli import app
from threadkeep.engine import access, archive
from threadkeep.errors import Clash, InvalidInput, NotFound, Unauthorized, Unavailable
from threadkeep.store import sqlite
from threadkeep.store.schema import contents

NOW = "2026-12-01"
QUESTIONS = ["When is the launch?", "Who does the wireframes?", "payment provider", "What does Ada eat?"]


def exported(keep, only=None):
    archive.export(keep.engine, file := io.BytesIO(), only)
    return file.getvalue()


def restore(keep, packed):
    return archive.restore(keep.engine, io.BytesIO(packed))


def opened(location, **options):
    return Threadkeep(location, background=False, **options)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Two tenants, with keys, a correction, an erased person and a deleted project."""
    path = tmp_path_factory.mktemp("archive") / "keep.db"
    with opened(path, project="deleted") as deleted:
        keys = {"deleted": deleted.create_key(project="deleted")}
        deleted.delete_project()
    with opened(path, tenant="other") as other:
        other.add_note("I live in Reykjavik.", user_id="ada")
        keys["other"] = other.create_key()
    with opened(path) as keep:
        keep.import_chat(sample_chat(0, stop=16), "group_chat")
        keep.import_chat(chat("ada", "ada: I love ramen.", "ada: I live in Oslo."), "assistant")
        keep.import_chat(chat("ben", "ben: I keep bees in Zanzibar."), "assistant")
        [wrong] = [each for each in keep.memories(user_id="ada", kind=["fact"]).memories if "Oslo" in each.text]
        keep.reject([wrong.id], user_id="ada")
        keep.erase("ben")
        keys |= {"tenant": keep.create_key(), "pinned": keep.create_key(user_id="ada"), "revoked": keep.create_key()}
        keep.revoke_key(keys["revoked"])
        yield keep, keys


def _answers(keep):
    scopes = [{"group_id": "group-0"}, {"user_id": "ada"}]
    recalled = [keep.recall(question, now=NOW, **scope) for question in QUESTIONS for scope in scopes]
    assert all(each.hits for each in recalled)
    return recalled, [keep.memories(now=NOW, **scope) for scope in scopes], keep.keys(), keep.audit(), keep.groups()


def test_sqlite_to_postgres_and_back_gives_identical_results(original, postgres_url, sqlite_file):
    keep, _ = original
    with opened(postgres_url) as there, opened(sqlite_file) as back:
        assert restore(there, exported(keep)) == restore(back, exported(there)) == 2
        assert _answers(keep) == _answers(there) == _answers(back)
        assert exported_rows(there) == exported_rows(back)


def exported_rows(keep):
    return sorted(gzip.decompress(exported(keep)).splitlines())


def test_keys_corrections_and_erasures_hold_after_a_restore(original, db):
    source, keys = original
    with opened(db) as keep:
        restore(keep, exported(source))
        assert access.authenticate(keep.engine, keys["pinned"], None).pinned_user == "ada"
        assert access.authenticate(keep.engine, keys["other"], None).tenant == "other"
        for name in ("revoked", "deleted"):
            with pytest.raises(Unauthorized):
                access.authenticate(keep.engine, keys[name], None)
        assert keep.import_chat(chat("ben", "ben: I keep bees in Zanzibar."), "assistant").erased == 1
        assert keep.import_chat(chat("ada", "ada: I love ramen.", "ada: I have a cat."), "assistant").added == 1
        keep.rebuild()
        facts = " ".join(texts(keep.memories(user_id="ada", kind=["fact"])))
        assert ("ramen" in facts, "cat" in facts, "Oslo" in facts) == (True, True, False)


def test_one_project_moves_into_a_database_that_has_others(original, db):
    source, keys = original
    with opened(db) as keep, opened(db, tenant="other") as other:
        keep.add_note("I live in Lima.", user_id="ada")
        assert restore(keep, exported(source, ("other", "default"))) == 1
        assert texts(keep.memories(user_id="ada", kind=["note"])) == ["I live in Lima."]
        assert texts(other.memories(user_id="ada", kind=["note"])) == ["I live in Reykjavik."]
        assert [key.tenant for key in access.keys(keep.engine)] == ["other"]
        with pytest.raises(Clash, match="already has a project"):
            restore(keep, exported(source))
        with pytest.raises(NotFound, match="no project 'missing'"):
            exported(keep, ("other", "missing"))
        keep.revoke_key(keys["other"])
        other.delete_project()
        restore(keep, exported(source, ("other", "default")))
        assert keep.keys()[0].revoked_at


def test_erased_words_reach_no_archive_and_no_backup(original, tmp_path):
    keep, _ = original
    lines = [json.loads(line) for line in gzip.decompress(exported(keep)).splitlines()]
    first = lines.index({"table": "contents", "columns": contents.c.keys()}) + 1
    stored = b"".join(urlsafe_b64decode(row[-1]) for row in takewhile(lambda row: type(row) is list, lines[first:]))
    archive.back_up(keep.engine, tmp_path / "copy.db")
    for found in (stored.lower(), bytes_on_disk(tmp_path / "copy.db")):
        assert (b"ramen" in found, b"zanzibar" in found) == (True, False)


def _edited(change):
    return lambda packed: gzip.compress(b"".join(change(gzip.decompress(packed).splitlines(keepends=True))), 1)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda packed: packed[:-5], "damaged or cut short"),
        (lambda packed: b"ramen", "not one that"),
        (lambda packed: b"", "not an archive"),
        (_edited(lambda lines: lines[:-1]), "cut short"),
        (_edited(lambda lines: lines[:20] + lines[21:]), "should end after"),
        (_edited(lambda lines: lines[:21] + lines[20:]), "don't fit together"),
        (_edited(lambda lines: [*lines[:20], b'["ramen"]\n', *lines[21:]]), "Line 21 of the archive is damaged"),
        (_edited(lambda lines: [lines[0].replace(b":1,", b":2,"), *lines[1:]]), "has version 2"),
        (_edited(lambda lines: [lines[0], b'{"table":"x","columns":[]}\n', *lines[1:]]), "Line 2 .* a table"),
    ],
)
def test_a_bad_archive_restores_nothing(original, sqlite_file, spoil, message):
    with opened(sqlite_file) as keep:
        with pytest.raises(InvalidInput, match=message) as refusal:
            restore(keep, spoil(exported(original[0])))
        assert "ramen" not in str(refusal.value)
        assert (keep.groups().total, keep.keys()) == (0, [])


def test_an_export_under_way_holds_up_no_erasure_and_is_of_one_moment(db):
    with opened(db) as keep:
        keep.import_chat(chat("ben", "ben: Hello"), "assistant", wait=False)
        with keep.engine.database.snapshot() as connection:
            before = connection.execute(select(contents)).all()
            assert keep.erase("ben").removed["message"] == 1
            assert connection.execute(select(contents)).all() == before


def test_a_backup_gives_way_to_an_erasure_and_starts_again(sqlite_file, tmp_path, monkeypatch):
    erasures, connect = [], sqlite3.connect

    class Interrupted(sqlite3.Connection):
        """Starts an erasure once the first copy has its read open, and goes on when that is waiting."""

        def backup(self, *arguments, **options):
            if not erasures:
                erasures.append(pool.submit(keep.erase, "ben"))
                with closing(connect(sqlite_file)) as watcher:
                    wait_until(lambda: watcher.execute("PRAGMA user_version").fetchone()[0])
            super().backup(*arguments, **options)

    with opened(sqlite_file) as keep, ThreadPoolExecutor(1) as pool:
        keep.import_chat(chat("ben", "ben: I keep bees in Zanzibar."), "assistant", wait=False)
        keep.import_chat(chat("ada", "ada: I love ramen."), "assistant", wait=False)
        monkeypatch.setattr(sqlite.sqlite3, "connect", lambda *a, **k: connect(*a, **k, factory=Interrupted))
        archive.back_up(keep.engine, tmp_path / "copy.db")
        assert erasures[0].result().removed["message"] == 1
    found = bytes_on_disk(tmp_path / "copy.db")
    assert (b"ramen" in found, b"zanzibar" in found) == (True, False)


def _command(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)


@pytest.mark.parametrize("verb", ["export", "backup"])
def test_the_commands_write_a_whole_private_file_or_none(original, tmp_path, verb):
    source, target = original[0].engine.settings.db, tmp_path / "saved"
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))  # writes fail as they do on a full disk
    try:
        with pytest.raises(Unavailable, match=r"can't be (written|copied)"):
            _command(verb, "--db", source, "--output", target)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(tmp_path.iterdir()) == []
    _command(verb, "--db", source, "--output", target)
    assert [(file, stat.S_IMODE(file.stat().st_mode)) for file in tmp_path.iterdir()] == [(target, 0o600)]
    with pytest.raises(InvalidInput, match="exists already"):
        _command(verb, "--db", source, "--output", source)
    if verb == "export":
        assert _command("restore", "--input", target, "--db", tmp_path / "new.db").output == "Restored 2 projects.\n"
    with opened(tmp_path / "new.db" if verb == "export" else target) as copy:
        assert _answers(copy) == _answers(original[0])


def test_an_archive_goes_through_a_pipe(original, sqlite_file):
    packed = _command("export", "--db", original[0].engine.settings.db, "--project", "default", "--output", "-")
    assert "1 project" in _command("restore", "--db", sqlite_file, "--input", "-", input=packed.stdout_bytes).output
    assert b"reykjavik" not in bytes_on_disk(sqlite_file)
