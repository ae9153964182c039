"""How an episode is worded in English, and what marks the turns of an English conversation."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from threadkeep.language.english.date_words import MONTH_NAMES
from threadkeep.language.english.words import IRREGULAR, STOP_WORDS, word_set
from threadkeep.language.words import terms

QUOTATION_LENGTH = 220  # characters
TITLE_LENGTH = 90

PLEASANTRY = re.compile(
    r"^\W*(?:hi+|hey+|hello|yo|(?:good )?(?:morning|evening|afternoon|night)|thanks?|thx|ty|cheers|bye|goodbye|see (?:you|ya)"
    r"|take care|welcome|congrat\w+|no (?:problem|worries)|you're welcome|sorry|glad|happy to|of course|have (?:a|fun)|talk (?:to you )?"
    r"(?:soon|later)|keep (?:it )?up|good (?:luck|to)|(?:great|nice) (?:to|chatting|talking)|long time)\b"
    r"|\bhow(?:'s| is| are| have| was|'ve) (?:you|it going|things|your (?:day|week)|everything|life)|\bwhat's (?:up|new)|\bthank(?:s| you)\b"
    r"|\b(?:let me know if|anything else|feel free|hope (?:you|this|that|all)|(?:how|what) about you|would you like me)",
    re.IGNORECASE,
)
GREETING = re.compile(r"^\W*(?:hi+|hey+|hello|hiya|yo|(?:good )?(?:morning|afternoon|evening))\b|\bhow are you", re.I)
COURTESIES = frozenset(
    terms("""
    hi hey hello hiya yo good morning afternoon evening night today tonight everyone guys folks team thanks thx ty cheers
    much lot appreciate welcome problem worries bye goodbye see later soon take care day ok okay great fine well cool
    nice perfect awesome got sounds yes yeah yep sure lol haha help helpful
    """)
)
REACTION = re.compile(
    r"^\W*(?:(?:wow|oh|ah|aw+|yeah|yes|yep|haha\w*|lol|ok|okay|well|and|but|so)\W+)*"
    r"(?:that|it|this|they|those|these|sounds?|looks?|what an?|how \w+!|me too|same|exactly|agreed|i agree|true|awesome|great|nice|cool|you)\b",
    re.IGNORECASE,
)
CHANGE_OF_TOPIC = re.compile(
    r"\b(?:by the way|btw|anyways?|speaking of|on another note|unrelated|(?:another|different|random|quick|new|next) "
    r"(?:question|thing|topic)|one more thing|changing the subject|guess what|tell me (?:more )?about your)\b",
    re.IGNORECASE,
)
SECOND_PERSON = re.compile(r"\b(?:you|your|u)\b", re.IGNORECASE)
FIRST_PERSON = re.compile(r"\b(?:i|my)\b", re.IGNORECASE)
QUESTION = re.compile(
    r"\?\W*$|^(?:(?:what|where|when|why|how|who) (?:do|does|did|is|are|was|can|should|would|will)|(?:can|could|do|did|are|have) you)\b",
    re.IGNORECASE,
)

_MODIFIERS = word_set("""
    great good nice cool awesome amazing wonderful lovely beautiful new old big little whole best better favorite
    favourite first last next real really right special perfect fun important few several many much own
""")
_NOT_TOPICS = word_set("""
    thing things stuff time times way ways lot lots bit kind sort day days week weeks weekend month months year years
    today tonight tomorrow yesterday morning afternoon evening night moment while idea ideas people person one ones
    life world part rest end point place question fact chance reason couple photo picture pic pics look try others
    everyone someone something anything everything nothing sure ok okay yes yeah hey hi thanks lol haha wow oh please
    monday tuesday wednesday thursday friday saturday sunday minute minutes hour hours difference example
""") | set(map(str.lower, MONTH_NAMES))
# Words that often follow a noun and are not part of its name.
_AFTER_NOUN = IRREGULAR.keys() | word_set("""
    get gets go make makes take takes keep keeps come comes say says seem seems sound sounds looks feel feels mean
    means need needs want wants help helps give gives love loves like likes know knows think thinks live lives works
    let lets put ever never always still even already yet soon later ago together back around without within across
    since though instead either enough away almost often well may near along via per plus uses shows includes
""")
_NAMED = re.compile(
    r"\b(?:(?P<determiner>[Tt]he|[Aa]n?|[Mm]y|[Oo]ur|[Yy]our|[Hh]is|[Tt]heir) (?P<words>[\w-]++(?: [\w-]++){0,3})(?P<cut>['’])?"
    r"|(?<=[a-z,] )(?P<name>[A-Z][\w-]++(?: (?:of )?[A-Z][\w-]++){0,2})(?!['’]))"
)


def topics(sentence: str) -> Iterator[str]:
    """Names, and noun phrases that a determiner gives away, in words that can follow "about"."""
    position = 0
    while match := _NAMED.search(sentence, position):
        position = match.end("determiner") if match["determiner"] else match.end()
        if match["name"]:
            if not any(_ends_phrase(word) for word in match["name"].replace(" of ", " ").split()):
                yield match["name"]
        elif nouns := _nouns(match["words"].split()):
            yield f"the {' '.join(nouns)}"


def _nouns(words: list[str]) -> list[str]:
    while words and words[0].lower() in _MODIFIERS:
        words = words[1:]
    for count, word in enumerate(words):
        if _ends_phrase(word) or (count and word.endswith(("ed", "ly", "ing"))):
            return words[:count]
    return words if len(words) < 4 else []


def _ends_phrase(word: str) -> bool:
    word = word.lower()
    return word[0].isdigit() or word in STOP_WORDS or word in _NOT_TOPICS or word in _AFTER_NOUN or word in _MODIFIERS


def introduce(names: Sequence[str], first: date, last: date, about: Sequence[str]) -> str:
    when = f"on {_day(first)}" if first == last else f"between {_day(first)} and {_day(last)}"
    verb = "talked" if len(names) > 1 else "wrote"
    return f"{_listed(names)} {verb} {when}" + (f" about {_listed(about)}." if about else ".")


def quote(name: str, words: str, *, asks: bool, answers: bool) -> str:
    verb = "asked" if asks else "replied" if answers else "said"
    return f"{name} {verb}: “{words}”" + ("" if words[-1] in ".!?…" else ".")


def title(name: str, words: str) -> str:
    return f"{name}: “{words.rstrip('.')}”"


def small_talk(names: Sequence[str], day: date) -> str:
    return f"A short {'exchange between' if len(names) > 1 else 'message from'} {_listed(names)} on {_day(day)}"


def join(sentences: Sequence[str]) -> str:
    return " ".join(sentences)


def others(count: int) -> str:
    return f"{count} others"


def _day(day: date) -> str:
    return f"{day.day} {MONTH_NAMES[day.month - 1]} {day.year}"


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
