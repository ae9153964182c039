"""Conversations that arrive one message at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple

from threadkeep.model.chats import Participant, Scene


@dataclass(frozen=True, slots=True)
class NewMessage:
    group_id: str
    id: str
    time: str  # as written; without an offset it is in the group's time zone
    sender: str
    text: str
    sender_name: str | None = None
    group_name: str | None = None
    role: Literal["user", "assistant"] | None = None
    replies_to: tuple[str, ...] = ()


class Posted(NamedTuple):
    id: int | None  # None if it was skipped, as once forgotten or erased, or as too old for the project
    derived: int  # the episodes that closed since the group's previous message, and their claims


class Standing(NamedTuple):
    """How far extraction is with one message."""

    stored_at: datetime
    read: bool
    error: str | None  # why its group's job last failed, while the message still waits for it


@dataclass(frozen=True, slots=True)
class Description:
    """What a caller says of a group. With no `group_id` it is the default, from which new groups start."""

    group_id: str | None
    scene: Scene | None = None
    name: str | None = None
    timezone: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    participants: Sequence[Participant] | None = None


class Described(NamedTuple):
    id: int
    description: Description
    created_at: datetime
    updated_at: datetime
