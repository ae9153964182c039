"""English phrases that are safely nouns: names, and compounds between an article and a small word."""

import re
from collections.abc import Iterator

from threadkeep.extract.english import lexicon as lex
from threadkeep.language.english.words import STOP_WORDS

_NAME = re.compile(
    r"\b(?:in|at|to|about|visit|visiting) ((?:the )?[A-Z][a-z]{2,}+(?: [A-Z][a-z]++){0,3}+)(?![-'’\w]| \d)"
)
_COMPOUND = re.compile(
    r"\b(?:[Tt]he|[Aa]n?|[Mm]y|[Oo]ur) (?:new )?((?:[A-Za-z][\w-]{1,20}+ ){1,2}?[A-Za-z][\w-]{1,20}+)"
    r"(?= (?:is|are|was|has|will|for|in|on|at|by|to|from|with|so|but|using)\b|[.?!]?$|, (?:and|but|so|which)\b)"
)
_NOT_NOUNS = lex.FUNCTION_WORDS | lex.EMPTY_WORDS | lex.TIME_WORDS | lex.PLAIN_VERBS | lex.PARTICIPLES | STOP_WORDS
_OPINION = re.compile(r".{3}(?:ful|ous|ary|ive)$")
_NOT_LAST = re.compile(r".{3}(?:ful|ous|less|able|ible|al|ient|ish|est|ive|ly|ed|ing)$")


def topics(sentence: str) -> Iterator[str]:
    """In words that can follow "about". A doubtful phrase is dropped whole, since a trimmed one may name nothing."""
    for name in _NAME.findall(sentence):
        if name.split()[-1].lower() not in _NOT_NOUNS:
            yield name
    for compound in _COMPOUND.findall(sentence):
        *_, last = words = compound.lower().split()
        is_doubtful = last in lex.BASE_FORMS or lex.is_past(last) or _NOT_LAST.search(last) or _OPINION.search(words[0])
        if _NOT_NOUNS.isdisjoint(words) and not is_doubtful:
            yield f"the {compound}"
