"""The worker's second step: cut a group's messages into MemCells, and store an episode for each."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from threadkeep.engine import rosters, sources
from threadkeep.engine.core import Engine
from threadkeep.engine.reading import to_turns
from threadkeep.engine.statements import to_claim
from threadkeep.extract import boundaries
from threadkeep.extract.episodes import write_episode
from threadkeep.language import vectors
from threadkeep.language.vectors import Vectors
from threadkeep.model.rows import EPISODE
from threadkeep.recall.terms import describe
from threadkeep.store import enrichments, memories, timeline
from threadkeep.store.enrichments import Task
from threadkeep.store.records import Record, Stage
from threadkeep.store.spaces import Space
from threadkeep.store.transaction import Transaction

WINDOW = 400  # messages; several times the largest cell, so that every window closes some


class Window:
    """The messages from the last boundary that new ones can't move, up to the first that is not yet encoded."""

    def __init__(self, engine: Engine, db: Transaction, space: Space) -> None:
        self._encoders, self._encoder = engine.encoders, space.encoder
        self._enriched = engine.llm.is_configured
        self._room = rosters.room(db, space)
        self._closing = space.closes <= db.now
        self._messages: list[Record] = []
        self._cells: list[tuple[Sequence[Record], Record | None]] = []
        unread = timeline.waiting(db, space.id, Stage.READ, 1)
        stop = unread[0].position if unread else timeline.END
        if (uncut := timeline.waiting(db, space.id, Stage.CUT, 1)) and uncut[0].position < stop:
            self._messages = timeline.between(db, space.id, _restart(db, uncut[0]).position, stop, WINDOW)
        self._reaches_the_end = not unread and len(self._messages) < WINDOW
        self._turns = to_turns(db, self._room, self._messages)
        self._claims = memories.claims_of(db, [message.id for message in self._messages])
        self._stored = memories.load(db, {message.episode_id for message in self._messages} - {0})

    @property
    def leaves_a_topic_open(self) -> bool:
        return self._reaches_the_end and bool(self._messages) and not self._closing

    def work(self) -> None:
        if not self._messages:
            return
        encoder = self._encoders.get(self._encoder)
        rows = np.stack([vectors.centre(vectors.unpack(message.vectors or b"")) for message in self._messages])
        cuts, count = boundaries.cut(self._turns, rows, encoder.name), len(self._messages)
        if not self._reaches_the_end:
            cuts = [cut for cut in cuts if cut + boundaries.LOOKAHEAD < count]
        elif self._closing:
            cuts = [*cuts, count]
        for first, stop in pairwise([0, *cuts]):
            cell = self._messages[first:stop]
            episode = None if self._is_stored(cell) else self._episode(slice(first, stop), rows)
            self._cells.append((cell, episode))

    def save(self, db: Transaction) -> None:
        if len(memories.unchanged(db, self._messages)) < len(self._messages):
            return  # whatever changed them has asked for another step
        by_first = {episode.source_id: episode for episode in self._stored.values()}
        new, rewritten, placed = [], [], []
        replaced: dict[int, list[int]] = {}  # the messages that each touched episode held
        for cell, episode in self._cells:
            if episode is None:
                continue
            replaced |= {
                each.episode_id: self._stored[each.episode_id].body["source_ids"] for each in cell if each.episode_id
            }
            if stored := by_first.get(episode.source_id):
                rewritten.append((stored, memories.derived_fields(episode)))
            else:
                new.append(episode)
            episode.id = stored.id if stored else db.next_id()
            placed += [(message, {"episode_id": episode.id, "stage": Stage.DONE, "queue": None}) for message in cell]
        sources.remove_enrichment(db, [self._stored[id] for id in replaced])
        memories.add(db, new)
        memories.change(db, rewritten + placed)
        memories.remove(db, [self._stored[id] for id in replaced.keys() - {stored.id for stored, _ in rewritten}])
        if self._enriched:
            enrichments.want(db, [Task(each.space_id, each.id) for _, each in self._cells if each])
        # What those episodes held beyond the last cell is cut next: the cutting goes on until it meets a stored cut.
        left = {id for held in replaced.values() for id in held} - {message.id for message, _ in placed}
        orphans = memories.load(db, left).values()
        memories.change(db, [(message, {"episode_id": 0}) for message in orphans])
        sources.send_back(db, orphans, Stage.CUT)

    def _is_stored(self, cell: Sequence[Record]) -> bool:
        stored = self._stored.get(cell[0].episode_id)
        settled = all(message.stage == Stage.DONE for message in cell)
        return settled and stored is not None and stored.body["source_ids"] == [message.id for message in cell]

    def _episode(self, part: slice, rows: Vectors) -> Record:
        cell = self._messages[part]
        claims = [
            [to_claim(claim) for claim in self._claims[message.id] if "model" not in claim.body] for message in cell
        ]
        episode = write_episode(self._turns[part], rows[part], claims, self._room)
        body = {"text": episode.text, "title": episode.title, "first_time": cell[0].time}
        body |= {"source_ids": [each.id for each in cell], "message_ids": [each.body["id"] for each in cell]}
        return Record(
            body,
            id=0,
            space_id=cell[0].space_id,
            kind=EPISODE,
            time=cell[-1].time,
            utc_offset=cell[-1].utc_offset,
            source_id=cell[0].id,
            encoder=self._encoder,
            extractor=cell[0].extractor,
            vectors=vectors.pack(vectors.centre(rows[part])),
            terms=describe(f"{episode.title}\n{episode.text}"),
        )


def _restart(db: Transaction, uncut: Record) -> Record:
    """The first message of the last cell whose opening cut was decided without looking as far as this message."""
    earlier = timeline.before(db, uncut.space_id, uncut.position, boundaries.LOOKAHEAD + 1)
    if not earlier:
        return uncut
    first = memories.load(db, [earlier[0].episode_id])[earlier[0].episode_id].source_id or 0
    return memories.load(db, [first])[first]
