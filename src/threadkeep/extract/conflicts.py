"""Finds the claims that can't be current together. docs/conflict-detection.md has the method and its figures."""

import logging
import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from threadkeep.extract.languages import nearest_grammar
from threadkeep.language.contradiction import Scorer, load_scorer
from threadkeep.language.encoder import Encoders
from threadkeep.language.sentences import sentences
from threadkeep.language.vectors import unpack
from threadkeep.language.words import language_of
from threadkeep.model.claims import Claim, Statement

CANDIDATES = 16  # how many of a subject's nearest claims to offer the judge

_LONGEST_SENTENCE = 400
_IN_CONTEXT = -1  # the log-odds that the whole sentences need, once their clauses conflict
_DOUBT = 2

logger = logging.getLogger(__name__)


class Bars(NamedTuple):
    """The log-odds that a pair needs to be read and to conflict, and how many readings may find nothing."""

    screen: float
    read: float
    misses: int


NOTES = Bars(screen=-4, read=0, misses=2)
# A chat yields hundreds of loosely worded claims a person, nearly all of them compatible.
CHATS = Bars(screen=-0.5, read=2.2, misses=1)
CHATS_ON_ONE_ASPECT = NOTES._replace(read=0.9)
_CHANGEABLE = frozenset(["identity", "occupation", "health", "allergy", "decision", "opt-out"])


class Verdict(NamedTuple):
    contradicted: list[Statement]
    unsure: list[Statement]  # those that were read and fell just short


def can_conflict(claim: Claim, is_note: bool) -> bool:
    """Whether a new claim is worth a check. A person's plans in chats are moved and cancelled as foresight instead."""
    return is_note or claim.kind == "fact" or (claim.subject is None and claim.change is not None)


class Judge:
    """Safe to share between threads."""

    def __init__(self, encoders: Encoders) -> None:
        self._encoders = encoders
        self._scorers: dict[int, Scorer | None] = {}
        self._lock = threading.Lock()

    def contradicted(self, claim: Statement, others: Sequence[Statement], encoder: int) -> Verdict:
        """Those of `others` that can't be current together with `claim`. Raises `EncoderUnavailable`."""
        others = [other for other in others if _are_comparable(claim, other)]
        verdict, misses = Verdict([], []), 0
        if not others or not (scorer := self._scorer(encoder)):
            return verdict
        rough = scorer.screen(unpack(claim.vectors)[0], np.vstack([unpack(other.vectors) for other in others]))
        for index in np.argsort(-rough):
            other = others[index]
            bars = _bars(claim, other)
            if rough[index] < bars.screen or misses >= bars.misses:
                continue
            margin = _margin(scorer, *_in_order(claim, other), bars.read)
            if margin >= 0:
                verdict.contradicted.append(other)
                continue
            misses += 1
            if margin >= -_DOUBT:
                verdict.unsure.append(other)
        return verdict

    def _scorer(self, encoder: int) -> Scorer | None:
        with self._lock:
            if encoder not in self._scorers:
                self._scorers[encoder] = load_scorer(self._encoders.get(encoder))
                if self._scorers[encoder] is None:
                    logger.warning("No conflicts will be found with %s", self._encoders.get(encoder).name)
            return self._scorers[encoder]


def _bars(claim: Statement, other: Statement) -> Bars:
    if claim.is_note:
        return NOTES
    is_alike = claim.claim.aspect == other.claim.aspect and claim.claim.aspect in _CHANGEABLE
    return CHATS_ON_ONE_ASPECT if is_alike else CHATS


def _in_order(claim: Statement, other: Statement) -> tuple[Statement, Statement]:
    return (claim, other) if (claim.time, claim.source_id) < (other.time, other.source_id) else (other, claim)


def _are_comparable(claim: Statement, other: Statement) -> bool:
    earlier, later = _in_order(claim, other)
    has_vectors = len(other.vectors) == len(claim.vectors) > 0
    return has_vectors and can_conflict(later.claim, later.is_note) and _can_be_outdated(earlier)


def _can_be_outdated(statement: Statement) -> bool:
    """What happened once stays true."""
    claim = statement.claim
    if statement.is_note:
        return True
    if claim.kind == "foresight":
        return claim.subject is None
    return claim.category != "event" or claim.aspect == "occupation" or claim.change == "cancelled"


def _margin(scorer: Scorer, earlier: Statement, later: Statement, bar: float) -> float:
    """By how much the pair's log-odds clear the bar."""
    quotes = earlier.quote, later.quote
    if len({"origin" in nearest_grammar(quote).cues_of(quote) for quote in quotes}) > 1:
        return -np.inf  # where someone comes from is outdated by nothing that they do later
    if any(language_of(quote) not in scorer.languages for quote in quotes) or (score := scorer.read(*quotes)) is None:
        return -np.inf
    # The rest of a sentence may limit its clause to another time, place or person.
    wholes = _sentence(earlier), _sentence(later)
    if score < bar or wholes == quotes or (in_context := scorer.read(*wholes)) is None:
        return score - bar
    return min(score - bar, in_context - _IN_CONTEXT)


def _sentence(statement: Statement) -> str:
    start, end = statement.claim.span
    offset = max(0, start - _LONGEST_SENTENCE)
    nearby = statement.source_text[offset : end + _LONGEST_SENTENCE]
    spans = [(a, b) for a, b in sentences(nearby) if a < end - offset and start - offset < b]
    return nearby[spans[0][0] : spans[-1][1]].rstrip(".!。！") if spans else statement.quote
