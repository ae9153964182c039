"""A stored message, note, episode or claim."""

from dataclasses import dataclass, fields
from datetime import date, datetime, timedelta, timezone
from enum import IntEnum
from typing import Any

from sqlalchemy import Select, select

from threadkeep.model.claims import Change, Span
from threadkeep.model.rows import FACT, FORESIGHT, from_micros
from threadkeep.store import contents
from threadkeep.store.schema import memories
from threadkeep.store.sql import ours
from threadkeep.store.transaction import Transaction

Position = tuple[int, int]  # time, then id: the order of a group's messages


class Stage(IntEnum):
    """What the worker still has to do with a record."""

    DONE = 0
    READ = 1  # encode a message or note, and draw its claims
    CUT = 2  # put a message into a MemCell
    LINK = 3  # compare a claim with its subject's others
    RELINK = 4  # look again for the foresight that a claim updates


@dataclass(slots=True)
class Record:
    """The columns of `schema.memories`, with the contents that they point to. Zero stands for "none"."""

    body: dict[str, Any]  # the text, and whatever else erasure must reach
    id: int
    space_id: int
    kind: int
    time: int
    utc_offset: int
    speaker: int = 0
    subject: int = 0
    source_id: int | None = None
    episode_id: int = 0
    span_start: int = 0
    span_end: int = 0
    category: int = 0
    importance: float = 0.5
    first_day: int = 0
    last_day: int = 0
    promise: bool = False
    change: Change | None = None
    ref: int | None = None
    digest: int = 0
    gist: int | None = None
    expires: int | None = None
    retired: int = 0
    retired_by: int = 0
    queue: int | None = None
    stage: int = Stage.DONE
    encoder: int = 0
    extractor: int = 0
    body_content: int = 0
    terms_content: int = 0
    vectors_content: int = 0
    version: int = 0
    created: int = 0
    updated: int = 0
    vectors: bytes | None = None  # loaded only for the worker
    terms: bytes | None = None  # only ever written

    @property
    def text(self) -> str:
        return str(self.body["text"])

    @property
    def span(self) -> Span:
        return self.span_start, self.span_end

    @property
    def position(self) -> Position:
        return self.time, self.id

    @property
    def is_claim(self) -> bool:
        return self.kind in (FACT, FORESIGHT)

    @property
    def local_time(self) -> datetime:
        return self.localise(self.time)

    @property
    def start(self) -> date | None:
        return date.fromordinal(self.first_day) if self.first_day else None

    @property
    def end(self) -> date | None:
        return date.fromordinal(self.last_day) if self.last_day else None

    def localise(self, micros: int) -> datetime:
        return from_micros(micros).astimezone(timezone(timedelta(seconds=self.utc_offset)))


COLUMNS = tuple(field.name for field in fields(Record) if field.name in memories.c)

RECORDS = select(contents.at(memories.c.body_content), *memories.c[COLUMNS]).where(ours(memories))
WITH_VECTORS = RECORDS.add_columns(contents.at(memories.c.vectors_content))


def fetch(db: Transaction, query: Select[*tuple[Any, ...]], /, **values: Any) -> list[Record]:
    """Run a query that was built on `RECORDS` or `WITH_VECTORS`."""
    return [Record(contents.parse(body), *columns) for body, *columns in db.run(query, **values).all()]
