"""The routes that framework integrations use to feed and read an end user's memory."""

import re
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field, Json

from threadkeep.engine import distilling, owners, personal
from threadkeep.model.entries import Origin, Text
from threadkeep.model.fields import Id, Metadata, Moment, Number, checked
from threadkeep.model.memories import Memory
from threadkeep.model.notes import Label
from threadkeep.model.personal import Labels, PersonalRequest
from threadkeep.model.rows import CATEGORIES
from threadkeep.model.scope import DEFAULT
from threadkeep.server.dialects import Acting
from threadkeep.server.memorysync import wire
from threadkeep.server.memorysync.owners import Asking, Owned
from threadkeep.server.memorysync.querying import K, Question
from threadkeep.server.memorysync.wire import Body, reply

router = APIRouter()

_ROLES = ("user", "assistant", "system", "tool")
_ROLE_PREFIX = re.compile(r"\s*(user|human|assistant|ai):\s*", re.IGNORECASE)


class Spoken(Owned):
    text: Text = Field(min_length=1)
    source: Label = "chat"
    role: Label | None = None
    speaker: str | None = Field(default=None, max_length=4096)
    occurred_at: Moment | None = None
    metadata: Metadata = Field(default={})


class Prompt(Owned):
    prompt: Question
    k: K = 5
    types: list[str] = Field(default=[], description="Any of persona, event and decision. Other names are dropped")


class _MetadataFilter(Body):
    metadata: Json[Metadata]


@router.get("/org/projects")
def list_projects(engine: Acting) -> list[dict[str, str | bool]]:
    """The key's projects. Integrations read their `tenant_id` here."""
    names = owners.projects(engine) if engine.caller.pinned_user is None else [engine.caller.project]
    return [
        {"id": name, "name": name, "tenant_id": engine.caller.tenant, "is_default": name == DEFAULT} for name in names
    ]


@router.post("/v1/memory/add_turn", status_code=201)
def add_turn(engine: Acting, request: Request, body: Spoken) -> Response:
    """Keep what an end user claims in one turn, as notes. The turn itself is not stored."""
    engine, prefix = body.engine(engine), _ROLE_PREFIX.match(body.text)
    hints = (prefix and prefix[1], (body.speaker or "").partition("@")[0], body.metadata.get("role"))
    hinted = next((role for hint in hints if (role := wire.role(str(hint))) in _ROLES), "user")
    outcome, note_ids = "skipped_non_user_turn", []
    if wire.role(body.role or hinted) == "user":
        text = body.text[prefix.end() :] if prefix and wire.role(prefix[1]) == "user" else body.text
        origin = Origin(user_id=body.user_id, source=body.source, metadata=body.metadata)
        drawn = distilling.distil(engine, origin, text, body.occurred_at, body.speaker)
        note_ids = [] if drawn == "replay" else drawn
        outcome = "completed" if note_ids else "skipped_replay" if drawn else "skipped_low_value"
    answer = {
        "memory_id": None,
        "memory_ids": list(map(wire.fact_id, note_ids)),
        "status": "processing" if note_ids else "ok",
        "processing_status": outcome,
        "already_exists": outcome == "skipped_replay",
        "request_id": request.state.request_id,
    }
    return reply(answer, 201)


@router.post("/v1/memory/query")
@router.post("/v1/memory/recall")
def recall_for_prompt(engine: Acting, body: Prompt) -> Response:
    """The memories that a prompt needs, and a block of them."""
    categories = [name for name in body.types if name in CATEGORIES]
    found = personal.recall(body.engine(engine), body.user_id, query=body.prompt, k=body.k, event_types=categories)
    hits = [_fact(hit) | {"value": hit.text, "score": hit.score} for hit in found.hits]
    return reply({"context": found.context, "memories": hits, "warnings": found.warnings})


@router.get("/v1/memory/status/{memory_id}")
def read_status(asking: Asking, memory_id: Number) -> Response:
    """A memory is searchable as soon as its add has returned."""
    personal.memory(asking.engine, asking.owner(), memory_id)
    return reply({"memory_id": wire.fact_id(memory_id), "searchable": True, "processing_status": "completed"})


@router.get("/v1/memory/{tenant_id}/{user_id:path}/list")
def list_facts(
    engine: Acting,
    tenant_id: Id,
    user_id: Id,
    limit: Annotated[Number, Query(description="0 means all")] = 100,
    offset: Number = 0,
    metadata: Annotated[str, Query(description="A JSON object that a note must hold")] = "{}",
) -> Response:
    """An end user's current memories, newest first."""
    labels = Labels(metadata=checked(_MetadataFilter, metadata=metadata).metadata)
    request = PersonalRequest(user_id=user_id, labels=labels, current_only=True, limit=limit or None, offset=offset)
    page = personal.memories(Owned(tenant_id=tenant_id, user_id=user_id).engine(engine), request)
    return reply({"memories": list(map(_fact, page.memories)), "total": page.total})


def _fact(memory: Memory) -> dict[str, Any]:
    own = {"memory_id": wire.fact_id(personal.id_of(memory)), "raw_text": memory.text, "created_at": memory.time}
    return own | {"source": memory.source, "tags": memory.tags, "metadata": memory.metadata}
