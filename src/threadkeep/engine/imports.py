"""Importing whole chats and exports, and deriving everything from them again."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path

from threadkeep.engine import ingest, notes, worker
from threadkeep.engine.core import Engine
from threadkeep.errors import EncoderUnavailable
from threadkeep.formats.exports import read, survey
from threadkeep.model.chats import Chat
from threadkeep.model.groups import Imported, ImportSummary
from threadkeep.model.imports import ImportOptions
from threadkeep.model.notes import NewNote
from threadkeep.store import jobs, spaces, timeline

NOTES_AT_ONCE = 200

Progress = Callable[[str, int, int], None]  # the phase, how much of it is done, and how much there is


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
    summary = survey(source, options)
    counts: Counter[str] = Counter()
    notes_spaces = set()
    for item in _batches(read(source, options)):
        if isinstance(item, list):
            for status, record in notes.store(engine, item, include_erased):
                counts.update(added=status == "created", skipped=status != "created", erased=status == "erased")
                notes_spaces |= {record.space_id} if record else set()
        elif item.participants:
            stored = ingest.store_chat(engine, item, include_erased=include_erased)
            counts.update(stored.model_dump(include={"added", "skipped", "erased", "edited"}))
        if progress:
            progress("Storing", counts["added"] + counts["skipped"] + counts["edited"], summary.found)
    engine.wake.set()
    if wait:
        _extract(engine, [*_space_ids(engine, summary.group_ids), *notes_spaces], progress)
    return summary.model_copy(update=counts)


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
    return len(space_ids)


def _batches(items: Iterable[Chat | NewNote]) -> Iterator[Chat | list[NewNote]]:
    for _, alike in groupby(items, type):
        for first in alike:
            if isinstance(first, Chat):
                yield first
            else:
                yield [first, *(note for note in islice(alike, NOTES_AT_ONCE - 1) if isinstance(note, NewNote))]


def _space_ids(engine: Engine, group_ids: Collection[str]) -> list[int]:
    with engine.read() as db:
        return sorted(space.id for space in spaces.named(db, group_ids))


def _extract(engine: Engine, space_ids: Collection[int], progress: Progress | None) -> None:
    try:
        worker.finish(engine, space_ids, progress and (lambda done, total: progress("Extracting", done, total)))
    except EncoderUnavailable as error:
        raise EncoderUnavailable(
            f"Everything is stored and can be found by keyword, but is not extracted yet. {error}"
        ) from error
