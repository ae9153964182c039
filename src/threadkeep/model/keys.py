"""API keys. The key itself is shown once and never stored."""

from datetime import datetime

from pydantic import BaseModel, Field

from threadkeep.model.fields import Id, Name, Request
from threadkeep.model.scope import DEFAULT


class NewKey(Request):
    tenant: Name = DEFAULT
    project: Name | None = Field(default=None, description="Pin it to this project")
    user_id: Id | None = Field(default=None, description="Pin it to this end user, in one project")


class Key(BaseModel):
    id: str
    tenant: str
    project: str | None
    user_id: str | None
    created_at: datetime
    revoked_at: datetime | None
