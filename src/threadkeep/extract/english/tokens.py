"""English text as words that remember where they stood, with contractions spelt out."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from threadkeep.extract.english import lexicon as lex

_TOKEN = re.compile(
    r"https?://\S*[\w/]|[@#$]?\w++(?:(?:[-'’./@&+]|(?<=\d)[:,](?=\d))\w++)*+[%+#°]*+|\.{2,}|--|(?<!\S)[:;]-?[()]|\S"
)
_SHORT_FORMS = {
    short: full.split()
    for short, full in {
        "im": "I am", "ive": "I have", "i": "I", "won't": "will not", "wont": "will not", "can't": "can not",
        "cant": "can not", "cannot": "can not", "dont": "do not", "doesnt": "does not", "didnt": "did not",
        "isnt": "is not", "havent": "have not", "ain't": "am not", "thats": "that is", "whats": "what is",
        "let's": "let us", "gonna": "going to", "wanna": "want to", "gotta": "have to", "pls": "please",
        "wasnt": "was not", "arent": "are not", "wouldnt": "would not", "couldnt": "could not", "aint": "is not",
        "theyre": "they are", "youre": "you are", "hes": "he is", "shes": "she is", "theres": "there is",
        "dunno": "do not know", "idk": "I do not know", "tryna": "trying to", "imma": "I will", "bc": "because",
    }.items()
}  # fmt: skip
_BEFORE_NOUNS = (lex.DETERMINERS | lex.PREPOSITIONS) - {"that"}
_APOSTROPHES = {"ill": "I'll", "id": "I'd", "its": "it's"}
_ENDINGS = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would", "s": "is"}
_TAKES_IS = lex.SUBJECTS | lex.QUESTION_WORDS | {"that", "there", "here", "everything"}
_FOLLOWS_IS = lex.PREPOSITIONS | {"a", "an", "the", "not", "due", "coming", "going", "getting", "been", "got"}


class Word(NamedTuple):
    text: str
    low: str
    start: int = -1  # -1 for a word that was implied, not typed
    end: int = -1
    spaced: bool = True  # whether a space comes before it

    def reworded(self, text: str) -> "Word":
        return Word(text, text.lower(), self.start, self.end, self.spaced)


def tokenise(text: str, start: int = 0, end: int | None = None) -> list[Word]:
    words: list[Word] = []
    previous_end = -1
    for token in _TOKEN.finditer(text, start, len(text) if end is None else end):
        first, last = token.span()
        words.append(Word(token[0], token[0].lower().replace("’", "'"), first, last, previous_end < first))
        previous_end = last
    for position in reversed(range(len(words))):
        low = words[position].low
        if "'" in low or low in _SHORT_FORMS or low in _APOSTROPHES or low.endswith("in"):
            words[position : position + 1] = _in_full(words, position)
    return words


def _in_full(words: list[Word], position: int) -> list[Word]:
    word, following = words[position], low_at(words, position + 1)
    if word.low.endswith("in") and lex.is_gerund(f"{word.low}g"):
        return [word.reworded(f"{word.text}g")]
    if _lacks_apostrophe(word.low, following, low_at(words, position - 1)):
        word = word.reworded(_APOSTROPHES[word.low])
    first, *rest = _spelt_out(word, following)
    if not rest and first == word.text:
        return [word]
    return [word.reworded(first), *(Word(part, part, word.start, word.end) for part in rest)]


def _lacks_apostrophe(low: str, following: str, before: str) -> bool:
    if low not in _APOSTROPHES or before in lex.BE or before in _BEFORE_NOUNS:
        return False
    if low == "its":
        return following in _FOLLOWS_IS or following in lex.EMPTY_WORDS or lex.is_adverb(following) or following == "so"
    return following in lex.VERBS or following in ("be", "probably", "definitely", "just", "rather", "never")


def _spelt_out(word: Word, following: str) -> list[str]:
    if word.low in _SHORT_FORMS:
        return _SHORT_FORMS[word.low]
    if word.low.endswith("n't"):
        return [word.low[:-3], "not"]
    stem, _, ending = word.low.rpartition("'")
    if not stem or ending not in _ENDINGS or (ending == "s" and stem not in _TAKES_IS and following not in _FOLLOWS_IS):
        return [word.text]
    if following in ("been", "got", "had") or (ending == "d" and lex.is_past(following)):
        return [word.text[: len(stem)], {"s": "has", "d": "had"}.get(ending, _ENDINGS[ending])]
    return [word.text[: len(stem)], _ENDINGS[ending]]


def implied(text: str) -> list[Word]:
    return [Word(word, word.lower()) for word in text.split()]


def borrowed(words: Iterable[Word]) -> list[Word]:
    """Words from elsewhere, which must not widen the span of the clause that takes them."""
    return [Word(word.text, word.low, spaced=word.spaced) for word in words]


def joined(words: Iterable[Word]) -> str:
    return "".join(f" {word.text}" if word.spaced else word.text for word in words).strip()


def low_at(words: list[Word], position: int) -> str:
    return words[position].low if 0 <= position < len(words) else ""
