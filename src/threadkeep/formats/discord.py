"""DiscordChatExporter's JSON: one channel, or a part of one, in each file."""

import re
from collections.abc import Iterator
from typing import Any

from threadkeep.formats.conversations import Conversation, Entry, LeftOut, quoted
from threadkeep.formats.documents import Shape
from threadkeep.formats.files import File
from threadkeep.formats.people import Sender
from threadkeep.formats.stream import checked, streamed

# Kinds that the exporter has no name for appear as numbers: 20 and 23 are a bot's answers to commands.
_SPOKEN = {"Default", "Reply", "ChatInputCommand", "ContextMenuCommand", "0", "19", "20", "23"}
_MENTION = re.compile(r"<@!?(\d+)>")
_EMOJI = re.compile(r"<a?(:\w+:)\d+>")


class _Named(Shape):
    id: str | None = None
    name: str | None = None


class _User(_Named):
    nickname: str | None = None
    isBot: bool | None = None


class _Reference(Shape):
    messageId: str | None = None


class _Forward(Shape):
    content: str | None = None


class _Message(Shape):
    id: str | None = None
    type: str = "Default"
    timestamp: str
    content: str | None = None
    author: _User
    mentions: list[_User] | None = None
    reference: _Reference | None = None
    forwardedMessage: _Forward | None = None

    def words(self) -> str:
        forward = quoted(self.forwardedMessage.content or "", None) if self.forwardedMessage else ""
        text = "\n".join(filter(None, [self.content, forward]))
        names = {user.id: f"@{user.nickname or user.name}" for user in self.mentions or ()}
        return _EMOJI.sub(r"\1", _MENTION.sub(lambda mention: names.get(mention[1], mention[0]), text))


class _Head(Shape):
    guild: _Named | None = None
    channel: _Named


def read(file: File) -> Iterator[Conversation]:
    with streamed(file) as stream:
        for record, messages in stream.with_messages(["channel"]):
            head = checked(_Head, record, file, "")
            guild = head.guild.name if head.guild and head.guild.id != "0" else None  # "0" holds the direct chats
            name = " / ".join(filter(None, [guild, head.channel.name]))
            yield Conversation("discord", file, _entries(messages, file), name, head.channel.id, personal=False)
        stream.finish()


def _entries(records: Iterator[Any], file: File) -> Iterator[Entry | LeftOut]:
    for index, record in enumerate(records):
        message = checked(_Message, record, file, f"messages[{index}]")
        if message.type not in _SPOKEN:
            yield LeftOut.NOTICE
            continue
        author = message.author
        sender = Sender(author.id, author.nickname or author.name, assistant=bool(author.isBot))
        reply_to = message.reference.messageId if message.reference and not message.forwardedMessage else None
        yield Entry(f"messages[{index}].timestamp", message.timestamp, sender, message.words(), message.id, reply_to)
