"""Claims that can't both be current, and what a later claim did to an earlier one."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from threadkeep.model.claims import Change
from threadkeep.model.fields import Id, LastMoment, Moment, Number, Paged
from threadkeep.model.memories import Memory
from threadkeep.model.scope import ScopeRequest


class Conflict(BaseModel):
    id: int
    status: Literal["open", "resolved"]
    subject: str | None = Field(description="Null for what a group decided")
    sides: list[Memory] = Field(description="The claims, newest first")
    winner_id: int | None
    retired_ids: list[int]
    resolution: str | None
    note: str | None
    created_at: datetime
    resolved_at: datetime | None


class ConflictsRequest(ScopeRequest, Paged):
    status: Literal["open", "resolved", "all"] = "open"
    memory_id: Number | None = Field(default=None, description="Only conflicts over this claim, note or message")


class ConflictPage(BaseModel):
    conflicts: list[Conflict]
    total: int


class ResolveRequest(ScopeRequest):
    winner_id: Number | None = Field(default=None, description="The winning claim, or its note or message")
    keep_both: bool = False
    resolution: Id | None = Field(default=None, description="A label of your own, only recorded")
    note: str | None = Field(default=None, max_length=10_000)


class Revised(BaseModel):
    change: Change | Literal["contradicted"]
    before: Memory
    after: Memory


class ChangesRequest(ScopeRequest, Paged):
    subject: Id | None = None
    since: Moment | None = None
    until: LastMoment | None = None


class ChangePage(BaseModel):
    changes: list[Revised]
    total: int
