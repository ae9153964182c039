"""What a cached index must read to catch up with a space."""

from collections.abc import Collection

from sqlalchemy import bindparam, case, func, or_, select

from threadkeep.model.rows import Row
from threadkeep.store import contents
from threadkeep.store.schema import memories, removals
from threadkeep.store.sql import among, ours
from threadkeep.store.transaction import Transaction

_c = memories.c
# Readers of a group must not learn that a claim lost to something said elsewhere.
_retired = case((or_(bindparam("personal") == 1, _c.retired_by == _c.space_id), _c.retired), else_=0)
_ROWS = select(
    *_c["id", "space_id", "kind", "time", "utc_offset", "speaker", "subject"],
    func.coalesce(_c.source_id, 0),
    *_c["episode_id", "category", "importance", "first_day", "last_day", "promise"],
    func.coalesce(_c.gist, 0),
    func.coalesce(_c.expires, 0),
    _retired,
    _c.encoder,
    contents.at(_c.terms_content),
    contents.at(_c.vectors_content),
).where(ours(memories), among(_c.space_id, "spaces"), _c.version > bindparam("seen"))
_REMOVED = select(removals.c.memory_id).where(
    ours(removals), among(removals.c.space_id, "spaces"), removals.c.version > bindparam("seen")
)


def written_since(db: Transaction, space_ids: Collection[int], version: int, personal: bool) -> list[Row]:
    return list(map(Row._make, db.run(_ROWS, spaces=space_ids, seen=version, personal=int(personal)).all()))


def removed_since(db: Transaction, space_ids: Collection[int], version: int) -> list[int]:
    return list(db.run(_REMOVED, spaces=space_ids, seen=version).scalars())
