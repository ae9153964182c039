"""What agent frameworks keep beside memories: transcripts, and values under keys. Neither is ever recalled."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, Field

from threadkeep.model.chats import MAX_TEXT_LENGTH
from threadkeep.model.fields import Id, JsonObject, JsonValue, Metadata, Moment, Number, Request
from threadkeep.model.notes import Label

Text = Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]
Key = Annotated[str, Field(min_length=1, max_length=4096)]
Prefix = Annotated[list[Id], Field(max_length=20)]
Namespace = Annotated[Prefix, Field(min_length=1)]


class Origin(Request):
    """Whose words these are, and what the notes that are drawn from them inherit."""

    user_id: Id
    source: Label
    metadata: Metadata = Field(default={})


class NewTranscriptTurn(Request):
    role: Label = Field(description="Notes are drawn only from `user`")
    content: Text
    seq: Number | None = None
    occurred_at: Moment | None = None
    payload: JsonValue = None
    idempotency_key: Id | None = None


class TranscriptTurn(BaseModel):
    id: int
    session_id: str
    role: str
    content: str
    seq: int | None
    occurred_at: datetime | None
    payload: Any
    source: str
    created_at: datetime


class Shelf(Request):
    """Where an end user's state items are: one namespace or, for lists and searches, all that start with it."""

    user_id: Id
    source: Label
    namespace: Prefix


class NewItem(Request):
    key: Key
    value: JsonObject
    text: Text | None = Field(default=None, description="What it is searched by; by default, the value's JSON")
    index: bool = Field(default=True, description="Search it by meaning, and not only by its words")
    extract: bool = Field(default=False, description="Draw notes from its text")
    replace_notes: bool = Field(default=False, description="Forget the notes that were drawn from earlier values")
    metadata: Metadata = Field(default={})


class StateItem(BaseModel):
    id: int
    namespace: list[str]
    key: str
    value: dict[str, Any]
    text: str
    source: str
    created_at: datetime
    updated_at: datetime


class Deleted(BaseModel):
    ids: list[int]
    note_ids: list[int]
