"""The learned ranker: a linear model picks the candidates, and a small network orders them.

`python -m benchmarks.recall` fits the numbers, and must be run again after any change to the signals.
"""

from collections import defaultdict
from dataclasses import dataclass, fields
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from threadkeep.recall.arrays import Array, Mask, best, softmax
from threadkeep.recall.follow_up import FollowUp
from threadkeep.recall.pool import Pool
from threadkeep.recall.signals import Associations, Signals, signals_of
from threadkeep.recall.survey import Survey

FITTED = Path(__file__).with_name("ranker.npz")
CANDIDATES = 100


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

    def inputs(self, signals: Array) -> Array:
        return np.asarray((np.minimum(np.maximum(signals, self.low), self.high) - self.mean) * self.scale)

    def scores(self, signals: Array) -> Array:
        inputs = self.inputs(signals)
        return np.asarray(np.maximum(inputs @ self.hidden + self.bias, 0) @ self.output + inputs @ self.direct)


class Round(NamedTuple):
    """Some candidates, and what a network made of them."""

    pool: Pool
    scores: Array

    @classmethod
    def of(cls, pool: Pool, signals: Signals, network: Network) -> Self:
        return cls(pool, network.scores(as_matrix(signals)))

    def odds_inputs(self) -> Array:
        """Candidates x inputs. Only the first differs between candidates, so calibration keeps their order."""
        survey, places, shares = self.pool.survey, self.pool.places, softmax(self.scores)
        log_shares = self.scores - self.scores.max() + np.log(shares.max())
        cosines, bm25 = survey.cosines[places], survey.matches.keywords.bm25[places]
        # How well the likeliest candidates match in absolute terms tells whether anything is relevant at all.
        expected = np.array([cosines, np.minimum(bm25, 1), survey.timely[places], -log_shares]) @ shares
        strength = np.array([*expected, cosines.max(), survey.usual_cosine, 1])
        # Being the best of three says less than being the best of a hundred.
        inputs = np.empty((len(places), 1 + 2 * len(strength)))
        inputs[:, 0], inputs[:, 1:] = log_shares, np.append(strength, strength * np.log(len(places) / CANDIDATES))
        return inputs


@dataclass(frozen=True)
class Ranker:
    linear: Array  # a weight for each of the survey's signals
    associations: Associations
    first: Network
    second: Network
    calibration: Array

    def first_round(self, survey: Survey, wanted: Mask) -> Round:
        pool = candidates(survey, self.linear, wanted)
        return Round.of(pool, signals_of(pool, self.associations), self.first)

    def second_round(self, first: Round, wanted: Mask) -> Round:
        return Round.of(*followed_up(first.pool, first.scores, self.associations, wanted), self.second)

    def chances(self, round: Round) -> Array:
        """That each candidate holds part of the answer."""
        return np.asarray(1 / (1 + np.exp(-round.odds_inputs() @ self.calibration)))

    def explain(self, round: Round) -> dict[str, Array]:
        """Parts that add up to each candidate's lead over the average one.

        The network's signals overlap too much for its weights to mean anything one by one, so it has a single part.
        """
        parts: dict[str, Array] = defaultdict(lambda: np.zeros(len(round.scores)))
        for weight, (family, signal) in zip(self.linear, round.pool.survey.signals(), strict=True):
            parts[family] += weight * signal[round.pool.places]
        parts["closer_look"] = round.scores - sum(parts.values())
        return {family: part - part.mean() for family, part in parts.items()}

    def save(self, path: Path) -> None:
        arrays = {
            f"{each}_{name}": array for each in ("first", "second") for name, array in vars(vars(self)[each]).items()
        }
        arrays |= {"linear": self.linear, "calibration": self.calibration, "encoders": list(self.associations)}
        np.savez_compressed(path, associations=np.array(list(self.associations.values()), np.float16), **arrays)

    @classmethod
    @cache
    def load(cls) -> Self:
        with np.load(FITTED) as file:
            first, second = (
                Network(*(file[f"{each}_{field.name}"] for field in fields(Network))) for each in ("first", "second")
            )
            associations = dict(zip(file["encoders"].tolist(), file["associations"].astype(np.float32), strict=True))
            return cls(file["linear"], associations, first, second, file["calibration"])


def candidates(survey: Survey, weights: Array, wanted: Mask) -> Pool:
    scores = np.zeros(len(wanted), np.float32)
    for weight, (_, signal) in zip(weights, survey.signals(), strict=True):
        scores += weight * signal
    return Pool(survey, scores, best(np.where(wanted, scores, -np.inf), CANDIDATES))


def followed_up(pool: Pool, scores: Array, associations: Associations, wanted: Mask) -> tuple[Pool, Signals]:
    follow_up = FollowUp(pool, scores, wanted)
    return follow_up.pool, signals_of(follow_up.pool, associations) | {"follow_up": follow_up.signals()}


def as_matrix(signals: Signals) -> Array:
    """Candidates x signals."""
    return np.array(list(chain.from_iterable(signals.values())), np.float32).T
