"""One turn of a live conversation with an assistant, and what its next prompt should know."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, Field

from threadkeep.model.chats import MAX_TEXT_LENGTH
from threadkeep.model.fields import Id, Moment, Request
from threadkeep.model.recall import Hit


class NewTurn(Request):
    user_id: Id
    text: str = Field(min_length=1, max_length=MAX_TEXT_LENGTH)
    role: Literal["user", "assistant"] = "user"
    session_id: Id = Field(default="chat", description="Tells this end user's conversations apart")
    name: Id | None = Field(default=None, description="What facts call the end user; by default, their id")
    message_id: Id | None = Field(default=None, description="With it, a repeated call stores nothing new")
    time: Moment = Field(default_factory=lambda: datetime.now(UTC), description="Its offset sets the local day")


class ContextRequest(Request):
    user_id: Id
    text: str = Field(min_length=1, max_length=MAX_TEXT_LENGTH, description="What the end user has just said")
    max_tokens: int = Field(default=1000, ge=1, description="The most that `context` may hold")
    now: Moment = Field(default_factory=lambda: datetime.now(UTC))


class Context(BaseModel):
    context: str = Field(description="The profile, then what this turn needs, as a block for a prompt")
    hits: list[Hit]
    warnings: list[str] = []
