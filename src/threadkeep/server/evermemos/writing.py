"""Adding and deleting, which both versions do alike, and the status of an add."""

import hashlib
from typing import Annotated, Any, Literal, Self

from fastapi import APIRouter, Depends, Header, Response
from pydantic import BeforeValidator, Field, model_validator

from threadkeep.engine import deleting, live, portraits
from threadkeep.errors import InvalidInput, NotFound
from threadkeep.formats.documents import Shape
from threadkeep.formats.groupchat import referred_id
from threadkeep.model.chats import MAX_ID_LENGTH, MAX_TEXT_LENGTH
from threadkeep.model.fields import Id
from threadkeep.model.live import NewMessage
from threadkeep.model.notes import NoteText
from threadkeep.server.dialects import Acting
from threadkeep.server.evermemos.filters import ALL
from threadkeep.server.evermemos.wire import Body, Json, bare, documented, merged, number_of, ok, profile_of, spelled

router = APIRouter()

_Short = Annotated[str, Field(max_length=MAX_ID_LENGTH)]
_Role = Annotated[
    Literal["user", "assistant"] | None,
    BeforeValidator(lambda role: role.lower() or None if isinstance(role, str) else role),
]
_ID_NAMES = ("memory_id", "id", "event_id")
_READ_FILTERS = {"group_ids", "memory_type", "memory_types", "start_time", "end_time", "query"}


class Add(Body):
    message_id: _Short
    create_time: _Short = Field(description="ISO 8601; without an offset it is in the group's time zone")
    sender: _Short
    content: str = Field(max_length=MAX_TEXT_LENGTH)
    group_id: _Short | None = Field(default=None, description="By default, a group of the sender's own")
    group_name: _Short | None = None
    sender_name: _Short | None = None
    role: _Role = None
    refer_list: list[Annotated[Id, BeforeValidator(referred_id)]] | None = Field(
        default=None, description="The messages that this one answers: ids, or objects with a `message_id`"
    )
    flush: bool | None = Field(default=False, description="Close the topic, and answer after its extraction")

    @model_validator(mode="before")
    @classmethod
    def _one_message(cls, given: Any) -> Any:
        if isinstance(given, dict) and "messages" in given and "content" not in given:
            raise InvalidInput("A list of `messages` is the later EverOS API. This route takes one message.")
        return given


class Delete(Shape):
    event_id: Id | None = Field(default=None, description="Any id that get or search returned")
    memory_id: Id | None = Field(default=None, description="The same")
    id: Id | None = Field(default=None, description="The same")
    user_id: Id | None = None
    group_id: Id | None = None

    @model_validator(mode="before")
    @classmethod
    def _filters(cls, given: Json) -> Json:
        if ignored := sorted(name for name in _READ_FILTERS if given.get(name)):
            raise ValueError(f"a delete can't be narrowed by {ignored[0]}, and would remove more than was meant")
        return {name: value for name, value in given.items() if value != ALL}

    @model_validator(mode="after")
    def _filtered(self) -> Self:
        if not self.model_dump(exclude_none=True):
            raise ValueError("give at least one of event_id, user_id and group_id")
        return self


class InitialProfile(Shape):
    initial_profile: list[NoteText] = Field(max_length=1000)


class CustomProfile(Body):
    user_id: Id
    custom_profile_data: InitialProfile


@router.post("/v1/memories")
@router.post("/v0/memories")
def add_message(engine: Acting, message: Add) -> Response:
    """Store one message. It is durable on return, and sending it again changes nothing."""
    for name in ("message_id", "create_time", "sender", "content"):
        if not getattr(message, name).strip():
            raise InvalidInput(f"Missing required field: {name}")
    own_group = f"{hashlib.md5(message.sender.encode(), usedforsecurity=False).hexdigest()[:16]}_group"
    new = NewMessage(
        group_id=message.group_id or own_group,
        id=message.message_id,
        time=message.create_time,
        sender=message.sender,
        text=message.content,
        sender_name=message.sender_name or None,
        group_name=message.group_name or None,
        role=message.role,
        replies_to=tuple(message.refer_list or ()),
    )
    stored, count = live.post(engine, new, flush=bool(message.flush), own_group=not message.group_id)
    if stored is None:
        outcome, words = "skipped", "Message skipped: it was deleted earlier, or is older than this project keeps"
    elif count:
        outcome, words = "extracted", f"Extracted {count} memories"
    else:
        outcome, words = "accumulated", "Message queued, awaiting boundary detection"
    return ok(words, {"saved_memories": [], "count": count, "status_info": outcome}, request_id=spelled(stored or 0))


@router.delete("/v1/memories", openapi_extra=documented(Delete))
@router.delete("/v0/memories", openapi_extra=documented(Delete))
def delete_memories(engine: Acting, request: Annotated[Delete, Depends(merged(Delete))]) -> Response:
    """Remove what all the filters match, with everything that was made from it. `user_id` alone erases the person."""
    filters = request.model_dump(exclude_none=True)
    ids = {filters[name] for name in _ID_NAMES if name in filters}
    count = None
    if not ids:
        count = deleting.all_of(engine, request.user_id, request.group_id)
    elif len(ids) == 1 and (number := number_of(min(ids))):
        count = 1 if deleting.memory(engine, number, request.user_id, request.group_id) else None
    elif len(ids) == 1 and (profile := profile_of(min(ids))):
        count = 1 if deleting.profile(engine, *profile, request.user_id, request.group_id) else None
    if count is None:
        raise NotFound("No memories match these filters.")
    noun = "memory" if count == 1 else "memories"
    return ok(f"Successfully deleted {count} {noun}", {"filters": list(filters), "count": count})


@router.post("/v1/global-user-profile/custom")
def set_custom_profile(engine: Acting, request: CustomProfile) -> Response:
    """Replace the lines that you state about an end user. They are kept as notes, and join the person's profile."""
    if not request.custom_profile_data.initial_profile:
        raise InvalidInput("initial_profile must not be empty.")
    portraits.state(engine, request.user_id, request.custom_profile_data.initial_profile)
    stored = {"initial_profile": portraits.stated(engine, request.user_id)}
    data = {"user_id": request.user_id, "custom_profile_data": stored}
    return bare({"success": True, "data": data, "message": None})


@router.get("/v1/stats/request")
@router.get("/v0/status/request")
def request_status(engine: Acting, request_id: str = "", x_request_id: Annotated[str, Header()] = "") -> Response:
    """Whether the message that an add stored has been read. Its topic may still be open."""
    if not (request_id := request_id or x_request_id):
        raise InvalidInput("Give a request_id, in the query or as X-Request-Id.")
    standing = live.standing(engine, number_of(request_id) or 0)
    if standing is None:
        return bare({"success": True, "found": False, "data": None, "message": "No stored message has this request id"})
    status = "failed" if standing.error else "success" if standing.read else "start"
    data = {"request_id": request_id, "status": status, "method": "POST", "http_code": 200}
    data["start_time"] = int(standing.stored_at.timestamp() * 1000)
    data |= {"error_message": standing.error} if standing.error else {}
    return bare({"success": True, "found": True, "data": data, "message": None})
