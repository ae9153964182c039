"""The five ways to score messages and notes against a question."""

from typing import NamedTuple

import numpy as np

from threadkeep.model.recall import Strategy
from threadkeep.recall.arrays import Array, Indexes, Mask, best
from threadkeep.recall.matching import Matches

DEPTH = 100
RRF_OFFSET = 60


class Scored(NamedTuple):
    """The rows that a strategy found, and the relevance of each, from 0 to 1."""

    places: Indexes
    relevance: Array


def score(strategy: Strategy, matches: Matches, wanted: Mask) -> Scored:
    if strategy == "keyword" or not matches.encoded.any():
        return _above_zero(matches.by_keyword, wanted)
    if strategy == "vector":
        # A row that still waits for its vector is found by its words meanwhile.
        return _above_zero(np.where(matches.encoded, matches.by_vector + 1e-9, matches.by_keyword), wanted)
    if strategy == "rrf":
        return _above_zero(_fused(matches, wanted), wanted)
    blend = (matches.by_keyword + np.where(matches.encoded, matches.by_vector, matches.by_keyword)) / 2
    return _above_zero((blend + matches.named / 4 + matches.timely) / 2.25 + 1e-9, wanted)


def _fused(matches: Matches, wanted: Mask) -> Array:
    """Reciprocal rank fusion, scaled so that first place on both lists gives 1."""
    fused = np.zeros(len(wanted))
    for scores, found in ((matches.by_keyword, matches.by_keyword > 0), (matches.cosines, matches.encoded)):
        places = best(np.where(wanted & found, scores, -np.inf), DEPTH)
        fused[places] += RRF_OFFSET / 2 / (RRF_OFFSET + np.arange(len(places)))
    return fused


def _above_zero(relevance: Array, wanted: Mask) -> Scored:
    places = np.flatnonzero(wanted & (relevance > 0))
    return Scored(places, relevance[places])
