"""GroupChatFormat: one conversation, with its people, as one JSON object."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from threadkeep.errors import InvalidInput
from threadkeep.formats.documents import Shape, digest, folded, load, problems_of, storable
from threadkeep.formats.people import settle_assistant
from threadkeep.formats.times import Clock, Order, date_order
from threadkeep.model.chats import MAX_ID_LENGTH, MAX_TEXT_LENGTH, Chat, Message, Participant, Scene, assistant_of
from threadkeep.model.fields import Id
from threadkeep.model.imports import DateOrder, ZoneName

MOST_CHECKED = 1000  # messages from the first bad one on, since each fault takes memory to report

_FailFast = Field(fail_fast=True)
_BlankIsNone = BeforeValidator(lambda value: value or None)
_Name = Annotated[str, Field(max_length=MAX_ID_LENGTH)]


class UserDetails(Shape):
    model_config = ConfigDict(extra="allow")

    full_name: _Name | None = None
    role: _Name | None = Field(default=None, description="`user`, `assistant` or a job title")
    custom_role: _Name | None = Field(default=None, description="A job title")
    extra: dict[str, Any] | None = None

    def participant(self, user_id: str, bot_ids: Sequence[object] = ()) -> Participant:
        role = (self.role or "").strip().lower()
        marked = role == "assistant" or (self.extra or {}).get("type") == "assistant" or user_id in bot_ids
        title = self.custom_role or (None if role in ("", "user", "assistant") else self.role)
        return Participant(user_id, self.full_name or None, marked, title, self.model_dump(exclude_unset=True))


class ConversationMeta(Shape):
    name: _Name
    user_details: Annotated[dict[Id, UserDetails], _FailFast]
    group_id: Annotated[Id | None, _BlankIsNone] = Field(default=None, description="Derived from the chat if absent")
    scene: str | None = Field(default=None, description="Accepted, but the request's own scene decides")
    scene_desc: dict[str, Any] | None = None
    description: str | None = None
    created_at: str | None = None
    default_timezone: Annotated[ZoneName | None, _BlankIsNone] = None
    tags: Annotated[list[str], _FailFast] | None = None
    extra: dict[str, Any] | None = None

    def participants(self) -> list[Participant]:
        bot_ids = (self.scene_desc or {}).get("bot_ids")
        bots = list(map(str, bot_ids)) if isinstance(bot_ids, list) else []
        return [user.participant(user_id, bots) for user_id, user in self.user_details.items()]

    def details(self) -> dict[str, Any]:
        return self.model_dump(include={"description", "tags", "scene_desc", "created_at", "extra"}, exclude_none=True)


@dataclass(frozen=True, slots=True)
class _Context:
    """What a message is checked against. It is read before validation, so that one pass finds every problem."""

    clock: Clock
    users: Mapping[str, Any] | None


def referred_id(entry: object) -> object:
    return entry.get("message_id") if isinstance(entry, Mapping) else entry


class ConversationMessage(Shape):
    message_id: Id
    create_time: datetime = Field(description="ISO 8601; without an offset it is in `default_timezone`")
    sender: Id = Field(description="A key of `user_details`")
    content: str = Field(max_length=MAX_TEXT_LENGTH)
    type: str | None = "text"
    sender_name: _Name | None = None
    role: Literal["user", "assistant"] | None = None
    refer_list: Annotated[list[Annotated[Id, BeforeValidator(referred_id)]], _FailFast] | None = Field(
        default=None, description="The messages that this one answers: ids, or objects with a `message_id`"
    )

    @field_validator("create_time", mode="before")
    @classmethod
    def _read_time(cls, value: object, info: ValidationInfo) -> datetime:
        clock: Clock = info.context.clock if info.context else Clock()
        return clock.read(value)

    @field_validator("sender")
    @classmethod
    def _listed(cls, sender: str, info: ValidationInfo) -> str:
        if info.context and info.context.users is not None and sender not in info.context.users:
            raise ValueError("expected one of the keys of conversation_meta.user_details")
        return sender

    @field_validator("role", mode="before")
    @classmethod
    def _any_case(cls, role: object) -> object:
        return (role.strip().lower() or None) if isinstance(role, str) else role


class GroupChatDocument(Shape):
    version: str | None = None
    conversation_meta: ConversationMeta
    conversation_list: list[ConversationMessage]


class _UpToAFault(GroupChatDocument):
    conversation_list: Annotated[list[ConversationMessage], _FailFast]


def parse(
    document: bytes | str | Mapping[str, Any], scene: Scene, timezone: str | None = None, order: DateOrder | None = None
) -> Chat:
    """The document as a chat. `timezone` serves where it has no `default_timezone`."""
    raw = storable(load(document) if isinstance(document, bytes | str) else document)
    context = _context(raw, timezone, order)
    try:
        valid = _UpToAFault.model_validate(raw, context=context)
    except ValidationError as error:
        problems = problems_of(_with_later_faults(error, raw, context))
        raise InvalidInput("This is not valid GroupChatFormat.", folded(problems)) from None

    meta, entries = valid.conversation_meta, valid.conversation_list
    people = _people(meta, entries)
    messages = [_message(entry, people) for entry in entries if entry.content.strip()]
    warnings = _disorder(messages)
    if scene == "assistant":
        fix = 'To settle it, give the assistant "role": "assistant" in user_details.'
        people, doubts = settle_assistant(people, {message.sender for message in messages}, fix)
        warnings += doubts
    if empty := len(entries) - len(messages):
        warnings.append(f"Left out {_count(empty, 'empty message')}.")
    if context.clock.assumed_utc:
        warnings.append("Times without an offset were read as UTC. Set default_timezone to change that.")
    return Chat(
        group_id=meta.group_id or _derived_id(meta, messages),
        participants=list(people.values()),
        messages=messages,
        scene=scene,
        name=meta.name or None,
        timezone=meta.default_timezone or timezone,
        details=meta.details(),
        warnings=warnings,
        left_out={"empty messages": empty} if empty else {},
    )


def _context(raw: object, timezone: str | None, order: Order) -> _Context:
    meta, entries = _member(raw, "conversation_meta"), _member(raw, "conversation_list")
    if order is None and isinstance(entries, list):
        order = date_order(_member(entry, "create_time") for entry in entries)
    clock = Clock(timezone, order)
    with suppress(KeyError, ValueError, OSError, TypeError):  # validation reports a bad zone
        clock = Clock(_member(meta, "default_timezone") or timezone, order)
    users = _member(meta, "user_details")
    return _Context(clock, users if isinstance(users, dict) else None)


def _with_later_faults(error: ValidationError, raw: Any, context: _Context) -> ValidationError:
    match error.errors()[-1]["loc"]:
        case ("conversation_list", int(first), *_):
            shortened = raw | {"conversation_list": raw["conversation_list"][: first + MOST_CHECKED]}
            try:
                GroupChatDocument.model_validate(shortened, context=context)
            except ValidationError as fuller:
                return fuller
    return error


def _member(value: object, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None


def _people(meta: ConversationMeta, entries: Sequence[ConversationMessage]) -> dict[str, Participant]:
    people = {person.id: person for person in meta.participants()}
    humans = {entry.sender for entry in entries if entry.role == "user"}
    for entry in entries:
        person = people[entry.sender]
        if entry.role == "assistant" and not person.assistant:
            # Some logs file both sides of a chat under the person's id.
            shared = entry.sender in humans
            person = Participant(assistant_of(person.id), assistant=True) if shared else replace(person, assistant=True)
            person = people[person.id] = people.get(person.id, person) if shared else person
        if entry.sender_name and not person.name:
            people[person.id] = replace(person, name=entry.sender_name)
    return people


def _message(entry: ConversationMessage, people: Mapping[str, Participant]) -> Message:
    borrowed = entry.role == "assistant" and not people[entry.sender].assistant
    sender = assistant_of(entry.sender) if borrowed else entry.sender
    return Message(entry.message_id, entry.create_time, sender, entry.content, tuple(entry.refer_list or ()))


def _disorder(messages: Sequence[Message]) -> list[str]:
    first: dict[str, Message] = {}
    reused = [message.id for message in messages if first.setdefault(message.id, message) != message]
    early = [later.id for earlier, later in pairwise(messages) if later.time < earlier.time]
    findings = [
        f"{_count(len(ids), 'message')} {fault} (first: {ids[0]})"
        for ids, fault in [(reused, "with the id of another"), (early, "dated before the one above")]
        if ids
    ]
    return [f"Kept {' and '.join(findings)}."] if findings else []


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _derived_id(meta: ConversationMeta, messages: Sequence[Message]) -> str:
    # How a chat began stays the same as it grows and gains members.
    opening = [(first.id, first.time.timestamp(), first.sender, first.text) for first in messages[:1]]
    return f"chat-{digest(meta.name, opening or sorted(meta.user_details))}"
