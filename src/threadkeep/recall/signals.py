"""The ranker's close look: everything that it knows about each candidate. No signal depends on the language."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from threadkeep.model.rows import MESSAGE
from threadkeep.recall.arrays import Array, Indexes, Ragged, runs, softmax, unit_rows
from threadkeep.recall.matching import rarity, saturate
from threadkeep.recall.survey import Survey
from threadkeep.recall.terms import Traits
from threadkeep.recall.timeline import NEIGHBOURS

LEADERS = 16  # the best candidates so far, with which all the others are compared
OPENING_TERMS = 48  # a long message is compared with others by this many
FAR_BEHIND = -15  # stands for the first score of a neighbour that does not exist

Signals = dict[str, list[Array]]  # by family; each array has a value for each candidate

_OFFSETS = np.array([0, *NEIGHBOURS])[:, None]
_OWN, _BEFORE_PREVIOUS, _PREVIOUS, _NEXT, _AFTER_NEXT = range(len(_OFFSETS))
# Stretches of talk whose words are matched as one text: a row for each, and a column for each offset.
_WINDOWS = np.array([[1, 0, 1, 0, 0], [1, 1, 1, 0, 0], [1, 0, 0, 1, 0], [1, 1, 1, 1, 1]], np.float32)


class Pool:
    """The candidates, best first by the scores that chose them."""

    def __init__(self, survey: Survey, scores: Array, places: Indexes) -> None:
        self.survey, self.places = survey, places
        self._timeline, self._matches = survey.timeline, survey.matches
        self._scores = scores
        self._behind = scores[places] - scores[places[0]]
        self._shares = softmax(self._behind)
        threads, around = self._timeline.threads, places + _OFFSETS
        self._around = around.clip(0, len(threads) - 1)  # offsets x candidates
        self._exists = (self._around == around) & (threads[self._around] == threads[places])
        self._sessions = self._timeline.sessions[places]

    def signals(self) -> Signals:
        return {
            "first_score": self._first_score(),
            "words": self._words(),
            "meaning": self._meaning(),
            "neighbours": self._neighbours(),
            "session": self._session(),
            "speaker": self._speaker(),
            "date": self._date(),
            "manner": self._manner(),
            "shared_meaning": self._likeness(self.vectors @ self.vectors[:LEADERS].T),
            "shared_words": self._likeness(self._word_overlap()),
            "question": self._question(),
        }

    def strength(self, shares: Array) -> Array:
        """How well the likeliest candidates match in absolute terms, which tells whether anything is relevant."""
        places, cosines = self.places, self.survey.cosines[self.places]
        matched = [cosines, self._matches.keywords.bm25[places].clip(0, 1), self._matches.timely[places]]
        spread = -shares @ np.log(shares + 1e-9)
        return np.array([*np.array(matched) @ shares, cosines.max(), self.survey.usual_cosine, spread], np.float32)

    @cached_property
    def vectors(self) -> Array:
        """Unit rows. Each encoder has columns of its own, so vectors from different ones are unrelated."""
        table, slots = self._timeline.table, self._timeline.slots[self.places]
        return unit_rows(np.hstack([table.centres(slots, space) for space in sorted(self._matches.question.vectors)]))

    def _first_score(self) -> list[Array]:
        beside = self._scores[self._around[1:]] - self._scores[self.places[0]]
        beside = np.where(self._exists[1:], beside.clip(FAR_BEHIND), FAR_BEHIND)
        return [self._behind, np.log(self._shares + 1e-9), *beside]

    def _words(self) -> list[Array]:
        keywords, present = self._matches.keywords, self._term_counts[_OWN] > 0
        weights = present * keywords.rarity
        first_mentions = (keywords.first_places == self.places[:, None]) @ keywords.rarity / keywords.total
        return [
            self.survey.words[self.places],
            keywords.bm25[self.places],
            weights.sum(axis=1) / keywords.total,
            weights.max(axis=1, initial=0) / np.log(len(self._timeline) + 1),
            first_mentions * self._is_message,
        ]

    def _meaning(self) -> list[Array]:
        meaning = self.survey.meaning[self.places]
        return [meaning, meaning - meaning.max(), self.survey.cosines[self.places]]

    def _neighbours(self) -> list[Array]:
        survey, keywords = self.survey, self._matches.keywords
        words, meaning = (each[self._around] * self._exists for each in (survey.words, survey.meaning))
        windows = saturate(np.tensordot(_WINDOWS, self._term_counts, 1), 1) @ keywords.rarity
        windows /= windows.max(axis=1, keepdims=True) + 1e-6
        answers = self._timeline.answers[self.places]
        return [*words[1:], *meaning[1:], words[_PREVIOUS] * answers, meaning[_PREVIOUS] * answers, *windows]

    def _session(self) -> list[Array]:
        timeline, keywords, places = self._timeline, self._matches.keywords, self.places
        starts, stops = timeline.session_starts[self._sessions], timeline.session_starts[self._sessions + 1]
        counts = keywords.counts_in(self._sessions, timeline.sessions)
        size = (stops - starts).astype(np.float32)
        words = saturate(counts, size[:, None] / size.mean()) @ keywords.rarity
        together = self._sessions[:, None] == self._sessions
        return [
            self.survey.session_words[places],
            self.survey.session_meaning[places],
            words / (words.max() + 1e-6),
            np.log(together.astype(np.float32) @ self._shares + 1e-9),
            self._behind - self._behind[together.argmax(axis=1)],
            np.log1p(places - starts),
            np.log(size),
        ]

    def _speaker(self) -> list[Array]:
        named, speakers = self._matches.named[self.places], self._timeline["speaker"][self._around]
        same = (speakers == speakers[_OWN]) & self._exists
        unnamed = (1 - named) * bool(self._matches.question.people)
        return [named, unnamed, self._timeline.by_assistant[self.places], same[_PREVIOUS], same[_NEXT]]

    def _date(self) -> list[Array]:
        timely, timed = self._matches.timely[self.places], self._traits.time_words[_OWN]
        return [timely, timely == 1, timed, (timed > 0) * self._matches.question.asks_when]

    def _manner(self) -> list[Array]:
        traits, length = self._traits, np.log1p(self._timeline["length"][self._around]) * self._exists
        return [
            length[_OWN] - np.log1p(self._timeline.mean_length),
            *length[[_OWN, _PREVIOUS, _NEXT]],
            *traits.questions[[_OWN, _PREVIOUS, _NEXT]],
            *traits.second_person[[_OWN, _PREVIOUS, _NEXT]],
            *traits.ends_asking[[_OWN, _PREVIOUS]],
            *(trait[_OWN] for trait in (traits.first_person, traits.capitals, traits.is_reply)),
            self._is_message,
        ]

    def _likeness(self, similarity: Array) -> list[Array]:
        """What the best candidates say points to the rest of the answer. `similarity` is candidates x leaders."""
        np.fill_diagonal(similarity, 0)
        shares, times = self._shares[:LEADERS], self._timeline["time"][self.places]
        others = 1 - np.eye(*similarity.shape, dtype=np.float32)
        mean, broad = (similarity @ each / (others @ each + 1e-3) for each in (shares, np.sqrt(shares)))
        weighed = similarity * np.sqrt(shares / shares[0])
        order = np.sign(times[:, None] - times[:LEADERS]) * self._is_message[:, None]
        return [
            mean,
            (broad - broad.mean()) / (broad.std() + 0.01),
            weighed.max(axis=1),
            (similarity * (self._behind[:LEADERS] > self._behind[:, None])).max(axis=1),
            (weighed * (order > 0)).max(axis=1),
            (weighed * (order < 0)).max(axis=1),
        ]

    def _word_overlap(self) -> Array:
        """The cosine of their terms, each weighed by how rare it is among the candidates."""
        opening = self._opening_terms
        distinct, columns = np.unique(opening.values, return_inverse=True)
        held = np.zeros((len(self.places), len(distinct)), np.float32)
        held[opening.owners, columns] = 1
        held = unit_rows(held * rarity(held.sum(axis=0), len(held)))
        return np.asarray(held @ held[:LEADERS].T)

    def _question(self) -> list[Array]:
        question, places = self._matches.question, self.places
        return self._for_all(
            [
                question.asks_when,
                question.asks_several,
                np.log1p(len(question.terms)),
                len(question.people),
                bool(question.periods),
                self.survey.cosines[places].max(),
                self._matches.keywords.bm25[places].max(),
                self.survey.usual_cosine,
            ]
        )

    def _for_all(self, values: Sequence[float]) -> list[Array]:
        return list(np.array(values, np.float32)[:, None].repeat(len(self.places), axis=1))

    @cached_property
    def _opening_terms(self) -> Ragged:
        terms = self._timeline.table.terms(self._timeline.slots[self.places])
        counts = terms.counts.clip(max=OPENING_TERMS)
        return Ragged.of(terms.values[runs(terms.starts[:-1], counts)], counts)

    @cached_property
    def _term_counts(self) -> Array:
        """Offsets x candidates x the question's terms."""
        return np.asarray(self._matches.keywords.counts_in(self._around) * self._exists[..., None])

    @cached_property
    def _traits(self) -> Traits[Array]:
        """Each is offsets x candidates, on a logarithmic scale."""
        counts = self._timeline.at("traits", self._around) * self._exists[..., None]
        return Traits(*np.log1p(counts, dtype=np.float32).transpose(2, 0, 1))

    @cached_property
    def _is_message(self) -> Array:
        return np.asarray(self._timeline["kind"][self.places] == MESSAGE)
