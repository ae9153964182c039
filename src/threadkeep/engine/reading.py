"""The worker's first step: encode messages and notes, and store the claims that they make."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

from threadkeep.engine import rosters, sources
from threadkeep.engine.core import Engine
from threadkeep.extract import claims as extraction
from threadkeep.extract.conflicts import can_conflict
from threadkeep.language import vectors
from threadkeep.language.vectors import Vectors
from threadkeep.model.claims import Category, Claim, Room, Span, Turn, overlap
from threadkeep.model.rows import CATEGORIES, KINDS, NOTE
from threadkeep.recall.terms import describe
from threadkeep.store import corrections, jobs, links, memories, people, timeline
from threadkeep.store.corrections import Correction
from threadkeep.store.records import Record, Stage
from threadkeep.store.spaces import Space
from threadkeep.store.transaction import Transaction

BATCH = 256
BATCH_CHARACTERS = 100_000  # a second or two of encoding
_MOST_LASTING_FIRST: tuple[Category, ...] = ("decision", "persona", "event")
_MEANING = ("text", "gist", "category", "first_day", "last_day", "change", "encoder", "extractor")


class Batch:
    """The earliest messages or notes that wait to be read."""

    def __init__(self, engine: Engine, db: Transaction, space: Space) -> None:
        self._encoders, self._space = engine.encoders, space
        self._room = rosters.room(db, space)
        window = timeline.waiting(db, space.id, Stage.READ, 1 if space.scene else BATCH)
        before = []
        if space.scene and window:
            before = timeline.before(db, space.id, window[0].position)
            window = timeline.between(db, space.id, window[0].position, timeline.END, BATCH)
        sizes = accumulate((len(record.text) for record in window), initial=0)
        window = [record for record, size in zip(window, sizes, strict=False) if size < BATCH_CHARACTERS]
        turns = to_turns(db, self._room, [*before, *window])
        if space.scene:
            turns[1:] = [replace(turn, previous=previous) for previous, turn in pairwise(turns)]
        unread = zip(window, turns[len(before) :], strict=True)
        self._turns = [(record, turn) for record, turn in unread if record.stage == Stage.READ]
        self._readings: Sequence[extraction.Reading] = []

    @property
    def is_large(self) -> bool:
        """Whether its encoding takes long enough to do other work meanwhile."""
        return sum(len(turn.text) for _, turn in self._turns) > BATCH_CHARACTERS // 50

    def work(self, meanwhile: Callable[[], object]) -> None:
        encoder = self._encoders.get(self._space.encoder)
        readings = extraction.read_turns([turn for _, turn in self._turns], self._room, encoder)
        meanwhile()
        self._readings = list(readings)

    def save(self, db: Transaction) -> None:
        subjects = {claim.subject for reading in self._readings for claim, _ in reading.claims if claim.subject}
        if len(people.in_spaces(db, [self._space.id], subjects)) < len(subjects):
            return  # one of them was erased meanwhile
        valid = memories.unchanged(db, [record for record, _ in self._turns])
        earlier, marks = memories.claims_of(db, valid), corrections.of_sources(db, valid)
        drawn, outcomes = [], []
        for (source, _), reading in zip(self._turns, self._readings, strict=True):
            if source.id in valid:
                claims = [
                    claim_record(db, source, *each, self._room, marks[source.id], self._space.encoder)
                    for each in reading.claims
                ]
                drawn += _inherit_ids(claims, earlier[source.id])
                outcomes.append((source, self._outcome(source, reading.vectors, claims)))
        store_claims(db, drawn)
        memories.change(db, outcomes)

    def _outcome(self, source: Record, passages: Vectors, claims: Sequence[Record]) -> dict[str, Any]:
        encoded = {"vectors": vectors.pack(passages), "encoder": self._space.encoder, "extractor": extraction.VERSION}
        if source.kind != NOTE:
            assistant = any(speaker.assistant for speaker in self._room.speakers if speaker.id == source.speaker)
            return encoded | {"stage": Stage.CUT, "subject": 0 if assistant else source.speaker}
        found = {CATEGORIES[claim.category] for claim in claims}
        category = stated_category(source) or next((each for each in _MOST_LASTING_FIRST if each in found), "event")
        done = {"stage": Stage.DONE, "queue": None, "category": CATEGORIES.index(category)}
        return encoded | done | sources.note_standing(source, claims)


def claim_record(
    db: Transaction,
    source: Record,
    claim: Claim,
    vector: Vectors,
    room: Room,
    marks: Sequence[Correction],
    encoder: int,
) -> Record:
    subject = claim.subject or 0
    name = next((speaker.name for speaker in room.speakers if speaker.id == subject), "")
    # Without the name, a note and a chat that say the same thing are one memory.
    words = re.findall(r"\w+", claim.text.replace(name, "", 1).casefold())
    compared = claim.kind == "foresight" or claim.change or can_conflict(claim, source.kind == NOTE)
    return Record(
        {"text": claim.text, "aspect": claim.aspect},
        id=0,
        space_id=source.space_id,
        kind=KINDS.index(claim.kind),
        time=source.time,
        utc_offset=source.utc_offset,
        speaker=source.speaker,
        subject=subject,
        source_id=source.id,
        span_start=claim.span[0],
        span_end=claim.span[1],
        category=CATEGORIES.index(stated_category(source) or claim.category),
        importance=source.importance,
        first_day=claim.start.toordinal() if claim.start else 0,
        last_day=claim.end.toordinal() if claim.end else 0,
        promise=claim.promise,
        change=claim.change,
        gist=db.digest(claim.kind, subject or source.space_id, claim.end, *words),
        expires=source.expires,
        **sources.retirement(marks, claim.span),
        stage=Stage.LINK if compared else Stage.DONE,
        encoder=encoder,
        extractor=extraction.VERSION,
        vectors=vectors.pack(vector),
        terms=describe(claim.text, sources.labels_of(source)),
    )


def stated_category(source: Record) -> Category | None:
    """The category that a note's tags or event type give it."""
    labels = {label.casefold() for label in (*source.body.get("tags", ()), source.body.get("event_type") or "")}
    return next((category for category in _MOST_LASTING_FIRST if category in labels), None)


def to_turns(db: Transaction, room: Room, records: Sequence[Record]) -> list[Turn]:
    speakers = {speaker.id: speaker for speaker in room.speakers}
    rejected = corrections.rejected(db, [record.id for record in records])
    return [
        Turn(
            speakers[record.speaker],
            record.text,
            record.local_time,
            record.body.get("id", ""),
            tuple(record.body.get("replies_to", ())),
            rejected[record.id],
        )
        for record in records
    ]


def _inherit_ids(claims: Sequence[Record], earlier: Sequence[Record]) -> list[tuple[Record | None, Record | None]]:
    """Pair each new claim with the stored one on the same words, if any; and each left-over stored one with nothing."""
    free = list(earlier)
    pairs: list[tuple[Record | None, Record | None]] = []
    exact: set[tuple[int, Span]] = {(each.kind, each.span) for each in earlier}
    for claim in sorted(claims, key=lambda claim: (claim.kind, claim.span) not in exact):
        same = [each for each in free if each.kind == claim.kind and overlap(each.span, claim.span)]
        stored = min(same, key=lambda each: each.span != claim.span, default=None)
        free = [each for each in free if each is not stored]
        pairs.append((claim, stored))
    return pairs + [(None, stored) for stored in free]


def store_claims(db: Transaction, pairs: Sequence[tuple[Record | None, Record | None]]) -> None:
    sources.remove_claims(db, [stored for claim, stored in pairs if stored and not claim])
    altered = [stored.id for claim, stored in pairs if claim and stored and _meaning(claim) != _meaning(stored)]
    links.remove_unresolved(db, altered)
    claims = [claim for claim, _ in pairs if claim]
    # A person's claims are compared by one job, whichever groups they come from, so that no pair is missed.
    compared = [claim for claim in claims if claim.stage == Stage.LINK]
    queues = {subject: rosters.notes_space(db, subject).id for subject in {each.subject for each in compared} - {0}}
    for claim in compared:
        claim.queue = queues.get(claim.subject, claim.space_id)
    for space_id in set(queues.values()) - {claim.space_id for claim in claims}:
        jobs.want(db, space_id, db.now)

    new = [claim for claim, stored in pairs if claim and not stored]
    for claim in new:
        claim.id = db.next_id()
    memories.add(db, new)
    memories.change(db, [(stored, memories.derived_fields(claim)) for claim, stored in pairs if claim and stored])


def _meaning(claim: Record) -> list[object]:
    return [getattr(claim, name) for name in _MEANING]
