"""What mem0's `get_all` returns, saved as JSON: one answer, a list of pages, or only the memories."""

import math
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from typing import Any

from pydantic import ValidationError

from threadkeep.formats.documents import Shape, problems_of, storable
from threadkeep.formats.files import File
from threadkeep.formats.stream import checked, streamed
from threadkeep.formats.times import LAST_YEAR, Clock
from threadkeep.model.imports import ImportOptions
from threadkeep.model.notes import NewNote

CHANGED_AT = "mem0_updated_at"  # a key of a note's metadata. In UTC, so that a later version sorts later

_MAX_TTL = timedelta(days=90 * 365)


class _Memory(Shape):
    id: str | None = None
    memory: str | None
    user_id: str | None = None
    agent_id: str | None = None
    app_id: str | None = None
    run_id: str | None = None
    actor_id: str | None = None
    categories: list[str] | None = None
    metadata: dict[str, Any] | None = None
    created_at: str | None = None
    updated_at: str | None = None
    expiration_date: str | None = None


def read(file: File, options: ImportOptions) -> Iterator[NewNote | str]:
    """For each memory a note, or the reason why it is left out."""
    clock, now = Clock(options.timezone, options.date_order), datetime.now(UTC)
    for place, record in _records(file):
        memory = checked(_Memory, record, file, place)
        try:
            yield _note(memory, options, clock, now)
        except ValidationError as error:
            raise file.invalid_at(problems_of(error, place)) from None
        except ValueError as error:
            raise file.invalid(place, str(error)) from None


def _records(file: File) -> Iterator[tuple[str, Any]]:
    with streamed(file) as stream:
        for place, record in stream.records(["results", "memories"]):
            if isinstance(record, dict) and isinstance(page := record.get("results"), list):
                yield from ((f"{place}.results[{index}]", memory) for index, memory in enumerate(page))
            else:
                yield place, record


def _note(memory: _Memory, options: ImportOptions, clock: Clock, now: datetime) -> NewNote | str:
    user = memory.user_id or options.user
    remaining = _remaining(memory.expiration_date, clock, now)
    if not memory.memory or memory.memory.isspace():
        return "memories without text"
    if not user:
        return "memories without a user_id (--user gives them one)"
    if remaining is not None and remaining <= timedelta():
        return "expired memories"
    # mem0 rewrites a memory in place, so its words date from the last change.
    written = memory.updated_at or memory.created_at
    kept = memory.model_dump(include={"agent_id", "app_id", "run_id", "actor_id", "created_at"}, exclude_none=True)
    changed = {CHANGED_AT: clock.read(memory.updated_at).astimezone(UTC).isoformat()} if memory.updated_at else {}
    return NewNote(
        user_id=options.map.get(user, user),
        text=memory.memory,
        tags=memory.categories or [],
        metadata={**kept, **storable(memory.metadata or {}), **changed},
        source="mem0",
        session_id=memory.run_id or None,
        occurred_at=clock.read(written) if written else None,
        ttl_minutes=math.ceil(min(remaining, _MAX_TTL) / timedelta(minutes=1)) if remaining else None,
        client_ref=f"mem0:{memory.id}" if memory.id else None,
    )


def _remaining(expiration: str | None, clock: Clock, now: datetime) -> timedelta | None:
    if not expiration or expiration > str(LAST_YEAR):
        return None
    return datetime.combine(clock.read(expiration).date(), time.max, UTC) - now  # mem0 keeps it through that day
