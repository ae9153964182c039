"""Opening the database, and its transactions."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, bindparam, exc, select

from threadkeep.errors import Unavailable
from threadkeep.store import migrations, sqlite
from threadkeep.store.schema import projects
from threadkeep.store.transaction import Transaction

_PROJECT = select(*projects.c["id", "secret", "version", "last_id", "settings"]).where(
    projects.c.tenant == bindparam("tenant"), projects.c.name == bindparam("name")
)
# Writers take turns within a project, so its versions are committed in order and a cache can't miss one.
_LOCK_PROJECT = _PROJECT.with_for_update()


class Database:
    def __init__(self, location: str, create: bool = True) -> None:
        self.location = location
        self._engine = sqlite.open_file(location, create)
        self._write_lock = threading.Lock()  # SQLite's own wait polls, which is slow and unfair between threads
        with self.connect() as connection:
            current = migrations.is_current(connection)
        if not current:
            with self.connect(write=True) as connection:
                migrations.upgrade(connection)

    @contextmanager
    def connect(self, write: bool = False) -> Iterator[Connection]:
        """A transaction outside any project, for keys, jobs and maintenance."""
        try:
            if write:
                with self._write_lock, self._engine.begin() as connection:
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                    yield connection
            else:
                with self._engine.connect() as connection:
                    connection.exec_driver_sql("BEGIN")
                    yield connection
        except exc.DatabaseError as error:
            if type(error) not in (exc.DatabaseError, exc.OperationalError):
                raise  # a fault in a query, not in the database
            raise Unavailable(f"The database {self.location} can't be used: {error.orig}.") from error

    @contextmanager
    def read(self, tenant: str, project: str) -> Iterator[Transaction]:
        """A consistent view. Keep it short: an erasure waits for every open one."""
        with self.connect() as connection:
            yield Transaction(
                connection, *connection.execute(_PROJECT, {"tenant": tenant, "name": project}).first() or ()
            )

    @contextmanager
    def write(self, tenant: str, project: str) -> Iterator[Transaction]:
        """Durable once the block ends. The project is created on first use."""
        named = {"tenant": tenant, "name": project}
        with self.connect(write=True) as connection:
            while not (found := connection.execute(_LOCK_PROJECT, named).first()):
                fresh = {"secret": secrets.token_bytes(32), "version": 0, "last_id": 0, "settings": {}}
                connection.execute(projects.insert(), named | fresh)
            db = Transaction(connection, *found)
            db.version += 1
            yield db
            db.finish()

    def scrub(self) -> None:
        """Return once no file holds a copy of the contents that were destroyed so far."""
        sqlite.empty_log(self._engine, self._write_lock)

    def compact(self) -> None:
        with self._write_lock:
            sqlite.compact(self._engine)
        self.scrub()

    def close(self) -> None:
        self._engine.dispose()
