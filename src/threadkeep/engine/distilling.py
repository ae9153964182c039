"""Keeping what an end user's words claim, as notes that record their origin."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Literal

from threadkeep.engine import forgetting, notes, owners, projects, rosters, worker
from threadkeep.engine.core import Engine
from threadkeep.extract.claims import read_turns
from threadkeep.language.words import language_of
from threadkeep.model.claims import Claim, Room, Speaker, Turn
from threadkeep.model.entries import Deleted, Origin
from threadkeep.model.fields import checked
from threadkeep.model.notes import NewNote
from threadkeep.model.privacy import RemoveRequest
from threadkeep.store import entries, jobs, people
from threadkeep.store.entries import Entry, Kind
from threadkeep.store.transaction import Transaction

REPLAY_WINDOW = 30 * jobs.DAY

_USER, _ASSISTANT = Speaker(1, rosters.UNNAMED), Speaker(2, "Assistant", assistant=True)
_ROOM = Room("assistant", [_USER, _ASSISTANT])


def distil(
    engine: Engine, origin: Origin, text: str, said: datetime | None = None, speaker: str | None = None
) -> Literal["replay"] | list[int]:
    """Keep only the claims of one thing that was said, and return their notes' ids. `speaker` tells replays apart."""
    engine.require_user(origin.user_id)
    if not (claims := claims_in(engine, text, said)):
        return []
    with engine.write() as db:
        spaces = owners.notes_spaces(engine, db, origin.user_id)
        name = (Kind.HEARD.name, speaker, said and said.timestamp(), text)
        heard = entries.named(db, spaces, [name])
        if any(entry.time > db.now - REPLAY_WINDOW for entry in heard):
            return "replay"
        entries.remove(db, heard)
        entry = new_entry(db, origin.user_id, Kind.HEARD)
        entry.key = entries.key(db, entry.space_id, name)
        entries.add(db, entry)
        note_ids = keep(engine, db, origin, claims, {"origin": "turn"}, said)
    worker.finish_if_possible(engine, [entry.space_id])
    return note_ids


def claims_in(engine: Engine, text: str, said: datetime | None = None, asked: str | None = None) -> list[Claim]:
    """What an end user claims in these words. `asked` is what the assistant had just said."""
    with engine.read() as db:
        text = projects.masked(db, text)[0]
    time = said or datetime.now(UTC)
    turn = Turn(_USER, text, time, previous=Turn(_ASSISTANT, asked, time) if asked else None)
    [reading] = read_turns([turn], _ROOM, engine.encoders.get(encoder_for(engine, text)))
    # A note is read for claims in its turn, and nothing is drawn from a quotation, so there the words stand bare.
    return [replace(each, text=text[slice(*each.span)]) if "“" in each.text else each for each, _ in reading.claims]


def keep(
    engine: Engine,
    db: Transaction,
    origin: Origin,
    claims: Iterable[Claim],
    marks: Mapping[str, Any],
    said: datetime | None = None,
) -> list[int]:
    """Store claims as notes, with the origin's scalar metadata and these marks. Returns the notes' ids."""
    metadata = {name: value for name, value in origin.metadata.items() if not isinstance(value, dict | list)} | {
        **marks
    }
    common = {"user_id": origin.user_id, "source": origin.source, "metadata": metadata, "occurred_at": said}
    drawn = [checked(NewNote, text=claim.text, tags=[claim.category], **common) for claim in claims]
    return [stored.record.id for note in drawn if (stored := notes.store_in(engine, db, note)).record]


def encoder_for(engine: Engine, text: str) -> int:
    return engine.encoders.english_id if language_of(text) == "en" else engine.encoders.multilingual_id


def new_entry(db: Transaction, user_id: str, kind: Kind, *names: str) -> Entry:
    space = rosters.notes_space(db, people.find_or_add(db, [user_id])[user_id])
    return Entry({}, db.next_id(), space.id, int(kind), entries.path(db, kind, *names), time=db.now, created=db.now)


def forget_notes(engine: Engine, user_id: str, origins: Iterable[Entry]) -> list[int]:
    """Forget the notes that were drawn from these entries, and return the ids of those that were still there."""
    if not (ids := sorted({id for entry in origins for id in entry.body["note_ids"]})):
        return []
    request = RemoveRequest(user_id=user_id, memory_ids=ids, reason="What it was drawn from was deleted or replaced.")
    return forgetting.forget(engine, request).memory_ids


def delete(engine: Engine, user_id: str, found: Sequence[Entry], with_notes: bool) -> Deleted:
    """Remove entries down to the bytes. Their notes go first, so that a retry after a crash still finds them."""
    note_ids = forget_notes(engine, user_id, found) if with_notes else []
    if found:
        with engine.write() as db:
            entries.remove(db, found)
        engine.database.scrub()
    return Deleted(ids=sorted(entry.id for entry in found), note_ids=note_ids)
