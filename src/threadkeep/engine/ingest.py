"""Storing messages. They are durable, and found by keyword, before any model has seen them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from zoneinfo import ZoneInfo

from threadkeep.engine import projects, rosters, sources, tombstones
from threadkeep.engine.core import Engine
from threadkeep.language.words import language_of
from threadkeep.model.chats import Chat, Message, Participant
from threadkeep.model.groups import Imported
from threadkeep.model.rows import MESSAGE, to_micros
from threadkeep.recall.terms import describe
from threadkeep.store import jobs, memories, spaces, timeline
from threadkeep.store.people import Member
from threadkeep.store.records import Record, Stage
from threadkeep.store.spaces import Space
from threadkeep.store.transaction import Transaction

BATCH = 2000  # messages in one transaction, so that other writers get a turn
GATHER = jobs.SECOND  # for which live messages collect, so that they are encoded together
TOO_OLD = "Messages older than the project's max_message_days were skipped."


def store_chat(engine: Engine, chat: Chat, *, flush: bool = True, include_erased: bool = False) -> Imported:
    """Add what is new in a chat. Without `flush`, its last topic stays open until the group has been idle."""
    if include_erased:
        engine.refuse_pinned("bring back what was erased")
    result = Imported(group_id=chat.group_id, warnings=list(chat.warnings))
    for start in range(0, len(chat.messages) or 1, BATCH):
        with engine.write() as db:
            batch = chat.messages[start : start + BATCH]
            store_batch(engine, db, chat, batch, result, flush=flush, include_erased=include_erased)
    engine.wake.set()
    return result


def store_batch(
    engine: Engine,
    db: Transaction,
    chat: Chat,
    batch: Sequence[Message],
    result: Imported,
    *,
    flush: bool,
    include_erased: bool = False,
) -> list[Record]:
    """Add some of a chat's messages in the caller's transaction, and count them in `result`. Returns the new ones."""
    stored_before = result.added + result.edited
    admitted = _admitted(db, batch, result)
    # A pinned request is checked against the whole chat, so that a refusal stores nothing.
    checked = chat if engine.caller.pinned_user else replace(chat, messages=admitted)
    listed = {message.sender: Participant(message.sender) for message in checked.messages}
    listed |= {participant.id: participant for participant in chat.participants}
    graves = tombstones.Graves(db, chat, admitted, listed, ignore=include_erased)
    result.erased += len(admitted) - len(graves.messages)
    added = []
    if not graves.covers_everything:
        space, members = rosters.enrol(db, checked, graves.living, engine.caller.pinned_user)
        records = [_record(db, space, members[each.sender], each) for each in graves.messages]
        added = _add_new(db, space, records, graves, chat.real_ids, result)
        if added or flush:
            _schedule(db, space, added, 0 if flush else int(engine.settings.idle_seconds * jobs.SECOND))
    result.skipped += len(batch) - (result.added + result.edited - stored_before)
    return added


def _admitted(db: Transaction, messages: Sequence[Message], result: Imported) -> list[Message]:
    """The messages that are young enough for the project to keep, with their secrets masked."""
    oldest = projects.oldest_kept(db)
    admitted = []
    for message in messages:
        if oldest is None or to_micros(message.time) >= oldest:
            text, masked = projects.masked(db, message.text)
            admitted.append(replace(message, text=text) if masked else message)
            result.masked += masked
    if len(admitted) < len(messages) and TOO_OLD not in result.warnings:
        result.warnings.append(TOO_OLD)
    return admitted


def message_ref(db: Transaction, group_id: str, message_id: str) -> int:
    return db.digest("message", group_id, message_id)


def message_digest(db: Transaction, group_id: str, message: Message) -> int:
    """Hashes all that makes a message unique. Stored rows and tombstones hold it, so it must never change."""
    return db.digest(group_id, message.id, message.sender, to_micros(message.time), message.text)


def _record(db: Transaction, space: Space, sender: Member, message: Message) -> Record:
    group_id, zone = space.body["group_id"], space.body["timezone"]
    offset = (message.time.astimezone(ZoneInfo(zone)) if zone else message.time).utcoffset()
    body = {"text": message.text, "id": message.id} | ({"replies_to": message.replies_to} if message.replies_to else {})
    return Record(
        body,
        id=0,
        space_id=space.id,
        kind=MESSAGE,
        time=to_micros(message.time),
        utc_offset=int(offset.total_seconds()) if offset else 0,
        speaker=sender.person_id,
        subject=0 if sender.participant.assistant else sender.person_id,
        ref=message_ref(db, group_id, message.id),
        digest=message_digest(db, group_id, message),
        queue=space.id,
        stage=Stage.READ,
    )


def _add_new(
    db: Transaction,
    space: Space,
    records: Sequence[Record],
    graves: tombstones.Graves,
    real_ids: bool,
    result: Imported,
) -> list[Record]:
    stored = memories.with_ref(db, {record.ref or 0 for record in records})
    seen = {record.digest for record in stored}
    editable: Mapping[tuple[int | None, int], Record] = {(each.ref, each.speaker): each for each in stored if real_ids}
    said = {(each.ref, each.text) for each in stored if real_ids}  # whoever, and whenever, this import takes it to be
    forgotten = graves.forgotten(records, real_ids)
    new = []
    for record in records:
        if record.digest in seen:
            continue
        seen.add(record.digest)
        if (record.ref, record.text) in said:
            continue
        earlier = editable.get((record.ref, record.speaker))
        if record.digest in forgotten:
            result.erased += earlier is None
        elif earlier:
            tombstones.bury_text(db, earlier)  # so that the older export can't undo the edit
            sources.rewrite(db, earlier, record.text, digest=record.digest)
            result.edited += 1
        else:
            record.id, record.terms = db.next_id(), describe(record.text)
            new.append(record)
    # A message reads differently once another comes before it.
    sources.send_back(db, timeline.following(db, space.id, [record.position for record in new]), Stage.READ)
    memories.add(db, new)
    graves.reject_mentions(new)
    result.added += len(new)
    return new


def _schedule(db: Transaction, space: Space, added: Sequence[Record], idle: int) -> None:
    spaces.change(db, space.id, closes=db.now + idle, **weigh(space, [record.text for record in added]))
    jobs.want(db, space.id, db.now + min(idle, GATHER))


def weigh(space: Space, texts: Sequence[str]) -> dict[str, int]:
    """The space's counts of text, which choose its encoder, once these are added."""
    return {
        "characters": space.characters + sum(map(len, texts)),
        "foreign_characters": space.foreign_characters + sum(len(text) for text in texts if language_of(text) != "en"),
    }
