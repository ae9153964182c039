"""Array types and the few operations that NumPy lacks."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import simsimd
from numpy.typing import NDArray

Array = NDArray[Any]
Mask = NDArray[np.bool_]
Indexes = NDArray[np.intp]


class Ragged(NamedTuple):
    """A run of values for each row: those of row `n` are `values[starts[n] : starts[n + 1]]`."""

    values: Array
    starts: Indexes

    @classmethod
    def of(cls, values: Array, counts: Sequence[int] | Array) -> Self:
        starts = np.zeros(len(counts) + 1, np.intp)
        np.cumsum(counts, out=starts[1:])
        return cls(values, starts)

    @classmethod
    def join(cls, parts: Sequence["Ragged"]) -> Self:
        return cls.of(np.concatenate([part.values for part in parts]), np.concatenate([part.counts for part in parts]))

    @property
    def counts(self) -> Indexes:
        return self.starts[1:] - self.starts[:-1]

    @property
    def owners(self) -> Indexes:
        """The row of each value."""
        return np.arange(len(self.starts) - 1).repeat(self.counts)

    @property
    def nbytes(self) -> int:
        return self.values.nbytes + self.starts.nbytes

    def first(self, most: int) -> "Ragged":
        """Each row, cut to this length."""
        counts = np.minimum(self.counts, most)
        return Ragged.of(self.values[runs(self.starts[:-1], counts)], counts)

    def take(self, rows: Indexes) -> "Ragged":
        starts = self.starts[rows]
        counts = self.starts[rows + 1] - starts
        return Ragged.of(self.values.take(runs(starts, counts), axis=0), counts)


def runs(starts: Indexes, counts: Indexes) -> Indexes:
    """`arange(start, start + count)` for each pair, joined."""
    shifts: Indexes = (starts - counts.cumsum() + counts).repeat(counts)
    return shifts + np.arange(len(shifts))


def among(values: Array, wanted: Sequence[int]) -> Mask:
    """As `np.isin`, which takes ten times as long over a single wanted value."""
    return np.asarray(values == wanted[0]) if len(wanted) == 1 else np.isin(values, wanted)


def changes(values: Array) -> Mask:
    """Whether each differs from the one before."""
    differs = np.ones(len(values), np.bool_)
    differs[1:] = values[1:] != values[:-1]
    return differs


def best(scores: Array, count: int) -> Indexes:
    """The positions of the highest scores, highest first. Of equal scores the later one wins, and -inf never does."""
    floor = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
    chosen = np.flatnonzero(scores >= floor if floor > -np.inf else scores > floor)
    return chosen[scores[chosen].argsort(kind="stable")[: -count - 1 : -1]]


def group_max(values: Array, groups: Indexes, count: int, empty: float = 0) -> Array:
    highest = np.full(count, empty, values.dtype)
    np.maximum.at(highest, groups, values)
    return highest


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max())
    return np.asarray(odds / odds.sum())


def standardised(values: Array) -> Array:
    apart = values - values.sum() / len(values)
    return np.asarray(apart / (np.sqrt(apart @ apart / len(apart)) + 0.01))


def unit_rows(matrix: Array) -> Array:
    """Scales them in place. A row of zeros stays so."""
    matrix /= np.sqrt(np.einsum("ij,ij->i", matrix, matrix))[:, None] + 1e-9
    return matrix


def cosines(rows: NDArray[np.int8], others: NDArray[np.int8]) -> NDArray[np.float32]:
    """Rows x others, straight from int8."""
    if not len(rows) or not len(others):
        return np.zeros((len(rows), len(others)), np.float32)
    distances = np.asarray(simsimd.cdist(rows, others, "cosine", out_dtype="float32"))
    return np.asarray(1 - distances)
