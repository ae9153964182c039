"""The `agentic` strategy's second round: new queries, formed from the first hits, bring in more candidates."""

import numpy as np

from threadkeep.language.vectors import normalise, pack
from threadkeep.recall.arrays import Array, Mask, best, softmax, standardised
from threadkeep.recall.matching import Keywords, saturate
from threadkeep.recall.pool import OWN, Pool
from threadkeep.recall.segments import read_vectors
from threadkeep.recall.tables import QueryVectors

KEPT, NEW = 70, 30  # candidates from each round
READ = 8  # the hits that the new queries are formed from
MOST_TERMS = 24


class FollowUp:
    """`scores` are those of the first round's candidates."""

    def __init__(self, first: Pool, scores: Array, wanted: Mask) -> None:
        self._first = first
        order = best(scores, KEPT)
        self._read, self._trust = order[:READ], softmax(scores[order[:READ]] / 2)
        self._found = [self._bare_topic(), self._like_the_hits(), self._what_they_name(), self._what_they_lack()]
        promise = np.where(wanted, first.scores + sum(self._found) / 3, -np.inf)
        promise[first.places[order]] = -np.inf
        known = np.full(len(wanted), scores[order[-1]], np.float32)
        known[first.places[order]] = scores[order]
        self.pool = Pool(first.survey, known, np.concatenate([first.places[order], best(promise, NEW)]))

    def signals(self) -> list[Array]:
        places, first = self.pool.places, self._first
        found = [each[places] for each in self._found]
        return [self.pool.behind, found[0] - first.survey.meaning[places], *found, *map(standardised, found)]

    def _bare_topic(self) -> Array:
        return self._meaning({space: query[1:] for space, query in self._first.matches.question.vectors.items()})

    def _like_the_hits(self) -> Array:
        first, queries = self._first, self._first.matches.question.vectors
        centres = np.split(self._trust @ first.vectors[self._read], np.cumsum([each.dimension for each in queries]))
        moved = dict(
            read_vectors(space.encoder, pack(centre + normalise(query[0].astype(np.float32)) / 2))
            for (space, query), centre in zip(queries.items(), centres, strict=False)
        )
        return self._meaning(moved)

    def _meaning(self, query: QueryVectors) -> Array:
        first = self._first
        cosines = first.timeline.table.cosines(query)[first.timeline.slots]
        return standardised(np.where(first.matches.encoded, cosines, first.survey.cosines))

    def _what_they_name(self) -> Array:
        """A match with their most telling words, in which no hit gets credit for its own."""
        timeline, places = self._first.timeline, self._first.places[self._read]
        opening = self._first.opening_terms.take(self._read)
        terms, columns = np.unique(opening.values, return_inverse=True)
        votes = np.zeros((len(places), len(terms)), np.float32)
        votes[opening.owners, columns] = self._trust[opening.owners]
        votes[:, np.isin(terms, self._first.matches.question.terms)] = 0
        found = Keywords(timeline, terms)
        worth = votes.sum(axis=0) * found.rarity * (found.spread > 1)
        telling = np.zeros(len(terms), np.bool_)
        telling[best(worth, MOST_TERMS)] = True
        readers = np.full(len(timeline), len(places))
        readers[places] = np.arange(len(places))
        by_others = votes.sum(axis=0) - np.vstack([votes, np.zeros(len(terms))])
        weights = (by_others * found.rarity * telling)[readers[found.places], found.which]
        lengths = timeline["length"][found.places] / timeline.mean_length
        score = found.add_up(weights * saturate(np.ones_like(lengths), lengths))
        return np.asarray(4 * score / (score.max() + 1e-6))

    def _what_they_lack(self) -> Array:
        keywords = self._first.matches.keywords
        lacking = 1 - self._trust @ self._first.term_counts[OWN, self._read].clip(max=1)
        return 4 * keywords.add_up((lacking * keywords.rarity / keywords.total)[keywords.which])
