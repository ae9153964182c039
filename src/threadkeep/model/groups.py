"""Conversations as callers see them, and what an import did."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field

from threadkeep.model.chats import Participant, Scene
from threadkeep.model.fields import Id, Paged
from threadkeep.model.scope import ScopeRequest

Progress = Callable[[str, int, int], None]  # the phase, how much of it is done, and how much there is


class Group(BaseModel):
    group_id: str
    name: str | None
    scene: Scene
    messages: int
    pending: int = Field(description="Messages that are not yet in an episode")
    error: str | None = Field(default=None, description="Why its extraction last failed")
    timezone: str | None = None
    details: dict[str, Any] = {}
    participants: list[Participant] | None = Field(default=None, description="Given when one group is asked for")
    created_at: datetime
    updated_at: datetime


class GroupsRequest(ScopeRequest, Paged):
    """Naming no end user and no group lists all of the project's groups."""

    search: Id | None = Field(default=None, description="Only those whose id or name holds this, in any case")


class GroupPage(BaseModel):
    groups: list[Group]
    total: int


class FlushRequest(ScopeRequest):
    """Naming no end user and no group means the whole project."""

    seconds: float | None = Field(default=None, gt=0, description="Answer after about this long, done or not")


class Backlog(BaseModel):
    done: bool
    unread: int = Field(description="Messages and notes that extraction has not reached yet")


class Imported(BaseModel):
    group_id: str
    added: int = 0
    skipped: int = Field(default=0, description="Messages that were already stored, or are `erased`")
    erased: int = Field(default=0, description="Skipped because they were once forgotten or erased")
    edited: int = Field(default=0, description="Messages whose stored text was replaced")
    masked: int = Field(default=0, description="Secrets that were masked")
    warnings: list[str] = []


class ImportSummary(BaseModel):
    group_ids: list[str]
    found: int = Field(description="Messages and notes in the export")
    added: int = 0
    skipped: int = 0
    erased: int = 0
    edited: int = 0
    masked: int = 0
    left_out: dict[str, int] = Field(default={}, description="What the export holds that is no message, by reason")
    warnings: list[str] = []
