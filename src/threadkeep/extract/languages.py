"""The languages that have rules of their own."""

from functools import cache

from threadkeep.extract.chinese import remarks as chinese
from threadkeep.extract.english import remarks as english
from threadkeep.extract.remarks import Grammar
from threadkeep.language.words import Language, language_of, terms

GRAMMARS: dict[Language, Grammar] = {"en": english, "zh": chinese}


def nearest_grammar(text: str) -> Grammar:
    return GRAMMARS.get(language_of(text), english)


@cache
def class_terms(name: str) -> frozenset[str]:
    """The search terms of one class of words, in all languages."""
    words = [word for grammar in GRAMMARS.values() for word in grammar.phrasebook().members(name)]
    return frozenset(words + terms(" ".join(words)))
