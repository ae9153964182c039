"""Dates in text, resolved against the day on which it was said."""

from dataclasses import replace
from datetime import MAXYEAR, MINYEAR, date
from typing import Protocol

from threadkeep.language.chinese import dates as chinese
from threadkeep.language.english import dates as english
from threadkeep.language.grammar import DateMention
from threadkeep.language.periods import Tense
from threadkeep.language.sentences import sentences
from threadkeep.language.words import Language, language_of

__all__ = ["DateMention", "Tense", "find_dates", "tense_of", "word_date"]


class _Dates(Protocol):
    """What a language's `dates` module offers."""

    def may_hold_date(self, text: str) -> bool: ...
    def find(self, sentence: str, today: date, tense: Tense | None) -> list[DateMention]: ...
    def tense_of(self, sentence: str) -> Tense | None: ...
    def word(self, found: DateMention) -> str: ...


_LANGUAGES: dict[Language, _Dates] = {"en": english, "zh": chinese}


def find_dates(
    text: str, today: date, tense: Tense | None = None, language: Language | None = None
) -> list[DateMention]:
    """In order, never overlapping. Without a `tense`, each date's own clause decides between past and future."""
    rules = _LANGUAGES.get(language or language_of(text))
    if rules is None or not rules.may_hold_date(text):
        return []
    return [
        replace(found, span=(start + found.span[0], start + found.span[1]))
        for start, end in sentences(text)
        for found in rules.find(text[start:end], today, tense)
        if found.start.year > MINYEAR and found.end.year < MAXYEAR  # so that the week or season around it exists
    ]


def tense_of(sentence: str) -> Tense | None:
    rules = _LANGUAGES.get(language_of(sentence))
    return rules.tense_of(sentence) if rules else None


def word_date(found: DateMention, language: Language) -> str:
    """Words that can take the place of the mention's span and hold on any day. A recurring one needs none."""
    return _LANGUAGES[language].word(found)
