"""Takes the chatter off both ends of an English clause: "Oh, by the way, I moved, lol"."""

from threadkeep.extract.english import lexicon as lex
from threadkeep.extract.english.tokens import Word, low_at
from threadkeep.language.english.words import word_set

QUOTES = {"(": ")", "“": "”", '"': '"', "`": "`", "'": "'", "‘": "’"}

_LEAD_INS = lex.CONJUNCTIONS | lex.INTERJECTIONS | lex.AFFIRMATIONS | lex.DENIALS | lex.FILLERS
_OPENERS = lex.SUBJECTS | {"my", "our", "the", "that", "this", "there", "please", "just"}
_TOPIC_MARKS = (("as", "for"), ("speaking", "of"), ("apart", "from"), ("as", "far"))
_ALWAYS_IDLE = word_set("yeah yea yep lol haha oh anyway anyways")
_RECALLING = frozenset(["remember", "note", "mind"])
_REMINDING = _RECALLING | {"please", "keep", "bear", "in", "that", ",", ":"}
# Unlike the asides, these may mean something at the end of a clause.
_PREAMBLES = """
    not yet, probably not, not much, nothing much, not at all, me to, me neither, no way, for starters, on top of that,
    like i said, as i said, i must say, i have to say, i must admit, i have to admit, i will admit, not going to lie,
    truth be told, the thing is, fun fact, in any case, after all, that is why, which is why, that is because,
    it is because, thank you, good thing, funny enough, as a matter of fact, speaking of which,
    like for example
"""
_LEADING = lex.ASIDES | {tuple(phrase.split()) for phrase in _PREAMBLES.split(",")}
_LEADING_STARTS = frozenset(phrase[0] for phrase in _LEADING)
_ASIDE_ENDS = frozenset(aside[-1] for aside in lex.ASIDES)
_TELLING_ADVERBS = word_set("""
    recently lately currently previously usually normally typically generally occasionally rarely originally formerly
    initially probably possibly hopefully ideally apparently supposedly theoretically hypothetically
""")
_LONGEST_TOPIC = 7


def lead_in_end(words: list[Word], position: int = 0) -> int:
    while length := position < len(words) and _lead_in_length(words, position):
        position += length
    return position


def _lead_in_length(words: list[Word], position: int) -> int:
    word, following = words[position].low, low_at(words, position + 1)
    if not _is_wordlike(word) and words[position].start >= 0:
        return int(word == "(" or all(later.low != QUOTES.get(word) for later in words[position + 1 :]))
    if word in ("remember", "note", "keep", "bear", "please") and (length := _reminder_length(words, position)):
        return length
    if (word, following) in _TOPIC_MARKS:
        ahead = [later.low for later in words[position : position + _LONGEST_TOPIC]]
        return next((n for n, later in enumerate(ahead) if later in (",", "i")), 0)
    for length in (2, 3, 4, 5) if word in _LEADING_STARTS else ():
        after = low_at(words, position + length)
        phrase = tuple(each.low for each in words[position : position + length])
        if phrase in _LEADING and (after in _OPENERS or not after.isalnum()):
            return length
    if following == "," and word.endswith("ly") and lex.is_adverb(word) and word not in _TELLING_ADVERBS:
        return 1
    if word in _ALWAYS_IDLE or (word, following) in (("me", "i"), ("like", "last"), ("well", "in")):
        return 1
    if word == "like" and position == 0 and any(later.low in ("ago", "yesterday") for later in words[1:6]):
        return 1
    sets_off = word in lex.CONJUNCTIONS or word in lex.FILLERS or following in _OPENERS or not following.isalnum()
    return int(word in _LEAD_INS and (sets_off or following in _LEAD_INS or lex.is_adverb(following)))


def _reminder_length(words: list[Word], position: int) -> int:
    """Of "Remember that" in "Remember that I am vegan"."""
    ahead = [word.low for word in words[position : position + _LONGEST_TOPIC]]
    length = next((n for n, word in enumerate(ahead) if word not in _REMINDING), 0)
    return length if ahead[length] in ("i", "my", "we", "our") and not _RECALLING.isdisjoint(ahead[:length]) else 0


def _is_aside(words: list[Word]) -> bool:
    return tuple(word.low for word in words) in lex.ASIDES


def without_tail(words: list[Word]) -> list[Word]:
    end = len(words)
    while end:
        last = words[end - 1].low
        lengths = (2, 3) if last in _ASIDE_ENDS else ()
        if length := next((n for n in lengths if end > n and _is_aside(words[end - n : end])), 0):
            end -= length
        elif (
            last in lex.AFTERTHOUGHTS
            or last in ("and", "but", "even", "dude", "sorry", "rn")
            or not (_is_wordlike(last) or _closes(words, end - 1))
        ):
            end -= 1
        else:
            break
    return words[:end]


def _is_wordlike(text: str) -> bool:
    return text[0].isalnum() or text[-1].isalnum()


def _closes(words: list[Word], position: int) -> bool:
    mark = words[position].low
    return any(QUOTES.get(word.low) == mark for word in words[:position])
