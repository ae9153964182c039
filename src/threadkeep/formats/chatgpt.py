"""ChatGPT's data export: conversations, each a tree of nodes."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator

from threadkeep.formats.branches import path_to
from threadkeep.formats.conversations import Conversation, Entry, LeftOut
from threadkeep.formats.documents import Shape
from threadkeep.formats.files import File
from threadkeep.formats.people import by_role
from threadkeep.formats.stream import checked, streamed
from threadkeep.formats.times import epoch

_NOT_SPOKEN = {"thoughts", "reasoning_recap", "user_editable_context", "model_editable_context"}
_MARKER = re.compile(r" ?\ue200[^\ue200\ue201]*\ue201| ?【[^【】†]*†[^【】]*】|[\ue203-\ue206]")
_ENTITY = re.compile(r'\ue200entity\ue202\["[^"\ue200]*", ?"([^"\ue200]*)"[^\ue200\ue201]*\ue201')


class _Author(Shape):
    role: str


class _Content(Shape):
    content_type: str | None = None
    parts: list[Any] | None = None
    text: str | None = None

    def words(self) -> str:
        # Among the objects, only a voice chat's transcriptions have text.
        parts = (part.get("text") if isinstance(part, dict) else part for part in self.parts or [self.text])
        return "\n".join(part for part in parts if part and isinstance(part, str))


class _Metadata(Shape):
    is_visually_hidden_from_conversation: bool | None = None


class _Message(Shape):
    author: _Author
    create_time: float | None = None
    content: _Content | None = None
    recipient: str | None = None
    metadata: _Metadata | None = None


class _Node(Shape):
    parent: str | None = None
    children: list[str] | None = None
    message: _Message | None = None

    @property
    def time(self) -> float:
        return (self.message and self.message.create_time) or 0


class _Conversation(Shape):
    conversation_id: str | None = None
    id: str | None = None
    title: str | None = None
    create_time: float | None = None
    current_node: str | None = None
    mapping: Annotated[dict[str, _Node], BeforeValidator(lambda nodes: {} if nodes is None else nodes)]


def read(file: File) -> Iterator[Conversation]:
    with streamed(file) as stream:
        for place, record in stream.records(["conversations"]):
            chat = checked(_Conversation, record, file, place)
            key = chat.conversation_id or chat.id
            start = chat.create_time or min((node.time for node in chat.mapping.values() if node.time), default=0)
            entries = _entries(chat, place, start or file.modified.timestamp())
            yield Conversation("chatgpt", file, entries, chat.title, key, "assistant", undated=not start)


def _visible(chat: _Conversation) -> list[str]:
    nodes = chat.mapping
    listed_by = {child: key for key, node in nodes.items() for child in node.children or ()}
    parents = {key: node.parent or listed_by.get(key) for key, node in nodes.items()}
    if chat.current_node in nodes:
        return path_to(chat.current_node, parents)
    inner = set(parents.values())
    leaves = [key for key in reversed(nodes) if key not in inner] or list(nodes)
    return path_to(max(leaves, key=lambda key: nodes[key].time, default=None), parents)


def _entries(chat: _Conversation, place: str, start: float) -> Iterator[Entry | LeftOut]:
    path = _visible(chat)
    yield from (LeftOut.BRANCH for key in chat.mapping.keys() - path if chat.mapping[key].message)
    time = 0.0
    for key in path:
        if not (message := chat.mapping[key].message):
            continue
        sender, content = by_role(message.author.role), message.content or _Content()
        hidden = message.metadata and message.metadata.is_visually_hidden_from_conversation
        if not sender or hidden or message.recipient not in (None, "all") or content.content_type in _NOT_SPOKEN:
            yield LeftOut.MACHINERY
            continue
        # The tree has the true order: an answer can lack a time, or be stamped just before its question.
        time = max(time, message.create_time or time or start)
        text = _MARKER.sub("", _ENTITY.sub(r"\1", content.words())) if sender.assistant else content.words()
        yield Entry(f"{place}.mapping.{key[:80]}.message.create_time", epoch(time), sender, text, key)
