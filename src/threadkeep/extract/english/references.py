"""Pronouns that point outside their clause: resolved where that is safe, and otherwise noticed."""

from collections.abc import Container

from threadkeep.extract.english import lexicon as lex
from threadkeep.extract.english.clauses import Clause, parse, skip_adverbs
from threadkeep.extract.english.tokens import Word, low_at

_POINTERS = frozenset(["this", "these", "those", "such", "here", "another", "same", "other", "others"])
_EMPTY_IT = frozenset(["to", "that", "when", "if"])  # "find it hard to", "hate it when"


class Cast:
    """The relatives, friends and pets that a message has mentioned so far."""

    def __init__(self, kin: Container[str]) -> None:
        self._kin = kin
        self._mentioned: set[str] = set()

    def note(self, words: list[Word], owners: Container[str]) -> None:
        for position, word in enumerate(words):
            is_owned = any(before.low in owners for before in words[max(0, position - 3) : position])
            if word.low in self._kin and is_owned:
                self._mentioned.add(word.low)

    def resolve(self, clause: Clause) -> Clause:
        """Turns "she is a nurse" into "my sister is a nurse", if only one such person has come up."""
        pronoun = clause.head
        if pronoun not in ("he", "she", "his", "her", "they", "their"):
            return clause
        plural = pronoun in ("they", "their")
        candidates = [kin for kin in self._mentioned if (kin.endswith("s") or kin == "children") == plural]
        if len(candidates) != 1:
            return clause
        noun = candidates[0]
        if pronoun in lex.POSSESSIVES:
            noun += "'" if noun.endswith("s") else "'s"
        words, at = clause.words, clause.subject
        return parse([*words[:at], words[at].reworded("my"), Word(noun, noun), *words[at + 1 :]])


def is_vague(clause: Clause) -> bool:
    """Whether the clause cannot be understood alone: "I loved it", "that was Monday", "I never have"."""
    words = clause.words
    last = words[-1].low
    if last in lex.AUXILIARIES or last in ("to", "not", "one", "ones", "so", "be", "been", "some", "any", "both"):
        return True
    has_antecedent = False
    for position, word in enumerate(words):
        if _points_away(words, position) or (word.low in lex.THIRD_PERSON and not has_antecedent):
            return word.low != "it" or not _is_empty_it(words, position)
        has_antecedent = has_antecedent or (position != clause.verb and _names_something(word.low))
    return False


def _points_away(words: list[Word], position: int) -> bool:
    word, before, after = words[position].low, low_at(words, position - 1), low_at(words, position + 1)
    if word in _POINTERS:
        return lex.TIME_WORDS.isdisjoint([after, low_at(words, position + 2)]) and before not in (
            "each",
            "and",
            "every",
        )
    if word == "there":
        return after not in lex.AUXILIARIES and before != "out"
    if word == "one":
        return after in lex.FUNCTION_WORDS and after != "of"
    if word == "that":
        opens_clause = after in lex.SUBJECTS | lex.DETERMINERS or _names_something(before)
        return not after or before in lex.PREPOSITIONS or not (opens_clause or before in ("something", "anything"))
    return False


def _is_empty_it(words: list[Word], position: int) -> bool:
    after = skip_adverbs(words, position + 1)
    return low_at(words, after) in _EMPTY_IT - {"to"} or (
        low_at(words, position - 1) in ("find", "make", "made")
        and "to" in (low_at(words, after), low_at(words, after + 1))
    )


def _names_something(word: str) -> bool:
    if word in lex.FUNCTION_WORDS or word in lex.EMPTY_WORDS or word in lex.TIME_WORDS or not word[:1].isalpha():
        return False
    is_verb = word in lex.VERBS or word in lex.PARTICIPLES or lex.is_past(word) or word.endswith("ing")
    return not (is_verb or lex.is_adverb(word))
