"""Text, terms, vectors and callers' ids: appended once, and overwritten in place when they must go.

SQLite leaves copies of a row behind when it moves rows between pages, even with `secure_delete`. It never moves
the rows of a table that only grows at its end, so zeroing one there, at the same length, destroys the only copy.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import ColumnElement, FromClause, Table, delete, false, func, select, update

from threadkeep.store.schema import contents
from threadkeep.store.sql import among, ours, row
from threadkeep.store.transaction import Transaction

NONE = 0

_CHOSEN = (ours(contents), among(contents.c.id, "ids"))
_ZERO = update(contents).where(*_CHOSEN).values(live=false(), data=func.zeroblob(func.length(contents.c.data)))
_DELETE = delete(contents).where(*_CHOSEN)


def at(pointer: ColumnElement[Any]) -> ColumnElement[Any]:
    """The bytes that a `*_content` column points to, as a column of a query."""
    stored = contents.alias()
    return select(stored.c.data).where(row(stored, pointer)).correlate_except(stored).scalar_subquery()


def add(db: Transaction, values: Sequence[bytes | None]) -> list[int]:
    ids = [NONE if value is None else db.next_id() for value in values]
    db.insert(contents, [{"id": id, "live": True, "data": data} for id, data in zip(ids, values, strict=True) if id])
    return ids


def add_json(db: Transaction, value: Any) -> int:
    return add(db, [None if value is None else to_json(value)])[0]


def parse(data: bytes | None) -> Any:
    return from_json(data) if data else None


def destroy(db: Transaction, ids: Iterable[int]) -> None:
    if stored := [id for id in ids if id != NONE]:
        db.run(_ZERO if db.connection.dialect.name == "sqlite" else _DELETE, ids=stored)


def delete_rows(db: Transaction, table: Table, *conditions: ColumnElement[bool], **values: Any) -> int:
    """Delete rows of any table together with the contents that they point to. Returns how many there were."""
    deleted = delete(table).where(ours(table), *conditions).returning(table.c.project_id, *pointers(table))
    rows = db.run(deleted, **values).all()
    destroy(db, [pointer for _, *row_pointers in rows for pointer in row_pointers])
    return len(rows)


def pointers(table: FromClause) -> list[ColumnElement[Any]]:
    return [column for column in table.c if column.name.endswith("_content")]
