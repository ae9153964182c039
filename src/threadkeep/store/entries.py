"""Transcript turns and state items, kept in their owner's notes space."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Any

from sqlalchemy import Select, bindparam, func, select

from threadkeep.store import contents
from threadkeep.store.schema import entries
from threadkeep.store.sql import among, ours
from threadkeep.store.transaction import Transaction

Name = tuple[object, ...]  # what makes an entry unique in its space

UNNUMBERED = 2**62  # such turns come after all that have a position


class Kind(IntEnum):
    TURN = 0
    STATE = 1
    HEARD = 2  # only a hash of words that notes were drawn from, by which to tell a replay


@dataclass(slots=True)
class Entry:
    body: dict[str, Any]
    id: int
    space_id: int
    kind: int
    path: str
    time: int
    created: int
    key: int | None = None
    other_key: int | None = None
    position: int = UNNUMBERED
    encoder: int = 0
    vectors: bytes | None = None


_c = entries.c
_COLUMNS = tuple(field.name for field in fields(Entry) if field.name in _c)
_IN_SPACES = among(_c.space_id, "spaces")
_ENTRIES = select(contents.at(_c.body_content), *_c[_COLUMNS], contents.at(_c.vectors_content))
_ENTRIES = _ENTRIES.where(ours(entries), _IN_SPACES)
_BETWEEN = _c.path.between(bindparam("first"), bindparam("last"))
_UNDER = _ENTRIES.where(_BETWEEN).order_by(_c.position.desc(), _c.time.desc(), _c.id.desc())
_PAGE = _UNDER.limit(bindparam("most")).offset(bindparam("skip"))
_TOTAL = select(func.count()).where(ours(entries), _IN_SPACES, _BETWEEN)
_BY_ID = _ENTRIES.where(among(_c.id, "ids")).order_by(_c.id)
_ANYWHERE = select(*_ENTRIES.selected_columns).where(ours(entries))
_BY_KEY = [_ANYWHERE.where(among(column, "keys")) for column in (_c.key, _c.other_key)]
_COUNTS = select(_c.kind, func.count()).where(ours(entries), _IN_SPACES).group_by(_c.kind)
_OLDER = (_IN_SPACES, _c.kind == int(Kind.TURN), _c.time < bindparam("oldest"))


def path(db: Transaction, kind: Kind, *names: str) -> str:
    """A keyed hash for each step, so that all under some names is one range, though no name is kept."""
    return "".join(f"{db.digest(kind.name, *names[:steps]):016x}" for steps in range(len(names) + 1))


def key(db: Transaction, space_id: int, name: Name) -> int:
    return db.digest(space_id, *name)


def add(db: Transaction, entry: Entry) -> None:
    stored = {
        "body_content": contents.add_json(db, entry.body),
        "vectors_content": contents.add(db, [entry.vectors])[0],
    }
    db.insert(entries, [{name: getattr(entry, name) for name in _COLUMNS} | stored])


def under(db: Transaction, spaces: Collection[int], prefix: str, limit: int = 0, offset: int = 0) -> list[Entry]:
    """Last first. With no limit, all of them."""
    return _fetch(db, _PAGE, spaces=spaces, most=limit or UNNUMBERED, skip=offset, **_range(prefix))


def total_under(db: Transaction, spaces: Collection[int], prefix: str) -> int:
    return int(db.run(_TOTAL, spaces=spaces, **_range(prefix)).scalar_one())


def load(db: Transaction, spaces: Collection[int], ids: Collection[int]) -> list[Entry]:
    return _fetch(db, _BY_ID, spaces=spaces, ids=ids)


def named(db: Transaction, spaces: Collection[int], names: Collection[Name]) -> list[Entry]:
    keys = [key(db, space, name) for space in spaces for name in names]
    return [entry for query in _BY_KEY if keys for entry in _fetch(db, query, keys=keys) if entry.space_id in spaces]


def counts(db: Transaction, spaces: Collection[int]) -> Counter[str]:
    return Counter({Kind(kind).name.lower(): n for kind, n in db.run(_COUNTS, spaces=spaces) if kind != Kind.HEARD})


def remove(db: Transaction, found: Sequence[Entry]) -> None:
    spaces, ids = {entry.space_id for entry in found}, [entry.id for entry in found]
    contents.delete_rows(db, entries, _IN_SPACES, among(_c.id, "ids"), spaces=spaces, ids=ids)


def remove_turns_before(db: Transaction, spaces: Collection[int], oldest: int) -> int:
    return contents.delete_rows(db, entries, *_OLDER, spaces=spaces, oldest=oldest)


def _range(prefix: str) -> dict[str, str]:
    return {"first": prefix, "last": f"{prefix}g"}  # the letter after the last hexadecimal digit


def _fetch(db: Transaction, query: Select[*tuple[Any, ...]], **values: Any) -> list[Entry]:
    return [Entry(contents.parse(body), *columns) for body, *columns in db.run(query, **values).all()]
