"""How the candidates resemble one another. What the best ones say points to the rest of the answer."""

import numpy as np

from threadkeep.recall.arrays import Array, changes, standardised, unit_rows
from threadkeep.recall.matching import rarity
from threadkeep.recall.pool import OWN, Pool

LEADERS = 16  # the best candidates so far, with which all the others are compared


class Likeness:
    """Each matrix is leaders x candidates."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        shares, places = pool.shares[:LEADERS], pool.places
        self._others = 1 - np.eye(len(shares), len(places), dtype=np.float32)
        self._trust = np.sqrt(shares / shares[0])[:, None]
        self._votes = np.array([shares, np.sqrt(shares)])
        self._turnout = self._votes @ self._others + 1e-3
        times = pool.timeline["time"][places] * pool.is_message  # the order of notes means nothing
        leading = times[:LEADERS, None]
        self._relations = np.array([pool.behind[:LEADERS, None] > pool.behind, leading < times, leading > times])

    def in_meaning(self) -> list[Array]:
        vectors = self._pool.vectors
        usual = vectors.mean(axis=0)
        # All candidates resemble the question. Without what they have in common, their own topics are compared.
        apart = unit_rows(vectors - usual)
        plain, distinct = (each[:LEADERS] @ each.T * self._others for each in (vectors, apart))
        return [standardised(vectors @ usual), *self._summary(plain), *self._summary(distinct)]

    def in_words(self) -> list[Array]:
        pool, keywords, overlap = self._pool, self._pool.matches.keywords, self._word_overlap()
        # A bridge: it shares a rare word with a leader, and has the words of the question that the leader lacks.
        held = pool.term_counts[OWN].clip(max=1)
        weighed = held * (keywords.rarity / keywords.total)
        added = (1 - held[:LEADERS]) @ weighed.T
        together = np.square(added + weighed[:LEADERS].sum(axis=1, keepdims=True))
        link = np.sqrt(overlap)
        return [
            *self._summary(overlap),
            (link * self._trust * added).max(axis=0),
            (link * together).max(axis=0) / (together.max() + 1e-6),
            (overlap * pool.survey.words[pool.places[:LEADERS], None]).max(axis=0),
            added[0],
        ]

    def _summary(self, similarity: Array) -> list[Array]:
        mean, broad = self._votes @ similarity / self._turnout
        nearest = (similarity * self._trust).max(axis=0)
        return [mean, standardised(broad), nearest, *(similarity * self._relations).max(axis=1)]

    def _word_overlap(self) -> Array:
        """The cosine of their terms, each weighed by how rare it is among the candidates."""
        opening, count = self._pool.opening_terms, len(self._pool.places)
        pairs = np.sort(opening.values.astype(np.int64) << 16 | opening.owners)
        pairs = pairs[changes(pairs)]  # one for each distinct term of each candidate
        columns, owners = changes(pairs >> 16).cumsum() - 1, pairs & 0xFFFF
        weights = rarity(np.bincount(columns), count)[columns]
        weights /= np.sqrt(np.bincount(owners, weights * weights, count))[owners]
        # Only the leaders' terms get a row of their own. The rest fall into the first, which is left out.
        led = np.zeros(len(columns) + 1, np.bool_)
        led[columns[owners < LEADERS]] = True
        numbers = led.cumsum() * led
        held = np.zeros((numbers.max() + 1, count), np.float32)
        held[numbers[columns], owners] = weights
        return np.asarray(held[1:, :LEADERS].T @ held[1:] * self._others)
