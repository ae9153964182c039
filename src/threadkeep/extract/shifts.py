"""The odds that a turn changes the topic, judged by what is said. `benchmarks/boundaries.py` fits the weights.

Small talk drifts, errands end with thanks, and other chats just jump. Each style has a logistic model of its own, and a
further model says how much a passage is like each.
"""

import math
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from threadkeep.extract.narration import NARRATORS
from threadkeep.language.words import language_of, terms

WEIGHTS = Path(__file__).with_name("shifts.npz")
ANY_ENCODER = "any"
BEHIND, AHEAD = 3, 3  # turns read on each side of the one in question
BUCKETS = 2**13

Numbers = NDArray[np.float64]

_EDGE = 160  # characters read at each end of a long message, which is where it joins its neighbours
_OPENING = 32  # characters
_TOKEN = re.compile(r"\w+|[?!.]")
_LAST_SENTENCE = re.compile(r"(?s).*[.!?。！？](?=.*\w)")
_PAIRS = np.triu_indices(BEHIND + AHEAD + 1, 1)


@dataclass(frozen=True, slots=True)
class Gist:
    """What the scorer reads of one turn."""

    terms: frozenset[str]
    last_terms: frozenset[str]
    cues: tuple[float, ...]
    phrases: NDArray[np.intp]  # hashed, so that the fitted file holds no text
    greets: bool  # and says nothing else
    acknowledges: bool  # likewise: thanks, a farewell or a bare "ok"
    announces: bool  # a change of topic, as "by the way" does


def gist(text: str) -> Gist:
    if len(text) > 2 * _EDGE:
        text = f"{text[:_EDGE]} {text[-_EDGE:]}"
    narrator = NARRATORS.get(language_of(text), NARRATORS["en"])
    earlier = _LAST_SENTENCE.match(text)
    last = text[earlier.end() :].lstrip() if earlier else text
    words = frozenset(terms(text))
    asks = bool(narrator.QUESTION.search(last))
    announces = bool(narrator.CHANGE_OF_TOPIC.search(text, 0, _OPENING))
    cues = (
        asks,
        asks or "?" in text or "？" in text,
        bool(earlier),
        math.log1p(min(len(words), 12)),
        bool(narrator.REACTION.match(text)),
        announces,
        bool(narrator.FIRST_PERSON.search(last)),
        bool(narrator.SECOND_PERSON.search(last)),
    )
    bare = len(words - narrator.COURTESIES) <= (not words.isdisjoint(narrator.COURTESIES))  # one may be a name
    greets = bare and bool(narrator.GREETING.search(text))
    acknowledges = bare and not greets and not cues[1]
    return Gist(
        words,
        frozenset(terms(last)) if earlier else words,
        cues,
        _phrases(text, last, asks),
        greets,
        acknowledges,
        announces,
    )


def _phrases(text: str, last: str, asks: bool) -> NDArray[np.intp]:
    tokens, ending = _TOKEN.findall(text.lower()), _TOKEN.findall(last.lower())
    names = {*tokens, *map(" ".join, pairwise(tokens))}
    for count in (1, 2, 3):
        names |= {f"opens {' '.join(tokens[:count])}", f"ends {' '.join(ending[:count])}"}
    if asks:
        names.update(f"asks {token}" for token in ending)
    return np.array(sorted({zlib.crc32(name.encode()) % BUCKETS for name in names}), np.intp)


@dataclass(frozen=True, slots=True)
class Signals:
    talk: list[float]
    cosines: Numbers
    vectors: Numbers
    phrases: NDArray[np.intp]

    def numbers(self, own_encoder: bool) -> Numbers:
        """An unknown encoder's vectors mean nothing to us, and its cosines only next to each other."""
        if own_encoder:
            return np.concatenate([self.talk, self.cosines, self.vectors])
        apart = self.cosines < 1 - 1e-5  # at a cell's edge a turn stands in for its missing neighbours
        known = self.cosines[apart] if apart.any() else self.cosines
        return np.concatenate([self.talk, apart * (self.cosines - known.mean()) / (known.std() + 0.01)])


@dataclass(frozen=True, slots=True)
class Scorer:
    """Each array has a column for the odds in each style, and then one for the likeness to each."""

    numbers: Numbers
    phrases: Numbers  # empty for an encoder that serves other languages than the labelled dialogues'
    bias: Numbers
    own_encoder: bool

    def log_odds(self, signals: Signals) -> float:
        scores = signals.numbers(self.own_encoder) @ self.numbers + self.bias
        if len(self.phrases):
            scores += self.phrases[signals.phrases].sum(axis=0)
        odds, likeness = scores.reshape(2, -1)
        shares = np.exp(likeness - likeness.max())
        return float(odds @ shares / shares.sum())


@cache
def scorer(encoder_name: str) -> Scorer:
    with np.load(WEIGHTS) as stored:
        names = stored["encoders"].tolist()
        number = names.index(encoder_name if encoder_name in names else ANY_ENCODER)
        numbers, phrases, bias = (stored[f"{part}{number}"].astype(float) for part in ("numbers", "phrases", "bias"))
    return Scorer(numbers, phrases, bias, encoder_name in names)


def signals(gists: Sequence[Gist], vectors: Numbers, first: int, index: int) -> Signals:
    """Those of the turn at `index`, read from no further back than `first`."""
    places = [min(max(index + step, first), len(gists) - 1) for step in range(-BEHIND, AHEAD + 1)]
    near, rows = [gists[place] for place in places], vectors[places]
    _, earlier, previous, this, following, later, _ = near
    past = near[0].terms | earlier.terms | previous.terms
    future = (following.terms | later.terms) if index + 1 < len(gists) else frozenset()
    fresh, fresh_last = this.terms - past, this.last_terms - past
    shared = (
        this.terms & past,
        this.terms & previous.terms,
        this.terms & previous.last_terms,
        this.last_terms & past,
        fresh & future,
        fresh_last & future,
        future & past,
        future & previous.terms,
        fresh_last,
    )
    talk = [
        *(min(len(words), 2) for words in shared),
        *(index - first == count for count in (1, 2, 3)),
        *(len(gists) - index == count for count in (1, 2, 3)),
        math.log(min(index - first, 8)),
        this.cues[0] and bool(fresh_last),
        this.cues[0] and not previous.cues[0],
        *earlier.cues,
        *previous.cues,
        *this.cues,
        *following.cues,
    ]
    phrases = np.concatenate([previous.phrases, this.phrases + BUCKETS, following.phrases + 2 * BUCKETS])
    around = rows[BEHIND - 1 : BEHIND + 2].ravel()
    return Signals(talk, (rows @ rows.T)[_PAIRS], np.concatenate([around, rows[BEHIND - 1] * rows[BEHIND]]), phrases)
