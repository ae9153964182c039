"""Writing records, and finding them by their keys."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from operator import attrgetter
from typing import Any

from pydantic_core import to_json
from sqlalchemy import bindparam, func, select, update

from threadkeep.model.rows import FACT, FORESIGHT, KINDS
from threadkeep.store import contents
from threadkeep.store.records import COLUMNS, RECORDS, WITH_VECTORS, Record, fetch
from threadkeep.store.schema import corrections, memories, removals, revisions
from threadkeep.store.sql import among, ours, row
from threadkeep.store.transaction import Transaction

_PARTS = ("body", "terms", "vectors")
_columns_of = attrgetter(*COLUMNS)
_BOOKKEEPING = {"id", "version", "created", "updated", *(f"{part}_content" for part in _PARTS)}
_DERIVED = (*_PARTS, *(name for name in COLUMNS if name not in _BOOKKEEPING))

IS_CLAIM = memories.c.kind.between(FACT, FORESIGHT)
_IDS = among(memories.c.id, "ids")
_CHANGE = update(memories).where(row(memories, bindparam("row")))
_BY_ID = RECORDS.where(_IDS)
_BY_ID_WITH_VECTORS = WITH_VECTORS.where(_IDS)
_VERSIONS = select(memories.c.id, memories.c.version).where(ours(memories), _IDS)
_CLAIMS_OF = RECORDS.where(among(memories.c.source_id, "ids"), IS_CLAIM)
_BY_REF = RECORDS.where(among(memories.c.ref, "refs"))
_BY_GIST = RECORDS.where(among(memories.c.gist, "gists"))
_IN_SPACES = (ours(memories), among(memories.c.space_id, "spaces"))
_IDS_IN_SPACES = select(memories.c.id).where(*_IN_SPACES)
_COUNTS = select(memories.c.space_id, memories.c.kind, func.count()).where(*_IN_SPACES)
_COUNTS = _COUNTS.group_by(memories.c.space_id, memories.c.kind)


def add(db: Transaction, records: Sequence[Record]) -> None:
    stored = iter(contents.add(db, [data for new in records for data in (to_json(new.body), new.terms, new.vectors)]))
    for record in records:
        record.body_content, record.terms_content, record.vectors_content = next(stored), next(stored), next(stored)
        record.version, record.created, record.updated = db.version, db.now, db.now
        db.touch(record.space_id, record.is_claim)
    db.insert(memories, [dict(zip(COLUMNS, _columns_of(record), strict=True)) for record in records])


def change(db: Transaction, changes: Iterable[tuple[Record, dict[str, Any]]]) -> None:
    """Set some fields of each record, in the store and on the object. Replaced contents are destroyed."""
    by_fields = defaultdict(list)
    for record, values in changes:
        for name, value in {**values, "version": db.version}.items():
            setattr(record, name, value)
        by_fields[tuple(values)].append(record)
        db.touch(record.space_id, record.is_claim)
    for names, records in by_fields.items():
        columns = [_replace_part(db, records, name) if name in _PARTS else name for name in (*names, "version")]
        db.run_each(_CHANGE, ({"row": each.id} | {name: getattr(each, name) for name in columns} for each in records))


def _replace_part(db: Transaction, records: Sequence[Record], part: str) -> str:
    pointer = f"{part}_content"
    contents.destroy(db, [getattr(record, pointer) for record in records])
    values = [to_json(record.body) if part == "body" else getattr(record, part) for record in records]
    for record, content in zip(records, contents.add(db, values), strict=True):
        setattr(record, pointer, content)
    return pointer


def remove(db: Transaction, records: Collection[Record]) -> None:
    spaces = {record.id: record.space_id for record in records}
    _delete(db, spaces)
    db.insert(removals, [{"space_id": space, "version": db.version, "memory_id": id} for id, space in spaces.items()])
    for record in records:
        db.touch(record.space_id, record.is_claim)


def remove_all(db: Transaction, space_ids: Collection[int]) -> None:
    _delete(db, db.run(_IDS_IN_SPACES, spaces=space_ids).scalars().all())


def _delete(db: Transaction, ids: Collection[int]) -> None:
    if ids:
        for column in (memories.c.id, corrections.c.source_id, revisions.c.note_id):
            contents.delete_rows(db, column.table, among(column, "ids"), ids=ids)


def load(db: Transaction, ids: Collection[int], vectors: bool = False) -> dict[int, Record]:
    found = fetch(db, _BY_ID_WITH_VECTORS if vectors else _BY_ID, ids=ids) if ids else []
    return {record.id: record for record in found}


def unchanged(db: Transaction, records: Collection[Record]) -> set[int]:
    """The ids of those that nobody has changed or removed since they were read."""
    current = dict(db.run(_VERSIONS, ids=[record.id for record in records]).all())
    return {record.id for record in records if current.get(record.id) == record.version}


def claims_of(db: Transaction, source_ids: Collection[int]) -> dict[int, list[Record]]:
    claims: dict[int, list[Record]] = {source_id: [] for source_id in source_ids}
    for claim in sorted(fetch(db, _CLAIMS_OF, ids=source_ids) if source_ids else [], key=attrgetter("span")):
        claims[claim.source_id or 0].append(claim)
    return claims


def with_ref(db: Transaction, refs: Collection[int]) -> list[Record]:
    return fetch(db, _BY_REF, refs=refs)


def with_gist(db: Transaction, gists: Collection[int]) -> list[Record]:
    return sorted(fetch(db, _BY_GIST, gists=gists), key=attrgetter("position")) if gists else []


def counts(db: Transaction, space_ids: Collection[int]) -> dict[int, Counter[str]]:
    """How many memories of each kind each space holds."""
    found: dict[int, Counter[str]] = {space_id: Counter() for space_id in space_ids}
    for space_id, kind, count in db.run(_COUNTS, spaces=space_ids):
        found[space_id][KINDS[kind]] = count
    return found


def derived_fields(record: Record) -> dict[str, Any]:
    """The changes that put a newly derived record in the place of a stored one, which keeps its id."""
    return {name: getattr(record, name) for name in _DERIVED}
