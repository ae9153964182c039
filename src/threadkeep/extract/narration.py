"""What boundaries and episodes need to know about a language."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Protocol

from threadkeep.extract.chinese import episodes as chinese
from threadkeep.extract.english import episodes as english
from threadkeep.language.words import Language


class Narrator(Protocol):
    """A language's `episodes` module."""

    QUOTATION_LENGTH: int
    TITLE_LENGTH: int
    PLEASANTRY: re.Pattern[str]  # a greeting, thanks or a farewell
    GREETING: re.Pattern[str]
    COURTESIES: frozenset[str]  # the search terms of messages that only greet, thank or agree
    REACTION: re.Pattern[str]  # words that lean on what was said before
    CHANGE_OF_TOPIC: re.Pattern[str]
    FIRST_PERSON: re.Pattern[str]
    SECOND_PERSON: re.Pattern[str]
    QUESTION: re.Pattern[str]

    def topics(self, sentence: str) -> Iterator[str]: ...
    def introduce(self, names: Sequence[str], first: date, last: date, about: Sequence[str]) -> str: ...
    def quote(self, name: str, words: str, *, asks: bool, answers: bool) -> str: ...
    def title(self, name: str, words: str) -> str: ...
    def small_talk(self, names: Sequence[str], day: date) -> str: ...
    def join(self, sentences: Sequence[str]) -> str: ...
    def others(self, count: int) -> str: ...


NARRATORS: dict[Language, Narrator] = {"en": english, "zh": chinese}
