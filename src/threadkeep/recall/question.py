"""A query, read once: its terms, the people and days that it names, and its vectors."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from threadkeep.errors import EncoderUnavailable
from threadkeep.language.chinese import questions as chinese
from threadkeep.language.chinese.words import HAN
from threadkeep.language.dates import find_dates
from threadkeep.language.encoder import Encoders
from threadkeep.language.english import questions as english
from threadkeep.language.vectors import centre, pack
from threadkeep.language.words import terms
from threadkeep.recall.names import Mention
from threadkeep.recall.segments import read_vectors
from threadkeep.recall.tables import QueryVectors
from threadkeep.recall.terms import hash_terms, traits_of

MOST_TERMS = 128
_YEAR = re.compile(r"\d{4}")
_WORD = re.compile(r"\w+")
_POSSESSIVE = re.compile(r"['’]s\b")
_HAN = re.compile(f"[{HAN}]")


@dataclass(frozen=True, slots=True)
class Period:
    first_day: int
    last_day: int
    any_year: bool  # "in March" means the last one, unless the answer lies in an earlier one


@dataclass(frozen=True, slots=True)
class Person:
    ids: list[int]
    terms: NDArray[np.uint32]  # of the name


class Question:
    def __init__(self, text: str, mentions: Sequence[Mention], today: date) -> None:
        self.today = today.toordinal()
        # People don't say their own names, so a name tells who spoke and the rest is matched with what they said.
        self.content = _addressed(text, mentions)
        self.people = list({tuple(each.people): _person(text, each) for each in mentions}.values())
        self.traits = traits_of(text)
        self.terms = distinct_terms(self.content)
        self.periods = [
            Period(
                found.start.toordinal(),
                self.today if found.role == "since" else found.end.toordinal(),
                not found.relative and not _YEAR.search(text[slice(*found.span)]),
            )
            for found in find_dates(text, today)
            if found.role != "recurring"
        ]
        lowered = text.lower()
        self.asks_when = bool(english.ASKS_WHEN.search(lowered) or chinese.ASKS_WHEN.search(text))
        self.asks_several = bool(english.ASKS_SEVERAL.search(lowered) or chinese.ASKS_SEVERAL.search(text))
        self.asks_past = bool(english.ASKS_PAST.search(lowered) or chinese.ASKS_PAST.search(text)) or any(
            period.last_day < self.today for period in self.periods
        )
        self.vectors: QueryVectors = {}

    def encode(self, encoders: Encoders, ids: Iterable[int], follow_up: bool = False) -> list[str]:
        """Once for each encoder. Returns a warning for each that is out of reach.

        A `follow_up` gets a second vector, of the bare topic, without the words that only make it a question.
        """
        texts = [self.content, " ".join(filter(terms, _WORD.findall(self.content)))] if follow_up else [self.content]
        vectors, warnings = [], []
        for id in ids:
            try:
                encoded = encoders.get(id).encode(texts)
            except EncoderUnavailable as error:
                warnings.append(str(error))
            else:
                vectors.append(read_vectors(id, pack(np.array([centre(each.passages) for each in encoded]))))
        self.vectors = dict(vectors)
        return warnings


def _addressed(text: str, mentions: Sequence[Mention]) -> str:
    pieces, done = [], 0
    for (start, end), _ in mentions:
        possessive = _POSSESSIVE.match(text, end)
        pieces += [
            text[done:start],
            chinese.SECOND_PERSON if _HAN.match(text, start) else "your" if possessive else "you",
        ]
        done = possessive.end() if possessive else end
    return "".join([*pieces, text[done:]])


def _person(text: str, mention: Mention) -> Person:
    return Person(mention.people, distinct_terms(text[slice(*mention.span)]))


def distinct_terms(text: str) -> NDArray[np.uint32]:
    """Of a very long query, the last ones: the question tends to follow whatever was pasted."""
    return np.array(hash_terms(list(dict.fromkeys(terms(text)))[-MOST_TERMS:]), np.uint32)
