"""The shapes that several routes share."""

from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from fastapi import Response
from pydantic import BaseModel, ConfigDict, model_validator
from pydantic_core import to_json

from threadkeep.engine.personal import id_of
from threadkeep.model.entries import Deleted, StateItem, TranscriptTurn
from threadkeep.model.memories import Memory

Tier = Literal["hot", "warm", "cold"]
WARM_AFTER, COLD_AFTER = timedelta(days=30), timedelta(days=210)


class Body(BaseModel):
    """Unknown fields are ignored, and null means absent."""

    model_config = ConfigDict(allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: object) -> object:
        return {name: value for name, value in given.items() if value is not None} if isinstance(given, dict) else given


def reply(body: object, status: int = 200) -> Response:
    return Response(to_json(body), status, media_type="application/json")


def memory(shown: Memory) -> dict[str, Any]:
    age = datetime.now(UTC) - shown.time
    return {
        "id": id_of(shown),
        "text": shown.text,
        "summary": None,
        "source": shown.source,
        "event_type": shown.event_type,
        "tags": shown.tags,
        "metadata": shown.metadata,
        "importance": shown.importance,
        "is_summary": False,
        "created_at": shown.time,
        "updated_at": shown.updated_at,
        "score": getattr(shown, "score", None),
        "tier": "hot" if age < WARM_AFTER else "warm" if age < COLD_AFTER else "cold",
        "memory_type": shown.category,
        "expires_at": shown.expires_at,
        "status": "superseded" if shown.status == "retired" else shown.status,
        "decision_ids": list(map(decision_id, shown.conflict_ids)),
    }


def decision_id(conflict_id: int) -> str:
    return f"dec_{conflict_id}"


def fact_id(memory_id: int) -> str:
    return f"m_{memory_id}"


def entry(shown: TranscriptTurn | StateItem) -> dict[str, Any]:
    return dict(shown) | {"id": f"h_{shown.id}"}


def deleted(gone: Deleted) -> dict[str, list[str]]:
    return {"deleted_ids": [f"h_{id}" for id in gone.ids], "deleted_fact_ids": list(map(fact_id, gone.note_ids))}


def role(given: str) -> str:
    name = given.strip().lower()
    return {"human": "user", "ai": "assistant"}.get(name, name)


def period(since: datetime | None, until: datetime | None, tier: Tier | None) -> dict[str, datetime | None]:
    """A tier is only a range of ages, so it narrows the other two."""
    now = datetime.now(UTC)
    warm, cold = now - WARM_AFTER, now - COLD_AFTER
    first, last = {None: (None, None), "hot": (warm, None), "warm": (cold, warm), "cold": (None, cold)}[tier]
    return {
        "since": max(filter(None, (since, first)), default=None),
        "until": min(filter(None, (until, last)), default=None),
    }
