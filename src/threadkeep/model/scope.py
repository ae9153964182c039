"""Who is asking, and about whom."""

from dataclasses import dataclass

from pydantic import Field

from threadkeep.model.fields import Id, Name, Request

DEFAULT = "default"
MAX_NAMED_GROUPS = 10_000


@dataclass(frozen=True, slots=True)
class Caller:
    tenant: str = DEFAULT
    project: str = DEFAULT
    pinned_user: str | None = None
    pinned_project: bool = False


class Place(Request):
    tenant: Name = DEFAULT
    project: Name = DEFAULT


class ScopeRequest(Request):
    user_id: Id | None = Field(default=None, description="Read this end user's notes and groups")
    group_id: Id | None = Field(default=None, description="Read this group; with `user_id`, only if they are a member")
    group_ids: list[Id] = Field(default=[], max_length=MAX_NAMED_GROUPS, description="The same, for several groups")
    all_groups: bool = Field(default=False, description="Read every shared group of the project")

    @property
    def named_groups(self) -> list[str]:
        return self.group_ids if self.group_id is None else [self.group_id, *self.group_ids]
