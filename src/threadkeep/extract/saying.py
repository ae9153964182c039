"""A sentence that an episode is about to retell."""

from dataclasses import dataclass
from typing import Literal

Manner = Literal["says", "adds", "replies", "asks", "decides"]


@dataclass(frozen=True, slots=True)
class Saying:
    speaker: str
    words: str
    listener: str | None  # who "you" is, where only one person can be meant
    manner: Manner
    by_assistant: bool
