"""From a question and a scope's blocks to ranked row ids."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from threadkeep.language.encoder import Encoders
from threadkeep.model.claims import overlap
from threadkeep.model.recall import RecallRequest
from threadkeep.model.rows import to_micros
from threadkeep.recall import filters, strategies
from threadkeep.recall.arrays import Array, Indexes, Mask, best
from threadkeep.recall.derived import Derived
from threadkeep.recall.index import Block, Corpus, corpus_of
from threadkeep.recall.matching import Keywords, Matches
from threadkeep.recall.names import Mention
from threadkeep.recall.priorities import prioritise
from threadkeep.recall.question import Question, distinct_terms
from threadkeep.recall.terms import Traits
from threadkeep.recall.timeline import Rows, Timeline

SHORT_REPLY = 8  # words


@dataclass(slots=True)
class Ranked:
    id: int
    score: float
    explanation: dict[str, float] | None = None
    sources: list[int] = field(default_factory=list)  # an episode's messages, most relevant first
    companion: int | None = None  # the neighbouring message without which this one can't be understood


class Found(NamedTuple):
    ranked: list[Ranked]
    warnings: list[str]


class _Choice(NamedTuple):
    score: float
    time: int
    matches: Matches
    place: int
    parts: dict[str, float]


def search(blocks: Sequence[Block], request: RecallRequest, encoders: Encoders, subject: int | None = None) -> Found:
    """`subject` is the number of the person that `request.subject` names."""
    corpus = corpus_of(blocks)
    timeline = _timeline(corpus, request)
    if not len(timeline):
        return Found([], [])
    question = read_question(corpus, timeline, request)
    needed = {space.encoder for space in corpus.sources.vector_spaces if space.encoder in encoders}
    warnings = [] if request.strategy == "keyword" else question.encode(encoders, needed, request.strategy == "agentic")
    return Found(_Search(corpus, Matches(timeline, question), timeline, request, subject).ranked(), warnings)


def read_question(corpus: Corpus, timeline: Timeline, request: RecallRequest) -> Question:
    found = list(corpus.names.find(request.query))
    # A word that is used in the conversation is no misspelling, however like a name it looks.
    found += [
        each
        for each in corpus.names.resembling(request.query)
        if not len(Keywords(timeline, distinct_terms(request.query[slice(*each.span)])).places)
        and not any(overlap(each.span, other.span) for other in found)
    ]
    mentions = [
        Mention(span, speakers)
        for span, people in sorted(found)
        if (speakers := [person for person in people if person in timeline.speakers])
    ]
    return Question(request.query, mentions, min(request.now, request.as_of or request.now).date())


class _Search:
    def __init__(
        self, corpus: Corpus, matches: Matches, timeline: Timeline, request: RecallRequest, subject: int | None
    ) -> None:
        self.matches, self.timeline, self.request, self.subject = matches, timeline, request, subject
        self.wanted = needed = self._wanted(matches)
        self.derived = None
        if set(request.kinds) - {"message", "note"} and len(rows := _derived_rows(corpus, request)):
            self.derived_matches = Matches(rows, matches.question)
            self.derived = Derived(self.derived_matches, self._wanted(self.derived_matches), timeline, self.wanted)
            needed = needed | self.derived.sources()
        self.scored = strategies.score(request.strategy, timeline, matches, corpus.derived, needed)
        self.relevance = np.zeros(len(timeline))
        self.relevance[self.scored.places] = self.scored.relevance

    def ranked(self) -> list[Ranked]:
        choices = self._choose(self.matches, self.relevance, self.wanted)
        if self.derived:
            relevance = self.derived.relevance(self.request.strategy, self.relevance)
            choices += self._choose(self.derived_matches, relevance, self.derived.wanted)
        choices.sort(key=lambda choice: (-choice.score, -choice.time))
        return [self._hit(choice) for choice in choices[: self.request.k]]

    def _wanted(self, matches: Matches) -> Mask:
        request = self.request
        wanted = filters.allowed(matches.rows, self.timeline, request, matches.question, self.subject)
        if request.min_similarity and request.strategy != "keyword":
            by_words = (matches.by_keyword > 0) & (~matches.encoded | (request.strategy != "vector"))
            wanted &= (matches.cosines >= request.min_similarity) | by_words
        return wanted

    def _choose(self, matches: Matches, relevance: Array, wanted: Mask) -> list[_Choice]:
        request, rows = self.request, matches.rows
        # With these, the caller has said what belongs in the answer, however little it resembles the query.
        places = np.flatnonzero(wanted if request.tags or request.weights else wanted & (relevance > 0))
        parts = prioritise(relevance[places], rows, places, request, matches.question)
        scores = np.sum(list(parts.values()), axis=0)
        if request.min_score is not None:
            scores[scores < request.min_score] = -np.inf
        return [
            _Choice(
                float(scores[n]),
                rows.at("time", places[n]),
                matches,
                places[n],
                {name: float(part[n]) for name, part in parts.items()} if request.explain else {},
            )
            for n in islice(_distinct(scores, rows, places, request.k), request.k)
        ]

    def _hit(self, choice: _Choice) -> Ranked:
        matches, place = choice.matches, choice.place
        hit = Ranked(int(matches.rows.at("id", place)), choice.score)
        if matches is self.matches:
            companion = companion_of(self.timeline, place)
            hit.companion = None if companion is None else int(self.timeline["id"][companion])
        elif self.derived:
            hit.sources = self.derived.messages_of(place, self.relevance)
        if self.request.explain:
            hit.explanation = choice.parts | {"keyword_match": float(matches.by_keyword[place])}
            if matches.encoded[place]:
                hit.explanation["cosine"] = float(matches.cosines[place])
            if matches is self.matches:
                hit.explanation |= self._effects.get(place, {})
        return hit

    @cached_property
    def _effects(self) -> dict[int, dict[str, float]]:
        effects = self.scored.effects()
        rows = zip(self.scored.places.tolist(), *(each.tolist() for each in effects.values()), strict=True)
        return {place: {f"by_{name}": each for name, each in zip(effects, row, strict=True)} for place, *row in rows}


def _timeline(corpus: Corpus, request: RecallRequest) -> Timeline:
    if request.as_of is None:
        return corpus.timeline
    return Timeline(corpus.sources, corpus.sources.alive & (corpus.sources["time"] <= to_micros(request.as_of)))


def _derived_rows(corpus: Corpus, request: RecallRequest) -> Rows:
    rows = corpus.derived_rows
    if request.as_of is None or not len(rows):
        return rows
    # An episode tells of all its messages, so it is hidden if any one of them is.
    moment, sources = to_micros(request.as_of), corpus.sources
    unfinished = np.isin(rows["id"], sources["episode"][sources.alive & (sources["time"] > moment)])
    return Rows(rows.table, rows.slots[(rows["time"] <= moment) & ~unfinished])


def _distinct(scores: Array, rows: Rows, places: Indexes, batch: int) -> Iterator[int]:
    """Positions in `scores`, best first, with one for each gist."""
    seen: set[int] = set()
    done = 0
    while len(order := best(scores, batch)[done:]):
        for position, gist in zip(order.tolist(), rows.at("gist", places[order]).tolist(), strict=True):
            if not gist or gist not in seen:
                seen.add(gist)
                yield position
        done, batch = batch, batch * 8


def companion_of(timeline: Timeline, place: int) -> int | None:
    """The question that a bare reply answers, or the reply to a message that does little but ask."""
    traits = timeline["traits"]
    own = Traits(*traits[place].tolist())
    is_bare = own.is_reply or own.words <= SHORT_REPLY
    if is_bare and _is_exchange(timeline, place) and Traits(*traits[place - 1].tolist()).questions:
        return place - 1
    if own.ends_asking and not own.first_person and _is_exchange(timeline, place + 1):
        return place + 1
    return None


def _is_exchange(timeline: Timeline, place: int) -> bool:
    """Whether someone else spoke just before this place."""
    speakers = timeline["speaker"]
    return bool(place < len(timeline) and timeline.follows[place] and speakers[place] != speakers[place - 1])
