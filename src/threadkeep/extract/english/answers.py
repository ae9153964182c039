"""Spells out a short answer from the question before it: "Where do you live?", "Porto" gives "I live in Porto"."""

from itertools import takewhile

from threadkeep.extract.english import lexicon as lex
from threadkeep.extract.english.clauses import Clause, parse, skip_adverbs, split
from threadkeep.extract.english.tokens import Word, borrowed, implied, joined, low_at

_LONGEST_ANSWER = 7
_YOU_TO_I = {"you": "me", "your": "my", "yours": "mine", "yourself": "myself", "any": "", "ever": "", "please": ""}
_EVASIONS = lex.INTERJECTIONS | lex.DENIALS | lex.AFFIRMATIONS | lex.SECOND_PERSON | lex.QUESTION_WORDS
_EVASIONS |= {"not", "nothing", "none", "idk", "dunno", "good", "fine", "depends", "thank", "same", "me", "too"}
_EXCLAMATIONS = frozenset(["oh", "ah", "well", "wow", "haha", "lol", "ha", "sadly", "unfortunately", "hey", "omg"])
_ECHOES = frozenset(["me too", "same here", "so do i", "so am i", "i do too", "i am too", "i do as well"])
_DENYING_ECHOES = frozenset(["me neither", "me either", "neither do i", "neither am i", "same here"])
_UNSHARED = lex.FIRST_PERSON | lex.PLURAL_FIRST_PERSON | lex.SECOND_PERSON | {"named", "called", "and"}
_OPENINGS = {
    "what do you do": "I work as",
    "what do you do for work": "I work as",
    "what do you do for a living": "I work as",
    "what do you do for fun": "I enjoy",
    "what do you like to do": "I enjoy",
    "what do you like to do for fun": "I enjoy",
    "what do you do in your free time": "I enjoy",
    "what do you do in your spare time": "I enjoy",
    "what kind of work do you do": "I work in",
    "where do you go to school": "I study at",
    "how old are you": "I am",
    "where are you from": "I am from",
    "where do you live": "I live in",
    "where do you work": "I work at",
    "where are you based": "I am based in",
    "where did you grow up": "I grew up in",
}


def spelt_out(question: list[Word], reply: list[Word], asker: str) -> Clause | None:
    """The statement that the reply's first words make, if they make one only together with the question."""
    words = _yes_or_no(question, reply, asker) or _filled_in(question, reply, asker)
    if sum(word.low == "i" for word in words) > 1:  # one of the two ran on into a second clause
        return None
    return parse(words) if words else None


def echoed(statement: Clause, reply: list[Word]) -> Clause | None:
    """What "Me too" says after "I love jazz"."""
    lows = [word.low for word in statement.words]
    start = _after_interjections(reply)
    echo = list(takewhile(lambda word: word.low.isalpha(), reply[start:]))
    echoes = _DENYING_ECHOES if "not" in lows[:4] else _ECHOES
    is_general = statement.main_verb in lex.LIKING | {"have", "am", "do", "prefer", "live", "play"}
    if joined(echo).lower() not in echoes or lows[0] != "i" or not is_general or len(lows) > _LONGEST_ANSWER:
        return None
    if not _UNSHARED.isdisjoint(lows[1:]) or any(word.isdigit() for word in lows):
        return None
    return parse([Word("I", "i", echo[0].start, echo[-1].end), *borrowed(statement.words[1:])])


def _after_interjections(reply: list[Word]) -> int:
    idle = (word.low in _EXCLAMATIONS or not word.low.isalnum() for word in reply[:-1])
    return sum(takewhile(bool, idle))


def _yes_or_no(question: list[Word], reply: list[Word], asker: str) -> list[Word]:
    auxiliary = question[0].low
    if auxiliary not in lex.AUXILIARIES or low_at(question, 1) != "you" or any(word.low == "or" for word in question):
        return []
    is_request = auxiliary in ("can", "could", "will")
    if [word.low for word in reply[:2]] == ["oh", "no"]:
        return []
    reply = reply[_after_interjections(reply) :]
    length, agrees = _verdict(reply, is_request)
    if not length or auxiliary in ("would", "should") or (is_request and not agrees):
        return []
    verb = "will" if is_request else {"are": "am", "were": "was"}.get(auxiliary, auxiliary)
    opening = implied("I" if agrees and verb == "do" else f"I {verb}" if agrees else f"I {verb} not")
    if is_request and low_at(question, 2) in ("speak", "swim", "cook", "play", "drive"):
        opening = implied("I can")
    if reply[0].low == "sometimes":
        opening += implied("sometimes")
    opening[0] = Word("I", "i", reply[0].start, reply[length - 1].end)
    return opening + _turned(question[2:], asker) if len(question) > 2 else []


def _verdict(reply: list[Word], is_request: bool) -> tuple[int, bool]:
    """How many words say yes or no, and which. "Yes, but..." and "no idea" say neither."""
    lows = [word.low for word in reply[:6]]
    if is_request and lows[:2] in (["will", "do"], ["on", "it"], ["no", "problem"], ["of", "course"]):
        return 2, True
    if not is_request and lows[:2] in (["of", "course"], ["not", "really"]) and not low_at(reply, 2).isalnum():
        return 2 * ("but" not in lows), lows[0] == "of"
    if not is_request and lows[0] == "sometimes":
        return int(not low_at(reply, 1).isalnum()), True
    if lows[0] in lex.AFFIRMATIONS | lex.DENIALS and (is_request or lows[0] not in ("ok", "okay")):
        following = low_at(reply, 1)
        stands_alone = not following.isalnum() or following in ("i", "thing")
        hedged = "but" in lows or (is_request and any(word.low in lex.TIME_WORDS | {"will"} for word in reply))
        return int(stands_alone and not hedged), lows[0] in lex.AFFIRMATIONS
    if lows[0] == "i" and low_at(reply, 1) in lex.AUXILIARIES:
        length = 3 if low_at(reply, 2) == "not" else 2
        return (0 if low_at(reply, length).isalnum() else length), length == 2
    return 0, False


def _filled_in(question: list[Word], reply: list[Word], asker: str) -> list[Word]:
    first = next(split(reply), None)
    if first is None or first.asked or first.verb is not None or len(first.words) > _LONGEST_ANSWER:
        return []
    answer = first.words
    if any(word.low in _EVASIONS for word in answer) or reply[0].low in lex.DENIALS:
        return []
    if answer[0].text.istitle() and (answer[0].low in lex.FUNCTION_WORDS or lex.is_gerund(answer[0].low)):
        answer = [answer[0].reworded(answer[0].low), *answer[1:]]
    hedge = skip_adverbs(answer, 0)
    if opening := _OPENINGS.get(joined(question).lower()):
        words = implied(opening)
        if low_at(answer, hedge) in lex.PREPOSITIONS and words[-1].low in lex.PREPOSITIONS:
            words.pop()
        return [words[0], *answer[:hedge], *words[1:], *answer[hedge:]] if words[1].low != "am" else words + answer
    return _around(question, answer, asker)


def _around(question: list[Word], answer: list[Word], asker: str) -> list[Word]:
    lows = [word.low for word in question]
    if lows[-1] == "name" and len(answer) > 2:
        return []
    if lows[0] in ("what", "who", "when") and lows[1:3] in (["is", "your"], ["are", "your"]):
        return _turned(question[2:], asker) + borrowed(question[1:2]) + answer
    if lows[:4] == ["how", "long", "have", "you"] and answer[-1].low in ("years", "year", "months", "weeks"):
        preposition = "" if answer[0].low in ("for", "since") else "for"
        return implied("I have") + _turned(question[4:], asker) + implied(preposition) + answer
    if lows[:3] == ["where", "do", "you"] and len(lows) == 4 and answer[0].low in ("at", "in", "near"):
        return implied("I") + _turned(question[3:], asker) + answer
    if "you" not in lows[2:-1] or lows[0] not in ("what", "which", "how"):
        return []
    you = lows.index("you", 2)
    verb = {"do": "", "are": "am", "have": "have"}.get(lows[you - 1])
    if (
        verb is None
        or lows[-1] in ("do", "doing", "think", "mean", "looking")
        or (lows[0] == "how" and lows[1] != "many")
    ):
        return []
    counted = borrowed(question[2 : you - 1]) if lows[0] == "how" and len(answer) == 1 else []
    predicate = _turned(question[you + 1 :], asker)
    if len(predicate) > 1 and predicate[-1].low not in lex.VERBS | lex.PREPOSITIONS:
        return implied(f"I {verb}") + predicate[:1] + answer + counted + predicate[1:]
    return implied(f"I {verb}") + predicate + answer + counted


def _turned(words: list[Word], asker: str) -> list[Word]:
    """The question's words as the one who answers would say them."""
    swaps = _YOU_TO_I | {"me": asker, "my": f"{asker}'s", "i": asker}
    turned = [word.reworded(swaps[word.low]) if word.low in swaps else word for word in words]
    for position, word in enumerate(words):
        if word.low == "you" and lex.is_verb(low_at(words, skip_adverbs(words, position + 1))):
            turned[position] = word.reworded("I")
    return borrowed(word for word in turned if word.text)
