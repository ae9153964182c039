import os
import stat
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from tests.support import chat
from threadkeep import Threadkeep
from threadkeep.errors import InvalidInput, Unavailable
from threadkeep.store import contents, tenancy
from threadkeep.store.database import Database


def test_writers_that_create_one_project_at_once_share_it(db):
    barrier = threading.Barrier(4)

    def write(_):
        with closing(Database(db)) as database:
            barrier.wait()
            with database.write("acme", "new") as transaction:
                return transaction.project, transaction.version, contents.add_json(transaction, "hello")

    with ThreadPoolExecutor(4) as pool:
        projects, versions, ids = zip(*pool.map(write, range(4)), strict=True)
    assert len(set(projects)) == 1
    assert sorted(versions) == sorted(ids) == [1, 2, 3, 4]


def test_a_read_sees_one_moment(db):
    with closing(Database(db)) as database, database.read("acme", "app") as reading:
        with database.write("acme", "app"):
            pass
        assert tenancy.all_projects(reading.connection) == []


def test_a_write_is_synced_again_after_one_that_need_not_be(db):
    setting, off, on = ("SHOW synchronous_commit", "off", "on") if "://" in db else ("PRAGMA synchronous", 1, 2)
    with closing(Database(db)) as database:
        for durable, wanted in [(False, off), (True, on)]:
            with database.connect(write=True, durable=durable) as connection:
                assert connection.exec_driver_sql(setting).scalar() == wanted


def test_the_files_are_for_their_owner_only(sqlite_file):
    with closing(Database(sqlite_file)):
        modes = [stat.S_IMODE(file.stat().st_mode) for file in Path(sqlite_file).parent.iterdir()]
    assert modes == [0o600] * 3


def test_a_full_disk_refuses_the_write_and_damages_nothing(sqlite_file):
    def limit(pages):
        with keep.engine.database.connect() as connection:
            connection.exec_driver_sql(f"PRAGMA max_page_count = {pages}")  # SQLite's own stand-in for a full disk

    large = chat("large", *(f"ada: Line {number} {'word ' * 200}" for number in range(100)))
    with Threadkeep(sqlite_file, background=False) as keep:
        keep.import_chat(chat("small", "ada: Hello"), "assistant", wait=False)
        limit(1)
        with pytest.raises(Unavailable, match=r"keep\.db can't be used: its disk is full\.$"):
            keep.import_chat(large, "assistant", wait=False)
        assert keep.memories(user_id="ada").total == 1
        limit(100_000)
        assert keep.import_chat(large, "assistant", wait=False).added == 100


@contextmanager
def _without_privileges():
    """Root may write anywhere."""
    before = os.geteuid()
    os.seteuid(before or 65534)
    try:
        yield
    finally:
        os.seteuid(before)


def test_a_read_only_folder_gives_one_clear_message():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        Database(str(folder / "old.db")).close()
        (folder / "old.db").chmod(0o444)
        folder.chmod(0o555)
        with _without_privileges():
            with pytest.raises(Unavailable, match=r"new\.db can't be created: Permission denied"):
                Database(str(folder / "new.db"))
            with pytest.raises(Unavailable, match=r"old\.db can't be used: .*its folder"):
                Database(str(folder / "old.db"))


@pytest.mark.parametrize("intact", [0, 4096 * 3])
def test_a_damaged_database_gives_one_clear_message_and_is_left_alone(sqlite_file, intact):
    with Threadkeep(sqlite_file, background=False) as keep:
        keep.import_chat(chat("group", "ada: Hello"), "assistant", wait=False)
    path = Path(sqlite_file)
    damaged = path.read_bytes()[:intact].ljust(path.stat().st_size, b"?")
    path.write_bytes(damaged)
    with pytest.raises(Unavailable, match="it is damaged"), Threadkeep(sqlite_file, background=False) as keep:
        keep.memories(user_id="ada")
    assert path.read_bytes() == damaged


def test_a_url_of_another_kind_is_not_taken_for_a_file_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InvalidInput, match="postgresql://") as refusal:
        Database("mysql://ada:hunter2@127.0.0.1/keep")
    assert "hunter2" not in str(refusal.value)
    assert list(tmp_path.iterdir()) == []
