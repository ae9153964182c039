"""A memory as the index holds it: numbers and hashes, with no text. The store reads these, and recall ranks them."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple, get_args

from threadkeep.model.claims import Category
from threadkeep.model.memories import Kind

# The positions are stored, so new names go at the end.
KINDS: tuple[Kind, ...] = get_args(Kind)
MESSAGE, NOTE, EPISODE, FACT, FORESIGHT = range(len(KINDS))
CATEGORIES: tuple[Category | None, ...] = (None, *get_args(Category))

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


class Row(NamedTuple):
    """Zero stands for "none". Times are microseconds since 1970, and days are ordinals."""

    id: int
    space: int
    kind: int  # a position in KINDS
    time: int  # a space's messages are ordered by time, then id
    utc_offset: int  # of the local time, in seconds
    speaker: int
    subject: int  # for a message or note, its speaker, unless that is an assistant
    source: int  # the message or note of a claim; the first message of an episode
    episode: int  # the episode that a message is in
    category: int  # a position in CATEGORIES
    importance: float
    first_day: int
    last_day: int
    promise: bool
    gist: int  # equal for claims that repeat one another
    expires: int  # when a note, and so its claims, must leave all results
    retired: int  # when a claim lost a conflict, or a note lost its last claim
    encoder: int  # the `Encoder.id` behind `vectors`
    terms: bytes  # made by `recall.terms.describe`
    vectors: bytes | None  # one row for each passage, packed by `language.vectors`


def to_micros(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


def from_micros(micros: int) -> datetime:
    return _EPOCH + micros * _MICROSECOND
