"""Logs of `{role, content}` messages: one a line, in a list, or a `{messages}` conversation a line."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import AliasChoices, Field

from threadkeep.formats.conversations import Conversation, Entry, LeftOut
from threadkeep.formats.documents import Shape
from threadkeep.formats.files import File
from threadkeep.formats.people import Sender, by_role
from threadkeep.formats.stream import checked, streamed
from threadkeep.formats.times import date_order

_MACHINERY = ("system", "developer", "tool", "function")


class _Part(Shape):
    type: str = "text"
    text: str | None = None


class _Message(Shape):
    role: str
    content: str | list[str | _Part] | None = None
    name: str | None = None
    time: Any = Field(default=None, validation_alias=AliasChoices("timestamp", "created_at", "create_time", "time"))
    thread: str | None = Field(
        default=None, validation_alias=AliasChoices("conversation_id", "session_id", "thread_id")
    )

    def words(self) -> str:
        parts = self.content if isinstance(self.content, list) else [self.content or ""]
        texts = (part if isinstance(part, str) else part.type.endswith("text") and part.text for part in parts)
        return "\n".join(text for text in texts if text)


class _Thread(Shape):
    title: str | None = None
    messages: list[_Message]


def read(file: File) -> Iterator[Conversation]:
    threads: defaultdict[str | None, list[tuple[str, _Message]]] = defaultdict(list)
    with streamed(file) as stream:
        for place, record in stream.records([]):
            if isinstance(record, dict) and "messages" in record:
                thread = checked(_Thread, record, file, place)
                placed = [(f"{place}.messages[{index}]", message) for index, message in enumerate(thread.messages)]
                yield _conversation(file, thread.title, place, placed)
            else:
                file.must_fit_in_memory()
                message = checked(_Message, record, file, place)
                threads[message.thread].append((place, message))
    yield from (_conversation(file, name, name, messages) for name, messages in threads.items())


def _conversation(
    file: File, name: str | None, label: str | None, messages: Sequence[tuple[str, _Message]]
) -> Conversation:
    times = [message.time for _, message in messages if message.time]
    entries = _entries(messages, times[0] if times else file.modified)
    name = name or file.path.stem
    return Conversation(
        "jsonl", file, entries, name, scene="assistant", date_order=date_order(times), label=label, undated=not times
    )


def _entries(messages: Sequence[tuple[str, _Message]], time: object) -> Iterator[Entry | LeftOut]:
    for place, message in messages:
        time = message.time or time
        if message.role.lower() in _MACHINERY:
            yield LeftOut.MACHINERY
        else:
            sender = by_role(message.role, message.name) or Sender(name=message.name or message.role)
            yield Entry(place, time, sender, message.words())
