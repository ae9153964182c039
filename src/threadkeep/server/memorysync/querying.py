"""Finding memories, and putting them into a prompt."""

import re
import time
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import AfterValidator, AliasChoices, Field

from threadkeep.engine import personal
from threadkeep.language.words import count_tokens
from threadkeep.model.fields import Id, LastMoment, Metadata, Moment
from threadkeep.model.notes import MAX_NOTE_LENGTH, Label, Tags
from threadkeep.model.recall import MAX_QUERY_LENGTH, Weights
from threadkeep.recall.context import build_context
from threadkeep.server.memorysync import wire
from threadkeep.server.memorysync.owners import Asking
from threadkeep.server.memorysync.wire import Body, Tier, reply

router = APIRouter(prefix="/memory")

Question = Annotated[str, Field(min_length=1, max_length=MAX_QUERY_LENGTH)]
K = Annotated[int, AfterValidator(lambda k: min(max(k, 1), 50))]

_PLACEHOLDER = re.compile(r"\{(?:memories|context)\}")


class QueryFilters(Body):
    tags: Tags = Field(default=[], description="Any of these")
    source: Label | None = None
    sources: list[Label] = Field(default=[], max_length=100)
    memory_type: Label | None = None
    tier: Tier | None = None
    since: Moment | None = None
    until: LastMoment | None = None
    metadata: Metadata = Field(default={})


class MemoryQuery(Body):
    query: Question
    k: K = 5
    filters: QueryFilters = QueryFilters()
    weights: dict[str, Annotated[float, Field(ge=0)]] = Field(default={}, description="semantic, importance, recency")
    session_id: Id | None = Field(default=None, validation_alias=AliasChoices("session_id", "sessionId"))
    end_user_id: Id | None = None


class Composition(Body):
    prompt_template: str = Field(min_length=1, max_length=MAX_NOTE_LENGTH)
    recall_k: K = 5
    max_tokens: int | None = Field(default=None, ge=1, description="For the whole prompt. Only memories are cut to fit")


@router.post("/query")
@router.post("/retrieve")
def query_memories(asking: Asking, body: MemoryQuery) -> Response:
    """An end user's notes and the claims about them from chats, best first."""
    start, filters = time.perf_counter(), body.filters
    weights = {name: body.weights.get(name, 0) for name in Weights.model_fields}
    found = personal.recall(
        asking.engine,
        asking.owner(body.end_user_id, body.session_id),
        query=body.query,
        k=body.k,
        weights=weights if body.weights else None,
        session_id=body.session_id,
        tags=filters.tags,
        sources=filters.sources + ([] if filters.source is None else [filters.source]),
        event_types=[] if filters.memory_type is None else [filters.memory_type],
        metadata=filters.metadata,
        **wire.period(filters.since, filters.until, filters.tier),
    )
    return reply(
        {
            "memories": list(map(wire.memory, found.hits)),
            "context": found.context or None,
            "latency_ms": (time.perf_counter() - start) * 1000,
            "session_id": body.session_id,
            "query_intent": None,
            "warnings": found.warnings,
        }
    )


@router.post("/compose")
def compose_prompt(asking: Asking, body: Composition) -> Response:
    """Put the memories that a prompt needs at its first `{memories}` or `{context}`, or else before it."""
    parts = _PLACEHOLDER.split(body.prompt_template)
    query = " ".join(parts).strip()[-MAX_QUERY_LENGTH:]
    before, *after = parts if len(parts) > 1 else ["", "\n\n", *parts]
    # With nothing to ask, the most important memories are the best guess.
    asked = {"query": query} if query else {"query": "memories", "weights": Weights(importance=1)}
    found = personal.recall(asking.engine, asking.owner(), k=body.recall_k, **asked)
    block = found.context
    if body.max_tokens:
        room = body.max_tokens - sum(map(count_tokens, [before, *after]))
        block = build_context(found.hits, {}, query, room) if room < count_tokens(block) else block
    prompt = "".join([before, block, *after]) if block else "".join(parts)
    return reply(
        {
            "composed_prompt": prompt,
            "memories_used": sum(line.startswith("- ") for line in block.splitlines()),
            "token_count": count_tokens(prompt),
            "truncated": block != found.context,
        }
    )
