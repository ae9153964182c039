"""Importing whole chats and exports, and deriving everything from them again."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import groupby, islice
from pathlib import Path

from threadkeep.engine import ingest, notes, owners, scopes, worker
from threadkeep.engine.core import Engine
from threadkeep.errors import EncoderUnavailable, Forbidden
from threadkeep.formats.exports import read, survey
from threadkeep.formats.mem0 import CHANGED_AT
from threadkeep.model.chats import Chat
from threadkeep.model.groups import Backlog, FlushRequest, Imported, ImportSummary, Progress
from threadkeep.model.imports import ImportOptions
from threadkeep.model.notes import NewNote, NoteChange
from threadkeep.store import corrections, jobs, spaces, timeline
from threadkeep.store.records import Stage

NOTES_AT_ONCE = 200


def import_chat(
    engine: Engine, chat: Chat, *, wait: bool, flush: bool = True, include_erased: bool = False
) -> Imported:
    result = ingest.store_chat(engine, chat, flush=flush, include_erased=include_erased)
    if wait:
        _extract(engine, _space_ids(engine, [chat.group_id]), None)
    return result


def import_export(
    engine: Engine,
    source: Path,
    options: ImportOptions,
    *,
    wait: bool = True,
    include_erased: bool = False,
    progress: Progress | None = None,
) -> ImportSummary:
    """Import a file, folder or zip. It is read twice, so that an invalid one stores nothing and a huge one fits."""
    if pinned := engine.caller.pinned_user:
        options = options.model_copy(update={"user": options.user or pinned})
        _refuse_others(read(source, options), pinned)
    summary = survey(source, options)
    counts: Counter[str] = Counter()
    warnings = dict.fromkeys(summary.warnings)
    notes_spaces: set[int] = set()
    for item in _batches(read(source, options)):
        if isinstance(item, list):
            notes_spaces |= _store_notes(engine, item, include_erased, counts)
        elif item.participants:
            stored = ingest.store_chat(engine, item, include_erased=include_erased)
            counts.update(stored.model_dump(include={"added", "skipped", "erased", "edited", "masked"}))
            warnings.update(dict.fromkeys(stored.warnings))
        if progress:
            progress("Storing", counts["added"] + counts["skipped"] + counts["edited"], summary.found)
    engine.wake.set()
    if wait:
        _extract(engine, [*_space_ids(engine, summary.group_ids), *notes_spaces], progress)
    return summary.model_copy(update={**counts, "warnings": list(warnings)})


def flush(engine: Engine, request: FlushRequest) -> Backlog:
    """Close the open topics in a scope, and wait for its extraction. A failed job is tried again."""
    deadline = time.monotonic() + (request.seconds or math.inf)
    with engine.write() as db:
        in_scope = scopes.or_project(db, engine.caller, request).spaces
        waiting = sorted(job.space_id for job in jobs.states(db, in_scope))
        for space in spaces.load(db, waiting).values():
            if space.closes > db.now:
                spaces.change(db, space.id, closes=db.now)
                jobs.want(db, space.id, db.now)
        waiting += set(jobs.follow_ups(db, in_scope)) - set(waiting)
    done = all(time.monotonic() < deadline for _ in worker.finishing(engine, waiting))
    return Backlog(done=done, unread=sum(_unread(engine, waiting).values()))


def rebuild(engine: Engine, progress: Progress | None = None) -> int:
    """Derive the project's memories again with the current extractors and encoders. Returns the number of spaces."""
    engine.refuse_pinned("rebuild a project")
    with engine.read() as db:
        space_ids = [space.id for space in spaces.everything(db)]
    for space_id in space_ids:
        with engine.write() as db:
            if spaces.load(db, [space_id]):
                timeline.read_again(db, space_id)
                jobs.want(db, space_id, db.now)
    _extract(engine, space_ids, progress)
    return len(space_ids) + sum(rebuild(inner, progress) for inner in owners.subprojects(engine))


def _refuse_others(items: Iterable[Chat | NewNote], pinned: str) -> None:
    """Each write is checked anyway, but by then the export's earlier conversations would be stored."""
    for item in items:
        if isinstance(item, NewNote):
            authors = {item.user_id}
        else:
            assistants = {person.id for person in item.participants if person.assistant}
            authors = {message.sender for message in item.messages} - assistants
        if authors - {pinned}:
            raise Forbidden("A request that is pinned to an end user can't import what other people wrote.")


def _store_notes(engine: Engine, batch: list[NewNote], include_erased: bool, counts: Counter[str]) -> set[int]:
    """Adds the outcomes to `counts`, and returns the spaces that hold the notes."""
    stored = notes.store(engine, batch, include_erased)
    with engine.read() as db:  # a later version of a note would bring back the words that were forgotten from it
        buried = corrections.buried(db, [each.record.ref or 0 for each in stored if each.record and not include_erased])
    edits: defaultdict[str, dict[int, NoteChange]] = defaultdict(dict)
    for note, (status, record, masked) in zip(batch, stored, strict=True):
        known = record if record and status == "already_ingested" and record.ref not in buried else None
        if known and _version(note.metadata) > _version(known.body["metadata"]):
            edits[note.user_id][known.id] = NoteChange(text=note.text, tags=note.tags, metadata=note.metadata)
            counts.update(edited=1)
        else:
            counts.update(added=status == "created", skipped=status != "created", erased=status == "erased")
        counts.update(masked=masked)
    for user_id, changes in edits.items():
        notes.update(engine, user_id, changes)
    return {each.record.space_id for each in stored if each.record}


def _version(metadata: Mapping[str, object]) -> str:
    return str(metadata.get(CHANGED_AT, ""))


def _batches(items: Iterable[Chat | NewNote]) -> Iterator[Chat | list[NewNote]]:
    for _, alike in groupby(items, type):
        for first in alike:
            if isinstance(first, Chat):
                yield first
            else:
                yield [first, *(note for note in islice(alike, NOTES_AT_ONCE - 1) if isinstance(note, NewNote))]


def _space_ids(engine: Engine, group_ids: Collection[str]) -> list[int]:
    """The most recent conversation first, so that recall is useful early in a long import."""
    with engine.read() as db:
        last = {space.id: timeline.before(db, space.id, timeline.END) for space in spaces.named(db, group_ids)}
    return sorted(last, key=lambda id: [message.position for message in last[id]], reverse=True)


def _extract(engine: Engine, space_ids: Collection[int], progress: Progress | None) -> None:
    unread = _unread(engine, space_ids) if progress else {}
    total = sum(unread.values())
    try:
        for space_id in worker.finishing(engine, space_ids):
            if progress and space_id in unread:
                unread |= _unread(engine, [space_id])
                progress("Extracting", total - sum(unread.values()), total)
    except EncoderUnavailable as error:
        raise EncoderUnavailable(
            f"Everything is stored and can be found by keyword, but is not extracted yet. {error}"
        ) from error


def _unread(engine: Engine, space_ids: Collection[int]) -> dict[int, int]:
    with engine.read() as db:
        return timeline.backlog(db, space_ids, Stage.READ)
