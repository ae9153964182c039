"""What only SQLite needs: its file, its settings and its write-ahead log."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, StaticPool, create_engine, event, exc

from threadkeep.errors import Unavailable

WAIT_SECONDS = 60
COPY_PAGES = 2000  # between two looks for a waiting erasure: a few milliseconds
COPY_TRIES = 20

_DAMAGED = "it is damaged, or is no database. Restore a backup"
_TROUBLES = {
    sqlite3.SQLITE_FULL: "its disk is full",
    sqlite3.SQLITE_READONLY: "it or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "it can't be opened. Check that it is a file, and that you may write to it and its folder",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}


class _ErasureWaits(Exception):
    pass


class SQLite:
    def __init__(self, location: str, create: bool) -> None:
        self.name = location
        self._path = Path(location).expanduser().resolve()
        try:
            if not self._path.exists():
                if not create:
                    raise Unavailable(f"There is no database at {self._path}. `threadkeep import` makes one.")
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.touch(mode=0o600)  # SQLite gives its other files the same mode
        except OSError as error:
            raise Unavailable(f"The database {location} can't be created: {error.strerror}.") from error
        self.engine = create_engine(
            URL.create("sqlite", database=str(self._path)),
            connect_args={"timeout": WAIT_SECONDS, "isolation_level": None},
            pool_size=8,
            max_overflow=-1,
            pool_use_lifo=True,  # the last connection used has the warmest page cache
            hide_parameters=True,
        )
        event.listen(self.engine, "connect", _configure)
        self._write_lock = threading.Lock()  # SQLite's own wait polls, which is slow and unfair between threads

    @contextmanager
    def transaction(self, write: bool, durable: bool = True) -> Iterator[Connection]:
        with self._write_lock if write else nullcontext(), self.engine.connect() as connection:
            if write:
                _sync(connection, durable)
            connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
            yield connection
            connection.commit()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """A copy in a temporary file without a name, so that not even a crash leaves it behind."""
        with (
            closing(self._copy("")) as copy,
            create_engine("sqlite://", creator=lambda: copy, poolclass=StaticPool).connect() as connection,
        ):
            yield connection

    def migrating(self) -> AbstractContextManager[Connection]:
        return self.transaction(write=True)

    def note_growth(self) -> None:
        """Without statistics, its plans don't depend on the size of a table."""

    def trouble(self, error: exc.DBAPIError) -> str | None:
        """What is wrong with the database, or None if the fault is in a query."""
        if type(error.orig) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
            return None
        return _TROUBLES.get(getattr(error.orig, "sqlite_errorcode", 0) & 0xFF, str(error.orig))

    def scrub(self) -> None:
        """Move the log into the file and truncate it, in short tries so that other writers are not held up."""
        deadline = time.monotonic() + WAIT_SECONDS
        with self.engine.connect() as connection:
            while time.monotonic() < deadline:
                if _emptied_log(connection, self._write_lock):
                    return
                with self._write_lock:  # a copy that is under way sees this number change, and gives way
                    connection.exec_driver_sql(f"PRAGMA user_version = {time.time_ns() % 2**31}")
                time.sleep(0.01)
        raise Unavailable(
            "The memories are removed, but another program keeps a read open on the database, so its files still hold "
            "their bytes. Close that program and repeat the request."
        )

    def compact(self) -> None:
        with self._write_lock, self.engine.connect() as connection:
            # Deleting moves live rows between pages and so leaves copies; the VACUUM writes a file without them.
            connection.exec_driver_sql("DELETE FROM contents WHERE NOT live")
            connection.exec_driver_sql("PRAGMA temp_store = FILE")
            connection.exec_driver_sql("VACUUM")
            connection.invalidate()
        self.scrub()

    def back_up(self, target: str) -> None:
        self._copy(target).close()

    def _copy(self, target: str) -> sqlite3.Connection:
        """Copy the pages of one moment. That takes an open read, so it starts again whenever an erasure waits."""
        for _ in range(COPY_TRIES):
            copy = sqlite3.connect(target)
            try:
                with suppress(_ErasureWaits):
                    self._copy_once(copy)
                    return copy
            except sqlite3.Error as error:
                copy.close()
                raise Unavailable(f"The database {self.name} can't be copied: {error}.") from error
            copy.close()
            time.sleep(0.1)
        raise Unavailable(f"Erasures interrupted the copy {COPY_TRIES} times. Try again when there are fewer.")

    def _copy_once(self, copy: sqlite3.Connection) -> None:
        with (
            closing(sqlite3.connect(self._path, WAIT_SECONDS, isolation_level=None)) as source,
            closing(sqlite3.connect(self._path, WAIT_SECONDS)) as latest,
        ):
            source.execute("BEGIN")
            seen = source.execute("PRAGMA user_version").fetchall()

            def give_way(*_: int) -> None:
                if latest.execute("PRAGMA user_version").fetchall() != seen:
                    raise _ErasureWaits

            copy.execute("PRAGMA synchronous = OFF")  # the caller syncs it, once the read has ended
            source.backup(copy, pages=COPY_PAGES, progress=give_way)


def _configure(connection: sqlite3.Connection, _: Any) -> None:
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            # When two processes open a new file at once, SQLite refuses one of them without waiting.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    for setting in ("synchronous = FULL", "secure_delete = ON", "temp_store = MEMORY", "cache_size = -8000"):
        connection.execute(f"PRAGMA {setting}")


def _sync(connection: Connection, durable: bool) -> None:
    if connection.info.get("durable", True) != durable:
        connection.exec_driver_sql(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        connection.info["durable"] = durable


def _emptied_log(connection: Connection, write_lock: threading.Lock) -> bool:
    connection.exec_driver_sql("PRAGMA busy_timeout = 50")
    try:
        with write_lock:
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000}")
