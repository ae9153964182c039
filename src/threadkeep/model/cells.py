"""Memories together with the conversation around them."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from threadkeep.model.chats import Participant, Scene
from threadkeep.model.memories import Memory
from threadkeep.model.profiles import ProfileEntry


class Said(NamedTuple):
    id: int
    message_id: str
    group_id: str
    group_name: str | None
    sender: Participant
    text: str
    time: datetime
    replies_to: Sequence[str]
    stored_at: datetime


class Cited(NamedTuple):
    memory: Memory
    text: str  # as this reader sees it
    messages: Sequence[Said]  # its sources, oldest first
    claims: Sequence[str]  # those of an episode; in a person's view, only theirs
    score: float | None


class Portrait(NamedTuple):
    """A person's profile inside one group, or across all that is theirs."""

    person: int
    space: int  # 0 with no group
    user_id: str
    name: str | None
    group_id: str | None
    scene: Scene | None
    entries: Sequence[ProfileEntry]
    quotes: Mapping[int, str]  # the words behind an entry, by its first claim
    episodes: Sequence[int]  # that the entries come from
