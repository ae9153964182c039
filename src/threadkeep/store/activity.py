"""Counting messages by day and by episode."""

from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from sqlalchemy import BigInteger, func, literal_column, select

from threadkeep.model.rows import MESSAGE
from threadkeep.store.schema import memories
from threadkeep.store.sql import among, ours
from threadkeep.store.transaction import Transaction

_c = memories.c
# Counted from the year 1, since SQL rounds a negative quotient up. Spelled out, so that GROUP BY sees one expression.
_DAY = literal_column(
    f"(time + (utc_offset + {date(1970, 1, 1).toordinal() * 86400}) * 1000000) / 86400000000", BigInteger
)
_STRETCHES = (
    select(_DAY, _c.episode_id, func.count(), func.min(_c.time))
    .where(ours(memories), among(_c.space_id, "spaces"), _c.kind == MESSAGE)
    .group_by(_DAY, _c.episode_id)
)


class Stretch(NamedTuple):
    """The messages of one episode on one local day."""

    day: date
    episode_id: int  # 0 for those that are in none yet
    messages: int
    first_time: int


def stretches(db: Transaction, space_ids: Collection[int]) -> list[Stretch]:
    return [Stretch(date.fromordinal(day), *rest) for day, *rest in db.run(_STRETCHES, spaces=space_ids).all()]
