"""API keys. The key itself is shown once and never stored."""

from datetime import datetime

from pydantic import BaseModel


class Key(BaseModel):
    id: str
    tenant: str
    project: str | None
    user_id: str | None
    created_at: datetime
    revoked_at: datetime | None
