"""Several segments read as one. A change makes a new table that shares the old one's large segments."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from threadkeep.recall.arrays import Array, Indexes, Mask, Ragged, cosines
from threadkeep.recall.segments import Segment, VectorSpace
from threadkeep.recall.terms import hash_label

NO_VECTOR = -2  # stands for the cosine of a row that can't be compared
SEALED = 16_384  # rows; a segment of this size is merged no further, which bounds the pause of any one write
GROWTH = 8  # a segment is merged with the smaller ones once they add up to this fraction of it

QueryVectors = Mapping[VectorSpace, NDArray[np.int8]]


class Part(NamedTuple):
    segment: Segment
    alive: Mask  # a replaced or removed row stays in its segment until the next merge
    size: int

    @classmethod
    def whole(cls, segment: Segment) -> "Part":
        return cls(segment, np.ones(len(segment), np.bool_), len(segment))


class Table:
    """A *slot* is a row's position, counting through all the segments."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = parts
        *self._offsets, self.slots = accumulate((len(part.segment) for part in parts), initial=0)
        self.alive = np.concatenate([np.zeros(0, np.bool_), *(part.alive for part in parts)])
        self.vector_spaces = {space for part in parts for space in part.segment.passages}
        self._columns: dict[str, Array] = {}

    def changed(self, removed: Array, added: Sequence[Part]) -> "Table":
        kept = [_without(part, removed) for part in self.parts]
        if not added and all(new is old for new, old in zip(kept, self.parts, strict=True)):
            return self
        return Table(_merged([part for part in (*kept, *added) if part.size]))

    def __getitem__(self, name: str) -> Array:
        """A column, by slot."""
        if name not in self._columns:
            pieces = [part.segment.columns[name] for part in self.parts]
            self._columns[name] = pieces[0] if len(pieces) == 1 else np.concatenate(pieces or [np.zeros(0, np.int64)])
        return self._columns[name]

    def segments(self) -> Iterator[tuple[int, Segment]]:
        """Each with the slot of its first row."""
        return zip(self._offsets, (part.segment for part in self.parts), strict=True)

    def occurrences(self, terms: NDArray[np.uint32]) -> tuple[Indexes, Indexes, Array]:
        """For each row that holds one of the terms: which term, which slot, and how many times."""
        found = [(offset, *segment.occurrences(terms)) for offset, segment in self.segments()]
        return (
            np.concatenate([which for _, which, _, _ in found]),
            np.concatenate([rows + offset for offset, _, rows, _ in found], dtype=np.intp),
            np.concatenate([counts for _, _, _, counts in found], dtype=np.float32),
        )

    def cosines(self, query: QueryVectors) -> NDArray[np.float32]:
        """By slot, that of the row's best passage with the first of the query's vectors."""
        found = np.full(self.slots, NO_VECTOR, np.float32)
        for offset, segment in self.segments():
            for space in segment.passages.keys() & query.keys():
                scores = cosines(segment.passages[space].values, query[space][:1])
                if (owners := segment.passage_owners[space]) is None:
                    found[offset : offset + len(segment)] = scores[:, 0]
                else:
                    np.maximum.at(found[offset:], owners, scores[:, 0])
        return found

    def labelled(self, labels: Sequence[str]) -> Mask:
        """By slot, whether the row has any of the labels."""
        wanted = np.frombuffer(b"".join(map(hash_label, labels)), "<u8")
        found = np.zeros(self.slots, np.bool_)
        for offset, segment in self.segments():
            matches = np.flatnonzero(np.isin(segment.labels.values, wanted))
            found[offset + segment.labels.starts.searchsorted(matches, "right") - 1] = True
        return found

    def terms(self, slots: Indexes) -> Ragged:
        return self._gather(slots, [part.segment.terms for part in self.parts])

    def passages(self, slots: Indexes, space: VectorSpace) -> Ragged:
        return self._gather(slots, [part.segment.passages_in(space) for part in self.parts])

    def centres(self, slots: Indexes, space: VectorSpace) -> NDArray[np.float32]:
        """For each, the sum of its passages' vectors, or zeros."""
        passages = self.passages(slots, space)
        if len(passages.values) == len(slots) and passages.counts.all():
            return passages.values.astype(np.float32)
        members = passages.owners == np.arange(len(slots))[:, None]
        return np.asarray(members.astype(np.float32) @ passages.values.astype(np.float32))

    def _gather(self, slots: Indexes, raggeds: Sequence[Ragged]) -> Ragged:
        if len(raggeds) == 1:
            return raggeds[0].take(slots)
        order = slots.argsort()
        pieces = np.split(slots[order], slots[order].searchsorted(self._offsets[1:]))
        taken = [each.take(piece - at) for each, piece, at in zip(raggeds, pieces, self._offsets, strict=True)]
        return Ragged.join(taken).take(order.argsort())


def _without(part: Part, ids: Array) -> Part:
    gone = np.isin(part.segment.columns["id"], ids) & part.alive
    count = int(np.count_nonzero(gone))
    return Part(part.segment, part.alive & ~gone, part.size - count) if count else part


def _merged(parts: list[Part]) -> list[Part]:
    """Few segments, each mostly alive, while copying any one row only a few times."""
    parts = sorted(parts, key=lambda part: -part.size)
    smaller = sum(part.size for part in parts)
    for number, part in enumerate(parts):
        smaller -= part.size
        if part.size < SEALED and part.size <= GROWTH * smaller:
            parts[number:] = [_join(parts[number:])]
            break
    return [_join([part]) if 2 * part.size <= len(part.segment) else part for part in parts]


def _join(parts: Sequence[Part]) -> Part:
    return Part.whole(Segment.join([part.segment.keep(part.alive) for part in parts]))
