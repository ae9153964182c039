"""Memories that a caller adds directly."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field

from threadkeep.model.fields import Id, Metadata, Moment, Request, Share
from threadkeep.model.memories import Memory

MAX_NOTE_LENGTH = 100_000
PII = "pii"


def _not_blank(text: str) -> str:
    if text.isspace():
        raise ValueError("expected some text")
    return text


NoteText = Annotated[str, Field(min_length=1, max_length=MAX_NOTE_LENGTH), AfterValidator(_not_blank)]
Tags = Annotated[list[Id], Field(max_length=100), AfterValidator(lambda tags: list(dict.fromkeys(tags)))]
Label = Annotated[str, Field(max_length=64)]
NoteStatus = Literal["created", "duplicate", "already_ingested", "erased"]


class NewNote(Request):
    user_id: Id
    text: NoteText
    tags: Tags = Field(default=[], description="`persona`, `event` or `decision` sets the category; `pii` is stricter")
    importance: Share = 0.5
    metadata: Metadata = Field(default={}, description="Returned as given, and a filter for recall")
    source: Label | None = None
    event_type: Label | None = None
    session_id: Id | None = None
    occurred_at: Moment | None = Field(default=None, description="When it was said; by default, now")
    ttl_minutes: int | None = Field(default=None, ge=1, le=50_000_000, description="Forget it after this long")
    client_ref: Id | None = Field(default=None, description="A second note with this reference is skipped")
    deduplicate: bool = Field(default=True, description="Skip it if the same text is already current")


class NoteChange(Request):
    """Each given field replaces the stored one."""

    text: NoteText | None = None
    tags: Tags | None = None
    importance: Share | None = None
    metadata: Metadata | None = None
    source: Label | None = None
    event_type: Label | None = None


class AddedNote(BaseModel):
    status: NoteStatus
    memory: Memory | None = Field(description="The new note, or the one that it repeats; null if that was erased")
    masked: int = Field(default=0, description="Secrets that were masked in it")
    warnings: list[str] = []


class ChangedNote(BaseModel):
    memory: Memory
    changed_fields: list[str]


class Revision(BaseModel):
    revision: int = Field(description="0 is the creation")
    event: Literal["created", "updated", "superseded", "restored"]
    diff: dict[str, dict[str, Any]] = Field(default={}, description="For each changed field, its `old` and `new` value")
    time: datetime
