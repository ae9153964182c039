"""The noun phrases of an English sentence, told by the small words around them."""

import re
from collections.abc import Iterator

from threadkeep.extract.english import lexicon as lex
from threadkeep.language.english.words import IRREGULAR, STOP_WORDS, word_set

_TOKEN = re.compile(r"\w++(?:[-'’./]\w++)*+|\S")
_LONGEST = 4  # words
_LONGEST_WORD = 20  # characters; beyond that it is an address or code
_PRAISE = word_set("""
    great good nice cool awesome amazing wonderful lovely beautiful new old big little whole best better favorite
    favourite free real right special perfect fun important few several many much own other same huge small quick random
    current specific different various main entire basic simple sweet cute gorgeous super total
""")
_VAGUE = word_set("""
    hour hours minute minutes person life world end fact reason difference example issue issues pics photos news step
    steps lot detail details option options approach name mile miles message kid case cases side number type types
    level bunch situation feeling feelings guys everybody somebody anybody nobody none half ways times days mine top ton
    tons self word words
""")
# Too vague by themselves, but not at the end of a compound.
_HEADS = word_set(
    "experience guide option options idea ideas problem issue issues point points level name message question"
)
_NOT_NOUNS = (
    (lex.FUNCTION_WORDS | lex.EMPTY_WORDS | lex.TIME_WORDS | lex.INTERJECTIONS | lex.PLAIN_VERBS | lex.PARTICIPLES)
    | (lex.AFFIRMATIONS | lex.DENIALS | lex.AFTERTHOUGHTS | lex.IRREGULAR_PAST | STOP_WORDS | _PRAISE | _VAGUE)
    | word_set("theres thats whats theyre youre hes shes didnt doesnt isnt wasnt cant wont")
    | (IRREGULAR.keys() - {"children", "feet", "teeth", "women", "men"})
    | {verb for verb, base in lex.BASE_FORMS.items() if base in lex.PLAIN_VERBS | {"help", "mean", "look", "sound"}}
    | word_set(
        "instead either whenever wherever whatever less least please let lets gonna wanna im ive dont mean sound"
    )
)
_ADJECTIVE = re.compile(r".{3,}(?:ful|ous|less|able|ible|ical|ient|ish|est|ive|ly|ed)$")
_BEFORE_ADJECTIVES = word_set("feel feels felt look looks sound sounds seem seems get gets got stay keep become")
_TAKES_ARTICLE = lex.DETERMINERS - {"all", "both", "no", "that"}
_PARTICLES = word_set("to as like out off up down over around along")
_BEFORE_SUBJECTS = lex.SUBORDINATORS | lex.CONJUNCTIONS | lex.CONDITIONS | word_set("do does did see let think that")
_LINKS = word_set("using including involving making having going getting taking giving showing")
_OBJECTS = lex.DETERMINERS | lex.SUBJECTS | word_set("me him them us myself yourself themselves") - {"that"}


def topics(sentence: str) -> Iterator[str]:
    """In words that can follow "about"."""
    words = ["", *_TOKEN.findall(sentence), ""]
    start = 1
    while start < len(words):
        stop = start
        while _may_be_noun(words[stop], words[stop - 1]) or _joins_nouns(words, start, stop):
            stop += 1
        if stop > start and (phrase := _phrase(words, start, stop)):
            yield phrase
        start = stop + 1


def _may_be_noun(word: str, before: str) -> bool:
    low = word.lower()
    if not word[:1].isalpha() or "'" in word or "’" in word or not 1 < len(word) < _LONGEST_WORD:
        return False
    if low in _HEADS and _may_be_noun(before, ""):
        return True
    is_name = word.istitle() and before.istitle() and low not in STOP_WORDS and before.lower() not in _NOT_NOUNS
    return is_name or not (low in _NOT_NOUNS or lex.is_adverb(low) or lex.is_past(low) or lex.is_gerund(low))


def _joins_nouns(words: list[str], start: int, position: int) -> bool:
    """As in "the ferry booking app" and "in New York"."""
    if words[position] == "New":
        return position > 1 and words[position + 1].istitle()
    is_inside = lex.is_gerund(words[position]) and words[start - 1].lower() in _TAKES_ARTICLE
    return is_inside and words[position] not in _LINKS and _may_be_noun(words[position + 1], "")


def _phrase(words: list[str], start: int, stop: int) -> str | None:
    nouns, after = words[start:stop], words[stop].lower()
    opening = start - 1
    while words[opening].lower() in _PRAISE or words[opening].endswith("ly"):
        opening -= 1
    before = words[opening].lower()
    is_subject = not before or not words[opening - 1].isalpha() or words[opening - 1].lower() in _BEFORE_SUBJECTS
    for count, noun in enumerate(nouns[1:], 1):
        may_be_verb = is_subject and lex.is_verb(noun) and after not in lex.AUXILIARIES
        if (noun.islower() and may_be_verb) or _is_plural(nouns[count - 1]):
            nouns, after = nouns[:count], "is"
            break
    follows_do = words[opening - 1].lower() in ("do", "does", "did") and words[opening - 2] != "to"
    is_asked = follows_do and len(nouns) > 1 and not lex.is_verb(after)
    is_verb = is_asked or after in _OBJECTS or (before in ("a", "an") and nouns[-1] in lex.BASE_FORMS)
    if nouns[-1].islower() and (is_verb or _ADJECTIVE.match(nouns[-1])):
        nouns = nouns[:-1]
    if not nouns or len(nouns) > _LONGEST or (lex.is_gerund(after) and before in ("a", "an", "the")):
        return None
    phrase = " ".join(nouns)
    if before in _TAKES_ARTICLE:
        is_name = all(noun[0].isupper() for noun in nouns) and before != "the"
        return phrase if is_name or before in ("some", "any") else f"the {phrase}"
    if not before:
        is_common = nouns[0].istitle() and (_is_plural(nouns[-1].lower()) or nouns[0].lower() in lex.VERBS)
        return None if after not in lex.AUXILIARIES else phrase[0].lower() + phrase[1:] if is_common else phrase
    if phrase.istitle() and before.isalpha():
        return phrase
    if len(nouns) == 1 and not _is_plural(phrase) and before != "about":
        return None  # with no article, it is as likely to be part of an idiom or a title
    if nouns[0].lower() in lex.VERBS and before not in lex.PREPOSITIONS - {"to"}:
        return None
    is_object = lex.is_verb(before) and before not in lex.AUXILIARIES | _BEFORE_ADJECTIVES
    return phrase if is_object or before in lex.PREPOSITIONS - _PARTICLES else None


def _is_plural(word: str) -> bool:
    return (
        word.islower() and word.endswith("s") and not word.endswith(("ss", "us", "is", "as", "ics", "sales", "sports"))
    )
