"""The learned ranker: a linear model picks the candidates, and a small network orders them.

`python -m benchmarks.recall` fits the numbers, and must be run again after any change to the signals.
"""

from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain
from pathlib import Path
from typing import Self

import numpy as np

from threadkeep.recall.arrays import Array, Mask, best, softmax
from threadkeep.recall.signals import Pool, Signals
from threadkeep.recall.survey import Survey

FITTED = Path(__file__).with_name("ranker.npz")
CANDIDATES = 100


def first_pool(survey: Survey, weights: Array, wanted: Mask) -> Pool:
    scores = np.zeros(len(wanted), np.float32)
    for weight, signal in zip(weights, survey.signals(), strict=True):
        scores += weight * signal
    return Pool(survey, scores, best(np.where(wanted, scores, -np.inf), CANDIDATES))


def as_matrix(signals: Signals) -> Array:
    """Candidates x signals."""
    return np.array(list(chain.from_iterable(signals.values())), np.float32).T


@dataclass(frozen=True)
class Network:
    """One hidden layer, beside a direct weight for each signal."""

    low: Array  # signals are held to the range seen in fitting, outside which a network's output means nothing
    high: Array
    mean: Array
    scale: Array
    hidden: Array
    bias: Array
    output: Array
    direct: Array

    def scores(self, signals: Array) -> Array:
        inputs = self.inputs(signals)
        return np.asarray(np.maximum(inputs @ self.hidden + self.bias, 0) @ self.output + inputs @ self.direct)

    def inputs(self, signals: Array) -> Array:
        return np.asarray((signals.clip(self.low, self.high) - self.mean) * self.scale)

    def effects(self, signals: Signals) -> dict[str, Array]:
        """How far each candidate's score would fall if one family of its signals were the average candidate's."""
        matrix = as_matrix(signals)
        scores, usual, effects = self.scores(matrix), matrix.mean(axis=0), {}
        for (name, family), stop in zip(signals.items(), accumulate(map(len, signals.values())), strict=True):
            columns, changed = slice(stop - len(family), stop), matrix.copy()
            changed[:, columns] = usual[columns]
            effects[name] = scores - self.scores(changed)
        return effects


def calibration_inputs(pool: Pool, scores: Array) -> Array:
    """Candidates x inputs. Only the first differs between candidates, so calibration keeps their order."""
    shares = softmax(scores)
    strength = np.append(pool.strength(shares), 1)
    log_shares = scores - scores.max() + np.log(shares.max())
    return np.column_stack([log_shares, np.broadcast_to(strength, (len(scores), len(strength)))])


@dataclass(frozen=True)
class Ranker:
    first: Array  # a weight for each of the survey's signals
    network: Network
    calibration: Array

    def chances(self, pool: Pool, scores: Array) -> Array:
        """That each candidate holds part of the answer."""
        return np.asarray(1 / (1 + np.exp(-calibration_inputs(pool, scores) @ self.calibration)))

    def save(self, path: Path) -> None:
        np.savez_compressed(path, first=self.first, calibration=self.calibration, **vars(self.network))

    @classmethod
    @cache
    def load(cls, path: Path = FITTED) -> Self:
        with np.load(path) as file:
            arrays = dict(file)
        return cls(first=arrays.pop("first"), calibration=arrays.pop("calibration"), network=Network(**arrays))
