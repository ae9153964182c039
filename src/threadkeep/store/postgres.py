"""What only PostgreSQL needs: its connections, its locks and its vacuum."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.numeric import Int8BinaryDumper
from sqlalchemy import Connection, create_engine, event, exc, func, select, text

from threadkeep.errors import InvalidInput, Unavailable
from threadkeep.store.schema import metadata

WAIT_SECONDS = 60
CONNECTIONS = 20  # the most that one process opens
_READ, _WRITE = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", "BEGIN ISOLATION LEVEL READ COMMITTED"
_SCHEMA_LOCK = int.from_bytes(b"thrdkeep")

# The URL may override these. With them, a server that vanishes is noticed in seconds.
_DEFAULTS = {"application_name": "threadkeep", "connect_timeout": 5, "keepalives_idle": 10, "tcp_user_timeout": 20_000}
_SESSION = f"""
    SET lock_timeout = '{WAIT_SECONDS}s';
    SET idle_in_transaction_session_timeout = '{WAIT_SECONDS}s';  -- a frozen process must let go of its project
    SET plan_cache_mode = force_generic_plan;  -- planning takes longer than most of our queries
    SET enable_seqscan = off;  -- and a plan that was made for a small table must still suit a larger one
    SET random_page_cost = 1.1;
    SET jit = off
"""
_DOUBLED = text("""
    SELECT relname FROM pg_class WHERE oid = ANY(CAST(:tables AS regclass[]))
        AND pg_relation_size(oid) > 2 * CAST(current_setting('block_size') AS bigint) * greatest(relpages, 1)
""").bindparams(tables=f"{{{','.join(metadata.tables)}}}")
# Whatever may still see a deleted row makes VACUUM keep it: an older transaction, or one on a standby.
_OLDER = text("""
    SELECT 1 FROM pg_stat_activity WHERE age(backend_xid) > age(CAST(:mark AS xid))
        OR age(backend_xmin) > age(CAST(:mark AS xid)) AND coalesce(datname = current_database(), true)
    UNION ALL SELECT 1 FROM pg_replication_slots WHERE age(xmin) > age(CAST(:mark AS xid))
""")


class Postgres:
    def __init__(self, url: str) -> None:
        given = _parse(url)
        address = ":".join(str(given[part]) for part in ("host", "port") if part in given)
        self.name = f"postgresql://{address}/{given.get('dbname', '')}"
        self.engine = create_engine(
            "postgresql+psycopg://",
            connect_args=_DEFAULTS | given | {"client_encoding": "utf8"},
            isolation_level="AUTOCOMMIT",  # `_begin` says which kind of transaction it is
            pool_size=CONNECTIONS,
            max_overflow=0,
            pool_timeout=WAIT_SECONDS,
            pool_use_lifo=True,
            hide_parameters=True,
            use_native_hstore=False,
        )
        event.listen(self.engine, "connect", _configure)

    @contextmanager
    def transaction(self, write: bool, durable: bool = True) -> Iterator[Connection]:
        """A writer holds its project's lock, so it needs no snapshot, and never has to start again."""
        with self.engine.connect() as connection:
            begin = _WRITE if write else _READ
            _begin(connection, begin if durable else f"{begin}; SET LOCAL synchronous_commit = off")
            yield connection
            connection.commit()  # even for a read: a rollback makes psycopg drop its prepared statements

    def snapshot(self) -> AbstractContextManager[Connection]:
        return self.transaction(write=False)

    @contextmanager
    def migrating(self) -> Iterator[Connection]:
        with self.transaction(write=True) as connection:
            connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_SCHEMA_LOCK})")
            yield connection
            # ANALYZE would copy samples of users' text into pg_statistic, where erasure can't reach.
            connection.exec_driver_sql("ALTER TABLE contents ALTER data SET STATISTICS 0")
            # A plan that reads all of a project suits the average one, and would be ruinous for the largest.
            for name in (name for name, table in metadata.tables.items() if "project_id" in table.c):
                connection.exec_driver_sql(f"ALTER TABLE {name} ALTER project_id SET (n_distinct = 1)")

    def note_growth(self) -> None:
        """Have every process plan anew for tables that have doubled. Autovacuum takes a minute to notice."""
        with suppress(exc.DBAPIError, exc.TimeoutError), self.engine.connect() as connection:  # the write stands anyway
            for name in connection.scalars(_DOUBLED).all():
                connection.exec_driver_sql(f"ANALYZE (SKIP_LOCKED) {name}")

    def trouble(self, error: exc.DBAPIError) -> str | None:
        """What is wrong with the database, or None if the fault is in a query."""
        outages = (psycopg.OperationalError, psycopg.InterfaceError, psycopg.InternalError)
        if isinstance(error.orig, (*outages, psycopg.errors.InsufficientPrivilege)):
            return str(error.orig).partition("\n")[0]
        return None

    def scrub(self) -> None:
        """Deleted rows stay in the files until `compact`, which is too heavy to run for each erasure."""

    def compact(self) -> None:
        with self.engine.connect() as connection:
            _outlast_older_transactions(connection)
            for table in metadata.tables:
                file = select(func.pg_relation_filenode(text(f"'{table}'")))
                before = connection.scalar(file)
                connection.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {table}")
                if connection.scalar(file) == before:  # anyone else gets only a warning
                    raise Unavailable(f"Only the role that owns the tables of {self.name} can compact them.")

    def back_up(self, target: str) -> None:
        raise InvalidInput("`backup` copies a SQLite file. For PostgreSQL use `threadkeep export` or pg_dump.")


def _parse(url: str) -> dict[str, Any]:
    """No message quotes the URL: in a malformed one, any part may be a piece of the password."""
    advice = "The PostgreSQL URL can't be read. Write postgresql://USER:PASSWORD@HOST/NAME, with @ / % percent-encoded."
    try:
        given = conninfo_to_dict(url)
    except (psycopg.ProgrammingError, UnicodeError):
        raise InvalidInput(advice) from None
    ports = str(given.get("port", "")).replace(",", "")
    if ports.strip("0123456789") or any("@" in str(given.get(part)) for part in ("host", "dbname")):
        raise InvalidInput(advice)
    return given


def _configure(connection: psycopg.Connection[Any], _: Any) -> None:
    # Otherwise a statement is prepared once for each mix of small and large numbers.
    connection.adapters.register_dumper(int, Int8BinaryDumper)
    connection.prepare_threshold, connection.prepared_max = 1, 300
    connection.execute(_SESSION)


def _begin(connection: Connection, begin: str) -> None:
    """This doubles as the check that a pooled connection has outlived any restart of the server."""
    try:
        connection.exec_driver_sql(begin)
    except exc.DBAPIError as error:
        if not error.connection_invalidated:
            raise
        connection.rollback()
        connection.exec_driver_sql(begin)


def _outlast_older_transactions(connection: Connection) -> None:
    mark = connection.scalar(text("SELECT CAST(CAST(pg_current_xact_id() AS xid) AS text)"))
    deadline = time.monotonic() + WAIT_SECONDS
    while connection.execute(_OLDER, {"mark": mark}).first():
        if time.monotonic() > deadline:
            raise Unavailable(
                "An old transaction, such as an export, a dump or a query on a standby, can still see removed rows, "
                "so PostgreSQL would keep them. Let it end, and compact again."
            )
        time.sleep(0.05)
