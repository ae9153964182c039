"""The ranker's close look: everything that it knows about each candidate, in families of signals."""

from collections.abc import Mapping

import numpy as np

from threadkeep.language.vectors import normalise
from threadkeep.recall.arrays import Array, among, group_max
from threadkeep.recall.likeness import Likeness
from threadkeep.recall.matching import saturate
from threadkeep.recall.pool import NEXT, OFFSETS, OWN, PREVIOUS, Pool

ASSOCIATION_SCALE = 30  # brings it near to the other signals

Signals = dict[str, list[Array]]  # by family; each array has a value for each candidate
Associations = Mapping[int, Array]  # by encoder, a matrix that turns a question's vector towards what answers its kind

# Stretches of talk whose words are matched as one text: a row for each, and a column for each offset.
_WINDOWS = np.array(
    [
        (first <= OFFSETS[:, 0]) & (OFFSETS[:, 0] <= last)
        for first, last in [(-1, 0), (0, 1), (-2, 2), (-4, 0), (-4, 4)]
    ],
    np.float32,
)


def signals_of(pool: Pool, associations: Associations) -> Signals:
    likeness = Likeness(pool)
    return {
        "words": _words(pool),
        "meaning": _meaning(pool),
        "associations": _associations(pool, associations),
        "neighbours": _neighbours(pool),
        "session": _session(pool),
        "speaker": _speaker(pool),
        "date": _date(pool),
        "manner": _manner(pool),
        "shared_meaning": likeness.in_meaning(),
        "shared_words": likeness.in_words(),
        "question": _question(pool),
    }


def _words(pool: Pool) -> list[Array]:
    keywords, places = pool.matches.keywords, pool.places
    held = (pool.term_counts[OWN] > 0) * keywords.rarity
    first_mentions = (keywords.first_places == places[:, None]) @ keywords.rarity / keywords.total
    return [
        pool.survey.words[places],
        keywords.bm25[places],
        held.sum(axis=1) / keywords.total,
        held.max(axis=1, initial=0) / np.log(len(pool.timeline) + 1),
        first_mentions * pool.is_message,
        _behind_its_like(pool, pool.survey.words[places]),
    ]


def _meaning(pool: Pool) -> list[Array]:
    meaning = pool.survey.meaning[pool.places]
    return [meaning, meaning - meaning.max(), _behind_its_like(pool, meaning), pool.survey.cosines[pool.places]]


def _behind_its_like(pool: Pool, values: Array) -> Array:
    """An assistant's long replies match nearly anything, so they and people's messages are compared apart."""
    kinds = pool.by_assistant.astype(np.intp)
    return np.asarray(values - group_max(values, kinds, 2, empty=-np.inf)[kinds])


def _associations(pool: Pool, associations: Associations) -> list[Array]:
    turned = [
        associations[space.encoder] @ normalise(query[0].astype(np.float32))
        if space.encoder in associations
        else np.zeros(space.dimension)
        for space, query in pool.matches.question.vectors.items()
    ]
    fit = pool.vectors @ np.concatenate(turned, dtype=np.float32)
    return [ASSOCIATION_SCALE * (fit - fit @ pool.shares)]


def _neighbours(pool: Pool) -> list[Array]:
    survey, counts = pool.survey, pool.term_counts
    words, meaning = pool.nearby(survey.words), pool.nearby(survey.meaning)
    windows = (_WINDOWS @ counts.reshape(len(OFFSETS), -1)).reshape(len(_WINDOWS), *counts.shape[1:])
    windows = saturate(windows, 1) @ pool.matches.keywords.rarity
    windows /= windows.max(axis=1, keepdims=True) + 1e-6
    answers = pool.timeline.answers[pool.places]
    beside = pool.vectors_at(pool.around[[PREVIOUS, NEXT]].ravel()).reshape(2, *pool.vectors.shape)
    same_topic = np.einsum("kij,ij->ki", beside, pool.vectors) * pool.exists[[PREVIOUS, NEXT]]
    return [*words[1:], *meaning[1:], words[PREVIOUS] * answers, meaning[PREVIOUS] * answers, *windows, *same_topic]


def _session(pool: Pool) -> list[Array]:
    timeline, keywords, places = pool.timeline, pool.matches.keywords, pool.places
    sessions = timeline.sessions[places]
    starts = timeline.session_starts[sessions]
    size = (timeline.session_starts[sessions + 1] - starts).astype(np.float32)
    words = saturate(keywords.counts_in(sessions, timeline.sessions), size[:, None] / size.mean()) @ keywords.rarity
    together = sessions[:, None] == sessions
    from_best = (places - places[0]) * (timeline.threads[places] == timeline.threads[places[0]])
    return [
        pool.survey.session_words[places],
        pool.survey.session_meaning[places],
        words / (words.max() + 1e-6),
        np.log(together.astype(np.float32) @ pool.shares + 1e-9),
        pool.behind - pool.behind[together.argmax(axis=1)],
        np.log1p(places - starts),
        np.log(size),
        np.sign(from_best) / np.sqrt(np.maximum(abs(from_best), 1)),
        (from_best != 0) / np.sqrt(np.maximum(abs(from_best), 1)),
    ]


def _speaker(pool: Pool) -> list[Array]:
    people, named = pool.matches.question.people, pool.matches.named[pool.places]
    speakers = pool.timeline["speaker"][pool.around[: NEXT + 1]]
    same = (speakers == speakers[OWN]) & pool.exists[: NEXT + 1]
    named_first = among(speakers[OWN], people[0].ids if people else [])
    asked_of_it = pool.by_assistant * pool.matches.question.traits.second_person
    return [named, (1 - named) * bool(people), named_first, pool.by_assistant, asked_of_it, *same[1:]]


def _date(pool: Pool) -> list[Array]:
    timely, timed = pool.survey.timely[pool.places], pool.traits.time_words[OWN]
    return [timely, timely == 1, timed, (timed > 0) * pool.matches.question.asks_when]


def _manner(pool: Pool) -> list[Array]:
    traits, length = pool.traits, np.log1p(pool.nearby(pool.timeline["length"])[: NEXT + 1])
    return [
        length[OWN] - np.log1p(pool.timeline.mean_length),
        *length,
        *traits.questions,
        *traits.second_person,
        *traits.ends_asking[:NEXT],
        *(trait[OWN] for trait in (traits.first_person, traits.capitals, traits.is_reply)),
        pool.is_message,
    ]


def _question(pool: Pool) -> list[Array]:
    """The same for all candidates: these tell the network which of the other signals to trust."""
    question, places = pool.matches.question, pool.places
    values = [
        *(question.asks_when, question.asks_several, question.asks_past, bool(question.periods)),
        np.log1p(len(question.terms)),
        len(question.people),
        pool.survey.cosines[places].max(),
        pool.matches.keywords.bm25[places].max(),
        pool.survey.usual_cosine,
    ]
    return list(np.array(values, np.float32)[:, None].repeat(len(places), axis=1))
