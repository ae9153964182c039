"""Pronouns that point outside their clause: resolved where that is safe, and otherwise noticed."""

from collections.abc import Container

from threadkeep.extract.english import lexicon as lex
from threadkeep.extract.english.clauses import Clause, parse, skip_adverbs
from threadkeep.extract.english.tokens import Word, implied, low_at

_POINTERS = frozenset(["this", "these", "those", "such", "here"])
_PEOPLE = frozenset(["he", "him", "his", "she", "her", "they", "their"])
_BEFORE_OTHER_NAMES = frozenset(["in", "at", "from", "for", "the", "a", "an", "is", "named", "called"])
_DETACHABLE = frozenset([",", "and", "but", "because", "so", "since", "-", "—", "–"])
_LIGHT_WORDS = (
    lex.FUNCTION_WORDS | lex.EMPTY_WORDS | {"get", "got", "go", "going", "went", "try", "tried", "like", "love"}
)


class Cast:
    """The relatives, friends and pets that a message has mentioned so far."""

    def __init__(self, kin: Container[str]) -> None:
        self._kin = kin
        self._mentioned: dict[str, str] = {}  # "friend" and "friend Carmen"
        self._has_strangers = False

    def note(self, words: list[Word], owners: Container[str]) -> None:
        for position, word in enumerate(words[1:], 1):
            before = words[position - 1].low
            if word.low in self._kin and any(owner.low in owners for owner in words[max(0, position - 3) : position]):
                self._mentioned.setdefault(word.low, word.low)
            elif word.text.istitle() and word.low not in lex.FUNCTION_WORDS and word.low not in lex.TIME_WORDS:
                if before in self._mentioned:
                    self._mentioned[before] = f"{before} {word.text}"
                elif before not in _BEFORE_OTHER_NAMES and not words[position - 1].text.istitle():
                    self._has_strangers = True

    def resolve(self, clause: Clause) -> Clause:
        """Turns "she is a nurse" into "my sister is a nurse", if only one such person has come up."""
        words = clause.words
        at = next((n for n, word in enumerate(words) if word.low in _PEOPLE or word.low in self._kin), None)
        if at is None or words[at].low not in _PEOPLE or self._has_strangers:
            return clause
        pronoun, following = words[at].low, low_at(words, at + 1)
        candidates = [name for kin, name in self._mentioned.items() if _may_be(kin, pronoun)]
        if len(candidates) != 1 or (pronoun in ("they", "their") and at != clause.subject):
            return clause
        noun = candidates[0]
        is_object = pronoun == "her" and (not following.isalpha() or following in lex.FUNCTION_WORDS | lex.TIME_WORDS)
        if pronoun in lex.POSSESSIVES and not is_object:
            noun += "'" if noun.endswith("s") else "'s"
        return parse([*words[:at], words[at].reworded("my"), *implied(noun), *words[at + 1 :]])


def _may_be(kin: str, pronoun: str) -> bool:
    if kin.endswith("s") or kin == "children":
        return pronoun in ("they", "their")
    ruled_out = lex.HE_WORDS if pronoun in ("she", "her") else lex.SHE_WORDS
    return pronoun not in ("they", "their") and kin not in ruled_out


def clear_part(clause: Clause) -> Clause | None:
    """The clause, less any last part that cannot be understood alone: "I went to Rome and loved it"."""
    words = clause.words
    unclear = _first_unclear(clause)
    if unclear is None:
        return clause
    joints = [n for n in range((clause.verb or unclear) + 2, unclear) if words[n].low in _DETACHABLE]
    if not joints or not lex.CONDITIONS.isdisjoint(word.low for word in words):
        return None
    end = joints[-1] - (words[joints[-1] - 1].low == ",")
    shorter = parse(words[:end])
    return shorter if _first_unclear(shorter) is None else None


def _first_unclear(clause: Clause) -> int | None:
    """Where it starts to lean on something said elsewhere: "I loved it", "that was Monday", "I never have"."""
    words = clause.words
    has_antecedent = False
    for position, word in enumerate(words):
        is_pronoun = word.low in lex.THIRD_PERSON and not _is_empty_it(words, position)
        if _points_away(words, position) or (is_pronoun and not has_antecedent):
            return position
        has_antecedent = has_antecedent or (position != clause.verb and _names_something(word.low))
    last = words[-1].low
    if last in lex.AUXILIARIES or last in ("to", "not", "one", "ones", "so", "be", "been", "some", "any", "both"):
        return len(words) - 1
    says_nothing = all(word.low in _LIGHT_WORDS for word in words)
    return 0 if says_nothing and clause.verb is not None else None


def _points_away(words: list[Word], position: int) -> bool:
    word, before, after = words[position].low, low_at(words, position - 1), low_at(words, position + 1)
    if word in _POINTERS:
        return lex.TIME_WORDS.isdisjoint([after, low_at(words, position + 2)])
    if word == "there":
        return after not in lex.AUXILIARIES and before != "out"
    if word == "one":
        return after in lex.FUNCTION_WORDS and after != "of"
    if word == "that":
        opens_clause = after in lex.SUBJECTS | lex.DETERMINERS or _names_something(before)
        return not after or before in lex.PREPOSITIONS or not (opens_clause or before in ("something", "anything"))
    return False


def _is_empty_it(words: list[Word], position: int) -> bool:
    """As in "I hate it when", "I find it hard to" and "I made it to Rome"."""
    after = skip_adverbs(words, position + 1)
    ahead = (low_at(words, after), low_at(words, after + 1))
    takes_it = low_at(words, position - 1) in ("find", "make", "made") and "to" in ahead
    return words[position].low == "it" and (ahead[0] == "when" or takes_it)


def _names_something(word: str) -> bool:
    if word in lex.FUNCTION_WORDS or word in lex.EMPTY_WORDS or word in lex.TIME_WORDS or not word[:1].isalpha():
        return False
    is_verb = word in lex.VERBS or word in lex.PARTICIPLES or lex.is_past(word) or word.endswith("ing")
    return not (is_verb or lex.is_adverb(word))
