"""Puts the thing just named in place of "it", "them" or "there": "Do you like jazz?", "I love it".

Only the plainest cases are taken: one clause ends in its only object, and the very next does something like it.
"""

from itertools import chain
from typing import NamedTuple

from threadkeep.extract.english import lexicon as lex
from threadkeep.extract.english.clauses import Clause, parse
from threadkeep.extract.english.tokens import Word, borrowed, implied, low_at
from threadkeep.language.english.words import word_set

PRONOUNS = word_set("it them there that they those")

_HAVING = word_set("have own bought adopted")
_TASTING = lex.LIKING | word_set("""
    adore prefer dislike try tried watch watched watching see seen saw read reading play played playing eat eaten ate
    eating drink ride riding use used collect grow cook visit visited study studied speak
""")
_GOING = word_set("go going went gone been move moved moving travel traveled travelled")
_STAYING = word_set("live lived living work worked working born up am are")
_VERBS = _HAVING | _TASTING | _GOING | _STAYING | lex.AUXILIARIES | {"to", "grew", "want"}
_ATTITUDES = frozenset(
    tuple(phrase.split())
    for phrase in ("allergic to", "afraid of", "scared of", "fan of", "good at", "bad at", "interested in")
)
_BEFORE_PRONOUN = frozenset(chain(*_ATTITUDES, ["a", "big", "huge"]))
_AFTER_EMPTY_IT = lex.QUESTION_WORDS | lex.SUBJECTS | word_set("that if here there to out up all both")
_LONGEST = 4  # words


class Antecedent(NamedTuple):
    words: list[Word]
    preposition: str = ""  # before the name of a place


def named_in(clause: Clause, *, is_own: bool) -> Antecedent | None:
    """The object of "I play the cello", "Do you like jazz?" or "I went to Rome"."""
    words, lows = clause.words, [word.low for word in clause.words]
    if len(words) < 3 or lows[clause.asked] != ("you" if clause.asked else "i"):
        return None
    start = 1 + clause.asked
    while start < len(lows) and _is_verbal(lows[start]) and (lows[start - 1] not in _TASTING or lows[start] == "to"):
        start += 1
    verb, first = lows[start - 1], low_at(words, start)
    if (verb in _STAYING and first in ("in", "at", "from")) or (lows[start - 2] in _GOING and verb == "to"):
        name = words[start + (verb != "to") :]
        is_name = 0 < len(name) <= _LONGEST and all(word.text.istitle() and lex.is_content(word.low) for word in name)
        return Antecedent(borrowed(name), "at" if first == "at" else "in") if is_name else None
    is_denied = "not" in lows or "never" in lows
    if verb not in _TASTING | _HAVING or (is_denied and is_own):  # "I don't eat meat. I love it."
        return None
    owned = (
        first == "your" if clause.asked else is_own and (first == "my" or (first in ("a", "an") and verb in _HAVING))
    )
    noun = words[start + (owned or first in ("the", "any")) :]
    if not 0 < len(noun) <= _LONGEST or not all(lex.is_content(w.low) or lex.is_gerund(w.low) for w in noun):
        return None
    if owned or (verb in _HAVING and first != "the"):
        return Antecedent(implied("my") + borrowed(noun)) if is_own or clause.asked else None
    return Antecedent(borrowed(words[start:] if first == "the" else noun))


def _is_verbal(word: str) -> bool:
    return word in _VERBS or lex.is_adverb(word)


def filled(clause: Clause, antecedent: Antecedent) -> Clause:
    words, noun = clause.words, antecedent.words
    last = noun[-1].low
    is_plural = last.endswith("s") and not last.endswith(("ss", "is", "us")) and not antecedent.preposition
    at = next((n for n, word in enumerate(words) if word.low in PRONOUNS), 0)
    pronoun, before = words[at].low, low_at(words, at - 1)
    if not at:
        is_favourite = low_at(words, 2) == "my" and low_at(words, 3) in ("favorite", "favourite")
        fits = is_favourite and pronoun in (("they", "those") if is_plural else ("it", "that"))
    elif words[0].low != "i" or not all(word.low in _BEFORE_PRONOUN or _is_verbal(word.low) for word in words[1:at]):
        fits = False
    elif pronoun == "there":
        fits = bool(antecedent.preposition) and before in _GOING | _STAYING
        is_stay = before == "been" and not lex.TIME_WORDS.isdisjoint(word.low for word in words)
        noun = implied("to" if before in _GOING and not is_stay else antecedent.preposition) + noun
    else:
        is_object = before in _TASTING or (low_at(words, at - 2), before) in _ATTITUDES
        is_object = is_object and low_at(words, at + 1) not in _AFTER_EMPTY_IT
        fits = is_object and pronoun == ("them" if is_plural else "it")
    # The first new word takes the pronoun's place in the message, so that the clause keeps its span.
    return parse([*words[:at], words[at].reworded(noun[0].text), *noun[1:], *words[at + 1 :]]) if fits else clause
