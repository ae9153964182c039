"""What differs on PostgreSQL."""

import traceback
from contextlib import closing

import psycopg
import pytest
from sqlalchemy import text

from tests.support import chat
from threadkeep import Threadkeep
from threadkeep.errors import InvalidInput, Unavailable
from threadkeep.store import memories, postgres
from threadkeep.store.database import Database
from threadkeep.store.schema import metadata

WORD = b"Zanzibar"


@pytest.fixture
def keep(postgres_url):
    with Threadkeep(postgres_url, background=False) as opened:
        opened.import_chat(chat("ada", "ada: I keep bees in Zanzibar."), "assistant")
        opened.import_chat(chat("ben", "ben: I live in Oslo."), "assistant")
        yield opened


@pytest.fixture
def sql(postgres_url):
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        yield connection


def _is_in_files(cluster, sql):
    sql.execute("CHECKPOINT")
    [number] = sql.execute("SELECT oid FROM pg_database WHERE datname = current_database()").fetchone()
    return any(WORD in file.read_bytes() for file in (cluster.data / "base" / str(number)).iterdir())


def test_no_query_returns_what_was_erased_and_compacting_takes_it_from_the_files(keep, cluster, sql):
    def queries_find_it():
        rows = [
            sql.execute(f"SELECT each::text FROM {name} each").fetchall() for name in (*metadata.tables, "pg_stats")
        ]
        return WORD.hex() in str(rows) or WORD.decode() in str(rows)

    sql.execute("ANALYZE")
    assert queries_find_it()
    keep.erase("ada")
    assert not queries_find_it()
    assert _is_in_files(cluster, sql)
    keep.compact()
    assert not _is_in_files(cluster, sql)
    assert keep.recall("Oslo", user_id="ben").hits


def test_compacting_says_so_if_an_old_transaction_would_keep_erased_rows(keep, monkeypatch):
    monkeypatch.setattr(postgres, "WAIT_SECONDS", 0.1)
    with keep.engine.database.read("default", "default"):
        keep.erase("ada")
        with pytest.raises(Unavailable, match="An old transaction"):
            keep.compact()


def test_compacting_says_so_if_the_role_may_not(keep, postgres_url, sql):
    sql.execute("CREATE ROLE guest LOGIN PASSWORD 'guest' IN ROLE pg_read_all_data")
    with closing(Database(f"{postgres_url}?user=guest&password=guest")) as database:
        with pytest.raises(Unavailable, match="the role that owns the tables"):
            database.compact()
        with pytest.raises(Unavailable, match="permission denied"), database.write("acme", "app"):
            pass


def test_a_query_that_was_planned_for_a_small_project_does_not_read_all_of_a_large_one(keep):
    def rows_read():
        with keep.engine.read() as db:
            counter = text("SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables")
            before = db.connection.scalar(counter)
            memories.load(db, [5, 6])
            memories.with_ref(db, [5, 6])
            return db.connection.scalar(counter) - before

    for _ in range(3):  # by now they are prepared
        rows_read()
    keep.import_chat(chat("long", *(f"ada: Line {number}" for number in range(600))), "assistant", wait=False)
    assert rows_read() < 20


def test_the_first_request_after_a_restart_is_answered(keep, cluster):
    cluster.stop()
    cluster.start()
    assert keep.recall("bees", user_id="ada").hits


def test_a_standby_or_a_read_only_database_gives_one_clear_message(postgres_url):
    with (
        closing(Database(f"{postgres_url}?options=-c%20default_transaction_read_only%3Don")) as database,
        pytest.raises(Unavailable, match="read-only transaction"),
        database.write("acme", "app"),
    ):
        pass


@pytest.mark.parametrize(
    ("rest", "error"),
    [
        ("keeper:hunter2@{}/keep", Unavailable),
        ("keeper@{}/keep?password=hunter2", Unavailable),
        ("keeper:a@hunter2@{}/keep", InvalidInput),
        ("keeper:a/hunter2@{}/keep", InvalidInput),
        ("keeper:hunter2/a@{}/keep", InvalidInput),
        ("keeper:hunter2%zz@{}/keep", InvalidInput),
    ],
)
def test_no_error_shows_the_password(cluster, rest, error):
    with pytest.raises(error) as refusal:
        Database("postgresql://" + rest.format(f"127.0.0.1:{cluster.port}"))
    assert "hunter2" not in "".join(traceback.format_exception(refusal.value))
