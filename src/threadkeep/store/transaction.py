"""One transaction inside one project. Every query runs through it."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from hashlib import blake2b
from typing import Any

from sqlalchemy import Connection, CursorResult, Executable, Table, update

from threadkeep.store.schema import projects, spaces
from threadkeep.store.sql import PROJECT, among, ours

_SAVE_PROJECT = update(projects).where(projects.c.id == PROJECT)
_SAVE_SPACES = update(spaces).where(ours(spaces), among(spaces.c.id, "ids"))


def clock() -> int:
    return time.time_ns() // 1000


@cache
def _insertion(table: str, names: Sequence[str], style: str) -> str:
    columns = ", ".join(f'"{name}"' for name in ("project_id", *names))
    return (
        f"INSERT INTO {table} ({columns}) VALUES ({', '.join(['?' if style == 'qmark' else '%s'] * (len(names) + 1))})"
    )


@dataclass(slots=True)
class Transaction:
    connection: Connection
    project: int = 0  # a project that does not exist reads as empty
    secret: bytes = b""
    version: int = 0  # the one that it reads, or is writing
    last_id: int = 0
    settings: Mapping[str, Any] = field(default_factory=dict)
    now: int = field(default_factory=clock)
    touched: set[int] = field(default_factory=set)  # the spaces that it changed
    touched_claims: set[int] = field(default_factory=set)  # and those whose claims it changed
    abandoned: bool = False

    def run(self, statement: Executable, /, **values: Any) -> CursorResult[*tuple[Any, ...]]:
        return self.connection.execute(statement, {**values, "project": self.project})

    def run_each(self, statement: Executable, rows: Iterable[Mapping[str, Any]]) -> None:
        if values := [{**row, "project": self.project} for row in rows]:
            self.connection.execute(statement, values)

    def insert(self, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
        """Straight to the driver, since SQLAlchemy would spend longer on each row than the database does."""
        if rows:
            names, project = tuple(rows[0]), (self.project,)
            statement = _insertion(table.name, names, self.connection.dialect.paramstyle)
            self.connection.exec_driver_sql(statement, [project + tuple(map(row.__getitem__, names)) for row in rows])

    def next_id(self) -> int:
        self.last_id += 1
        return self.last_id

    def key(self, *parts: object) -> str:
        """A keyed hash that stands for a caller's id wherever the id itself may not be kept."""
        return self._hash(parts, 16).hex()

    def digest(self, *parts: object) -> int:
        """A shorter keyed hash, for the columns that every message has."""
        return int.from_bytes(self._hash(parts, 8)) >> 1

    def touch(self, space_id: int, claims: bool) -> None:
        self.touched.add(space_id)
        if claims:
            self.touched_claims.add(space_id)

    def abandon(self) -> None:
        """Store nothing of this transaction."""
        self.abandoned = True

    def finish(self) -> None:
        if self.abandoned:
            self.connection.rollback()
            return
        self.run(_SAVE_PROJECT, version=self.version, last_id=self.last_id)
        if others := self.touched - self.touched_claims:
            self.run(_SAVE_SPACES, ids=others, version=self.version)
        if self.touched_claims:
            self.run(_SAVE_SPACES, ids=self.touched_claims, version=self.version, claims_version=self.version)

    def _hash(self, parts: Sequence[object], size: int) -> bytes:
        spelled = "".join([f"{len(text)}:{text}" for text in map(str, parts)])
        return blake2b(spelled.encode(errors="surrogatepass"), key=self.secret, digest_size=size).digest()
