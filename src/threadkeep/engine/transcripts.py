"""Conversations that a framework stores in order to read them back exactly."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from threadkeep.engine import distilling, owners, worker
from threadkeep.engine.core import Engine
from threadkeep.engine.masking import masked_json
from threadkeep.model.claims import Claim
from threadkeep.model.entries import Deleted, NewTranscriptTurn, Origin, TranscriptTurn
from threadkeep.model.rows import from_micros, to_micros
from threadkeep.store import entries
from threadkeep.store.entries import UNNUMBERED, Entry, Kind
from threadkeep.store.transaction import Transaction


class Appended(NamedTuple):
    turn: TranscriptTurn  # for a retry, the one that was stored before
    created: bool
    masked: int = 0


def append(
    engine: Engine, origin: Origin, session_id: str, turns: Sequence[NewTranscriptTurn], extract: bool
) -> list[Appended]:
    """Store turns in one transaction. With `extract`, what the end user claims in them becomes notes."""
    engine.require_user(origin.user_id)
    asked = [None, *(turn.content if turn.role == "assistant" else None for turn in turns)]
    claims = [
        distilling.claims_in(engine, turn.content, turn.occurred_at, before) if extract and turn.role == "user" else []
        for turn, before in zip(turns, asked, strict=False)
    ]
    with engine.write() as db:
        appended = [_append(engine, db, origin, session_id, *each) for each in zip(turns, claims, strict=True)]
        spaces = owners.notes_spaces(engine, db, origin.user_id) if any(claims) else []
    worker.finish_if_possible(engine, spaces)
    return appended


def latest(
    engine: Engine, user_id: str, session_id: str, source: str | None, limit: int
) -> tuple[list[TranscriptTurn], int]:
    """A session's last turns, or all of them, oldest first; and how many it has."""
    with engine.read() as db:
        spaces, path = owners.notes_spaces(engine, db, user_id), _path(db, session_id, source)
        found = entries.under(db, spaces, path, limit)
        return list(map(show, reversed(found))), entries.total_under(db, spaces, path)


def delete(engine: Engine, user_id: str, which: str | Collection[int], source: str | None, with_notes: bool) -> Deleted:
    """Remove a whole session, or the turns with these ids."""
    with engine.read() as db:
        spaces = owners.notes_spaces(engine, db, user_id)
        if isinstance(which, str):
            found = entries.under(db, spaces, _path(db, which, source))
        else:
            named = entries.load(db, spaces, which)
            found = [each for each in named if each.kind == Kind.TURN and source in (None, each.body["source"])]
    return distilling.delete(engine, user_id, found, with_notes)


def everything(db: Transaction, spaces: Collection[int]) -> list[TranscriptTurn]:
    found = entries.under(db, spaces, entries.path(db, Kind.TURN))
    return sorted(map(show, reversed(found)), key=lambda turn: turn.session_id)


def show(entry: Entry) -> TranscriptTurn:
    return TranscriptTurn(id=entry.id, created_at=from_micros(entry.created), **entry.body)


def _path(db: Transaction, session_id: str, source: str | None) -> str:
    return entries.path(db, Kind.TURN, session_id, *([] if source is None else [source]))


def _append(
    engine: Engine, db: Transaction, origin: Origin, session_id: str, turn: NewTranscriptTurn, claims: Sequence[Claim]
) -> Appended:
    where = (Kind.TURN.name, session_id, origin.source)
    names = [
        (*where, turn.idempotency_key) if turn.idempotency_key else None,
        None if turn.seq is None else (*where, turn.seq, turn.role, turn.content),
    ]
    if stored := entries.named(db, owners.notes_spaces(engine, db, origin.user_id), list(filter(None, names))):
        return Appended(show(stored[0]), created=False)

    entry = distilling.new_entry(db, origin.user_id, Kind.TURN, session_id, origin.source)
    entry.key, entry.other_key = (entries.key(db, entry.space_id, name) if name else None for name in names)
    entry.position = UNNUMBERED if turn.seq is None else turn.seq
    entry.time = to_micros(turn.occurred_at) if turn.occurred_at else db.now
    said, masked = masked_json(db, {"content": turn.content, "payload": turn.payload})
    marks = {"origin": "transcript", "session_id": session_id}
    entry.body = said | turn.model_dump(mode="json", include={"role", "seq", "occurred_at"})
    entry.body |= {"session_id": session_id, "source": origin.source}
    entry.body["note_ids"] = distilling.keep(engine, db, origin, claims, marks, turn.occurred_at)
    entries.add(db, entry)
    return Appended(show(entry), True, masked)
