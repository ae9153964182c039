"""Adding and editing an end user's notes."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from threadkeep.engine import listing, rosters, scopes, sources, tombstones, views, worker
from threadkeep.engine.core import Engine
from threadkeep.engine.ingest import weigh
from threadkeep.engine.masking import masked_json
from threadkeep.engine.reading import stated_category
from threadkeep.errors import NotFound
from threadkeep.model.notes import PII, AddedNote, ChangedNote, NewNote, NoteChange, NoteStatus, Revision
from threadkeep.model.rows import CATEGORIES, NOTE, from_micros, to_micros
from threadkeep.model.scope import ScopeRequest
from threadkeep.recall.terms import describe
from threadkeep.store import history, jobs, links, memories, people, spaces
from threadkeep.store.records import Record, Stage
from threadkeep.store.transaction import Transaction

_BODY = {"text", "tags", "metadata", "source", "event_type", "session_id"}


class Stored(NamedTuple):
    status: NoteStatus
    record: Record | None  # the new note, or the one that it repeats
    masked: int


def add(engine: Engine, note: NewNote) -> AddedNote:
    """On return the note is durable, searchable, and checked against the person's other claims."""
    return settled(engine, note.user_id, *store(engine, [note]))


def add_all(engine: Engine, notes: Iterable[NewNote]) -> list[Stored]:
    """As `add`, in one transaction."""
    stored = store(engine, notes)
    worker.finish_if_possible(engine, {each.record.space_id for each in stored if each.record})
    return stored


def store(engine: Engine, notes: Iterable[NewNote], include_erased: bool = False) -> list[Stored]:
    """Store notes in one transaction, and leave their extraction to a job."""
    with engine.write() as db:
        return [store_in(engine, db, note, include_erased) for note in notes]


def store_in(engine: Engine, db: Transaction, note: NewNote, include_erased: bool = False) -> Stored:
    fields, masked = masked_json(db, {"text": note.text, "metadata": note.metadata})
    return Stored(*_store(engine, db, note.model_copy(update=fields), include_erased), masked)


def settled(engine: Engine, user_id: str, stored: Stored) -> AddedNote:
    """Wait for a stored note's claims and conflicts."""
    if stored.record is None:
        return AddedNote(status=stored.status, memory=None)
    warnings = worker.finish_if_possible(engine, [stored.record.space_id])
    try:
        memory = listing.memory(engine, stored.record.id, ScopeRequest(user_id=user_id))
    except NotFound:  # it expired or was forgotten meanwhile
        memory = None
    return AddedNote(status=stored.status, memory=memory, masked=stored.masked, warnings=warnings)


def update(engine: Engine, user_id: str, changes: Mapping[int, NoteChange]) -> dict[int, ChangedNote]:
    """Edit notes in one transaction. Those that are not the person's are left out of the answer."""
    with engine.write() as db:
        scope = scopes.resolve(db, engine.caller, ScopeRequest(user_id=user_id))
        notes = [record for record in views.visible(db, scope, changes).values() if record.kind == NOTE]
        sensitive = any(PII in note.body["tags"] for note in notes)
        changed = {note.id: _update(engine, db, note, changes[note.id]) for note in notes}
    worker.finish_if_possible(engine, {note.space_id for note in notes})
    if sensitive or any(PII in note.body["tags"] for note in notes):
        engine.database.scrub()
    with engine.read() as db:
        shown = views.show(db, scope, views.visible(db, scope, changed).values())
    return {memory.id: ChangedNote(memory=memory, changed_fields=changed[memory.id]) for memory in shown}


def update_one(engine: Engine, user_id: str, note_id: int, change: NoteChange) -> ChangedNote:
    if changed := update(engine, user_id, {note_id: change}):
        return changed[note_id]
    raise NotFound(f"This end user has no note {note_id}.")


def revisions(engine: Engine, memory_id: int, request: ScopeRequest) -> list[Revision]:
    with engine.read() as db:
        found = views.visible(db, scopes.resolve(db, engine.caller, request), [memory_id])
        if not found:
            raise NotFound(f"There is no memory {memory_id} in this scope.")
        created = Revision(revision=0, event="created", time=from_micros(found[memory_id].created))
        return [created, *history.revisions_of(db, found)[memory_id]]


def _store(engine: Engine, db: Transaction, note: NewNote, include_erased: bool) -> tuple[NoteStatus, Record | None]:
    engine.require_user(note.user_id)
    said = note.occurred_at or from_micros(db.now)
    ref = tombstones.note_ref(db, note.user_id, note.client_ref) if note.client_ref else None
    if ref and (first := next((each for each in memories.with_ref(db, [ref]) if _lives(db, each)), None)):
        return "already_ingested", first
    if note.occurred_at and not include_erased and tombstones.covers_note(db, note.user_id, ref, to_micros(said)):
        return "erased", None
    person = people.find_or_add(db, [note.user_id])[note.user_id]
    gist = sources.note_gist(db, person, note.text)
    if note.deduplicate and (same := _repeated(db, note, gist, said)):
        return "duplicate", same

    space = rosters.notes_space(db, person)
    offset = said.utcoffset()
    record = Record(
        note.model_dump(include=_BODY),
        id=db.next_id(),
        space_id=space.id,
        kind=NOTE,
        time=to_micros(said),
        utc_offset=int(offset.total_seconds()) if offset else 0,
        speaker=person,
        subject=person,
        importance=note.importance,
        ref=ref,
        gist=gist,
        queue=space.id,
        stage=Stage.READ,
        created=db.now,
    )
    record.body["ttl_minutes"] = note.ttl_minutes
    record.category = CATEGORIES.index(stated_category(record))
    record.expires, record.terms = _expiry(engine, record), describe(note.text, sources.labels_of(record))
    memories.add(db, [record])
    spaces.change(db, space.id, **weigh(space, [note.text]))
    jobs.want(db, space.id, db.now)
    return "created", record


def _lives(db: Transaction, note: Record) -> bool:
    return note.expires is None or note.expires > db.now


def _repeated(db: Transaction, note: NewNote, gist: int, said: datetime) -> Record | None:
    """The stored note that this one adds nothing to: it is current, unchallenged, and has all of its labels."""
    for stored in memories.with_gist(db, [gist]):
        claims = memories.claims_of(db, [stored.id])[stored.id]
        challenged = any(link.is_open for link in links.of_claims(db, [claim.id for claim in claims]))
        labelled = (
            set(note.tags) <= set(stored.body["tags"]) and note.metadata.items() <= stored.body["metadata"].items()
        )
        lasts = _lives(db, stored) and not stored.body["ttl_minutes"]
        # "Yesterday" is another day when it is said on another day.
        same_dates = stored.local_time.date() == said.date() or not any(claim.first_day for claim in claims)
        if labelled and lasts and same_dates and not challenged and not any(claim.retired for claim in claims):
            return stored
    return None


def _expiry(engine: Engine, note: Record) -> int | None:
    minutes = [note.body["ttl_minutes"], engine.settings.pii_days * 24 * 60 if PII in note.body["tags"] else None]
    return min((note.created + int(each * 60 * jobs.SECOND) for each in minutes if each), default=None)


def _update(engine: Engine, db: Transaction, note: Record, change: NoteChange) -> list[str]:
    stored, was_sensitive = note.body | {"importance": note.importance}, PII in note.body["tags"]
    given = change.model_dump(exclude_none=True)
    given |= masked_json(db, {name: given[name] for name in given.keys() & {"text", "metadata"}})[0]
    diff = {name: {"old": stored[name], "new": value} for name, value in given.items() if value != stored[name]}
    if not diff:
        return []
    labelled: dict[str, Any] = {name: value for name, value in given.items() if name not in ("text", "importance")}
    note.body = note.body | labelled
    columns = {"importance": given.get("importance", note.importance), "expires": _expiry(engine, note)}
    memories.change(db, [(claim, columns) for claim in memories.claims_of(db, [note.id])[note.id]])
    sources.rewrite(db, note, given.get("text", note.text), **columns)
    if "text" in diff:
        spaces.change(db, note.space_id, **weigh(spaces.load(db, [note.space_id])[note.space_id], [note.text]))
    history.add_revision(db, note.id, "updated", diff)
    if was_sensitive or PII in note.body["tags"]:
        history.drop_earlier_text(db, note.id)
    return list(diff)
