"""What only SQLite needs: its file, its settings and its write-ahead log."""

import sqlite3
import time
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event

from threadkeep.errors import Unavailable

WAIT_SECONDS = 60


def open_file(location: str, create: bool) -> Engine:
    path = Path(location).expanduser().resolve()
    try:
        if not path.exists():
            if not create:
                raise Unavailable(f"There is no database at {path}. `threadkeep import` makes one.")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)  # SQLite gives its other files the same mode
    except OSError as error:
        raise Unavailable(f"The database {location} can't be created: {error.strerror}.") from error
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": WAIT_SECONDS, "isolation_level": None},
        pool_size=8,
        max_overflow=-1,
        pool_use_lifo=True,  # the last connection used has the warmest page cache
        hide_parameters=True,
    )
    event.listen(engine, "connect", _configure)
    return engine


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


def empty_log(engine: Engine, write_lock: AbstractContextManager[Any]) -> None:
    """Move the log into the file and truncate it, in short tries so that other writers are not held up."""
    deadline = time.monotonic() + WAIT_SECONDS
    with engine.connect() as connection:
        connection.exec_driver_sql("PRAGMA busy_timeout = 50")
        try:
            while time.monotonic() < deadline:
                with write_lock:
                    if not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy:
                        return
                time.sleep(0.01)
        finally:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000}")
    raise Unavailable(
        "The memories are removed, but another program keeps a read open on the database, so its files still hold "
        "their bytes. Close that program and repeat the request."
    )


def compact(engine: Engine) -> None:
    with engine.connect() as connection:
        # Deleting moves live rows between pages and so leaves copies; the VACUUM writes a file without them.
        connection.exec_driver_sql("DELETE FROM contents WHERE NOT live")
        connection.exec_driver_sql("PRAGMA temp_store = FILE")
        connection.exec_driver_sql("VACUUM")
        connection.invalidate()
