"""The in-memory index: a block for each shared group or person, and the corpus that a scope's blocks make together."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from threadkeep.model.rows import MESSAGE, NOTE, Row
from threadkeep.recall.arrays import best
from threadkeep.recall.names import Names
from threadkeep.recall.segments import Segment, read_vectors
from threadkeep.recall.tables import NO_VECTOR, Part, Table
from threadkeep.recall.timeline import Rows, Timeline

_VIEW_BYTES = 160  # for each row, the ordered columns that searches keep
_NAME_BYTES = 400


@dataclass(frozen=True, eq=False)
class Corpus:
    """What a search reads. It never changes."""

    sources: Table  # messages and notes
    derived: Table  # episodes and claims
    names: Names

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.sources, self.sources.alive)

    @cached_property
    def derived_rows(self) -> Rows:
        return Rows(self.derived, np.flatnonzero(self.derived.alive))

    def segments(self) -> set[Segment]:
        return {part.segment for table in (self.sources, self.derived) for part in table.parts}


_EMPTY = Corpus(Table([]), Table([]), Names({}))


class Block:
    """One shared group, or one person's notes and private groups. Searches may run while it is being changed."""

    def __init__(self) -> None:
        self.corpus = _EMPTY
        self._joined: tuple[set[Corpus], Corpus] = set(), _EMPTY
        self._lock = threading.Lock()

    def apply(self, rows: Sequence[Row], removed: Sequence[int] = ()) -> None:
        """Add or replace the rows, and drop the removed ids, known or not."""
        latest = {row.id: row for row in rows}
        gone = np.array([*latest, *removed], np.int64)
        for id in removed:
            latest.pop(id, None)
        sources = _parts([row for row in latest.values() if row.kind in (MESSAGE, NOTE)])
        derived = _parts([row for row in latest.values() if row.kind not in (MESSAGE, NOTE)])
        with self._lock:
            old = self.corpus
            new = Corpus(old.sources.changed(gone, sources), old.derived.changed(gone, derived), old.names)
            if (new.sources, new.derived) != (old.sources, old.derived):
                self.corpus = new

    def set_names(self, names: Mapping[int, str]) -> None:
        """The display name of each person who speaks here."""
        with self._lock:
            if names != self.corpus.names.names:
                self.corpus = Corpus(self.corpus.sources, self.corpus.derived, Names(dict(names)))

    @property
    def nbytes(self) -> int:
        corpus, (members, joined) = self.corpus, self._joined
        # Of a joined corpus, only the merged copies are extra: its other segments are counted by their own blocks.
        copies = joined.segments().difference(*(member.segments() for member in members))
        rows = sum(each.sources.slots + each.derived.slots for each in (corpus, joined))
        extras = _VIEW_BYTES * rows + _NAME_BYTES * len(corpus.names.names)
        return sum(segment.nbytes for segment in corpus.segments() | copies) + extras

    def joined_with(self, others: Sequence["Block"]) -> Corpus:
        """The last such corpus is kept, and only the blocks that have changed since are read into it again."""
        if not others:
            return self.corpus
        members = {block.corpus for block in (self, *others)}
        before, joined = self._joined
        if members != before:
            names = joined.names
            if {each.names for each in members} != {each.names for each in before}:
                names = Names({person: name for each in members for person, name in each.names.names.items()})
            sources = _rejoin(joined.sources, {each.sources for each in before}, {each.sources for each in members})
            derived = _rejoin(joined.derived, {each.derived for each in before}, {each.derived for each in members})
            joined = Corpus(sources, derived, names)
            self._joined = members, joined
        return joined


def corpus_of(blocks: Sequence[Block]) -> Corpus:
    return blocks[0].joined_with(blocks[1:]) if blocks else _EMPTY


def nearest_claims(
    blocks: Sequence[Block], vectors: bytes, encoder: int, subject: int, kinds: Sequence[int], count: int
) -> list[int]:
    """The ids of a subject's standing claims that are most like the vector, nearest first. Subject 0 is the group."""
    table = corpus_of(blocks).derived
    wanted = table.alive & (table["subject"] == subject) & (table["retired"] == 0) & np.isin(table["kind"], kinds)
    space, query = read_vectors(encoder, vectors)
    similarity = table.cosines({space: query})
    nearest = best(np.where(wanted & (similarity > NO_VECTOR), similarity, -np.inf), count)
    ids: list[int] = table["id"][nearest].tolist()
    return ids


def _parts(rows: Sequence[Row]) -> list[Part]:
    return [Part.whole(Segment.of(rows))] if rows else []


def _rejoin(joined: Table, before: set[Table], now: set[Table]) -> Table:
    gone = np.concatenate([np.zeros(0, np.int64), *(table["id"][table.alive] for table in before - now)])
    return joined.changed(gone, [part for table in now - before for part in table.parts])
