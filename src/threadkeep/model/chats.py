"""A conversation as every reader yields it, whatever format it came in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

Scene = Literal["assistant", "group_chat"]

MAX_ID_LENGTH = 512
MAX_TEXT_LENGTH = 1_000_000


@dataclass(frozen=True, slots=True)
class Participant:
    id: str
    name: str | None = None
    assistant: bool = False
    title: str | None = None  # a job title
    details: Mapping[str, Any] = field(default_factory=dict)  # kept and returned as given


@dataclass(frozen=True, slots=True)
class Message:
    id: str  # the caller's own; two different messages may share one
    time: datetime  # always with an offset
    sender: str
    text: str
    replies_to: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Chat:
    """All or part of one group's history. Whatever is left as None keeps its stored value."""

    group_id: str
    participants: Sequence[Participant] = ()
    messages: Sequence[Message] = ()
    scene: Scene | None = None
    name: str | None = None
    timezone: str | None = None  # an IANA name; without one, each message's own offset is its local time
    details: Mapping[str, Any] = field(default_factory=dict)  # description, tags and the like
    warnings: Sequence[str] = ()  # what a reader found odd or left out, in words for the user
    real_ids: bool = False  # ids are unique and stable: an edited message replaces the stored one with its id
    left_out: Mapping[str, int] = field(default_factory=dict)  # counts by reason, such as {"notices": 3}


def assistant_of(user_id: str) -> str:
    """The id for an end user's assistant, where the source gives it none."""
    return f"assistant:{user_id}"[:MAX_ID_LENGTH]
