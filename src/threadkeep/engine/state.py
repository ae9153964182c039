"""JSON values that a framework keeps for an end user, each under a namespace and a key."""

import json
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from threadkeep.engine import distilling, owners, projects, worker
from threadkeep.engine.core import Engine
from threadkeep.engine.masking import masked_json
from threadkeep.language import vectors
from threadkeep.language.words import terms
from threadkeep.model.entries import Deleted, NewItem, Origin, Shelf, StateItem
from threadkeep.model.rows import from_micros
from threadkeep.store import entries
from threadkeep.store.entries import Entry, Kind
from threadkeep.store.transaction import Transaction

MEANING_SHARE = 0.75  # of an indexed item's score; the rest is the share of the query's words that it holds


class Put(NamedTuple):
    item: StateItem
    changed: bool
    forgotten: list[int]  # the notes that were replaced
    masked: int


def put(engine: Engine, shelf: Shelf, item: NewItem) -> Put:
    """An item keeps its id and its first time when its value changes."""
    with engine.read() as db:
        earlier = _find(engine, db, shelf, [item.key])
        value, masked = masked_json(db, item.value)
        text, masked_in_text = projects.masked(db, _spelled(value) if item.text is None else item.text)
    changed = not earlier or _spelled(earlier[0].body["value"]) != _spelled(value)
    encoder = distilling.encoder_for(engine, text) if item.index else 0
    # The models run first, so that nothing has been forgotten if one of them fails.
    packed = vectors.pack(engine.encoders.get(encoder).encode([text])[0].passages) if encoder else None
    claims = distilling.claims_in(engine, text) if item.extract else []
    forgotten = distilling.forget_notes(engine, shelf.user_id, earlier) if changed and item.replace_notes else []

    with engine.write() as db:
        entry = distilling.new_entry(db, shelf.user_id, Kind.STATE, shelf.source, *shelf.namespace)
        entry.key = entries.key(db, entry.space_id, _name(shelf, item.key))
        entry.encoder, entry.vectors = encoder, packed
        note_ids: set[int] = set()
        if earlier := _find(engine, db, shelf, [item.key]):
            entry.id, entry.created, note_ids = earlier[0].id, earlier[0].created, set(earlier[0].body["note_ids"])
            entry.time = entry.time if changed else earlier[0].time
            entries.remove(db, earlier)
        origin = Origin(user_id=shelf.user_id, source=shelf.source, metadata=item.metadata)
        note_ids.update(distilling.keep(engine, db, origin, claims, {"origin": "state", "origin_id": entry.id}))
        entry.body = {"namespace": shelf.namespace, "key": item.key, "source": shelf.source, "value": value}
        entry.body |= {"text": text, "note_ids": sorted(note_ids.difference(forgotten))}
        entries.add(db, entry)
    worker.finish_if_possible(engine, [entry.space_id] if claims else [])
    return Put(show(entry), changed, forgotten, masked + masked_in_text)


def get(engine: Engine, shelf: Shelf, key: str) -> StateItem | None:
    with engine.read() as db:
        return next(map(show, _find(engine, db, shelf, [key])), None)


def items(engine: Engine, shelf: Shelf, limit: int, offset: int) -> tuple[list[StateItem], int]:
    """One page, most recently changed first, and the total."""
    with engine.read() as db:
        place = _place(engine, db, shelf)
        return list(map(show, entries.under(db, *place, limit, offset))), entries.total_under(db, *place)


def search(engine: Engine, shelf: Shelf, query: str) -> list[tuple[StateItem, float]]:
    """Every item that resembles the query at all, best first, with a score from 0 to 1."""
    with engine.read() as db:
        found = entries.under(db, *_place(engine, db, shelf))
    needed = {entry.encoder for entry in found if entry.encoder in engine.encoders}
    asked = {id: vectors.centre(engine.encoders.get(id).encode([query])[0].passages) for id in needed}
    words, scored = set(terms(query)), []
    for entry in found:
        held = terms(f"{entry.body['text']} {_spelled(entry.body['value'])}")
        score = len(words.intersection(held)) / (len(words) or 1)
        if entry.vectors and entry.encoder in asked:
            cosine = float((vectors.unpack(entry.vectors) @ asked[entry.encoder]).clip(0, 1).max())
            score = MEANING_SHARE * cosine + (1 - MEANING_SHARE) * score
        scored += [(show(entry), score)] if score else []
    return sorted(scored, key=lambda each: -each[1])


def namespaces(engine: Engine, shelf: Shelf, depth: int | None) -> list[tuple[str, ...]]:
    with engine.read() as db:
        found = entries.under(db, *_place(engine, db, shelf))
    return sorted({tuple(entry.body["namespace"][:depth]) for entry in found})


def delete(engine: Engine, shelf: Shelf, keys: Sequence[str] | None, with_notes: bool) -> Deleted:
    """Remove some keys of exactly this namespace, or all of them."""
    with engine.read() as db:
        if keys is None:
            spaces, path = _place(engine, db, shelf)
            found = [entry for entry in entries.under(db, spaces, path) if entry.path == path]
        else:
            found = _find(engine, db, shelf, keys)
    return distilling.delete(engine, shelf.user_id, found, with_notes)


def everything(db: Transaction, spaces: Collection[int]) -> list[StateItem]:
    return list(map(show, entries.under(db, spaces, entries.path(db, Kind.STATE))))


def show(entry: Entry) -> StateItem:
    return StateItem(
        id=entry.id, created_at=from_micros(entry.created), updated_at=from_micros(entry.time), **entry.body
    )


def _place(engine: Engine, db: Transaction, shelf: Shelf) -> tuple[list[int], str]:
    return owners.notes_spaces(engine, db, shelf.user_id), entries.path(db, Kind.STATE, shelf.source, *shelf.namespace)


def _name(shelf: Shelf, key: str) -> entries.Name:
    return Kind.STATE.name, shelf.source, *shelf.namespace, key


def _find(engine: Engine, db: Transaction, shelf: Shelf, keys: Sequence[str]) -> list[Entry]:
    return entries.named(db, owners.notes_spaces(engine, db, shelf.user_id), [_name(shelf, key) for key in keys])


def _spelled(value: dict[str, Any]) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)
