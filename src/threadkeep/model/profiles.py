"""What is currently true of an end user."""

from datetime import date, datetime

from pydantic import BaseModel, Field

from threadkeep.model.claims import Category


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
