"""Routes that add notes, or correct or remove what is stored."""

from typing import Annotated

from fastapi import APIRouter, Query

from threadkeep.engine import conflicts, erasure, forgetting, notes, people, projects
from threadkeep.model.conflicts import Conflict, ResolveRequest
from threadkeep.model.fields import Id, Number
from threadkeep.model.notes import AddedNote, ChangedNote, NewNote, NoteChange
from threadkeep.model.privacy import CorrectRequest, EraseRequest, MergeRequest, Receipt, Removal, RemoveRequest
from threadkeep.model.projects import ProjectSettings
from threadkeep.model.scope import ScopeRequest
from threadkeep.server.dialects import Acting

router = APIRouter(tags=["change"])


@router.post("/notes")
def add_note(engine: Acting, note: NewNote) -> AddedNote:
    """Remember something about an end user. Any conflict that it opens is listed on return."""
    return notes.add(engine, note)


@router.patch("/notes/{note_id}")
def update_note(engine: Acting, note_id: Number, user_id: Id, change: NoteChange) -> ChangedNote:
    """Replace some of a note's fields."""
    return notes.update_one(engine, user_id, note_id, change)


@router.post("/conflicts/{conflict_id}/resolve")
def resolve_conflict(engine: Acting, conflict_id: Number, request: ResolveRequest) -> Conflict:
    """Retire the claims that contradict the winner, or keep both sides."""
    return conflicts.resolve(engine, conflict_id, request)


@router.post("/conflicts/{conflict_id}/reopen")
def reopen_conflict(engine: Acting, conflict_id: Number, request: ScopeRequest) -> Conflict:
    """Undo a resolution."""
    return conflicts.reopen(engine, conflict_id, request)


@router.post("/reject")
def reject_claims(engine: Acting, request: RemoveRequest) -> Receipt:
    """Drop claims that were drawn wrongly, and keep their words."""
    return forgetting.reject(engine, request)


@router.post("/memories/{memory_id}/correct")
def correct_claim(engine: Acting, memory_id: Number, request: CorrectRequest) -> AddedNote:
    """Reject a claim, and note what is true instead."""
    return forgetting.correct(engine, memory_id, request)


@router.post("/forget")
def forget_memories(engine: Acting, request: RemoveRequest) -> Receipt:
    """Remove the words behind memories, down to the bytes."""
    return forgetting.forget(engine, request)


@router.post("/erase")
def erase_user(engine: Acting, request: EraseRequest) -> Receipt:
    """Remove an end user from the project, down to the bytes."""
    return erasure.erase(engine, request.user_id, request)


@router.post("/merge", status_code=204)
def merge_users(engine: Acting, request: MergeRequest) -> None:
    """Join two ids that are one person."""
    people.merge(engine, request.user_id, request.into)


@router.delete("/groups/{group_id:path}")
def delete_group(engine: Acting, group_id: Id, request: Annotated[Removal, Query()]) -> Receipt:
    """Remove a conversation and all that was made from it."""
    return erasure.delete_group(engine, group_id, request)


@router.patch("/project")
def configure_project(engine: Acting, change: ProjectSettings) -> ProjectSettings:
    """Change the given settings."""
    return projects.configure(engine, change)


@router.delete("/project")
def delete_project(engine: Acting, request: Annotated[Removal, Query()]) -> Receipt:
    """Remove everything in the project."""
    return erasure.delete_project(engine, request)
