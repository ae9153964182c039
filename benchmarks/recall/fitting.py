"""Fits a ranker to cases, through the product's own signals."""

import random
from collections import Counter
from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from benchmarks.recall import learning
from benchmarks.recall.sets import Case
from threadkeep.recall.arrays import Array, Indexes
from threadkeep.recall.ranker import Network, Ranker, as_matrix, calibration_inputs, first_pool
from threadkeep.recall.signals import Pool

NOTES_WEIGHT = 0.5  # they repeat the chats' questions
CALIBRATED_HITS = 20


def fit(cases: Sequence[Case]) -> Ranker:
    first = fit_first(cases)
    network = fit_network(cases, [looked_at(case, first) for case in cases])
    return Ranker(first, network, fit_calibration(cases, first, network))


def fit_first(cases: Sequence[Case]) -> Array:
    signals = [np.array(list(case.survey().signals()), np.float32).T for case in cases]
    return learning.fit_linear(signals, _worth(cases, [np.arange(len(each)) for each in signals]))


def pool_of(case: Case, first: Array) -> Pool:
    return first_pool(case.survey(), first, np.ones(len(case.corpus.timeline), np.bool_))


def looked_at(case: Case, first: Array) -> tuple[Indexes, Array]:
    """The candidates' places and signals."""
    pool = pool_of(case, first)
    return pool.places, as_matrix(pool.signals())


def fit_network(cases: Sequence[Case], looks: Sequence[tuple[Indexes, Array]], **options: int) -> Network:
    places, signals = zip(*looks, strict=True)
    return learning.fit_network(signals, _worth(cases, places), **options)


def fit_calibration(cases: Sequence[Case], first: Array, network: Network) -> Array:
    inputs, relevant = [], []
    for case in [*cases, *unanswerable(cases)]:
        pool = pool_of(case, first)
        scores = network.scores(as_matrix(pool.signals()))
        top = (-scores).argsort()[:CALIBRATED_HITS]
        inputs.append(calibration_inputs(pool, scores)[top])
        relevant.append(case.worth(pool.places[top]) > 0)
    return learning.fit_logistic(np.concatenate(inputs), np.concatenate(relevant))


def unanswerable(cases: Sequence[Case]) -> list[Case]:
    """Each scope is asked about other chats in its language, with their people's names taken for its own."""
    chance, strays = random.Random(0), []
    for case in cases[::2]:
        others = (chance.choice(cases) for _ in range(100))
        alike = (each for each in others if each.question.vectors.keys() == case.question.vectors.keys())
        if other := next((each for each in alike if each.chat is not case.chat), None):
            question = copy(other.question)
            question.people = case.question.people if question.people else []
            strays.append(replace(case, question=question, evidence=[]))
    return strays


def _worth(cases: Sequence[Case], places: Sequence[Indexes]) -> list[Array]:
    """A large set counts for more than a small one, but not in proportion."""
    sizes = Counter((case.chat.set, case.view) for case in cases)
    return [
        case.worth(own) * (NOTES_WEIGHT if case.view == "notes" else 1) * (400 / sizes[case.chat.set, case.view]) ** 0.5
        for case, own in zip(cases, places, strict=True)
    ]
