"""What the readers of exports have in common: turning what they found into Chats with stable ids."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from threadkeep.formats.documents import digest
from threadkeep.formats.files import File
from threadkeep.formats.people import ME, Sender, end_user, settle_assistant, tidy
from threadkeep.formats.times import Clock, Order
from threadkeep.model.chats import MAX_ID_LENGTH, MAX_TEXT_LENGTH, Chat, Message, Participant, Scene
from threadkeep.model.imports import Format, ImportOptions

PART_MESSAGES = 20_000
PART_CHARACTERS = 20_000_000


class LeftOut(StrEnum):
    NOTICE = "notices"
    NO_TEXT = "messages without text"
    DELETED = "deleted messages"
    MACHINERY = "system prompts, tool calls and reasoning"
    BRANCH = "edited or regenerated versions"
    REPEAT = "repeats of one message"
    ARTICLE = "Telegram articles (rich messages)"
    TOO_LONG = "messages over a million characters"


class Entry(NamedTuple):
    """A message as the export has it."""

    place: str
    time: object
    sender: Sender
    text: str
    id: str | None = None
    reply_to: str | None = None
    file: File | None = None  # where a conversation has several


@dataclass(frozen=True, slots=True)
class Conversation:
    format: Format
    file: File
    entries: Iterable[Entry | LeftOut]
    name: str | None = None
    key: str | None = None  # the export's own id for it; without one, it is known by how it opens
    scene: Scene = "group_chat"
    members: Sequence[Sender] = ()
    personal: bool = True  # one person's copy, as opposed to a channel that is the same in anyone's export
    date_order: Order = None
    label: str | None = None  # tells apart conversations that have no key and open alike
    undated: bool = False  # the times are made up from the file's own, so that they can't identify anything


def chats(conversation: Conversation, options: ImportOptions) -> Iterator[Chat]:
    """The conversation in parts of bounded size, all with one group id."""
    assembly = _Assembly(conversation, options)
    for entry in conversation.entries:
        assembly.add(entry)
        if assembly.full:
            yield assembly.take()
    if assembly.unsent:
        yield assembly.take()


class _Assembly:
    def __init__(self, conversation: Conversation, options: ImportOptions) -> None:
        self.conversation = conversation
        self.options = options
        self.clock = Clock(options.timezone, options.date_order or conversation.date_order)
        self.group_id = options.group_id
        self.unsent = True
        self._entries: list[tuple[Entry, datetime, str]] = []
        self._characters = 0
        self._left_out: Counter[str] = Counter()
        self._seen: dict[str, int] = {}
        self._uses: Counter[str] = Counter()

    @property
    def full(self) -> bool:
        return len(self._entries) >= PART_MESSAGES or self._characters >= PART_CHARACTERS

    def add(self, entry: Entry | LeftOut) -> None:
        self.unsent = True
        if isinstance(entry, LeftOut):
            self._left_out[entry.value] += 1
        elif not entry.text.strip():
            self.add(LeftOut.NO_TEXT)
        elif len(entry.text) > MAX_TEXT_LENGTH:
            self.add(LeftOut.TOO_LONG)
        elif entry.id and self._seen.get(entry.id) == hash((entry.sender.key, entry.text, entry.time)):
            self.add(LeftOut.REPEAT)
        else:
            time = self._time(entry)
            self._entries.append((entry, time, self._message_id(entry, time)))
            self._characters += len(entry.text)

    def take(self) -> Chat:
        conversation, entries = self.conversation, self._entries
        self.group_id = self.group_id or self._group_id()
        senders = dict.fromkeys(entry.sender for entry, _, _ in entries)
        ids = {
            sender: _bounded(end_user(sender, conversation.format, self.group_id, self.options))
            for sender in [*senders, *conversation.members]
        }
        people = {user: Participant(user, _cut(sender.name), sender.assistant) for sender, user in ids.items()}
        scene = self.options.scene or conversation.scene
        warnings = self._warnings(ids.get(ME))
        if scene == "assistant":
            fix = "If only people are talking, give --scene group_chat."
            people, doubts = settle_assistant(people, {ids[sender] for sender in senders}, fix)
            warnings += doubts
        chat = Chat(
            group_id=self.group_id,
            participants=list(people.values()),
            messages=[
                Message(id_, time, ids[entry.sender], entry.text, (_bounded(entry.reply_to),) if entry.reply_to else ())
                for entry, time, id_ in entries
            ],
            scene=scene,
            name=_cut(conversation.name),
            timezone=self.options.timezone,
            warnings=warnings,
            real_ids=True,  # those that we make are as unique, and stay the same under another --timezone
            left_out=dict(self._left_out),
        )
        self._entries, self._characters, self._left_out, self.unsent = [], 0, Counter(), False
        return chat

    def _time(self, entry: Entry) -> datetime:
        try:
            return self.clock.read(entry.time)
        except ValueError as error:
            raise (entry.file or self.conversation.file).invalid(entry.place, str(error)) from None

    def _identity(self, entry: Entry, time: datetime) -> tuple[str, str, str]:
        return "" if self.conversation.undated else time.isoformat()[:19], tidy(entry.sender.key), tidy(entry.text)

    def _message_id(self, entry: Entry, time: datetime) -> str:
        if entry.id:
            self._seen[entry.id] = hash((entry.sender.key, entry.text, entry.time))
        id_ = entry.id or digest(*self._identity(entry, time))
        # "ok" twice in one minute is two messages, and neither may replace the other.
        self._uses[id_] += 1
        return _bounded(id_ if self._uses[id_] == 1 else f"{id_}#{self._uses[id_]}")

    def _group_id(self) -> str:
        conversation = self.conversation
        owner = self.options.user if conversation.personal else None
        return _bounded(":".join(filter(None, [conversation.format, owner, conversation.key or self._opening()])))

    def _opening(self) -> str:
        """The first message and the first answer: one greeting can go to many chats in the same minute."""
        firsts: dict[str, tuple[str, str, str]] = {}
        for entry, time, _ in self._entries:
            firsts.setdefault(tidy(entry.sender.key), self._identity(entry, time))
            if len(firsts) == 2:
                break
        # With no time to go by, "hi" and "hello" are too little.
        file_name = self.conversation.file.path.name if self.conversation.undated else None
        return digest(self.conversation.label, file_name, *firsts.values())

    def _warnings(self, me: str | None) -> list[str]:
        warnings = []
        if me == f"{self.conversation.format}:{ME.id}":
            warnings.append(f"Your messages were filed under the end user {me}. Give --user to choose the id.")
        if self.conversation.undated:
            warnings.append("The export has no dates, so its messages were dated by when the file was last changed.")
        if self.clock.assumed_utc:
            warnings.append("Times without an offset were read as UTC. Give --timezone to change that.")
        return warnings


def quoted(text: str, author: str | None) -> str:
    """Forwarded words as a quotation, so that they don't become facts about whoever passed them on."""
    heading = f"Forwarded from {author}:" if author else "Forwarded:"
    return re.sub("(?m)^", "> ", f"{heading}\n{text}") if text.strip() else ""


def linked(label: str, address: str) -> str:
    return address if label in address else f"{label} ({address})"


def _bounded(id_: str) -> str:
    return id_ if len(id_) <= MAX_ID_LENGTH else id_[: MAX_ID_LENGTH - 16] + digest(id_)


def _cut(name: str | None) -> str | None:
    return name[:MAX_ID_LENGTH] if name else None
