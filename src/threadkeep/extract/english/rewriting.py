"""Turns "I love my dog" into "Ada loves their dog". Nobody's gender is guessed."""

from threadkeep.extract.english import lexicon as lex
from threadkeep.extract.english.clauses import skip_adverbs
from threadkeep.extract.english.tokens import Word, low_at

_THEY = {"i": "they", "me": "them", "my": "their", "mine": "theirs", "myself": "themselves", "our": "their"}
_AS_SINGULAR = {"we": "i", "us": "me", "our": "my", "ours": "mine", "ourselves": "myself"}
_PLURAL = {"am": "are", "was": "were"}


def third_person(words: list[Word], name: str) -> list[Word]:
    """The first "I" becomes the name. Later ones become "they", unless that could be read as somebody else."""
    words = _speaker_first(words)
    others = any(word.low in ("they", "them", "their") for word in words)
    named = False
    first_mention = True
    for position, word in enumerate(words):
        if word.low not in _THEY or (word.low == "mine" and low_at(words, position - 1) in lex.DETERMINERS):
            continue
        is_repeat = named or (
            word.low == "my" and not first_mention and lex.THIRD_PERSON.isdisjoint(w.low for w in words)
        )
        first_mention = False
        if word.low == "myself" or (is_repeat and not others):
            words[position] = word.reworded(_THEY[word.low])
            verb = skip_adverbs(words, position + 1)
            if word.low == "i" and low_at(words, verb) in _PLURAL:
                words[verb] = words[verb].reworded(_PLURAL[words[verb].low])
        elif word.low in ("i", "me"):
            words[position] = word.reworded(name)
            if word.low == "i":
                named = True
                _agree(words, position + 1)
        else:
            words[position] = word.reworded(f"{name}'s")
    return words


def as_group(words: list[Word]) -> list[Word]:
    singular = [word.reworded(_AS_SINGULAR[word.low]) if word.low in _AS_SINGULAR else word for word in words]
    return third_person(singular, "the group")


def _speaker_first(words: list[Word]) -> list[Word]:
    """Reorders "my wife and I" and "me and my wife", so that both come out as "Ada and their wife"."""
    lows = [word.low for word in words[:7]]
    if lows[:2] == ["me", "and"]:
        return [words[0].reworded("I"), *words[1:]]
    for joint in range(1, len(lows) - 1):
        is_pair = lows[joint : joint + 2] == ["and", "i"] and lex.AUXILIARIES.isdisjoint(lows[:joint])
        if is_pair and ("my" in lows[:joint] or joint == 1):
            start = lows.index("my") if joint > 1 else 0
            return [*words[:start], words[joint + 1], words[joint], *words[start:joint], *words[joint + 2 :]]
    return list(words)


def _agree(words: list[Word], position: int) -> None:
    """Conjugates the verb at this position, and any joined straight to it: "cooks and bakes"."""
    position = skip_adverbs(words, position)
    verb = low_at(words, position)
    if not verb.replace("-", "").isalpha() or verb == "and" or (verb.endswith("ing") and verb not in lex.VERBS):
        return
    if verb == "read" and _is_one_reading(words, position):
        return
    words[position] = words[position].reworded(lex.singular(verb))
    if low_at(words, position + 1) in ("and", "or", ","):
        following = position + 2 + (low_at(words, position + 2) == "and")
        if low_at(words, skip_adverbs(words, following)) in lex.VERBS:
            _agree(words, following)
    elif verb == "am":  # "I am overweight and have asthma"
        rest = [word.low for word in words[position:]]
        joint = rest.index("and") if "and" in rest else 0
        if joint and rest[joint + 1 : joint + 2] in (["have"], ["am"]) and "to" not in rest[:joint]:
            _agree(words, position + joint + 1)


def _is_one_reading(words: list[Word], position: int) -> bool:
    """The past of "read" is spelt like its present."""
    lows = {word.low for word in words}
    is_single = low_at(words, position + 1) in ("the", "a", "an", '"', "“") and low_at(words, position + 2) != "lot"
    is_past = is_single or not lows.isdisjoint(("yesterday", "last", "ago", "recently", "once"))
    return is_past and lows.isdisjoint(("every", "daily", "always", "usually", "often", "sometimes"))


def quotes_someone(words: list[Word]) -> bool:
    """Whether an "I" or "my" stands inside quotation marks, where it is not the speaker's to reword."""
    marks = [position for position, word in enumerate(words) if word.low in '"“”']
    return len(marks) > 1 and any(word.low in _THEY for word in words[marks[0] : marks[-1]])


def without_fillers(words: list[Word]) -> list[Word]:
    kept: list[Word] = []
    for position, word in enumerate(words):
        before, after = low_at(kept, len(kept) - 1), low_at(words, position + 1)
        if not _is_filler(word, before, after):
            kept.append(word.reworded("somewhat") if word.low in ("kinda", "sorta") else word)
        elif before in ("a", "an") and after:
            kept[-1] = kept[-1].reworded("an" if after[0] in "aeiou" else "a")
    return kept[: len(kept) - _emphasis_length([word.low for word in kept])]


def _emphasis_length(lows: list[str]) -> int:
    """Of the last words in "I am a tea drinker myself" and "I love tea so much"."""
    if lows[-2:] in (["so", "much"], ["very", "much"]) and lows[1] in lex.LIKING:
        return 2
    if lows[-1:] != ["myself"] or len(lows) < 4 or "to" in lows or any(map(lex.is_gerund, lows)):
        return 0
    return int(lex.is_content(lows[-2]) and (lows[1] in ("am", "have", "prefer") or not lex.LIKING.isdisjoint(lows)))


def _is_filler(word: Word, before: str, after: str) -> bool:
    """Also the "do" of "I do love tea", the "got" of "I have got a cat" and the "here" of "here in Cork"."""
    match word.low:
        case "just":  # before a noun it means "only"
            return before != "not" and (lex.is_verb(after) or after == "been" or after.endswith("ing"))
        case "do" | "sure":
            return before == "i" and (after in lex.PLAIN_VERBS or after in ("have", "play", "watch", "miss", "travel"))
        case "myself":
            return before == "i"
        case "got":
            return before in ("have", "has") and after in ("a", "an", "to", "some", "two")
        case "here":
            return after in ("in", "from", "at")
        case "," | "." | "!":
            return after in ('"', "”")
    return word.low in lex.FILLERS and before != "not" and not word.text.istitle()
