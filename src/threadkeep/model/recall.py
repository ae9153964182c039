"""A question, and what comes back for it."""

from datetime import UTC, datetime
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from threadkeep.model.fields import Id, LastMoment, Moment, Request, Several, Share
from threadkeep.model.memories import Kind, Memory
from threadkeep.model.scope import ScopeRequest

Strategy = Literal["keyword", "vector", "rrf", "hybrid", "agentic"]
LEARNED: tuple[Strategy, ...] = ("hybrid", "agentic")  # their scores are calibrated chances

MAX_QUERY_LENGTH = 20_000


class Weights(Request):
    """How much each signal counts. They are scaled to sum to one."""

    semantic: float = Field(default=0, ge=0)
    importance: float = Field(default=0, ge=0)
    recency: float = Field(default=0, ge=0)

    @model_validator(mode="after")
    def _not_all_zero(self) -> Self:
        if not self.semantic + self.importance + self.recency:
            raise ValueError("at least one weight must be above zero")
        return self


class RecallRequest(ScopeRequest):
    query: str = Field(min_length=1, max_length=MAX_QUERY_LENGTH)
    k: int = Field(default=10, ge=1, le=100)
    max_tokens: int = Field(default=2000, ge=1, description="The most that `context` may hold")
    strategy: Strategy = "hybrid"
    kinds: Several[Kind] = Field(default=["message", "note"], min_length=1)
    subject: Id | None = Field(default=None, description="Only what is about this end user, or what they took part in")
    since: Moment | None = Field(default=None, description="Only what was said at or after this time")
    until: LastMoment | None = Field(default=None, description="Only what was said at or before this time")
    now: Moment = Field(default_factory=lambda: datetime.now(UTC), description="When the question is asked")
    as_of: LastMoment | None = Field(default=None, description="Hide whatever was said or resolved later")
    current_only: bool = Field(default=False, description="Of foresight, only what is valid at `now`")
    tags: list[str] = Field(default=[], description="Only memories with any of these tags or categories")
    sources: list[str] = Field(default=[], description="Only notes with one of these source labels")
    event_types: list[str] = Field(default=[], description="Only memories with one of these event types or categories")
    metadata: dict[str, Any] = Field(default={}, description="Only notes whose metadata holds all of these")
    session_id: Id | None = Field(default=None, description="Prefer notes of this session; not a filter")
    weights: Weights | None = None
    min_score: float | None = Field(default=None, description="Leave out hits that score less")
    min_similarity: Share | None = Field(default=None, description="The lowest cosine for a hit found by vector")
    explain: bool = False


class Hit(Memory):
    score: float = Field(description="From 0 to 1. With `hybrid` and `agentic`, the chance that it bears on the query")
    explanation: dict[str, float] | None = Field(default=None, description="With `explain`, what put it there")


class Recall(BaseModel):
    hits: list[Hit]
    context: str = Field(description="The hits as a block for a prompt")
    warnings: list[str] = []
