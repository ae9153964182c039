"""Telegram Desktop's JSON export, of one chat or of a whole account."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from itertools import chain, islice
from typing import Any

from pydantic import Field

from threadkeep.formats.conversations import Conversation, Entry, LeftOut, linked, quoted
from threadkeep.formats.documents import Shape
from threadkeep.formats.files import File
from threadkeep.formats.people import Sender
from threadkeep.formats.stream import Stream, checked, streamed

_LOOK_AHEAD = 1000


class _Piece(Shape):
    text: str = ""
    href: str | None = None


class _Message(Shape):
    id: str | None = None
    type: str = "message"
    date: str | None = None
    date_unixtime: str | None = None
    name: str | None = Field(default=None, alias="from")
    from_id: str | None = None
    text: str | list[str | _Piece] | None = None
    rich_message: Any = None
    forwarded_from: str | None = None
    reply_to_message_id: str | None = None
    reply_to_peer_id: str | None = None

    @property
    def sender_id(self) -> str | None:
        return f"user{self.from_id}" if self.from_id and self.from_id.isdigit() else self.from_id

    def words(self) -> str:
        pieces = self.text if isinstance(self.text, list) else [self.text or ""]
        text = "".join(map(_plain, pieces))
        foreign = "forwarded_from" in self.model_fields_set and self.forwarded_from != self.name
        return quoted(text, self.forwarded_from) if foreign else text

    def time(self) -> object:
        # `date` is the same moment on the exporter's clock, so the difference is their offset.
        with suppress(ValueError, OverflowError, OSError):
            moment = datetime.fromtimestamp(int(self.date_unixtime or ""), UTC)
            offset = datetime.fromisoformat(self.date or "").replace(tzinfo=UTC) - moment
            if not offset % timedelta(minutes=15):
                return moment.astimezone(timezone(offset))
        return self.date_unixtime or self.date


class _Chat(Shape):
    id: str | None = None
    name: str | None = None
    type: str = ""


class _Account(Shape):
    user_id: str | None = None


def read(file: File, user: str | None) -> Iterator[Conversation]:
    with streamed(file) as stream:
        if not _is_account(file):
            yield from _chat(stream, "", None, user)
        else:
            yield from _account(stream, user)
        stream.finish()


def _is_account(file: File) -> bool:
    with streamed(file) as stream:
        for key in stream.fields():
            if key in ("chats", "left_chats", "messages"):
                return key != "messages"
            stream.value()
    raise file.invalid("", "expected `messages` or `chats`: export the chats too, not only the account's other data")


def _account(stream: Stream, user: str | None) -> Iterator[Conversation]:
    me = None
    for section in stream.fields():
        if section == "personal_information":
            account = checked(_Account, stream.value(), stream.file, section)
            me = account.user_id and f"user{account.user_id}"
        elif section in ("chats", "left_chats"):
            for key in stream.fields():
                if key != "list":
                    stream.value()
                    continue
                for index in stream.items():
                    yield from _chat(stream, f"{section}.list[{index}].", me, user)
        else:
            stream.value()


def _chat(stream: Stream, place: str, me: str | None, user: str | None) -> Iterator[Conversation]:
    for head, records in stream.with_messages(["type", "id"]):
        chat = checked(_Chat, head, stream.file, place.rstrip("."))
        messages = _checked(records, stream.file, place)
        opening = list(islice(messages, _LOOK_AHEAD))
        entries = _entries(chat, chain(opening, messages), place, me or _exporter(chat, opening))
        # Outside supergroups and channels, each account has its own message ids, and a chat's id is only the peer's.
        shared = chat.type.endswith(("supergroup", "channel"))
        key = chat.id if shared or user else None
        yield Conversation(
            "telegram",
            stream.file,
            entries,
            chat.name,
            key,
            "assistant" if chat.type == "bot_chat" else "group_chat",
            personal=not shared,
            label=chat.id,
        )


def _checked(records: Iterator[Any], file: File, place: str) -> Iterator[_Message]:
    return (checked(_Message, record, file, f"{place}messages[{index}]") for index, record in enumerate(records))


def _exporter(chat: _Chat, messages: Sequence[_Message]) -> str | None:
    """In a chat of two, whoever isn't the peer."""
    others = {message.sender_id for message in messages if message.sender_id} - {f"user{chat.id}"}
    if chat.type == "saved_messages":
        return f"user{chat.id}"
    return others.pop() if chat.type in ("personal_chat", "bot_chat") and len(others) == 1 else None


def _entries(chat: _Chat, messages: Iterator[_Message], place: str, me: str | None) -> Iterator[Entry | LeftOut]:
    bot = f"user{chat.id}" if chat.type == "bot_chat" else ""
    for index, message in enumerate(messages):
        if message.type == "service" or (message.rich_message and not message.text):
            yield LeftOut.NOTICE if message.type == "service" else LeftOut.ARTICLE
            continue
        id_ = message.sender_id
        sender = Sender(id_, message.name, assistant=id_ == bot, me=bool(me) and id_ == me)
        reply_to = None if message.reply_to_peer_id else message.reply_to_message_id
        yield Entry(f"{place}messages[{index}].date", message.time(), sender, message.words(), message.id, reply_to)


def _plain(piece: str | _Piece) -> str:
    if isinstance(piece, str):
        return piece
    return linked(piece.text, piece.href) if piece.href else piece.text
