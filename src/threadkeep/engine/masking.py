"""Masking the secrets inside a caller's JSON."""

from typing import Any

from threadkeep.engine import projects
from threadkeep.store.transaction import Transaction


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
