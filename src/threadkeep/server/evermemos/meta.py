"""Conversation-meta: the description of a group, or with no `group_id` the default."""

from dataclasses import replace
from typing import Annotated, Any, cast, get_args

from fastapi import APIRouter, Depends, Response
from pydantic import BeforeValidator, Field

from threadkeep.engine import descriptions
from threadkeep.errors import InvalidInput, NotFound
from threadkeep.formats.documents import Shape
from threadkeep.formats.groupchat import ConversationMeta, UserDetails
from threadkeep.model.chats import MAX_ID_LENGTH, Scene
from threadkeep.model.fields import Id
from threadkeep.model.imports import ZoneName
from threadkeep.model.live import Described, Description
from threadkeep.server.dialects import Acting
from threadkeep.server.evermemos.wire import Body, Json, documented, merged, ok, spelled

router = APIRouter()

_BlankIsNone = BeforeValidator(lambda value: None if value == "" else value)
_Name = Annotated[str, Field(max_length=MAX_ID_LENGTH)]
_DETAILS = {"description", "scene_desc", "tags", "created_at", "llm_custom_setting"}


class Which(Body):
    group_id: Annotated[Id | None, _BlankIsNone] = Field(default=None, description="Without one, the default")


class Model(Shape):
    provider: str
    model: str
    extra: dict[str, Any] | None = None


class Models(Shape):
    boundary: Model | None = None
    extraction: Model | None = None
    extra: dict[str, Any] | None = None


class Change(Which):
    name: _Name | None = None
    description: str | None = None
    scene_desc: dict[str, Any] | None = None
    tags: list[str] | None = None
    default_timezone: Annotated[ZoneName | None, _BlankIsNone] = None
    user_details: dict[Id, UserDetails] | None = None
    llm_custom_setting: Models | None = Field(default=None, description="Returned as given, and not used")

    def described(self, scene: Scene | None = None) -> Description:
        users = ConversationMeta(name="", user_details=self.user_details or {}, scene_desc=self.scene_desc)
        # Details are what tell a listed person from one who only spoke, so nobody's may be empty.
        listed = [replace(each, details=each.details or {"full_name": None}) for each in users.participants()]
        given = self.model_dump(include=_DETAILS, exclude_unset=True)
        details = {name: value for name, value in given.items() if value is not None}
        participants = None if self.user_details is None else listed
        return Description(self.group_id, scene, self.name, self.default_timezone, details, participants)


class LooseMeta(Change):
    scene: str | None = Field(description="`assistant` or `group_chat`")
    created_at: str


class Meta(LooseMeta):
    scene: str = Field(description="`assistant` or `group_chat`")
    scene_desc: dict[str, Any]
    name: _Name


@router.post("/v1/memories/conversation-meta")
def create_full_meta(engine: Acting, meta: Meta) -> Response:
    """Describe a group, in place of whatever described it before."""
    return create_meta(engine, meta)


@router.post("/v0/memories/conversation-meta")
def create_meta(engine: Acting, meta: LooseMeta) -> Response:
    """Describe a group, in place of whatever described it before."""
    if meta.scene not in (None, *get_args(Scene)):
        raise InvalidInput("scene must be `assistant` or `group_chat`.")
    described = descriptions.overwrite(engine, meta.described(cast(Scene | None, meta.scene)))
    return ok("Conversation metadata saved successfully", _shown(described))


@router.get("/v1/memories/conversation-meta", openapi_extra=documented(Which))
@router.get("/v0/memories/conversation-meta", openapi_extra=documented(Which))
def get_meta(engine: Acting, which: Annotated[Which, Depends(merged(Which))]) -> Response:
    """A group's description, or else the default."""
    described = descriptions.find(engine, which.group_id)
    own = described.description.group_id == which.group_id
    return ok("Conversation metadata retrieved successfully" if own else "Using default config", _shown(described))


@router.patch("/v1/memories/conversation-meta")
@router.patch("/v0/memories/conversation-meta")
def change_meta(engine: Acting, change: Change) -> Response:
    """Replace the given fields of a description."""
    fields = [name for name, value in change if value is not None and name != "group_id"]
    described = descriptions.amend(engine, change.described()) if fields else descriptions.find(engine, change.group_id)
    if described.description.group_id != change.group_id:
        raise NotFound("There is no description to change. Create one first.")
    shown = _shown(described)
    result = {"id": shown["id"], "group_id": change.group_id, "updated_fields": fields}
    result |= {name: shown[name] if fields else None for name in ("scene", "name", "updated_at")}
    return ok("Conversation metadata updated successfully" if fields else "No fields need updating", result)


def _shown(described: Described) -> Json:
    description, details = described.description, described.description.details
    return {
        "id": spelled(described.id),
        "group_id": description.group_id,
        "scene": description.scene,
        "name": description.name or "",
        **{name: details.get(name) for name in ("scene_desc", "description", "llm_custom_setting")},
        "conversation_created_at": details.get("created_at", ""),
        "default_timezone": description.timezone,
        "user_details": {each.id: each.details for each in description.participants or ()},
        "tags": details.get("tags", []),
        "is_default": description.group_id is None,
        "created_at": described.created_at,
        "updated_at": described.updated_at,
    }
