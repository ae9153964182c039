"""Routes that read."""

import hashlib
from typing import Annotated

from fastapi import APIRouter, Header, Query, Response

from threadkeep.engine import (
    activity,
    answers,
    clusters,
    conflicts,
    erasure,
    listing,
    notes,
    profiles,
    projects,
    recall,
    turns,
    users,
)
from threadkeep.model.activity import Activity
from threadkeep.model.clusters import ClusterPage, ClustersRequest
from threadkeep.model.conflicts import ChangePage, ChangesRequest, ConflictPage, ConflictsRequest
from threadkeep.model.enrichment import Answer
from threadkeep.model.fields import Id, Number, Paged
from threadkeep.model.groups import GroupPage, GroupsRequest
from threadkeep.model.memories import AroundRequest, MemoriesRequest, Memory, MemoryPage
from threadkeep.model.notes import Revision
from threadkeep.model.privacy import AuditPage, PersonalData
from threadkeep.model.profiles import Profile, ProfileRequest
from threadkeep.model.projects import ProjectSettings
from threadkeep.model.recall import Recall, RecallRequest
from threadkeep.model.scope import ScopeRequest
from threadkeep.model.turns import Context, ContextRequest
from threadkeep.model.users import UserPage, UsersRequest
from threadkeep.server.dialects import Acting

router = APIRouter(tags=["read"])


@router.post("/recall", response_model=Recall)
def recall_memories(engine: Acting, request: RecallRequest) -> Response:
    """The memories that a question needs, best first, and a block of them for a prompt."""
    # Returned as a model, it would be validated again, on another trip to the thread pool.
    return Response(recall.recall(engine, request).model_dump_json(), media_type="application/json")


@router.post("/answer")
def answer_question(engine: Acting, request: RecallRequest) -> Answer:
    """The LLM's answer from what is recalled, with citations. Without an LLM, 503."""
    return answers.answer(engine, request)


@router.post("/context")
def get_context(engine: Acting, request: ContextRequest) -> Context:
    """The profile and what a turn needs, for the next prompt."""
    return turns.context(engine, request)


@router.get("/profile", response_model=Profile, responses={304: {"description": "The block has not changed"}})
def get_profile(
    engine: Acting, request: Annotated[ProfileRequest, Query()], if_none_match: Annotated[str, Header()] = ""
) -> Response:
    """What is currently true of an end user. The `ETag` changes exactly when `context` does."""
    profile = profiles.profile(engine, request)
    tag = f'"{hashlib.sha256(profile.context.encode()).hexdigest()[:32]}"'
    # Weak, since an entry may gain evidence while the block stays the same.
    headers = {"ETag": f"W/{tag}", "Cache-Control": "private, no-store"}
    if tag in if_none_match:
        return Response(status_code=304, headers=headers)
    return Response(profile.model_dump_json(), headers=headers, media_type="application/json")


@router.get("/memories")
def list_memories(engine: Acting, request: Annotated[MemoriesRequest, Query()]) -> MemoryPage:
    """Every memory in a scope that passes the filters. A repeated claim is listed once."""
    return listing.memories(engine, request)


@router.get("/memories/{memory_id}")
def get_memory(engine: Acting, memory_id: Number, request: Annotated[ScopeRequest, Query()]) -> Memory:
    """One memory."""
    return listing.memory(engine, memory_id, request)


@router.get("/memories/{memory_id}/around")
def get_surroundings(engine: Acting, memory_id: Number, request: Annotated[AroundRequest, Query()]) -> list[Memory]:
    """The conversation around a memory's source, oldest first."""
    return listing.around(engine, memory_id, request)


@router.get("/memories/{memory_id}/history")
def get_history(engine: Acting, memory_id: Number, request: Annotated[ScopeRequest, Query()]) -> list[Revision]:
    """How a note has changed, oldest first."""
    return notes.revisions(engine, memory_id, request)


@router.get("/groups")
def list_groups(engine: Acting, request: Annotated[GroupsRequest, Query()]) -> GroupPage:
    """Conversations, with how far their extraction is."""
    return listing.groups(engine, request)


@router.get("/users")
def list_users(engine: Acting, request: Annotated[UsersRequest, Query()]) -> UserPage:
    """End users, in the order that they were first seen."""
    return users.users(engine, request)


@router.get("/activity")
def get_activity(engine: Acting, request: Annotated[ScopeRequest, Query()]) -> Activity:
    """How much was said in each month, and about what."""
    return activity.activity(engine, request)


@router.get("/changes")
def list_changes(engine: Acting, request: Annotated[ChangesRequest, Query()]) -> ChangePage:
    """What was moved, cancelled, done or contradicted, newest first."""
    return listing.changes(engine, request)


@router.get("/clusters")
def list_clusters(engine: Acting, request: Annotated[ClustersRequest, Query()]) -> ClusterPage:
    """Current claims, gathered by whom and what they are about."""
    return clusters.clusters(engine, request)


@router.get("/conflicts")
def list_conflicts(engine: Acting, request: Annotated[ConflictsRequest, Query()]) -> ConflictPage:
    """Claims that can't both be current, newest first."""
    return conflicts.conflicts(engine, request)


@router.get("/export")
def export_user(engine: Acting, user_id: Id) -> PersonalData:
    """Everything that is kept of an end user."""
    return erasure.export(engine, user_id)


@router.get("/audit")
def list_receipts(engine: Acting, request: Annotated[Paged, Query()]) -> AuditPage:
    """The receipts of what was removed, newest first."""
    return erasure.audit(engine, request)


@router.get("/project")
def get_project(engine: Acting) -> ProjectSettings:
    """The project's settings."""
    return projects.settings(engine)
