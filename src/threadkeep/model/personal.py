"""One end user's own memories: their notes, and the claims about them from chats."""

from pydantic import Field

from threadkeep.model.fields import Id, Metadata, Moment, Number, Request
from threadkeep.model.memories import Memory


class Labels(Request):
    """A memory must have all that is given."""

    tags: list[str] = Field(default=[])
    source: str | None = None
    event_type: str | None = None
    metadata: Metadata = Field(default={})

    def hold_for(self, memory: Memory) -> bool:
        return (
            set(self.tags) <= set(memory.tags)
            and self.source in (None, memory.source)
            and self.event_type in (None, memory.event_type)
            and self.metadata.items() <= memory.metadata.items()
        )


class PersonalRequest(Request):
    user_id: Id
    ids: list[Number] | None = None
    labels: Labels = Labels()
    since: Moment | None = None
    until: Moment | None = None
    current_only: bool = Field(default=False, description="Leave out what lost a conflict, even inside a note")
    limit: Number | None = None
    offset: Number = 0
