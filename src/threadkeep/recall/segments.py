"""Rows as arrays. A segment never changes, so a search needs no lock."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from threadkeep.language import vectors
from threadkeep.model.rows import Row
from threadkeep.recall.arrays import Array, Indexes, Mask, Ragged, runs
from threadkeep.recall.terms import HEADER, Traits

COLUMNS = {
    **dict.fromkeys(("id", "space", "time", "speaker", "subject", "source", "episode"), np.int64),
    **dict.fromkeys(("gist", "expires", "retired"), np.int64),
    **dict.fromkeys(("utc_offset", "first_day", "last_day"), np.int32),
    **dict.fromkeys(("kind", "category"), np.int8),
    "importance": np.float32,
    "promise": np.bool_,
}
_POSTING_BYTES = 12


class VectorSpace(NamedTuple):
    """Vectors can be compared only within one of these."""

    encoder: int
    dimension: int


def read_vectors(encoder: int, packed: bytes) -> tuple[VectorSpace, NDArray[np.int8]]:
    space = _space_of(encoder, packed)
    return space, np.frombuffer(packed, np.int8, offset=vectors.HEADER).reshape(-1, space.dimension)


class Postings(NamedTuple):
    """For each distinct term, in the order of its hash, the rows that hold it and how many times."""

    terms: NDArray[np.uint32]
    rows: Ragged
    counts: NDArray[np.uint8]

    def find(self, terms: NDArray[np.uint32]) -> tuple[Indexes, Mask]:
        """Where each term stands, and whether it is there at all."""
        at = self.terms[:-1].searchsorted(terms)
        return at, self.terms[at] == terms if len(self.terms) else np.zeros(len(terms), np.bool_)


@dataclass(frozen=True, eq=False)
class Segment:
    columns: dict[str, Array]
    terms: Ragged
    labels: Ragged
    passages: dict[VectorSpace, Ragged]

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Self:
        fields = dict(zip(Row._fields, zip(*rows, strict=True), strict=True))
        columns: dict[str, Array] = {name: np.array(fields[name], dtype) for name, dtype in COLUMNS.items()}
        columns["traits"], terms, labels = _read_descriptions(fields["terms"])
        columns["length"] = terms.counts.astype(np.float32)
        return cls(columns, terms, labels, _read_passages(rows))

    @classmethod
    def join(cls, parts: Sequence["Segment"]) -> Self:
        return cls(
            {name: np.concatenate([part.columns[name] for part in parts]) for name in parts[0].columns},
            Ragged.join([part.terms for part in parts]),
            Ragged.join([part.labels for part in parts]),
            {
                space: Ragged.join([part.passages_in(space) for part in parts])
                for space in {space for part in parts for space in part.passages}
            },
        )

    def __len__(self) -> int:
        return len(self.columns["id"])

    def keep(self, mask: Mask) -> "Segment":
        if mask.all():
            return self
        rows = np.flatnonzero(mask)
        passages = {space: ragged.take(rows) for space, ragged in self.passages.items()}
        return Segment(
            {name: column[rows] for name, column in self.columns.items()},
            self.terms.take(rows),
            self.labels.take(rows),
            {space: ragged for space, ragged in passages.items() if len(ragged.values)},
        )

    def passages_in(self, space: VectorSpace) -> Ragged:
        return self.passages.get(space) or Ragged.of(np.zeros((0, space.dimension), np.int8), [0] * len(self))

    def occurrences(self, terms: NDArray[np.uint32]) -> tuple[Indexes, Array, Array]:
        """For each row that holds one of the terms: which term, which row, and how many times."""
        at, known = self.postings.find(terms)
        which = np.flatnonzero(known)
        starts = self.postings.rows.starts[at[which]]
        counts = self.postings.rows.starts[at[which] + 1] - starts
        found = runs(starts, counts)
        return which.repeat(counts), self.postings.rows.values[found], self.postings.counts[found]

    @cached_property
    def postings(self) -> Postings:
        pairs, counts = np.unique(
            self.terms.values.astype(np.uint64) << 32 | self.terms.owners.astype(np.uint64), return_counts=True
        )
        terms, spread = np.unique((pairs >> 32).astype(np.uint32), return_counts=True)
        return Postings(terms, Ragged.of(pairs.astype(np.int32), spread), np.minimum(counts, 255).astype(np.uint8))

    @cached_property
    def passage_owners(self) -> dict[VectorSpace, Indexes | None]:
        """None where every row has exactly one passage, as nearly all short ones do."""
        return {space: None if (ragged.counts == 1).all() else ragged.owners for space, ragged in self.passages.items()}

    @cached_property
    def nbytes(self) -> int:
        parts: list[Array | Ragged] = [*self.columns.values(), self.terms, self.labels, *self.passages.values()]
        return sum(part.nbytes for part in parts) + _POSTING_BYTES * len(self.terms.values)


def _read_descriptions(descriptions: Sequence[bytes]) -> tuple[Array, Ragged, Ragged]:
    """The traits, terms and labels that `describe` wrote."""
    words = Ragged.of(np.frombuffer(b"".join(descriptions), "<u4"), [len(each) // 4 for each in descriptions])
    header = words.values[words.starts[:-1, None] + np.arange(HEADER.size // 4)]
    term_starts, term_counts = words.starts[:-1] + HEADER.size // 4, header[:, -1].astype(np.intp)
    label_words = words.starts[1:] - term_starts - term_counts
    return (
        header.view(np.uint8)[:, : len(Traits._fields)].copy(),
        Ragged.of(words.values[runs(term_starts, term_counts)], term_counts),
        Ragged.of(words.values[runs(term_starts + term_counts, label_words)].view("<u8"), label_words // 2),
    )


def _read_passages(rows: Sequence[Row]) -> dict[VectorSpace, Ragged]:
    keys = [(row.encoder, row.vectors[: vectors.HEADER]) if row.vectors else None for row in rows]
    passages = {}
    for key in filter(None, set(keys)):
        space = _space_of(*key)
        data = [
            row.vectors[vectors.HEADER :] if row.vectors and own == key else b""
            for row, own in zip(rows, keys, strict=True)
        ]
        matrix = np.frombuffer(b"".join(data), np.int8).reshape(-1, space.dimension)
        passages[space] = Ragged.of(matrix, [len(each) // space.dimension for each in data])
    return passages


def _space_of(encoder: int, packed: bytes) -> VectorSpace:
    return VectorSpace(encoder, int.from_bytes(packed[: vectors.HEADER], "little"))
