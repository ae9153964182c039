"""Reading an export as it was downloaded: a file, a folder or a zip, in any format that we know."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

from threadkeep.errors import InvalidInput
from threadkeep.formats import (
    chatgpt,
    claude,
    discord,
    groupchat,
    jsonl,
    mem0,
    slack,
    table,
    telegram,
    webvtt,
    whatsapp,
)
from threadkeep.formats.conversations import Conversation, chats
from threadkeep.formats.detect import format_of
from threadkeep.formats.files import File, files_of
from threadkeep.model.chats import Chat
from threadkeep.model.groups import ImportSummary
from threadkeep.model.imports import Format, ImportOptions
from threadkeep.model.notes import NewNote

FORMATS: tuple[Format, ...] = get_args(Format)


def read(source: Path, options: ImportOptions) -> Iterator[Chat | NewNote]:
    """The export's chats or notes, lazily, so that a fault may be raised after some have been yielded.

    A long conversation comes as several chats with one group id. A chat without participants is no group: it only
    carries warnings and counts of what was left out.
    """
    with files_of(source) as files:
        format_, chosen, warnings = _choose(source, files, options.format)
        if format_ == "mem0":
            yield from _notes(chosen, options)
        elif format_ == "groupchat":
            yield from _documents(chosen, options)
        else:
            yield from _chats(_conversations(format_, chosen, files, options), options)
        if warnings:
            yield Chat("", warnings=warnings)


def survey(source: Path, options: ImportOptions) -> ImportSummary:
    """What an import would find. It reads the whole export and stores nothing, so any fault is raised here first."""
    found = 0
    group_ids: dict[str, None] = {}
    warnings: dict[str, None] = {}
    left_out: Counter[str] = Counter()
    for item in read(source, options):
        if isinstance(item, NewNote):
            found += 1
            continue
        found += len(item.messages)
        left_out.update(item.left_out)
        warnings.update(dict.fromkeys(item.warnings))
        if item.participants:
            group_ids[item.group_id] = None
    return ImportSummary(
        group_ids=list(group_ids), found=found, left_out=dict(left_out.most_common()), warnings=list(warnings)
    )


def _choose(source: Path, files: list[File], wanted: Format | None) -> tuple[Format, list[File], list[str]]:
    """One format is read, because an export's attachments can look like chats too. The services' own come first."""
    if wanted and len(files) == 1:
        return wanted, files, []
    found: defaultdict[Format | None, list[File]] = defaultdict(list)
    faults = []
    for file in files:
        try:
            found[format_of(file)].append(file)
        except InvalidInput as error:
            faults.append(error)
    format_ = wanted or next((each for each in FORMATS if each in found), None)
    if format_ not in found or format_ is None:
        raise faults[0] if faults else _unknown(source, wanted)
    warnings = [f"Passed over {problem}" for fault in faults for problem in fault.problems]
    warnings += [
        f"Passed over {len(found[other]):,} {other} file(s). To import them, run again with --format {other}."
        for other in FORMATS
        if other in found and other != format_
    ]
    return format_, found[format_], warnings


def _unknown(source: Path, wanted: Format | None) -> InvalidInput:
    return InvalidInput(
        f"Found no {wanted or 'chat'} export in {source.name}. The formats are {', '.join(FORMATS)}. "
        "Telegram and Discord must be exported as JSON, and a zip inside a zip or folder is imported by itself."
    )


def _conversations(
    format_: Format, chosen: Sequence[File], files: Sequence[File], options: ImportOptions
) -> Iterator[Conversation]:
    if format_ == "slack":
        yield from slack.read(chosen, files)
        return
    readers: dict[Format, Callable[[File], Iterator[Conversation]]] = {
        "chatgpt": chatgpt.read,
        "claude": claude.read,
        "whatsapp": whatsapp.read,
        "telegram": lambda file: telegram.read(file, options.user),
        "discord": discord.read,
        "webvtt": webvtt.read,
        "jsonl": jsonl.read,
        "csv": lambda file: table.read(file, options),
    }
    for file in chosen:
        yield from readers[format_](file)


def _chats(conversations: Iterator[Conversation], options: ImportOptions) -> Iterator[Chat]:
    users: set[str] = set()
    first_key = None
    for index, conversation in enumerate(conversations):
        first_key = first_key if index else conversation.key
        if options.group_id and index and not (first_key and conversation.key == first_key):
            raise _many_conversations()
        for chat in chats(conversation, options):
            yield chat
            users.update(person.id for person in chat.participants)
    if not users:
        yield Chat("", warnings=["The export holds no messages with text."])
    elif unmatched := _unmatched(users, options):
        yield Chat("", warnings=unmatched)


def _unmatched(users: set[str], options: ImportOptions) -> list[str]:
    warnings = [f'--map matched nobody called "{name}".' for name, user in options.map.items() if user not in users]
    if options.user and options.user not in users:
        warnings.append(f'The export doesn\'t show who {options.user} is. Say so with --map "Name={options.user}".')
    return warnings


def _many_conversations() -> InvalidInput:
    return InvalidInput("--group names one conversation, and this export holds several.")


def _documents(files: Sequence[File], options: ImportOptions) -> Iterator[Chat]:
    if options.scene is None:
        raise InvalidInput("GroupChatFormat needs --scene assistant or --scene group_chat.")
    if options.group_id and len(files) > 1:
        raise _many_conversations()
    for file in files:
        text = file.text()
        try:
            chat = groupchat.parse(text, options.scene, options.timezone, options.date_order)
        except InvalidInput as error:
            raise InvalidInput(f"{file.path}: {error.summary}", error.problems) from None
        yield _renamed(chat, options)


def _renamed(chat: Chat, options: ImportOptions) -> Chat:
    ids = {
        person.id: options.map.get(person.id) or options.map.get(person.name or "") or person.id
        for person in chat.participants
    }
    return replace(
        chat,
        group_id=options.group_id or chat.group_id,
        participants=list(
            {ids[person.id]: replace(person, id=ids[person.id]) for person in chat.participants}.values()
        ),
        messages=[replace(each, sender=ids[each.sender]) for each in chat.messages] if options.map else chat.messages,
    )


def _notes(files: Sequence[File], options: ImportOptions) -> Iterator[Chat | NewNote]:
    left_out: Counter[str] = Counter()
    for file in files:
        for note in mem0.read(file, options):
            if isinstance(note, NewNote):
                yield note
            else:
                left_out[note] += 1
    if left_out:
        yield Chat("", left_out=dict(left_out))
