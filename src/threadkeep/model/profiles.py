"""What is currently true of an end user."""

from datetime import date, datetime

from pydantic import BaseModel, Field

from threadkeep.model.claims import Category
from threadkeep.model.fields import Moment
from threadkeep.model.scope import ScopeRequest


class ProfileRequest(ScopeRequest):
    max_tokens: int = Field(default=600, ge=1, description="The most that `context` may hold")
    now: Moment | None = Field(
        default=None, description="Foresight must be valid at this time; by default, the present"
    )


class ProfileEntry(BaseModel):
    text: str
    aspect: str = Field(description="The heading that it stands under")
    category: Category
    memory_ids: list[int] = Field(description="The claims that it was folded from")
    message_ids: list[str] = Field(description="The caller's ids of the messages that are its evidence")
    first_seen: datetime
    last_seen: datetime
    start: date | None = None
    end: date | None = None
    conflict_ids: list[int] = Field(default=[], description="The open conflicts that dispute it")


class Profile(BaseModel):
    user_id: str
    entries: list[ProfileEntry]
    context: str = Field(description="The entries as a block for a prompt")
