import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect, text

from benchmarks.processes import forks, start
from threadkeep.errors import Unavailable
from threadkeep.store import migrations
from threadkeep.store.database import Database
from threadkeep.store.schema import metadata


@pytest.fixture(params=["sqlite", "postgres"])
def blank(request):
    """A database without any tables."""
    if request.param == "sqlite":
        return request.getfixturevalue("sqlite_file")
    cluster = request.getfixturevalue("cluster")
    return cluster.url(cluster.create())


def test_the_migrations_produce_the_schema(db):
    with closing(Database(db)) as database, database.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        # Alembic compares neither of these.
        found, condition = inspect(connection), f"{connection.dialect.name}_where"
        for name, table in metadata.tables.items():
            assert found.get_pk_constraint(name)["constrained_columns"] == table.primary_key.columns.keys()
            partial = {each["name"] for each in found.get_indexes(name) if condition in each["dialect_options"]}
            assert partial == {each.name for each in table.indexes if each.kwargs.get(condition) is not None}


def _open_with_the_others(location, barrier):
    barrier.wait()
    Database(location).close()


def test_processes_that_start_together_migrate_once(blank):
    barrier = forks.Barrier(3)
    processes = [start(_open_with_the_others, blank, barrier) for _ in range(3)]
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0, 0, 0]
    with closing(Database(blank)) as database, database.connect() as connection:
        assert connection.scalars(text("SELECT version_num FROM alembic_version")).all() == [migrations.LATEST]


def test_a_command_that_only_reads_makes_no_tables(blank):
    with pytest.raises(Unavailable, match="threadkeep import"):
        Database(blank, create=False)


def test_a_database_from_a_newer_version_is_left_alone(db):
    with closing(Database(db)) as database:
        with database.connect(write=True) as connection:
            connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
        with pytest.raises(Unavailable, match="schema 9999, from a newer Threadkeep"):
            Database(db)
        with database.connect() as connection:
            assert connection.scalar(text("SELECT version_num FROM alembic_version")) == "9999"


def test_another_programs_database_is_left_alone(sqlite_file):
    with closing(sqlite3.connect(sqlite_file)) as other:
        other.execute("CREATE TABLE invoices (id)")
        with pytest.raises(Unavailable, match="belongs to another program"):
            Database(sqlite_file)
        assert other.execute("SELECT name FROM sqlite_master").fetchall() == [("invoices",)]
