"""Search terms, and cheap guesses at a text's language and size."""

import re
import string
import threading
import unicodedata
from collections.abc import Iterator
from typing import Literal

import Stemmer

from threadkeep.language.chinese import words as chinese
from threadkeep.language.english import words as english

Language = Literal["en", "zh", "other"]

_KANA = "\u3041-\u30fa\u30fc"
# Japanese, Thai, Lao, Burmese and Khmer have no spaces, and Korean joins particles to its words.
_UNSPACED = f"{_KANA}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\uac00-\ud7af"
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # their vowel signs are not letters to `\w`
_RUN = re.compile(rf"([{chinese.HAN}]+)|([{_UNSPACED}]+)|((?:[^\W_{chinese.HAN}{_UNSPACED}]|[{_INDIC}])+)")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_PUNCTUATION_TO_SPACE = str.maketrans(dict.fromkeys(string.punctuation, " "))
_TYPOGRAPHY = re.compile("[\u2010-\u2027\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]")  # curly quotes, dashes and emoji
_MAX_WORD_LENGTH = 64  # anything longer is encoded data, which nobody searches for whole

_HAN = re.compile(f"[{chinese.HAN}]")
_KANA_LETTER = re.compile(f"[{_KANA}]")
_LATIN_WORD = re.compile("[a-zß-öø-ɏḀ-ỿ]+")
_OTHER_LETTER = re.compile(rf"[^\W\d_a-zß-öø-ɏḀ-ỿ{chinese.HAN}]")
_SAMPLE_LENGTH = 2000
# The commonest words of other languages in the Latin alphabet, less those that English chat or code also uses.
_FOREIGN_WORDS = english.word_set("""
    el la los las una uno que de del en es está estoy estás por para con pero muy mi yo tengo hola gracias como cómo qué
    se su al lo voy soy tiene hay más también porque nos
    der das ein eine einen und ist ich du wir nicht mit für auf zu bin habe sind auch aber wie nach mein meine sie dem
    von bei noch wird kann danke heute morgen
    le les un une et est je tu nous vous pas pour avec dans suis au ce mais très merci qui des il elle sur
    não uma eu você com em meu minha estou obrigado muito foi um na da che non sono di della ho anche grazie sto
    het een ik niet van voor zijn dat och jag att är det inte jeg og ikke nie się jest bir bu için çok
    yang saya dan tidak ini itu aku không tôi của và là có
""")


class _Stemmers(threading.local):
    """A stemmer must stay in one thread. Their caches are off, so that no erased word lingers in one."""

    def __init__(self) -> None:
        self.english = Stemmer.Stemmer("english", 0)
        self.russian = Stemmer.Stemmer("russian", 0)


_stemmers = _Stemmers()


def terms(text: str) -> list[str]:
    """The words to search by, in order and with repeats: folded, stemmed and without stop words."""
    if not text.isascii():
        text = _TYPOGRAPHY.sub(" ", text)
    if text.isascii():
        return _english_terms(text.lower().translate(_PUNCTUATION_TO_SPACE).split())
    return [term for run in _RUN.findall(_fold(text)) for term in _run_terms(*run)]


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))


def _english_terms(words: list[str]) -> list[str]:
    kept = [english.IRREGULAR.get(word) or word[:_MAX_WORD_LENGTH] for word in words if word not in english.STOP_WORDS]
    stems: list[str] = _stemmers.english.stemWords(kept)
    return stems


def _run_terms(han: str, unspaced: str, word: str) -> Iterator[str]:
    if han:
        yield from (found for found in chinese.search_words(han) if found not in chinese.STOP_WORDS)
    elif unspaced:
        yield from (unspaced[start : start + 2] for start in range(max(1, len(unspaced) - 1)))
    elif "а" <= word[0] <= "я":
        yield _stemmers.russian.stemWord(word[:_MAX_WORD_LENGTH])
    else:
        yield from _english_terms([word])


def language_of(text: str) -> Language:
    """Judged from the text's beginning. Latin text is English unless it is clearly something else."""
    sample = text[:_SAMPLE_LENGTH].lower()
    words = _LATIN_WORD.findall(sample)
    if not sample.isascii():
        han, other = len(_HAN.findall(sample)), len(_OTHER_LETTER.findall(sample))
        if len(_KANA_LETTER.findall(sample)) > max(1, han / 4) and han + other > len(words):
            return "other"
        # Chinese talk about work is full of English terms; English that quotes a Chinese name has English grammar.
        if han > max(other, len(words) / 2, 3 * _count(words, english.STOP_WORDS)):
            return "zh"
        if other > 2 * len(words) + 1:
            return "other"
    foreign = len(_FOREIGN_WORDS.intersection(words))
    return "other" if foreign >= 2 and foreign > len(english.STOP_WORDS.intersection(words)) else "en"


def _count(words: list[str], wanted: frozenset[str]) -> int:
    return sum(word in wanted for word in words)


_NOT_LETTERS = bytes(set(range(128)) - set(string.ascii_letters.encode() + b" "))
_WIDE_BYTES = bytes(range(128, 256))


def count_tokens(text: str) -> int:
    """An estimate that errs above what LLM tokenizers count, so that a budget holds."""
    data = text.encode(errors="surrogatepass")
    narrow = data.translate(None, _WIDE_BYTES)
    letters = narrow.translate(None, _NOT_LETTERS)
    # A token holds about four letters, but a digit or a mark may be one by itself, and a Han character one and a half.
    return (len(letters) + 3) // 4 + len(narrow) - len(letters) + (len(data) - len(narrow) + 1) // 2
