"""The messages of MemCells, open or closed, and the episodes that close them."""

from collections.abc import Collection

from sqlalchemy import BigInteger, bindparam, select

from threadkeep.model.rows import EPISODE, MESSAGE
from threadkeep.store.records import RECORDS, Record, fetch
from threadkeep.store.schema import memories
from threadkeep.store.sql import among, ours
from threadkeep.store.transaction import Transaction

_c = memories.c
_PERSON = bindparam("person", type_=BigInteger)
_SPOKEN = (ours(memories), among(_c.space_id, "spaces"), _c.kind == MESSAGE, _c.speaker == _PERSON)
_HAS_SPOKEN = select(_c.id).where(*_SPOKEN).limit(1)
_PENDING = RECORDS.where(among(_c.queue, "spaces"), _c.kind == MESSAGE, (_PERSON == 0) | (_c.speaker == _PERSON))
_PENDING = _PENDING.order_by(_c.time, _c.id).limit(bindparam("most", type_=BigInteger))
_LATEST = select(_c.id).where(ours(memories), _c.space_id == bindparam("space")).order_by(_c.time.desc(), _c.id.desc())
_episodes = _LATEST.where(_c.kind == EPISODE).limit(100).subquery()
_FRESH = select(_episodes.c.id).where(_episodes.c.id > _LATEST.where(_c.kind == MESSAGE).limit(1).scalar_subquery())


def has_spoken(db: Transaction, space_id: int, person: int) -> bool:
    return db.run(_HAS_SPOKEN, spaces=[space_id], person=person).first() is not None


def pending(db: Transaction, space_ids: Collection[int], speaker: int | None, most: int) -> list[Record]:
    """The messages that wait for an episode, oldest first."""
    return fetch(db, _PENDING, spaces=space_ids, person=speaker or 0, most=most)


def closed_since_last_message(db: Transaction, space_id: int) -> list[int]:
    """The ids of a group's latest episodes, where they were stored after its latest message."""
    return list(db.run(_FRESH, space=space_id).scalars())
