"""Opening the database, and its transactions."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, bindparam, exc, select

from threadkeep.errors import InvalidInput, Unavailable
from threadkeep.store import migrations
from threadkeep.store.schema import projects
from threadkeep.store.sql import insert_if_new
from threadkeep.store.sqlite import SQLite
from threadkeep.store.transaction import Transaction

if TYPE_CHECKING:
    from threadkeep.store.postgres import Postgres

SMALL_PROJECT = 1000  # rows, for which any plan will do

_PROJECT = select(*projects.c["id", "secret", "version", "last_id", "settings"]).where(
    projects.c.tenant == bindparam("tenant"), projects.c.name == bindparam("name")
)
# Writers take turns within a project, so its versions are committed in order and a cache can't miss one.
_LOCK_PROJECT = _PROJECT.with_for_update()


class Database:
    def __init__(self, location: str, create: bool = True) -> None:
        self._backend = _backend(location, create)
        self.is_file = isinstance(self._backend, SQLite)
        self.name = self._backend.name  # holds no password
        try:
            with self.connect() as connection:
                revision = migrations.revision(connection)
            if revision is None and not create:
                raise Unavailable(f"The database {self.name} is empty. `threadkeep import` fills it.")
            if revision != migrations.LATEST:
                with self._explained(), self._backend.migrating() as connection:
                    migrations.upgrade(connection)
        except Unavailable:
            self.close()
            raise

    @contextmanager
    def connect(self, write: bool = False, durable: bool = True) -> Iterator[Connection]:
        """A transaction outside any project, for keys, jobs and maintenance."""
        with self._explained(), self._backend.transaction(write, durable) as connection:
            yield connection

    @contextmanager
    def read(self, tenant: str, project: str) -> Iterator[Transaction]:
        """A consistent view. Keep it short: an erasure waits for every open one."""
        with self.connect() as connection:
            yield Transaction(
                connection, *connection.execute(_PROJECT, {"tenant": tenant, "name": project}).first() or ()
            )

    @contextmanager
    def write(self, tenant: str, project: str, durable: bool = True) -> Iterator[Transaction]:
        """The project is created on first use. Work that can be redone need not be `durable`, which saves a sync."""
        # Caches outlive a crash of PostgreSQL, and would be wrong about a version that it lost and then used again.
        with self.connect(write=True, durable=durable or not self.is_file) as connection:
            db = lock_project(connection, tenant, project)
            db.version += 1
            size = max(db.last_id, SMALL_PROJECT).bit_length()
            yield db
            db.finish()
        if db.last_id.bit_length() > size:
            self.note_growth()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """A consistent view of every project, which may stay open for long."""
        with self._explained(), self._backend.snapshot() as connection:
            yield connection

    def note_growth(self) -> None:
        self._backend.note_growth()

    def scrub(self) -> None:
        """On SQLite, return once no file holds a copy of the contents that were destroyed so far."""
        with self._explained():
            self._backend.scrub()

    def compact(self) -> None:
        """Write the tables anew, without what was removed."""
        with self._explained():
            self._backend.compact()

    def back_up(self, target: Path) -> None:
        self._backend.back_up(str(target))

    def close(self) -> None:
        self._backend.engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except exc.TimeoutError as error:
            raise Unavailable(f"The database {self.name} is too busy: no connection came free.") from error
        except exc.DBAPIError as error:
            if trouble := self._backend.trouble(error):
                raise Unavailable(f"The database {self.name} can't be used: {trouble}.") from error
            raise


def lock_project(connection: Connection, tenant: str, project: str) -> Transaction:
    named = {"tenant": tenant, "name": project}
    while not (found := connection.execute(_LOCK_PROJECT, named).first()):
        fresh = {"secret": secrets.token_bytes(32), "version": 0, "last_id": 0, "settings": {}}
        insert_if_new(connection, projects, named | fresh)  # another writer may be creating it too
    return Transaction(connection, *found)


def _backend(location: str, create: bool) -> "SQLite | Postgres":
    if "://" not in location:
        return SQLite(location, create)
    if not location.startswith(("postgresql://", "postgres://")):
        raise InvalidInput("A database is the path of a SQLite file, or a URL that starts with postgresql://.")
    try:
        from threadkeep.store.postgres import Postgres
    except ImportError as error:
        raise Unavailable("PostgreSQL needs its driver: pip install 'threadkeep[postgres]'.") from error
    return Postgres(location)
