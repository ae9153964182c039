"""Updates and contradictions between claims, and the conflicts that gather the contradictions."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, func, select, update

from threadkeep.model.claims import Change
from threadkeep.store import contents
from threadkeep.store.schema import conflicts, links
from threadkeep.store.sql import among, ours, row
from threadkeep.store.transaction import Transaction


class Link(NamedTuple):
    claim_id: int
    other_id: int
    conflict_id: int  # 0 where the other claim updates this one
    space_id: int
    other_space_id: int
    change: Change | None
    time: int
    resolved: int | None = None  # when its conflict was

    @property
    def is_open(self) -> bool:
        return bool(self.conflict_id) and self.resolved is None


class StoredConflict(NamedTuple):
    id: int
    subject: int
    created: int
    resolved: int | None
    winner_id: int | None
    body_content: int
    body: dict[str, Any]  # the caller's resolution and note


_STORED = Link._fields[:-1]
_WITH_CONFLICT = links.outerjoin(conflicts, row(conflicts, links.c.conflict_id))
_LINKS = select(*links.c[_STORED], conflicts.c.resolved).select_from(_WITH_CONFLICT).where(ours(links))
_OF_CLAIMS = _LINKS.where(among(links.c.claim_id, "ids"))
_OF_CONFLICTS = _LINKS.where(among(links.c.conflict_id, "ids"))
_WITHIN = _LINKS.where(among(links.c.space_id, "spaces"), among(links.c.other_space_id, "spaces"))
_CONFLICTS = select(*conflicts.c[StoredConflict._fields[:-1]], contents.at(conflicts.c.body_content))
_CONFLICTS = _CONFLICTS.where(ours(conflicts), among(conflicts.c.id, "ids"))
_SETTLE = update(conflicts).where(row(conflicts, bindparam("conflict")))
_UNLINKED = ~select(links.c.claim_id).where(ours(links), links.c.conflict_id == conflicts.c.id).exists()
_RESOLVED = select(conflicts.c.id).where(row(conflicts, links.c.conflict_id), conflicts.c.resolved.is_not(None))
_UPDATES_BY = (
    delete(links)
    .where(ours(links), among(links.c.other_id, "ids"), links.c.conflict_id == 0)
    .returning(links.c.space_id)
)
_ANY = select(func.count()).select_from(
    select(links.c.claim_id)
    .where(ours(links), among(links.c.claim_id, "ids"))
    .union_all(select(links.c.claim_id).where(ours(links), among(links.c.other_id, "ids")))
    .subquery()
)


def add(db: Transaction, new: Sequence[Link]) -> None:
    db.insert(links, [dict(zip(_STORED, link, strict=False)) for link in new])
    _touch(db, (link.space_id for link in new))


def of_claims(db: Transaction, claim_ids: Collection[int]) -> list[Link]:
    return list(map(Link._make, db.run(_OF_CLAIMS, ids=claim_ids).all())) if claim_ids else []


def of_conflicts(db: Transaction, conflict_ids: Collection[int]) -> list[Link]:
    return list(map(Link._make, db.run(_OF_CONFLICTS, ids=conflict_ids).all()))


def within(db: Transaction, space_ids: Collection[int]) -> list[Link]:
    return list(map(Link._make, db.run(_WITHIN, spaces=space_ids).all()))


def remove_updates_by(db: Transaction, claim_ids: Collection[int]) -> None:
    if claim_ids:
        _touch(db, db.run(_UPDATES_BY, ids=claim_ids).scalars())


def remove_unresolved(db: Transaction, claim_ids: Collection[int]) -> None:
    """Take back what was worked out for these claims, but nothing that a person decided."""
    _remove(db, claim_ids, ~_RESOLVED.exists())


def remove(db: Transaction, claim_ids: Collection[int]) -> None:
    # The note on a resolution may quote a side, so it goes with any of them.
    for conflict in load_conflicts(db, _remove(db, claim_ids)).values():
        settle(db, conflict, conflict.resolved, conflict.winner_id, None)


def _remove(db: Transaction, claim_ids: Collection[int], *conditions: ColumnElement[bool]) -> set[int]:
    if not claim_ids or not db.run(_ANY, ids=claim_ids).scalar_one():
        return set()
    affected = set()
    for end in (links.c.claim_id, links.c.other_id):
        removal = delete(links).where(ours(links), among(end, "ids"), *conditions)
        for conflict_id, space_id in db.run(removal.returning(links.c.conflict_id, links.c.space_id), ids=claim_ids):
            affected.add(conflict_id)
            db.touch(space_id, claims=True)
    contents.delete_rows(db, conflicts, among(conflicts.c.id, "ids"), _UNLINKED, ids=affected)
    return affected


def open_conflict(db: Transaction, subject: int) -> int:
    conflict_id = db.next_id()
    db.insert(conflicts, [{"id": conflict_id, "subject": subject, "created": db.now, "body_content": contents.NONE}])
    return conflict_id


def load_conflicts(db: Transaction, ids: Collection[int]) -> dict[int, StoredConflict]:
    rows = db.run(_CONFLICTS, ids=ids).all() if ids else []
    return {found.id: StoredConflict._make([*found[:-1], contents.parse(found[-1]) or {}]) for found in rows}


def settle(
    db: Transaction, conflict: StoredConflict, resolved: int | None, winner_id: int | None, body: dict[str, Any] | None
) -> None:
    contents.destroy(db, [conflict.body_content])
    db.run(
        _SETTLE, conflict=conflict.id, resolved=resolved, winner_id=winner_id, body_content=contents.add_json(db, body)
    )
    _touch(db, (link.space_id for link in of_conflicts(db, [conflict.id])))


def _touch(db: Transaction, space_ids: Iterable[int]) -> None:
    for space_id in space_ids:
        db.touch(space_id, claims=True)
