"""What extraction reads and what it draws from it. People appear here by number."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from threadkeep.model.chats import Scene

Span = tuple[int, int]  # characters from the first up to, not including, the second
Category = Literal["persona", "event", "decision"]
Change = Literal["moved", "cancelled", "done"]


@dataclass(frozen=True, slots=True)
class Speaker:
    id: int
    name: str
    assistant: bool = False
    title: str | None = None


@dataclass(frozen=True, slots=True)
class Room:
    """Where something was said. An end user's notes have no scene, and their owner is the only speaker."""

    scene: Scene | None
    speakers: Sequence[Speaker]


@dataclass(frozen=True, slots=True)
class Turn:
    """A message or a note, ready for extraction."""

    speaker: Speaker
    text: str
    time: datetime  # local: `time.date()` is the speaker's "today"
    message_id: str = ""
    replies_to: tuple[str, ...] = ()
    rejected: tuple[Span, ...] = ()  # no claim or episode may use these words
    previous: "Turn | None" = None  # the message just before, itself without one


@dataclass(frozen=True, slots=True)
class Claim:
    kind: Literal["fact", "foresight"]
    span: Span
    text: str
    subject: int | None  # None for the group as a whole
    category: Category
    aspect: str | None = None  # the profile heading that it belongs under, if any
    start: date | None = None
    end: date | None = None  # the last day, inclusive
    promise: bool = False  # owed by its subject, so that it becomes overdue instead of expiring
    change: Change | None = None  # what it may say about an earlier foresight


@dataclass(frozen=True, slots=True)
class Statement:
    """A stored claim, with what it takes to compare it with another."""

    id: int
    claim: Claim
    source_id: int
    source_text: str
    time: datetime
    is_note: bool
    vectors: bytes  # one row, packed by `language.vectors`

    @property
    def quote(self) -> str:
        return self.source_text[slice(*self.claim.span)]


@dataclass(frozen=True, slots=True)
class Episode:
    title: str
    text: str


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]
