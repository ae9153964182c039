"""Reported speech: "I can't come" becomes "Ada said that they cannot come". None where that could change the sense."""

import re
from itertools import pairwise

from threadkeep.extract.english import lexicon as lex
from threadkeep.extract.english.clauses import parse, skip_adverbs
from threadkeep.extract.english.tokens import Word, joined, low_at, tokenise
from threadkeep.extract.saying import Saying

VERBS = {"says": "said", "adds": "added", "replies": "replied", "asks": "asked", "decides": "said"}

_SPEAKER = {
    "i": "they", "me": "them", "my": "their", "mine": "theirs", "myself": "themselves", "am": "are",
    "we": "they", "us": "them", "our": "their", "ours": "theirs", "ourselves": "themselves",
}  # fmt: skip
_FAVOUR = re.compile(r"(?:can|could|would) you (?:please |also |maybe )*|please ", re.I)
_UNSAFE = re.compile(r'\?|["“][^"“”]*(?:\b(?:i|me|my|we|us|our|your?)\b[^"“”]*["”]|[.!]["”])', re.I)
_HOW = re.compile(r"how (?:do|can|should|could|would) i ", re.I)
_PROPOSAL = re.compile(r"let['’]?s ", re.I)
_GOAL = re.compile(r"\b(?:(?:i['’]m|i am) trying to |help me (?:to )?(?!with))", re.I)
_TASK_END = re.compile(r"[,;:?] (?!\d)|\?| (?:but|because|so|since|while|and I)\b")
_DETAIL = re.compile(r" (?:with|using|for|and|that|which|to|by|in|on|at|from)\b")
_SHORTEST_TASK = 36  # characters
_PEOPLE = _SPEAKER.keys() | lex.SECOND_PERSON | lex.THIRD_PERSON
_FINITE = lex.AUXILIARIES | lex.SUBJECTS | lex.IRREGULAR_PAST | lex.PLAIN_VERBS | lex.BASE_FORMS.keys() | {"s", "im"}
_JOINS = lex.CONJUNCTIONS | lex.SUBORDINATORS | lex.QUESTION_WORDS | lex.REPORTING | lex.CONDITIONS | lex.TIME_WORDS
_LABEL = re.compile(r"(?:decision|update|note|reminder|fyi|\w+ news): ", re.I)
_NEW_CLAUSE = re.compile(r"[;:] |, (?!and|but|so|because|as)(?:\w+ )?(?:i|we|it|its|that|they|he|she|there|my)\b", re.I)
_LEADS_ON = lex.SUBORDINATORS | lex.CONDITIONS | lex.PREPOSITIONS | lex.TIME_WORDS
_AFTER_COMMANDS = lex.DETERMINERS | lex.PREPOSITIONS | {"me", "it", "them", "sure", "that"}
_LONGEST = 45  # words


def reported(saying: Saying) -> str | None:
    """What follows the speaker's name, without a full stop."""
    text = _LABEL.sub("", saying.words, 1) if _LABEL.match(saying.words) else saying.words
    text, listener = text.rstrip(".!?… "), saying.listener
    if _UNSAFE.search(text) or not 2 < len(words := tokenise(text)) <= _LONGEST:
        return None
    if (opening := _FAVOUR.match(text)) and listener:
        return _with_rest(f"asked {listener} to", text[opening.end() :])
    if opening := _HOW.match(text):
        return _with_rest("asked how to", text[opening.end() :])
    if saying.manner == "asks":
        return None
    if opening := _PROPOSAL.match(text):
        return _with_rest("decided to" if saying.manner == "decides" else "proposed that they", text[opening.end() :])
    if is_command(words):
        if not listener or _NEW_CLAUSE.search(text):
            return None
        if saying.by_assistant:
            return f"advised {listener} to {_spelt([words[0].reworded(words[0].low), *_about_listener(words[1:])])}"
        return _with_rest(f"asked {listener} to", text) if words[1].low in ("me", "sending") else None
    if not _is_statement(words) or _is_spliced(text) or _runs_on(words) or (retold := _retold(words, listener)) is None:
        return None
    verb = "decided" if saying.words.lower().startswith("decision:") else VERBS[saying.manner]
    return f"{verb} that {_spelt(_lowered(retold, saying))}"


def headline(saying: Saying) -> str | None:
    """The sentence itself, if it stands as a title with no word of who said it."""
    text = (_LABEL.sub("", saying.words, 1) if _LABEL.match(saying.words) else saying.words).rstrip(".!… ")
    if saying.manner == "decides" and (opening := _PROPOSAL.match(text)):
        return f"Decision to {text[opening.end() :]}"
    words = tokenise(text)
    if goal := _GOAL.search(text):
        return _task(text[goal.end() :])
    if saying.manner == "asks":
        is_plain = len(words) > 4 and lex.SECOND_PERSON.isdisjoint(word.low for word in words)
        return f"{text.rstrip('?')}?" if is_plain and words[0].low in lex.QUESTION_WORDS | lex.AUXILIARIES else None
    is_personal = any(word.low in _PEOPLE for word in words)
    return None if is_personal or len(words) < 4 or not _is_statement(words) else text


def _task(words: str) -> str | None:
    """What someone is trying to do, without the detail that follows it."""
    end = _TASK_END.search(words)
    words = words[: end.start()] if end else words
    detail = _DETAIL.search(words, _SHORTEST_TASK)
    words = re.sub(r"\b(?:my|our)\b", "the", words[: detail.start()] if detail else words)
    tokens = tokenise(words)
    is_clear = len(tokens) > 2 and not any(word.low in _PEOPLE or word.low in ("this", "that") for word in tokens)
    return words if is_clear and tokens[0].low not in lex.FUNCTION_WORDS else None


def is_whole(sentence: str) -> bool:
    """Whether it has a verb, as far as a glance can tell."""
    words = re.findall("[a-z]+", sentence.lower())
    return not _FINITE.isdisjoint(words) or any(word.endswith("ed") or word in lex.VERBS for word in words[:3])


def is_command(words: list[Word]) -> bool:
    first, second = low_at(words, 0), low_at(words, 1)
    if first not in lex.VERBS:  # few words but verbs open a sentence before one of these
        return second in ("the", "your", "a", "an") and lex.is_content(first) and not first.endswith(("s", "ing"))
    if first in lex.AUXILIARIES or second in lex.AUXILIARIES or second == "of":
        return False
    return first in lex.PLAIN_VERBS - lex.STATIVE_VERBS or second in _AFTER_COMMANDS or lex.is_gerund(second)


def _is_statement(words: list[Word]) -> bool:
    """Whether it opens with a subject and its verb."""
    clause, first = parse(words), words[0].low
    if first in lex.AUXILIARIES or first in lex.QUESTION_WORDS or first == "here" or is_command(words):
        return False
    opening = low_at(words, skip_adverbs(words, 0))
    if not clause.verb or lex.is_past(opening) or (lex.is_verb(opening) and clause.main_verb not in lex.AUXILIARIES):
        return False
    if (first in lex.ADVERBS and opening not in lex.SUBJECTS | lex.DETERMINERS) or any(
        word.low in lex.CONJUNCTIONS - {"and"} for word in words[: clause.verb]
    ):
        return False
    has_subject = clause.head in lex.SUBJECTS or lex.is_verb(clause.main_verb)
    return has_subject and all(word.low[0].isalnum() for word in words[clause.subject : clause.verb])


def _is_spliced(text: str) -> bool:
    """Whether a second sentence or a command follows a mere comma, which "said that" cannot reach over."""
    first, *rest = re.split(r"[,;:] (?:so |and )?", text)
    if any(is_command(tokenise(part)) or part.lower().startswith(("don't ", "don’t ")) for part in rest):
        return True
    return first.split()[0].lower() not in _LEADS_ON and bool(_NEW_CLAUSE.search(text))


def _runs_on(words: list[Word]) -> bool:
    """A second "I" with nothing to join it on, as in "I do I am a student"."""
    return any(
        word.low in ("i", "we") and before.low.isalpha() and before.low not in _JOINS | {"that", "or"}
        for before, word in pairwise(words[1:])
    )


def _with_rest(opening: str, rest: str) -> str | None:
    words = tokenise(rest)
    retold = _retold(words, None) if words and not re.search(r"[;:] |, (?:\w+ )?i\b", rest, re.I) else None
    return f"{opening} {_spelt([retold[0].reworded(retold[0].low), *retold[1:]])}" if retold else None


def _retold(words: list[Word], listener: str | None) -> list[Word] | None:
    lows = {word.low for word in words}
    speaks_of_self = not lows.isdisjoint(lex.FIRST_PERSON), not lows.isdisjoint(lex.PLURAL_FIRST_PERSON)
    if sum(speaks_of_self) + (not lows.isdisjoint(("they", "them", "their"))) > 1:
        return None  # one "they" would have to stand for two
    if any(
        name.text.istitle() and (joint.low, word.low) == ("and", "i")
        for name, joint, word in zip(words, words[1:], words[2:], strict=False)
    ):
        return None  # "Carla and they"
    if lows & lex.SECOND_PERSON - ({"your"} if listener else set()):
        return None
    retold = []
    for position, word in enumerate(words):
        before = low_at(words, position - 1)
        if word.low == "your":
            word = word.reworded(f"{listener}'s")
        elif word.low == "was" and before == "i":
            word = word.reworded("were")
        elif word.low in _SPEAKER and word.text != "US" and not (word.low == "am" and before[:1].isdigit()):
            word = word.reworded(_SPEAKER[word.low])
        retold.append(word)
    return retold


def _about_listener(words: list[Word]) -> list[Word]:
    forms = {"your": "their", "yours": "theirs", "yourself": "themselves"}
    retold = []
    for position, word in enumerate(words):
        after = low_at(words, position + 1)
        is_subject = low_at(words, position - 1) in lex.SUBORDINATORS | {"if"} or after in lex.AUXILIARIES | lex.VERBS
        form = ("they" if is_subject else "them") if word.low == "you" else forms.get(word.low)
        retold.append(word.reworded(form) if form else word)
    return retold


def _lowered(words: list[Word], saying: Saying) -> list[Word]:
    """The first word keeps its capital where it may be a name."""
    first = words[0]
    is_common = not lex.is_content(first.low) or bool(re.search(r"(?:[^aiusm]s|ing|ion|ment|ity)$", first.low))
    is_common = is_common or f" {first.low}" in saying.context
    is_name = not first.text.istitle() or re.search(rf"[a-z,] {re.escape(first.text)}\b", saying.context)
    return (
        [first.reworded(first.low), *words[1:]]
        if first.low in lex.FUNCTION_WORDS or (is_common and not is_name)
        else words
    )


def _spelt(words: list[Word]) -> str:
    return joined(words).replace("can not ", "cannot ")
