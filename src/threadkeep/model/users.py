"""The end users of a project."""

from pydantic import BaseModel, Field

from threadkeep.model.fields import Id, Paged


class User(BaseModel):
    user_id: str
    name: str | None = Field(description="What a group most recently called them")
    groups: int
    conflicts: int = Field(description="Open conflicts about them")


class UsersRequest(Paged):
    user_id: Id | None = Field(default=None, description="Only this end user")
    search: Id | None = Field(default=None, description="Only those whose id or name holds this, in any case")
    disputed: bool = Field(default=False, description="Only those with an open conflict")


class UserPage(BaseModel):
    users: list[User]
    total: int
