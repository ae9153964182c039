"""Masking the secrets inside a caller's JSON, and the words that a removal must not leave in it."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from threadkeep.engine import projects
from threadkeep.model.chats import Participant
from threadkeep.store.transaction import Transaction

REMOVED = "[removed]"
_ABOUT_NOBODY_ELSE = ("group_id", "scene", "timezone", "created_at", "role", "full_name")
_LETTER = "[a-z0-9]"  # in other scripts, a name may stand in a sentence without spaces


def masked_json(db: Transaction, value: Any) -> tuple[Any, int]:
    """The value as this project stores it, and how many secrets were masked in its strings."""
    if isinstance(value, str):
        return projects.masked(db, value)
    if isinstance(value, dict):
        items, count = masked_json(db, list(value.values()))
        return dict(zip(value, items, strict=True)), count
    if isinstance(value, list):
        found = [masked_json(db, item) for item in value]
        return [item for item, _ in found], sum(count for _, count in found)
    return value, 0


def without(value: Any, words: Collection[str]) -> Any:
    """A text or a description, with these words masked wherever they stand whole."""
    if isinstance(value, dict):
        return {key: item if key in _ABOUT_NOBODY_ELSE else without(item, words) for key, item in value.items()}
    if isinstance(value, list):
        return [without(item, words) for item in value]
    if isinstance(value, str) and (short := [word for word in words if 0 < len(word) <= len(value)]):
        return re.sub("|".join(map(_whole, sorted(short, key=len, reverse=True))), REMOVED, value, flags=re.IGNORECASE)
    return value


def described_without(participant: Participant, words: Collection[str]) -> Participant:
    return replace(participant, title=without(participant.title, words), details=without(participant.details, words))


def _whole(word: str) -> str:
    first, last = (re.match(_LETTER, end, re.IGNORECASE) for end in (word[0], word[-1]))
    return (f"(?<!{_LETTER})" if first else "") + re.escape(word) + (f"(?!{_LETTER})" if last else "")
