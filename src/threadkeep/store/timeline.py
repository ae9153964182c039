"""A group's messages in order, and the records that wait for the worker."""

from collections.abc import Collection, Iterable

from sqlalchemy import BigInteger, bindparam, func, select, tuple_, update

from threadkeep.model.rows import MESSAGE, NOTE
from threadkeep.store.records import RECORDS, WITH_VECTORS, Position, Record, Stage, fetch
from threadkeep.store.schema import memories
from threadkeep.store.sql import among, ours
from threadkeep.store.transaction import Transaction

END: Position = (2**62, 0)

_ORDER = (memories.c.time, memories.c.id)
_BACKWARDS = (memories.c.time.desc(), memories.c.id.desc())
_HERE = tuple_(bindparam("at", type_=BigInteger), bindparam("row", type_=BigInteger))
_STOP = tuple_(bindparam("stop_at", type_=BigInteger), bindparam("stop_row", type_=BigInteger))
_MESSAGES = (memories.c.space_id == bindparam("space"), memories.c.kind == MESSAGE)
_MOST = bindparam("most", type_=BigInteger)

_BEFORE = RECORDS.where(*_MESSAGES, tuple_(*_ORDER) < _HERE).order_by(*_BACKWARDS).limit(_MOST)
_AFTER = RECORDS.where(*_MESSAGES, tuple_(*_ORDER) > _HERE).order_by(*_ORDER).limit(1)
_BETWEEN = WITH_VECTORS.where(*_MESSAGES, tuple_(*_ORDER) >= _HERE, tuple_(*_ORDER) < _STOP)
_BETWEEN = _BETWEEN.order_by(*_ORDER).limit(_MOST)
_WAITING = WITH_VECTORS.where(memories.c.queue == bindparam("space"), memories.c.stage == bindparam("at_stage"))
_WAITING = _WAITING.order_by(*_ORDER).limit(_MOST)
_BACKLOG = select(memories.c.queue, memories.c.stage, func.count())
_BACKLOG = _BACKLOG.where(ours(memories), among(memories.c.queue, "spaces")).group_by(
    memories.c.queue, memories.c.stage
)
_STAGES = select(
    *(
        select(memories.c.id)
        .where(ours(memories), memories.c.queue == bindparam("space"), memories.c.stage == stage.value)
        .exists()
        for stage in Stage
    )
)
_READ_AGAIN = (
    update(memories)
    .where(ours(memories), memories.c.space_id == bindparam("space"), memories.c.kind.between(MESSAGE, NOTE))
    .values(queue=memories.c.space_id, stage=Stage.READ.value, version=bindparam("written"))
)


def before(db: Transaction, space_id: int, position: Position, most: int = 1) -> list[Record]:
    """The messages just before a position, oldest first."""
    return fetch(db, _BEFORE, space=space_id, at=position[0], row=position[1], most=most)[::-1]


def following(db: Transaction, space_id: int, positions: Iterable[Position]) -> list[Record]:
    """The next message after each of the positions."""
    found: list[Record] = []
    for position in sorted(positions):
        if found and position < found[-1].position:
            continue
        if not (after := fetch(db, _AFTER, space=space_id, at=position[0], row=position[1])):
            break
        found += after
    return found


def between(db: Transaction, space_id: int, first: Position, stop: Position, most: int) -> list[Record]:
    bounds = {"at": first[0], "row": first[1], "stop_at": stop[0], "stop_row": stop[1]}
    return fetch(db, _BETWEEN, space=space_id, most=most, **bounds)


def waiting(db: Transaction, space_id: int, stage: Stage, most: int) -> list[Record]:
    return fetch(db, _WAITING, space=space_id, at_stage=stage.value, most=most)


def stages(db: Transaction, space_id: int) -> set[Stage]:
    """The stages at which something waits for a space's job."""
    return {stage for stage, found in zip(Stage, db.run(_STAGES, space=space_id).one(), strict=True) if found}


def backlog(db: Transaction, space_ids: Collection[int], *wanted: Stage) -> dict[int, int]:
    counts = dict.fromkeys(space_ids, 0)
    for space_id, stage, count in db.run(_BACKLOG, spaces=space_ids):
        counts[space_id] += count if stage in wanted else 0
    return counts


def read_again(db: Transaction, space_id: int) -> None:
    db.run(_READ_AGAIN, space=space_id, written=db.version)
    db.touched.add(space_id)
