"""Notices a clause that came out of the splitter broken, or that was typed so. Such a clause makes no claim."""

from itertools import pairwise

from threadkeep.extract.english import lexicon as lex
from threadkeep.extract.english.clauses import Clause, is_whole, skip_adverbs
from threadkeep.extract.english.tokens import low_at

_LINKS = lex.CONJUNCTIONS | lex.SUBORDINATORS | lex.QUESTION_WORDS | lex.REPORTING | lex.SUBJECTS | lex.CONDITIONS
_LINKS |= {"that", "or", "than", "like", "till"}
_LEANING = lex.SUBORDINATORS | lex.QUESTION_WORDS | {"like", "that", "or"}
_FINITE = lex.BE | {"has", "does", "will", "would", "sounds", "seems", "went", "got", "had"}
_BEFORE_OTHER_FORMS = lex.AUXILIARIES | lex.DETERMINERS | {"to"}
_ONLY_PLAIN = lex.PLAIN_VERBS - {"come", "read", "put", "become", "like", "let", "love"}
_NEVER_LAST = frozenset(
    ["a", "an", "the", "my", "our", "or", "of", "because", "if", "when", "i", "like", "very", "as", "until", "during"]
)
_LONGEST = 38  # words


def is_garbled(clause: Clause) -> bool:
    lows = [word.low for word in clause.words]
    if len(lows) > _LONGEST or lows[-1] in _NEVER_LAST or lows.count('"') % 2 or lows.count("(") != lows.count(")"):
        return True
    if clause.verb is None:
        return lows[0] in ("especially", "as", "for", "or", "not", "which", "who", "when")
    return _is_subordinate(clause) or _has_stray_verb(clause) or _has_wrong_form(clause) or not is_whole(clause.words)


def _is_subordinate(clause: Clause) -> bool:
    """As in "Especially when I cycle", which has no main clause."""
    words = clause.words
    opening = [word.low for word in words[: max(clause.subject, 1)]]
    lows = [word.low for word in words[:4]]
    if lows[:2] in (["now", "that"], ["every", "time"]) or (lows[2:] == ["time", "i"] and lows[0] == "the"):
        return sum(word.low in lex.SUBJECTS or word.low in ("my", ",", "was") for word in words) < 2
    return opening[-1] in _LEANING and (clause.head != "that" or low_at(words, 1) in lex.DETERMINERS)


def _has_stray_verb(clause: Clause) -> bool:
    """A second finite verb with nothing to hang it on, as in "I sneezed the lights went out"."""
    lows = [word.low for word in clause.words[clause.verb :]]
    is_linked = False
    for before, low in pairwise(lows):
        is_linked = is_linked or before in _LINKS or not before[0].isalnum()
        if low in _FINITE and before not in _BEFORE_OTHER_FORMS and not lex.is_adverb(before):
            if not is_linked:
                return True
            is_linked = False
    return False


def _has_wrong_form(clause: Clause) -> bool:
    """As in "I have make", or a subject followed by no verb at all: "I a nurse"."""
    verb = clause.main_verb
    after = low_at(clause.words, skip_adverbs(clause.words, (clause.verb or 0) + 1))
    if verb == "do" and after == "i":
        return True
    if verb in ("am", "have") and clause.head == "i":
        return after in _ONLY_PLAIN
    if lex.is_verb(verb):
        return False
    return verb in lex.FUNCTION_WORDS or verb in lex.EMPTY_WORDS or after in lex.AUXILIARIES or verb.endswith("ing")
