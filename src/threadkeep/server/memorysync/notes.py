"""Adding, reading and editing memories."""

from collections import Counter
from datetime import UTC, datetime
from typing import Any, Self

from fastapi import APIRouter, Response
from pydantic import AliasChoices, ConfigDict, Field, SkipValidation, model_validator

from threadkeep.engine import notes, personal
from threadkeep.errors import InvalidInput, Problem
from threadkeep.model.fields import Id, Moment, Number, checked
from threadkeep.model.notes import NewNote, NoteChange, NoteText
from threadkeep.model.personal import PersonalRequest
from threadkeep.model.scope import ScopeRequest
from threadkeep.server.dialects import failure_of
from threadkeep.server.memorysync import wire
from threadkeep.server.memorysync.failures import explain
from threadkeep.server.memorysync.owners import Asking
from threadkeep.server.memorysync.wire import Body, reply

router = APIRouter(prefix="/memory")


class _Fields(NoteChange, Body):
    model_config = ConfigDict(extra="ignore")


class NewMemory(_Fields):
    text: NoteText = Field(validation_alias=AliasChoices("text", "content"))
    session_id: Id | None = Field(default=None, validation_alias=AliasChoices("session_id", "sessionId"))
    end_user_id: Id | None = None
    client_ref: str | None = Field(default=None, min_length=1, max_length=128)
    deduplicate: bool = True
    occurred_at: Moment | None = None
    ttl_minutes: int | None = None

    def note(self, asking: Asking) -> NewNote:
        owner = asking.owner(self.end_user_id, (self.metadata or {}).get("user_id"))
        return checked(NewNote, user_id=owner, **self.model_dump(exclude={"end_user_id"}, exclude_none=True))


class NewMemories(Body):
    items: list[SkipValidation[NewMemory]] = Field(min_length=1, max_length=50)  # a bad one must not stop the rest
    deduplicate: bool = True


class MemoryEdit(_Fields):
    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not self.change().model_fields_set:
            raise ValueError(f"expected at least one of {', '.join(NoteChange.model_fields)}")
        return self

    def change(self) -> NoteChange:
        return NoteChange(**self.model_dump(include=set(NoteChange.model_fields), exclude_none=True))


class BatchItem(MemoryEdit):
    memory_id: Number


class MemoryEdits(Body):
    items: list[BatchItem] = Field(min_length=1, max_length=100)


@router.post("/add", status_code=201, responses={200: {"description": "Skipped, as a repeat"}})
def add_memory(asking: Asking, body: NewMemory) -> Response:
    """Store a note. Any decision that it opens is listed on return."""
    added = notes.add(asking.engine, body.note(asking))
    if added.memory and added.status == "created":
        return reply(wire.memory(added.memory) | {"masked": added.masked, "warnings": added.warnings}, 201)
    reason = "erased" if added.status == "created" else added.status
    skipped = {"status": "skipped", "reason": reason, "memory_ids": [added.memory.id] if added.memory else []}
    return reply(skipped | {"candidates_extracted": 1, "candidates_stored": 0})


@router.post("/bulk-add", status_code=207)
def add_memories(asking: Asking, body: NewMemories) -> Response:
    """Store up to 50 notes, and say what became of each."""
    valid: dict[int, NewNote] = {}
    results: dict[int, dict[str, Any]] = {}
    for index, item in enumerate(body.items):
        try:
            valid[index] = _bulk_item(item, body.deduplicate).note(asking)
        except InvalidInput as error:
            if not error.problems:
                raise
            results[index] = {"status": "rejected", "memory_ids": [], "reason": explain(failure_of(error))}
    stored = notes.add_all(asking.engine, valid.values())
    for index, (status, record, _) in zip(valid, stored, strict=True):
        outcome = {"status": "created"} if status == "created" else {"status": "skipped", "reason": status}
        results[index] = {**outcome, "memory_ids": [record.id] if record else []}
    listed = [{"index": index, **results[index]} for index in sorted(results)]
    return reply(_tally(listed, "created", "skipped", "rejected") | {"masked": sum(one.masked for one in stored)}, 207)


@router.post("/batch-update", status_code=207)
def update_memories(asking: Asking, body: MemoryEdits) -> Response:
    """Edit up to 100 notes in one transaction."""
    changes = {item.memory_id: item.change() for item in body.items}
    if len(changes) < len(body.items):
        raise InvalidInput("Each memory_id may appear only once.")
    changed = notes.update(asking.engine, asking.owner(), changes)
    results = [
        {
            "index": index,
            "memory_id": id,
            "status": "updated" if id in changed else "not_found",
            "changed_fields": changed[id].changed_fields if id in changed else [],
        }
        for index, id in enumerate(changes)
    ]
    return reply(_tally(results, "updated", "not_found"), 207)


@router.get("/export")
def export_memories(asking: Asking) -> Response:
    """An end user's notes, and the claims about them from chats. `GET /v1/export` has everything else too."""
    owner = asking.owner()
    found = list(map(wire.memory, personal.memories(asking.engine, PersonalRequest(user_id=owner)).memories))
    return reply(
        {"user_id": personal.number(asking.engine, owner), "memories": found, "generated_at": datetime.now(UTC)}
    )


@router.get("/{memory_id}")
def read_memory(asking: Asking, memory_id: Number) -> Response:
    """One memory as it was stored, even if it lost a decision."""
    return reply(wire.memory(personal.memory(asking.engine, asking.owner(), memory_id)))


@router.patch("/{memory_id}")
def update_memory(asking: Asking, memory_id: Number, body: MemoryEdit) -> Response:
    """Replace some of a note's fields."""
    return reply(wire.memory(notes.update_one(asking.engine, asking.owner(), memory_id, body.change()).memory))


@router.get("/{memory_id}/history")
def list_revisions(asking: Asking, memory_id: Number, limit: Number = 100, offset: Number = 0) -> Response:
    """How a memory has changed, oldest first."""
    owner = asking.owner()
    personal.memory(asking.engine, owner, memory_id)
    found = notes.revisions(asking.engine, memory_id, ScopeRequest(user_id=owner))
    revisions = [
        each.model_dump(exclude={"time"}) | {"changed_fields": list(each.diff), "actor": None, "created_at": each.time}
        for each in found[offset:][:limit]
    ]
    tracked = list(NoteChange.model_fields)
    return reply({"memory_id": memory_id, "total": len(found), "revisions": revisions, "tracked_fields": tracked})


def _bulk_item(item: object, deduplicate: bool) -> NewMemory:
    if not isinstance(item, dict):
        raise InvalidInput("The request is not valid.", [Problem("item", "expected an object")])
    fields = {name: value for name, value in item.items() if name in (*NewMemory.model_fields, "content", "sessionId")}
    return checked(NewMemory, **{"deduplicate": deduplicate} | fields)


def _tally(results: list[dict[str, Any]], *statuses: str) -> dict[str, Any]:
    counts = Counter(result["status"] for result in results)
    return {"total": len(results), **{status: counts[status] for status in statuses}, "results": results}
