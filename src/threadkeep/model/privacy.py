"""Removing memories, and the proof that it happened."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from threadkeep.model.chats import Participant
from threadkeep.model.conflicts import Conflict
from threadkeep.model.entries import StateItem, TranscriptTurn
from threadkeep.model.fields import Id, Number, Request
from threadkeep.model.groups import Group
from threadkeep.model.memories import Memory
from threadkeep.model.notes import NoteText, Revision
from threadkeep.model.scope import ScopeRequest

Action = Literal["reject", "forget", "expire", "erase", "delete_group", "delete_project"]


class Removal(Request):
    reason: str | None = Field(default=None, max_length=2000, description="Kept in the audit trail")
    dry_run: bool = Field(default=False, description="Say what would go, and remove nothing")


class RemoveRequest(ScopeRequest, Removal):
    memory_ids: list[Number] = Field(min_length=1)


class EraseRequest(Removal):
    user_id: Id


class MergeRequest(Request):
    user_id: Id
    into: Id = Field(description="The id that is kept")


class CorrectRequest(ScopeRequest):
    text: NoteText = Field(description="What is true instead")


class Receipt(BaseModel):
    id: int | None = Field(description="Its entry in the audit trail; null for a dry run, or if nothing was found")
    action: Action
    dry_run: bool = False
    memory_ids: list[int] = Field(default=[], description="Those of the named memories that were found")
    removed: dict[str, int] = Field(description="How many of each kind went, derived memories included")
    reason: str | None = None
    time: datetime


class AuditPage(BaseModel):
    receipts: list[Receipt]
    total: int


class PersonalData(BaseModel):
    """Everything that is kept of one end user."""

    user_id: str
    description: Participant | None = Field(default=None, description="What the default description says of them")
    groups: list[Group]
    memories: list[Memory]
    revisions: dict[int, list[Revision]]
    conflicts: list[Conflict]
    transcripts: list[TranscriptTurn]
    state: list[StateItem]
    related: list["PersonalData"] = Field(default=[], description="The same, from session owners and sub-projects")
    generated_at: datetime
