"""Memories as callers see them."""

from datetime import date, datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from threadkeep.model.claims import Category
from threadkeep.model.fields import Id, LastMoment, Moment, Number, Paged, Several
from threadkeep.model.scope import ScopeRequest

Kind = Literal["message", "note", "episode", "fact", "foresight"]
Status = Literal["open", "overdue", "expired", "done", "cancelled", "moved", "retired"]


class Memory(BaseModel):
    id: int
    kind: Kind
    text: str
    subject: str | None = Field(default=None, description="The end user that it is about, or who said it")
    group_id: str | None = None
    message_ids: list[str] = Field(
        default_factory=list, description="The caller's ids of the messages that it comes from"
    )
    time: datetime = Field(description="When it was said; for a repeated claim, most recently")
    start: date | None = Field(default=None, description="The first day that it is about, or valid on")
    end: date | None = Field(default=None, description="The last day that it is about, or valid on")

    speaker: str | None = Field(default=None, description="The name of whoever said it")
    title: str | None = Field(default=None, description="An episode's title")
    first_time: datetime | None = Field(default=None, description="When an episode began, or a claim was first made")
    source_ids: list[int] = Field(
        default_factory=list, description="The ids of the messages and notes that it comes from"
    )
    episode_id: int | None = Field(default=None, description="The episode that a message or claim belongs to")
    replies_to: list[str] = Field(
        default_factory=list, description="The caller's ids of the messages that a message answers"
    )
    quote: str | None = Field(default=None, description="The words that a claim was drawn from")
    category: Category | None = None
    aspect: str | None = Field(default=None, description="The profile heading that a claim belongs under")
    promise: bool = False
    status: Status | None = Field(
        default=None, description="Where a foresight stands, or `retired`. A message or note shows that of its claims"
    )
    conflict_ids: list[int] = Field(default_factory=list, description="The open conflicts that it is a side of")
    importance: float = 0.5
    tags: list[str] = Field(default_factory=list)
    metadata: dict[str, Any] = Field(default_factory=dict)
    source: str | None = Field(default=None, description="A note's label for where it came from")
    event_type: str | None = None
    made_by: str | None = Field(default=None, description="For an episode or claim: `rules`, or the LLM's name")
    created_at: datetime | None = Field(default=None, description="When it was stored")
    updated_at: datetime | None = None
    expires_at: datetime | None = None


class MemoriesRequest(ScopeRequest, Paged):
    kind: Several[Kind] = Field(default=[], description="By default, every kind")
    ids: list[Number] = Field(default=[], description="Only these memories")
    subject: Id | None = Field(default=None, description="Only what is about this end user, or what they voiced")
    category: Category | None = None
    promise: bool | None = Field(default=None, description="Only promises, or none of them")
    status: Several[Status] = Field(default=[], description="Only memories that stand so")
    pending: bool = Field(default=False, description="Only messages that are not yet in an episode")
    since: Moment | None = Field(default=None, description="Only what was said at or after this time")
    until: LastMoment | None = Field(default=None, description="Only what was said at or before this time")
    first_day: date | None = Field(default=None, description="Only claims that are about this day or a later one")
    last_day: date | None = Field(default=None, description="Only claims that are about this day or an earlier one")
    now: Moment | None = Field(default=None, description="The time at which a foresight's status is judged")
    order: Literal["newest", "oldest"] = "newest"


class AroundRequest(ScopeRequest):
    reach: int = Field(default=5, ge=0, le=100, description="How many messages to add on each side")


class MemoryPage(BaseModel):
    memories: list[Memory]
    total: int
