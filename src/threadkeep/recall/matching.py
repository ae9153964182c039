"""How well every row matches a question: by its words, its meaning, its speaker and its day."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from threadkeep.recall.arrays import Array, Indexes, Mask, among, group_max
from threadkeep.recall.question import Period, Question
from threadkeep.recall.tables import NO_VECTOR
from threadkeep.recall.timeline import Rows

SATURATION, LENGTH_EFFECT = 1.2, 0.6  # BM25's k1 and b
YEAR = 365.2425


class Keywords:
    """Where some terms occur. `which`, `places` and `counts` have an entry for each term in each row."""

    def __init__(self, rows: Rows, terms: NDArray[np.uint32]) -> None:
        which, slots, counts = rows.table.occurrences(terms)
        places = rows.places[slots]
        visible = places >= 0
        self.rows, self.which, self.places, self.counts = rows, which[visible], places[visible], counts[visible]
        self.spread = np.bincount(self.which, minlength=len(terms))
        self.rarity = rarity(self.spread, len(rows))
        self.total = max(float(self.rarity.sum()), 1e-6)

    @cached_property
    def bm25(self) -> Array:
        """By place, scaled so that a row of usual length with each term once has 1."""
        strength = saturate(self.counts, self.rows["length"][self.places] / self.rows.mean_length)
        return self.add_up(strength * self.rarity[self.which] / self.total)

    @cached_property
    def first_places(self) -> Indexes:
        """Where each term first occurs."""
        return -group_max(-self.places, self.which, len(self.spread), empty=-len(self.rows))

    def counts_in(self, chosen: Indexes, groups: Indexes | None = None) -> Array:
        """How often each term occurs at each chosen place, or in each chosen one of the places' `groups`."""
        numbers = np.zeros(len(self.rows), np.intp)  # what was not chosen is counted under 0
        numbers[chosen.ravel()] = np.arange(1, chosen.size + 1)
        terms = len(self.spread)
        cells = numbers[self.places if groups is None else groups[self.places]] * terms + self.which
        counts = np.bincount(cells, self.counts, (chosen.size + 1) * terms).astype(np.float32)
        return counts.reshape(chosen.size + 1, terms).take(numbers[chosen], axis=0)

    def add_up(self, values: Array) -> Array:
        sums = np.zeros(len(self.rows), np.float32)
        np.add.at(sums, self.places, values.astype(np.float32, copy=False))
        return sums


class Matches:
    """Each array is by place, and is worked out when it is first needed."""

    def __init__(self, rows: Rows, question: Question) -> None:
        self.rows = rows
        self.question = question

    @cached_property
    def keywords(self) -> Keywords:
        return Keywords(self.rows, self.question.terms)

    @cached_property
    def cosines(self) -> Array:
        return self.rows.table.cosines(self.question.vectors)[self.rows.slots]

    @cached_property
    def encoded(self) -> Mask:
        return self.cosines > NO_VECTOR

    @cached_property
    def named(self) -> Array:
        """How many of the people in the question each row belongs to, against the most that any row does."""
        count = np.zeros(len(self.rows), np.float32)
        for person in self.question.people:
            belongs = among(self.rows["speaker"], person.ids) | among(self.rows["subject"], person.ids)
            # Two people use a name to address each other. Among more, they also use it to speak of someone.
            if len(self.rows.speakers) > 2:
                belongs[Keywords(self.rows, person.terms).places] = True
            count += belongs
        return count / max(count.max(), 1) if self.question.people else count

    @cached_property
    def timely(self) -> Array:
        """1 for a row said on, or about, a day that the question names, and less the further from it."""
        closeness = np.zeros(len(self.rows), np.float32)
        for period in self.question.periods:
            dated = np.flatnonzero(self.rows["last_day"])
            np.maximum(closeness, nearness(self.rows.days, period), out=closeness)
            closeness[dated] = np.maximum(closeness[dated], nearness(self.rows["last_day"][dated], period))
        return closeness

    @cached_property
    def by_keyword(self) -> Array:
        """From 0 to 1. A speaker's name counts as one more word of their messages."""
        score = self.keywords.bm25 * self.keywords.total
        total = self.keywords.total
        for person in self.question.people:
            belongs = among(self.rows["speaker"], person.ids)
            belongs[Keywords(self.rows, person.terms).places] = True
            weight = rarity(belongs.sum(keepdims=True), len(self.rows))[0]
            score, total = score + weight * belongs, total + weight
        return score / (score + total / 2)

    @cached_property
    def by_vector(self) -> Array:
        return self.cosines.clip(0, 1)


def rarity(spread: Array, count: int) -> Array:
    """Inverse document frequency, from how many of `count` rows hold each term."""
    return np.log((count + 1) / (spread + 0.5), dtype=np.float32)


def saturate(counts: Array, relative_length: Array | float) -> Array:
    return counts * (SATURATION + 1) / (counts + SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relative_length))


def nearness(days: Array, period: Period) -> Array:
    """People report a thing in the days after it, so closeness fades more slowly on that side."""
    reach = (period.last_day - period.first_day) / 2
    offset = (days - period.first_day).astype(np.float32) - reach
    years = np.rint(offset / YEAR) if period.any_year else np.float32(0)
    offset -= np.rint(years * YEAR)
    distance = np.maximum((offset - reach) / 7, -offset - reach).clip(0)
    closeness: Array = np.where(years, np.float32(0.8), np.float32(1)) / (1 + distance)
    return closeness
