"""The five ways to score messages and notes against a question."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from threadkeep.model.recall import Strategy
from threadkeep.recall.arrays import Array, Indexes, Mask, best
from threadkeep.recall.matching import Matches
from threadkeep.recall.ranker import Ranker
from threadkeep.recall.survey import Survey
from threadkeep.recall.tables import Table
from threadkeep.recall.timeline import Timeline

DEPTH = 100
RRF_OFFSET = 60


class Scored(NamedTuple):
    """The rows that a strategy found, and the relevance of each, from 0 to 1."""

    places: Indexes
    relevance: Array
    effects: Callable[[], dict[str, Array]] = dict  # what each family of signals did for each, if it is known


def score(strategy: Strategy, timeline: Timeline, matches: Matches, derived: Table, wanted: Mask) -> Scored:
    if strategy == "keyword" or not matches.encoded.any() or not wanted.any():
        return _above_zero(matches.by_keyword, wanted)
    if strategy == "vector":
        # A row that still waits for its vector is found by its words meanwhile.
        return _above_zero(np.where(matches.encoded, matches.by_vector + 1e-9, matches.by_keyword), wanted)
    if strategy == "rrf":
        return _above_zero(_fused(matches, wanted), wanted)
    ranker = Ranker.load()
    round = ranker.first_round(Survey(timeline, matches, derived), wanted)
    if strategy == "agentic":
        round = ranker.second_round(round, wanted)
    return Scored(round.pool.places, ranker.chances(round), lambda: ranker.explain(round))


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
