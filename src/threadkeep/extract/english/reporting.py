"""Which English sentences can be told by themselves, and the plainest of them as reported speech or a title."""

import re
from itertools import pairwise

from threadkeep.extract.english import lexicon as lex
from threadkeep.extract.english.clauses import parse, skip_adverbs, split
from threadkeep.extract.english.soundness import is_garbled
from threadkeep.extract.english.tokens import Word, joined, low_at, tokenise
from threadkeep.extract.saying import Saying

VERBS = {"says": "said", "adds": "added", "replies": "replied", "asks": "asked", "decides": "said"}

_SPEAKER = {"i": "they", "me": "them", "my": "their", "mine": "theirs", "myself": "themselves", "am": "are"}
_OTHERS = lex.PLURAL_FIRST_PERSON | lex.SECOND_PERSON | {"they", "them", "their"}
_PEOPLE = lex.FIRST_PERSON | _OTHERS | lex.THIRD_PERSON - {"it", "its"}
_FAVOUR = re.compile(r"(?:can|could|would) you (?:please |also |maybe )*|please |(?=stop \w+ing me)", re.I)
_PROPOSAL = re.compile(r"let['’]?s (?!not)", re.I)
_GOAL = re.compile(r"\b(?:(?:i['’]m|i am) trying to |help me (?:to )?(?!with)|how (?:do|can|should|could) i )", re.I)
_TASK_END = re.compile(r"[,;:?] (?!\d)|\?| \(| (?:but|because|so|since|while|and I)\b")
_DETAIL = re.compile(r" (?:with|using|for|and|that|which|by|in|on|at|from|without|when|after|before|during)\b")
_TASK_LENGTHS = 24, 75  # characters
_LABEL = re.compile(r"^(?:[\w-]+ ){0,2}[\w-]+: ")
_MARKS = re.compile(r'[,;:?"“(—–]| - |\w and I\b')
_FINITE = lex.AUXILIARIES | lex.SUBJECTS | lex.IRREGULAR_PAST | lex.PLAIN_VERBS | lex.BASE_FORMS.keys() | {"s", "im"}
_JOINS = (
    lex.CONJUNCTIONS
    | lex.SUBORDINATORS
    | lex.QUESTION_WORDS
    | lex.REPORTING
    | lex.CONDITIONS
    | {"that", "or", "like", "now"}
)
_NOT_SUBJECTS = _JOINS | lex.AUXILIARIES | lex.PREPOSITIONS | lex.FILLERS
_BEFORE_NOUNS = lex.DETERMINERS | lex.PREPOSITIONS
_AFTER_COMMANDS = _BEFORE_NOUNS | {"me", "sure"}
_UNFINISHED = lex.PREPOSITIONS | lex.CONJUNCTIONS | lex.AUXILIARIES | lex.DETERMINERS
_LONGEST = 42  # words


def is_whole(sentence: str) -> bool:
    """Whether it has a verb, as far as a glance can tell."""
    words = re.findall("[a-z]+", sentence.lower())
    return not _FINITE.isdisjoint(words) or any(word.endswith("ed") or word in lex.VERBS for word in words[:3])


def is_sound(sentence: str) -> bool:
    """Whether it is a finished statement, question or command about something, and does not run on."""
    words = tokenise(_LABEL.sub("", sentence).rstrip(".!? "))
    if not 2 < len(words) <= _LONGEST or words[-1].low in _UNFINISHED or not words[-1].low.strip(".…:,"):
        return False
    if _runs_on(words) or not _names_something(words):
        return False
    if _is_question(words) or _is_command(words) or _PROPOSAL.match(sentence):
        return True
    has_no_subject = lex.is_past(words[skip_adverbs(words, 0) % len(words)].low)  # "Added two tests"
    return (has_no_subject or _is_statement(words)) and not any(map(is_garbled, split(words)))


def _names_something(words: list[Word]) -> bool:
    """Unlike "I'll stay positive": a figure, a name, or a telling word as the subject or soon after an article."""
    return any(
        lex.is_content(word.low)
        and (n == 0 or not word.text.islower() or not _BEFORE_NOUNS.isdisjoint(w.low for w in words[max(n - 2, 0) : n]))
        for n, word in enumerate(words)
    )


def _is_question(words: list[Word]) -> bool:
    lows = [word.low for word in words[:5]]
    return lows[0] in lex.AUXILIARIES or (lows[0] in lex.QUESTION_WORDS and not lex.AUXILIARIES.isdisjoint(lows))


def _is_command(words: list[Word]) -> bool:
    start = skip_adverbs(words, int(words[0].low == "please"))
    first, second = low_at(words, start), low_at(words, start + 1)
    if first not in lex.VERBS:  # few words but verbs open a sentence before one of these
        return second in ("the", "your", "a", "an") and lex.is_content(first) and not first.endswith(("s", "ing"))
    if second in lex.AUXILIARIES or second == "of" or first in lex.STATIVE_VERBS:
        return False
    return start > 0 or first in lex.PLAIN_VERBS or second in _AFTER_COMMANDS or lex.is_gerund(second)


def _is_statement(words: list[Word]) -> bool:
    """Whether it opens with a subject and its verb."""
    if words[0].low in lex.CONDITIONS:
        return any(word.low == "," for word in words)
    if words[0].low == "the" and any(word.low in lex.AUXILIARIES for word in words):
        return True  # however long its subject
    clause = parse(words)
    if not clause.verb or clause.head in _NOT_SUBJECTS or lex.is_past(clause.head):
        return False
    return clause.head in lex.SUBJECTS or lex.is_verb(clause.main_verb)


def _runs_on(words: list[Word]) -> bool:
    """A second subject with nothing to join it on, as in "I do I am a student"."""
    return any(
        (
            word.low in ("i", "we", "he", "she", "they")
            or (word.low in ("it", "that", "there") and after.start == word.start)
        )
        and before.low.isalpha()
        and before.low not in _JOINS | lex.TIME_WORDS | lex.AUXILIARIES
        for (before, word), after in zip(pairwise(words[1:]), words[3:], strict=False)
    )


def reported(saying: Saying) -> str | None:
    """What follows the speaker's name, if the words have no inner mark and no "we", "you" or "they" to be mistaken."""
    text = saying.words.rstrip(".!? ")
    if re.match("[Dd]ecision: [a-z]", text):
        return _retold("decided that ", text.partition(" ")[2])
    if saying.by_assistant or _MARKS.search(text):
        return None
    if (opening := _FAVOUR.match(text)) and saying.listener:
        return _retold(f"asked {saying.listener} to ", text[opening.end() :])
    if (opening := _PROPOSAL.match(text)) and saying.manner == "decides":
        return _retold("decided to ", text[opening.end() :])
    words = tokenise(text)
    # After any other opening, a capital may be a name's, or a small word may have been left out.
    is_plain = low_at(words, 0) in ("i", "my", "the", "a", "an", "there") and _is_statement(words)
    if is_plain and saying.manner != "asks" and " me " not in text and is_sound(text):
        return _retold(f"{VERBS[saying.manner]} that ", text)
    return None


def _retold(opening: str, rest: str) -> str | None:
    words = tokenise(rest[:1].lower() + rest[1:])
    if not words or any(word.low in _OTHERS for word in words):
        return None
    retold = []
    for position, word in enumerate(words):
        before = low_at(words, position - 1)
        if word.low == "was" and "i" in (before, low_at(words, position - 2)):
            word = word.reworded("were")
        elif word.low in _SPEAKER and not (word.low == "am" and before[:1].isdigit()):
            word = word.reworded(_SPEAKER[word.low])
        retold.append(word)
    return opening + joined(retold).replace("can not ", "cannot ")


def headline(saying: Saying) -> str | None:
    """The sentence itself, if it stands as a title with no word of who said it."""
    text = (_LABEL.sub("", saying.words) if saying.manner == "decides" else saying.words).rstrip(".!… ")
    if saying.manner == "decides" and (opening := _PROPOSAL.match(text)):
        return f"Decision to {text[opening.end() :]}"
    if (goal := _GOAL.search(text)) and '"' not in text:
        return _task(text[goal.end() :])
    words = tokenise(_LABEL.sub("", text))
    if len(words) < 4 or text.endswith('"'):
        return None
    if saying.manner == "asks":
        is_plain = _is_question(words) and lex.SECOND_PERSON.isdisjoint(word.low for word in words)
        return f"{text.rstrip('?')}?" if is_plain else None
    return text if _is_statement(words) and _PEOPLE.isdisjoint(word.low for word in words) else None


def _task(words: str) -> str | None:
    """What someone is trying to do, without the detail that follows it."""
    end = _TASK_END.search(words)
    words = words[: end.start()] if end else words
    details = [detail.start() for detail in _DETAIL.finditer(words, *_TASK_LENGTHS)]
    is_long = details and len(words) > _TASK_LENGTHS[1]
    words = re.sub(r"\b(?:my|our)\b", "the", words[: details[-1]] if is_long else words)
    lows = [word.low for word in tokenise(words)]
    is_clear = len(lows) > 2 and _PEOPLE.isdisjoint(lows) and sum(map(lex.is_content, lows[1:])) > 0
    return words if is_clear and lows[0] not in lex.FUNCTION_WORDS and lows[-1] not in _UNFINISHED else None
