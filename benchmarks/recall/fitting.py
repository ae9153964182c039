"""Fits each part of a ranker to cases, through the product's own signals."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from benchmarks.recall import learning
from benchmarks.recall.sets import Case, Chat
from threadkeep.language.encoder import encoder_id
from threadkeep.recall.arrays import Array, Indexes
from threadkeep.recall.pool import Pool
from threadkeep.recall.ranker import Network, Ranker, Round, as_matrix, candidates, followed_up
from threadkeep.recall.signals import Associations, Signals, signals_of
from threadkeep.settings import ENGLISH_ENCODER

NOTES_WEIGHT = 0.3  # they repeat the chats' questions
ASSOCIATION_PENALTY = 5
CALIBRATED_HITS = 20
SMALL_SCOPES = (1, 2, 4, 8, 16, 32)
# The Chinese questions come from a few templates, which is all that associations would learn from them.
_ASSOCIATED = encoder_id(ENGLISH_ENCODER)


class Look(NamedTuple):
    """One case's candidates."""

    places: Indexes
    matrix: Array

    @classmethod
    def of(cls, pool: Pool, signals: Signals) -> "Look":
        return cls(pool.places, as_matrix(signals))

    def ranked(self, network: Network) -> Indexes:
        return self.places[(-network.scores(self.matrix)).argsort()]


class Fit:
    """Each part is fitted when it is first needed."""

    def __init__(self, cases: Sequence[Case]) -> None:
        self.cases = cases
        self._without: dict[Chat | None, Associations] = {}

    def ranker(self) -> Ranker:
        return Ranker(self.linear, self.associations(None), self.first, self.second, self.calibration)

    @cached_property
    def linear(self) -> Array:
        signals = [np.array([signal for _, signal in case.survey.signals()], np.float32).T for case in self.cases]
        return learning.fit_linear(signals, self.worth([np.arange(len(each)) for each in signals]))

    def associations(self, without: Chat | None) -> Associations:
        """A chat is never shown what was learned from itself, or the network would trust the associations too much."""
        chats, questions, misses = self._misses
        kept = np.array([chat is not without for chat in chats])
        without = None if kept.all() else without
        if without not in self._without:
            matrix = learning.fit_ridge(questions[kept], misses[kept], ASSOCIATION_PENALTY)
            self._without[without] = {_ASSOCIATED: matrix}
        return self._without[without]

    @cached_property
    def looks(self) -> list[Look]:
        return [Look.of(*self.look(case)) for case in self.cases]

    @cached_property
    def first(self) -> Network:
        return self.network(self.looks)

    @cached_property
    def second(self) -> Network:
        return self.network([Look.of(*self._look_again(*each)) for each in zip(self.cases, self.looks, strict=True)])

    @cached_property
    def calibration(self) -> Array:
        inputs, relevant, chance = [], [], random.Random(0)
        for number, whole in enumerate([*self.cases[::4], *unanswerable(self.cases[1::4])]):
            case = whole.shrunk(chance.choice(SMALL_SCOPES), chance) if number % 2 else whole
            round = Round.of(*self.look(case), self.first)
            top = (-round.scores).argsort()[:CALIBRATED_HITS]
            inputs.append(round.odds_inputs()[top])
            relevant.append(case.worth(round.pool.places[top]) > 0)
        return learning.fit_logistic(np.concatenate(inputs), np.concatenate(relevant))

    def look(self, case: Case) -> tuple[Pool, Signals]:
        pool = candidates(case.survey, self.linear, case.everything)
        return pool, signals_of(pool, self.associations(case.chat))

    def _look_again(self, case: Case, look: Look) -> tuple[Pool, Signals]:
        pool = candidates(case.survey, self.linear, case.everything)
        return followed_up(pool, self.first.scores(look.matrix), self.associations(case.chat), case.everything)

    def network(self, looks: Sequence[Look], members: int = learning.MEMBERS) -> Network:
        worth = self.worth([look.places for look in looks])
        return learning.fit_network([look.matrix for look in looks], worth, members)

    def worth(self, places: Sequence[Indexes]) -> list[Array]:
        """A large set counts for more than a small one, but not in proportion."""
        sizes = Counter((case.chat.set, case.view) for case in self.cases)
        weights = {key: (NOTES_WEIGHT if key[1] == "notes" else 1) * (400 / size) ** 0.5 for key, size in sizes.items()}
        pairs = zip(self.cases, places, strict=True)
        return [case.worth(own) * weights[case.chat.set, case.view] for case, own in pairs]

    @cached_property
    def _misses(self) -> tuple[list[Chat], Array, Array]:
        """For each question: its chat, its vector, and the way from what the linear model expected to the evidence."""
        found = []
        for case in self.cases:
            [(space, query)] = case.question.vectors.items()
            if case.view == "chat" and space.encoder == _ASSOCIATED:
                pool = candidates(case.survey, self.linear, case.everything)
                worth = case.worth(pool.places)
                miss = (worth - pool.shares * worth.sum()) @ pool.vectors
                found.append((case.chat, query[0] / np.linalg.norm(query[0]), miss))
        chats, questions, misses = zip(*found, strict=True)
        return list(chats), np.array(questions, np.float32), np.array(misses)


def unanswerable(cases: Sequence[Case]) -> Iterator[Case]:
    """Each scope is asked about another chat in its language, with that chat's people taken for its own."""
    chance = random.Random(0)
    for case in cases:
        others = (chance.choice(cases) for _ in range(100))
        alike = (each for each in others if each.question.vectors.keys() == case.question.vectors.keys())
        if other := next((each for each in alike if each.chat is not case.chat), None):
            question = copy(other.question)
            question.people = case.question.people if question.people else []
            yield replace(case, question=question, evidence=[])
