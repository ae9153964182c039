"""Conflicts, which MemorySync calls decisions, and the clusters that they arise in."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from threadkeep.engine import clusters, conflicts, personal
from threadkeep.engine.core import Engine
from threadkeep.errors import InvalidInput, NotFound
from threadkeep.extract.profiles import PROTECTED
from threadkeep.model.clusters import ClustersRequest
from threadkeep.model.conflicts import Conflict, ConflictsRequest, ResolveRequest
from threadkeep.model.fields import MAX_PAGE, Id, Number, checked
from threadkeep.model.memories import Memory
from threadkeep.model.personal import PersonalRequest
from threadkeep.server.memorysync import wire
from threadkeep.server.memorysync.failures import Ambiguous
from threadkeep.server.memorysync.owners import Asking
from threadkeep.server.memorysync.wire import Body, reply

router = APIRouter(prefix="/memory")

Limit = Annotated[int, Query(ge=1)]


class Resolution(Body):
    decision_id: str | None = Field(default=None, pattern=r"^(dec_)?[0-9]{1,15}$")
    winning_memory_id: Number | None = None
    resolution: Id | None = Field(default=None, description="`keep_both` or `dismiss`; any other is only recorded")
    note: str | None = None


@router.get("/decisions")
def list_decisions(
    asking: Asking, limit: Limit = 50, offset: Number = 0, status: Literal["open", "resolved", "all"] = "open"
) -> Response:
    """Memories that contradict each other, newest first."""
    owner = asking.owner()
    request = ConflictsRequest(user_id=owner, status=status, limit=min(limit, MAX_PAGE), offset=offset)
    page = conflicts.conflicts(asking.engine, request)
    return reply({"decisions": _decisions(asking.engine, owner, page.conflicts), "total": page.total})


@router.post("/decision/resolve")
def resolve_decision(asking: Asking, body: Resolution) -> Response:
    """Retire the claims that contradict the winner, or keep both sides."""
    engine, owner, keep_both = asking.engine, asking.owner(), body.resolution in ("keep_both", "dismiss")
    if body.winning_memory_id is None and not (keep_both and body.decision_id):
        raise InvalidInput("Give a winning_memory_id, or a decision_id with the resolution keep_both or dismiss.")
    winner = None if keep_both else body.winning_memory_id
    request = checked(
        ResolveRequest, user_id=owner, winner_id=winner, keep_both=keep_both, resolution=body.resolution, note=body.note
    )
    conflict = conflicts.resolve(engine, _conflict_id(engine, owner, body), request)
    superseded = _ids([side for side in conflict.sides if side.id in conflict.retired_ids])
    return reply(_decisions(engine, owner, [conflict])[0] | {"superseded_memory_ids": superseded})


@router.get("/clusters")
def list_clusters(asking: Asking, limit: Limit = 50, offset: Number = 0) -> Response:
    """An end user's claims by entity and attribute, disputed ones first."""
    request = ClustersRequest(user_id=asking.owner(), limit=min(limit, MAX_PAGE), offset=offset)
    page = clusters.clusters(asking.engine, request)
    found = [
        {
            "entity": cluster.subject,
            "attribute": cluster.attribute,
            "memory_ids": _ids(cluster.claims),
            "claims": _claims(cluster.claims),
            "decision_ids": list(map(wire.decision_id, cluster.conflict_ids)),
        }
        for cluster in page.clusters
    ]
    return reply({"clusters": found, "total": page.total})


def _conflict_id(engine: Engine, owner: str, body: Resolution) -> int:
    if body.decision_id:
        return int(body.decision_id.removeprefix("dec_"))
    found = conflicts.conflicts(engine, ConflictsRequest(user_id=owner, memory_id=body.winning_memory_id)).conflicts
    if not found:
        raise NotFound(f"Memory {body.winning_memory_id} is in no open decision.")
    if len(found) > 1:
        raise Ambiguous(f"Memory {body.winning_memory_id} is in several open decisions. Give a decision_id.")
    return found[0].id


def _decisions(engine: Engine, owner: str, found: Sequence[Conflict]) -> list[dict[str, Any]]:
    note_ids = _ids([side for conflict in found for side in conflict.sides if not side.group_id])
    notes = personal.memories(engine, PersonalRequest(user_id=owner, ids=note_ids)).memories if note_ids else []
    by_id = {note.id: note for note in notes}
    return [_decision(conflict, by_id) for conflict in found]


def _decision(conflict: Conflict, notes: dict[int, Memory]) -> dict[str, Any]:
    sides = {personal.id_of(side): side for side in conflict.sides}
    newest, *older = conflict.sides
    return {
        "decision_id": wire.decision_id(conflict.id),
        "status": conflict.status,
        "type": "contradiction",
        "entity": conflict.subject,
        "memory_ids": list(sides),
        "memories": [wire.memory(notes.get(id, side)) for id, side in sides.items()],
        "claims": _claims(conflict.sides),
        # A client may apply this unread, and only a person should overrule an allergy or an opt-out.
        "recommended_memory_id": None if any(side.aspect in PROTECTED for side in older) else personal.id_of(newest),
        "winning_memory_id": next((personal.id_of(s) for s in conflict.sides if s.id == conflict.winner_id), None),
        **conflict.model_dump(include={"resolution", "note", "created_at", "resolved_at"}),
    }


def _ids(claims: Sequence[Memory]) -> list[int]:
    return list(dict.fromkeys(map(personal.id_of, claims)))


def _claims(claims: Sequence[Memory]) -> list[dict[str, Any]]:
    return [{"memory_id": personal.id_of(claim), "text": claim.text} for claim in claims]
