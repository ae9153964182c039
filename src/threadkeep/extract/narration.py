"""What boundaries and episodes need to know about a language."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Protocol

from threadkeep.extract.chinese import episodes as chinese
from threadkeep.extract.english import episodes as english
from threadkeep.extract.saying import Saying
from threadkeep.language.words import Language


class Narrator(Protocol):
    """A language's `episodes` module."""

    SENTENCE_LENGTH: int
    TITLE_LENGTH: int
    PLEASANTRY: re.Pattern[str]  # a sentence that greets, thanks, takes leave or announces an answer
    GREETING: re.Pattern[str]
    COURTESIES: frozenset[str]  # the search terms of messages that only greet, thank or agree
    REACTION: re.Pattern[str]  # an opening that leans on what was said before
    POINTER: re.Pattern[str]  # a word that can't be understood without what was said before
    PADDING: re.Pattern[str]  # what can go from the two ends of a sentence
    CLAUSE_END: re.Pattern[str]  # where a long sentence can stop and still be whole
    CHANGE_OF_TOPIC: re.Pattern[str]
    FIRST_PERSON: re.Pattern[str]
    SECOND_PERSON: re.Pattern[str]
    QUESTION: re.Pattern[str]

    def is_whole(self, sentence: str) -> bool: ...  # a glance, for ranking every sentence
    def is_sound(self, sentence: str) -> bool: ...  # a close look, for the few that might be told
    def topics(self, sentence: str) -> Iterator[str]: ...
    def introduce(self, names: Sequence[str], first: date, last: date, about: Sequence[str]) -> str: ...
    def call(self, name: str) -> str: ...
    def report(self, saying: Saying) -> str | None: ...
    def quote(self, saying: Saying) -> str: ...
    def outline(self, speaker: str, points: Sequence[str]) -> str: ...
    def headline(self, saying: Saying) -> str | None: ...
    def title(self, about: Sequence[str]) -> str: ...
    def small_talk(self, names: Sequence[str], day: date) -> str: ...
    def join(self, sentences: Sequence[str]) -> str: ...
    def others(self, count: int) -> str: ...


NARRATORS: dict[Language, Narrator] = {"en": english, "zh": chinese}
