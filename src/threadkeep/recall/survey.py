"""The ranker's first look: a few cheap signals for every message and note, from which it picks its candidates."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from threadkeep.recall.arrays import Array
from threadkeep.recall.matching import Matches
from threadkeep.recall.tables import Table
from threadkeep.recall.timeline import NEIGHBOURS, Timeline

# A few rows say little about what cosine is usual, so their statistics start from this many imagined ones.
IMAGINED_ROWS, USUAL_COSINE, USUAL_SPREAD = 10, 0.1, 0.1
BEST_WORDS = 4  # the best match by words counts as this many standard deviations


class Survey:
    """Each array is by place."""

    def __init__(self, timeline: Timeline, matches: Matches, derived: Table) -> None:
        self.timeline, self.matches, self.derived = timeline, matches, derived
        bm25 = matches.keywords.bm25
        self.words: Array = bm25 * np.float32(BEST_WORDS / max(bm25.max(), 1e-6))
        self.cosines = matches.cosines
        known = self.cosines if matches.encoded.all() else self.cosines[matches.encoded]
        count = len(known) + IMAGINED_ROWS
        self.usual_cosine = (float(known.sum()) + IMAGINED_ROWS * USUAL_COSINE) / count
        squares = float(np.square(known - self.usual_cosine).sum()) + IMAGINED_ROWS * USUAL_SPREAD**2
        self._spread = (squares / count) ** 0.5
        if len(known) < len(timeline):
            # A row that waits for its vector gets the cosine that its words suggest.
            self.cosines = np.where(matches.encoded, self.cosines, self.usual_cosine + bm25.clip(0, 1) / 2)
        self.meaning = self.standard(self.cosines)

    def standard(self, cosines: Array) -> Array:
        """In standard deviations above this question's usual cosine."""
        return np.asarray((cosines - self.usual_cosine) / self._spread)

    @cached_property
    def timely(self) -> Array:
        """How near to a day in the question each was said, or has a claim about."""
        closeness, table = self.matches.timely.copy(), self.derived
        for period in self.matches.question.periods:
            dated = np.flatnonzero(table.alive & (table["last_day"] != 0))
            about = dated[
                (table["last_day"][dated] >= period.first_day) & (table["last_day"][dated] <= period.last_day)
            ]
            places = self.timeline.places_of(table["source"][about])
            closeness[places[places >= 0]] = 1
        return closeness

    @cached_property
    def session_words(self) -> Array:
        return self.timeline.session_max(self.words)

    @cached_property
    def session_meaning(self) -> Array:
        return self.timeline.session_max(self.meaning)

    def signals(self) -> Iterator[tuple[str, Array]]:
        """Each with the name of its family."""
        timeline = self.timeline
        yield from {"words": self.words, "meaning": self.meaning}.items()
        yield from (("session", each) for each in (self.session_words, self.session_meaning))
        yield from {"speaker": self.matches.named, "date": self.timely}.items()
        yield "speaker", timeline.by_assistant
        yield from (("manner", each) for each in timeline.manner)
        for values in (self.words, self.meaning):
            beside = {offset: timeline.beside(values, offset) for offset in NEIGHBOURS}
            yield from (("neighbours", each) for each in (*beside.values(), beside[-1] * timeline.answers))
