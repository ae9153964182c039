"""What people have corrected. It is kept on the source's span, so it outlives any one extraction."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select

from threadkeep.model.claims import Span
from threadkeep.store.schema import corrections, tombstones
from threadkeep.store.sql import among, ours
from threadkeep.store.transaction import Transaction


class Correction(NamedTuple):
    source_id: int
    span_start: int
    span_end: int
    conflict_id: int = 0  # the one that it lost; 0 if it was rejected
    retired_by: int = 0
    time: int = 0

    @property
    def span(self) -> Span:
        return self.span_start, self.span_end


_OF_SOURCES = select(*corrections.c[Correction._fields]).where(ours(corrections), among(corrections.c.source_id, "ids"))
_CLEAR = delete(corrections).where(ours(corrections), among(corrections.c.source_id, "ids"))
_UNDO = delete(corrections).where(ours(corrections), corrections.c.conflict_id == bindparam("conflict"))
_UNDO_SOURCES = _UNDO.returning(corrections.c.source_id)
_CHOSEN_TOMBSTONES = (ours(tombstones), among(tombstones.c.digest, "digests"))
_BURIED = select(tombstones.c.digest, tombstones.c.time).where(*_CHOSEN_TOMBSTONES)
_UNBURY = delete(tombstones).where(*_CHOSEN_TOMBSTONES)


def of_sources(db: Transaction, source_ids: Collection[int]) -> dict[int, list[Correction]]:
    found = defaultdict(list)
    for correction in map(Correction._make, db.run(_OF_SOURCES, ids=source_ids)):
        found[correction.source_id].append(correction)
    return found


def rejected(db: Transaction, source_ids: Collection[int]) -> Mapping[int, tuple[Span, ...]]:
    found = of_sources(db, source_ids)
    return {source: tuple(each.span for each in found[source] if not each.conflict_id) for source in source_ids}


def add(db: Transaction, new: Collection[Correction]) -> None:
    source_ids = {correction.source_id for correction in new}
    kept = [correction for found in of_sources(db, source_ids).values() for correction in found]
    replace(db, source_ids, [*new, *kept])


def replace(db: Transaction, source_ids: Collection[int], new: Iterable[Correction]) -> None:
    db.run(_CLEAR, ids=source_ids)
    db.insert(corrections, list({correction[:4]: correction._asdict() for correction in new}.values()))


def undo(db: Transaction, conflict_id: int) -> set[int]:
    """Take back what a conflict retired, and return the sources that it was on."""
    return set(db.run(_UNDO_SOURCES, conflict=conflict_id).scalars())


def bury(db: Transaction, digests: Collection[int]) -> None:
    db.run(_UNBURY, digests=digests)
    db.insert(tombstones, [{"digest": digest, "time": db.now} for digest in set(digests)])


def buried(db: Transaction, digests: Collection[int]) -> dict[int, int]:
    """When each of these was forgotten or erased, if it was."""
    return dict(db.run(_BURIED, digests=digests).all())
