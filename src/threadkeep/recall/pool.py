"""The candidates for an answer, and what the ranker's signals need to know about them."""

from functools import cached_property

import numpy as np

from threadkeep.model.rows import MESSAGE
from threadkeep.recall.arrays import Array, Indexes, Ragged, softmax, unit_rows
from threadkeep.recall.survey import Survey
from threadkeep.recall.terms import Traits

OFFSETS = np.array([0, -1, 1, -2, 2, -3, 3, -4, 4])[:, None]
OWN, PREVIOUS, NEXT = range(3)
OPENING_TERMS = 48  # a long message is compared with others by this many
NEAR = 5  # the first so many offsets are looked at one by one


class Pool:
    """`places` are best first by `scores`, which has a value for every place of the timeline."""

    def __init__(self, survey: Survey, scores: Array, places: Indexes) -> None:
        self.survey, self.timeline, self.matches = survey, survey.timeline, survey.matches
        self.scores, self.places = scores, places
        self.behind: Array = scores[places] - scores[places[0]]
        self.shares = softmax(self.behind)
        self.is_message = self.timeline["kind"][places] == MESSAGE
        self.by_assistant = self.timeline.by_assistant[places]
        threads, around = self.timeline.threads, places + OFFSETS
        self.around = around.clip(0, len(threads) - 1)  # offsets x candidates
        self.exists = (self.around == around) & (threads[self.around] == threads[places])

    def nearby(self, values: Array) -> Array:
        """Near offsets x candidates, with zero where the conversation has no such message."""
        return np.asarray(values[self.around[:NEAR]] * self.exists[:NEAR])

    @cached_property
    def vectors(self) -> Array:
        return self.vectors_at(self.places)

    def vectors_at(self, places: Indexes) -> Array:
        """Unit rows. Each encoder has columns of its own, so vectors from different ones are unrelated."""
        table, slots = self.timeline.table, self.timeline.slots[places]
        return unit_rows(np.hstack([table.centres(slots, space) for space in self.matches.question.vectors]))

    @cached_property
    def opening_terms(self) -> Ragged:
        return self.timeline.table.terms(self.timeline.slots[self.places]).first(OPENING_TERMS)

    @cached_property
    def term_counts(self) -> Array:
        """Offsets x candidates x the question's terms."""
        return np.asarray(self.matches.keywords.counts_in(self.around) * self.exists[..., None])

    @cached_property
    def traits(self) -> Traits[Array]:
        """Of each candidate and the messages beside it, on a logarithmic scale."""
        counts = self.timeline["traits"].take(self.around[: NEXT + 1], axis=0) * self.exists[: NEXT + 1, :, None]
        return Traits(*np.log1p(counts, dtype=np.float32).transpose(2, 0, 1))
