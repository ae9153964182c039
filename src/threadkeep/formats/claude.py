"""Claude's data export: conversations, each a list of messages made of blocks."""

import re
from collections.abc import Iterator
from typing import Annotated

from pydantic import BeforeValidator

from threadkeep.formats.branches import path_to
from threadkeep.formats.conversations import Conversation, Entry, LeftOut
from threadkeep.formats.documents import Shape
from threadkeep.formats.files import File
from threadkeep.formats.people import by_role
from threadkeep.formats.stream import checked, streamed

_PLACEHOLDER = re.compile(
    r"(?:```\n)?(?:This block is not supported on your current device yet"
    r"|Viewing artifacts created via the Analysis Tool web feature preview isn.t yet supported on mobile)"
    r"\.(?:\n```)?\n*"
)


class _Block(Shape):
    type: str | None = None
    text: str | None = None


class _Message(Shape):
    uuid: str | None = None
    sender: str
    created_at: str | None = None
    text: str | None = None
    content: list[_Block] | None = None
    parent_message_uuid: str | None = None

    def words(self) -> str:
        blocks = "\n\n".join(block.text for block in self.content or () if block.type == "text" and block.text)
        return _PLACEHOLDER.sub("", blocks or self.text or "").strip()


class _Conversation(Shape):
    uuid: str | None = None
    name: str | None = None
    created_at: str | None = None
    current_leaf_message_uuid: str | None = None
    chat_messages: Annotated[list[_Message], BeforeValidator(lambda messages: [] if messages is None else messages)]


def read(file: File) -> Iterator[Conversation]:
    with streamed(file) as stream:
        for place, record in stream.records(["conversations"]):
            chat = checked(_Conversation, record, file, place)
            yield Conversation("claude", file, _entries(chat, place), chat.name, chat.uuid, "assistant")


def _abandoned(chat: _Conversation) -> set[str]:
    """Only messages that name a parent can be on a side branch, and most exports name none."""
    parents = {message.uuid: message.parent_message_uuid for message in chat.chat_messages if message.uuid}
    if not any(parent in parents for parent in parents.values()):
        return set()
    leaf = chat.current_leaf_message_uuid if chat.current_leaf_message_uuid in parents else next(reversed(parents))
    return {uuid for uuid, parent in parents.items() if parent}.difference(path_to(leaf, parents))


def _entries(chat: _Conversation, place: str) -> Iterator[Entry | LeftOut]:
    abandoned, time = _abandoned(chat), chat.created_at
    for index, message in enumerate(chat.chat_messages):
        sender, text, time = by_role(message.sender), message.words(), message.created_at or time
        if message.uuid in abandoned:
            yield LeftOut.BRANCH
        elif not sender or (not text and any(block.type != "text" for block in message.content or ())):
            yield LeftOut.MACHINERY
        else:
            yield Entry(f"{place}.chat_messages[{index}].created_at", time, sender, text, message.uuid)
