"""Pronouns that point outside their clause: resolved where that is safe, and otherwise noticed."""

from collections.abc import Container

from threadkeep.extract.english import antecedents
from threadkeep.extract.english import lexicon as lex
from threadkeep.extract.english.clauses import Clause, parse, skip_adverbs
from threadkeep.extract.english.tokens import Word, implied, joined, low_at
from threadkeep.extract.english.trimming import without_tail
from threadkeep.language.english.words import word_set

_POINTERS = frozenset(["this", "these", "those", "such", "here", "same"])
_PEOPLE = frozenset(["he", "him", "his", "she", "her", "they", "their"])
_BEFORE_OTHER_NAMES = frozenset(["in", "at", "from", "for", "the", "a", "an", "is", "named", "called"])
_DETACHABLE = frozenset([",", "and", "but", "because", "so", "since", "as", "though", "which", "-", "—", "–"])
_PERSONS = lex.HE_WORDS | lex.SHE_WORDS | {"friend", "partner", "boss", "cousin", "baby", "kid", "cat", "dog", "puppy"}
_ABSENCE = word_set("miss lost lose died dead passed grave memory future someday when once")
_COUNTS_AND_AGES = word_set("two three four five 2 3 4 5 older younger teenage twin")
_OFFERING = word_set("want need like interested curious wondering ask believe")
_ONLY_ONE = word_set("""
    beach sea ocean water outdoors mountains woods countryside country gym theatre theater opera ballet movies cinema
    cold heat rain snow sun dark summer winter spring autumn fall piano guitar violin dentist
""")
_TELLING_STATES = lex.STATES - lex.EMPTY_WORDS
_BEFORE_NOUNS = (lex.DETERMINERS | lex.PREPOSITIONS) - {"to"}
_BOUNDARIES = (
    lex.CONJUNCTIONS | lex.SUBORDINATORS | lex.QUESTION_WORDS | {",", "to", "that", "if", "(", "by", "without"}
)
_LONGEST_QUESTION = 8
_LONGEST_PHRASE = 3


class Cast:
    """The people, pets and things that a message, or the end of the one before, has mentioned so far."""

    def __init__(self, kin: Container[str]) -> None:
        self._kin = kin
        self._mentioned: dict[str, str] = {}  # "friend" and "friend Carmen"
        self._has_strangers = False
        self._asked_for = ""  # the "favourite band" of "What is your favourite band?"
        self._last: tuple[Clause, bool] | None = None  # the clause before, and whether the speaker said it

    def hear(self, clause: Clause, *, is_own: bool) -> None:
        """Takes in what the next clause may point back to."""
        words = clause.words
        self._last = clause, is_own
        if clause.asked:
            is_plain = [word.low for word in words[1:3]] == ["is", "your"] and len(words) < _LONGEST_QUESTION
            self._asked_for = joined(words[3:]) if is_plain else ""
        elif not is_own and low_at(words, 1) in ("favorite", "favourite") and clause.main_verb == "is":
            self._asked_for = joined(words[1 : clause.verb])
        if not (is_own and clause.asked):
            self._note(words, ("my", "our", "have", "got", "adopted") if is_own else ("your",))

    def lose_thread(self) -> None:
        self._last = None

    def _note(self, words: list[Word], owners: Container[str]) -> None:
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
        if self._last and any(word.low in antecedents.PRONOUNS for word in clause.words):
            antecedent = antecedents.named_in(self._last[0], is_own=self._last[1])
            clause = antecedents.filled(clause, antecedent) if antecedent else clause
        words = clause.words
        if words[0].low == "mine" and self._asked_for:
            return parse([words[0].reworded("my"), *implied(self._asked_for), *words[1:]])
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


def household(words: list[Word], members: Container[str]) -> Clause | None:
    """What "my two dogs" takes for granted: "I have two dogs"."""
    lows = [word.low if word.start >= 0 else "" for word in words]  # only what was typed here
    if "my" not in lows or len(lows) <= _LONGEST_PHRASE or not (lex.CONDITIONS | _ABSENCE).isdisjoint(lows):
        return None
    start = lows.index("my")
    end = start + 1 + (low_at(words, start + 1) in _COUNTS_AND_AGES)
    noun, following = low_at(words, end).removesuffix("'s"), low_at(words, end + 1)
    is_compound = noun == low_at(words, end) and lex.is_content(following) and not words[end + 1].text.istitle()
    if noun.removesuffix("s") not in members or is_compound or "law" in lows or noun == "childrens":
        return None
    article = "" if noun.endswith(("s", "children")) else "an" if lows[start + 1] == "older" else "a"
    phrase = [*words[start + 1 : end], words[end].reworded(noun)]
    return parse([words[start].reworded("I"), *implied(f"have {article}"), *phrase])


def clear_part(clause: Clause) -> Clause | None:
    """The clause, less any last part that cannot be understood alone: "I went to Rome and loved it"."""
    words = clause.words
    listener = next((n for n, word in enumerate(words) if word.low in lex.SECOND_PERSON), None)
    if listener and _is_offer(words, listener) and (stated := without_tail(words[: listener - 1])):
        return clear_part(parse(stated))
    unclear = _first_unclear(clause)
    if unclear is None:
        return clause if listener is None else _part_before(clause, listener) or clause
    return _part_before(clause, unclear)


def _is_offer(words: list[Word], listener: int) -> bool:
    """In "I have a van if you need one", the van does not depend on the "if"."""
    if words[listener - 1].low != "if" or words[listener - 2].low in ("only", "even"):
        return False
    is_promise = any(word.low in lex.MODALS or word.low == "going" for word in words[:listener])
    return not is_promise and any(word.low in _OFFERING for word in words[listener:])


def _part_before(clause: Clause, unclear: int) -> Clause | None:
    words = clause.words
    is_negated = any(word.low in ("not", "never", "only") for word in words[:unclear])
    joints = [n for n in range((clause.verb or unclear) + 2, unclear) if _is_joint(words, n, is_negated=is_negated)]
    while len(joints) > 1 and joints[-2] == joints[-1] - 1:
        joints.pop()
    if not joints or not lex.CONDITIONS.isdisjoint(word.low for word in words):
        return None
    shorter = parse(without_tail(words[: joints[-1]]) or words)
    return shorter if _first_unclear(shorter) is None else None


def _is_joint(words: list[Word], position: int, *, is_negated: bool) -> bool:
    """Whether the clause stays true if it is cut here. "I don't like films that…" does not."""
    word, before = words[position].low, words[position - 1].low
    if word in _DETACHABLE or is_negated:
        return word in _DETACHABLE
    if word == "to":  # a purpose
        return (before in lex.TIME_WORDS or before.isdigit()) and not low_at(words, position + 1)[:1].isdigit()
    if word in ("when", "while", "after", "before") and lex.is_past(low_at(words, 1)):
        return _is_noun(words, position - 1)
    return word in ("that", "where") and _is_noun(words, position - 1)


def _first_unclear(clause: Clause) -> int | None:
    """Where it starts to lean on something said elsewhere: "I loved it", "that was Monday", "I never have"."""
    words = clause.words
    for position, word in enumerate(words):
        is_pronoun = word.low in lex.THIRD_PERSON and not _is_empty_it(words, position)
        if _points_away(words, position) or (is_pronoun and not _has_antecedent(clause, position)):
            return position
    if _lacks_its_verb(clause):
        return 0
    last = words[-1].low
    if last in lex.AUXILIARIES or last in ("to", "not", "one", "ones", "so", "be", "been", "some", "any", "both"):
        return len(words) - 1
    return None if _says_something(clause) and not _reacts(clause) else 0


def _lacks_its_verb(clause: Clause) -> bool:
    """As in "I did after work" and "I used to when I was young"."""
    verb = clause.main_verb
    after = low_at(clause.words, skip_adverbs(clause.words, (clause.verb or 0) + 1 + (verb == "used")))
    is_helper = verb in ("do", "did", "does", "can", "will", "would", "used")
    return is_helper and after in _BOUNDARIES | {"in", "at", "on", "for", "with"} and after not in (",", "to", "what")


def _has_antecedent(clause: Clause, position: int) -> bool:
    """An object refers back across an "and", a "to" or the like: in "I hate the smell of it", it is not the smell."""
    words, pronoun = clause.words, clause.words[position].low
    is_possessive = pronoun in lex.POSSESSIVES and _is_noun(words, position + 1)
    reach = position if is_possessive else max((n for n in range(position) if words[n].low in _BOUNDARIES), default=0)
    nouns = [words[n] for n in range(reach) if n != clause.verb and _is_noun(words, n)]
    if pronoun in ("it", "its"):
        return any(noun.low not in _PERSONS for noun in nouns)
    if pronoun in ("they", "them", "their"):
        return any(noun.low.endswith("s") or noun.low in ("family", "children", "team") for noun in nouns)
    return any(noun.low in _PERSONS or (noun.text.istitle() and noun is not words[0]) for noun in nouns)


def _says_something(clause: Clause) -> bool:
    """Whether it names a thing or an activity. "I am going to apply" and "I am not sure how to start" do not."""
    words = clause.words
    return any(
        lex.is_activity(word.low) or word.low[-1].isdigit() or (n != clause.verb and _is_noun(words, n))
        for n, word in enumerate(words)
    )


def _reacts(clause: Clause) -> bool:
    """In "I love the soundtrack", that is the soundtrack of whatever was being discussed."""
    rest = clause.words[(clause.verb or 0) + 1 :]
    if clause.main_verb not in lex.LIKING or low_at(rest, 0) != "the" or len(rest) > 3:
        return False
    return rest[-1].low not in _ONLY_ONE and not any(word.text[0].isupper() for word in rest)


def _is_noun(words: list[Word], position: int) -> bool:
    word, before = low_at(words, position), low_at(words, position - 1)
    if lex.is_content(word) or word in _TELLING_STATES:
        return True
    if not word.isalpha() or word in lex.FUNCTION_WORDS or word in lex.EMPTY_WORDS or word in lex.TIME_WORDS:
        return False
    follows_verb = lex.is_verb(before) and before not in lex.AUXILIARIES and not lex.is_gerund(word)
    is_introduced = before in _BEFORE_NOUNS or before in lex.EMPTY_WORDS or follows_verb or word in lex.BASE_FORMS
    is_heading = position == 0 and word in lex.VERBS and word not in lex.PLAIN_VERBS  # "Review on Friday"
    return ((is_introduced or is_heading) and not lex.is_adverb(word)) or (
        position > 0 and words[position].text.istitle()
    )


def _points_away(words: list[Word], position: int) -> bool:
    word, before, after = words[position].low, low_at(words, position - 1), low_at(words, position + 1)
    if (word == "here" and after in ("in", "from", "at")) or (word, after) == ("such", "as"):
        return False
    if word in _POINTERS:
        noun = after if lex.is_content(after) or after in lex.VERBS else low_at(words, position + 2)
        return lex.TIME_WORDS.isdisjoint([after, noun])
    if word == "so":
        return before in ("do", "did", "done", "doing") and after not in ("much", "many", "well")
    if word in ("following", "above") and before == "the":
        return after not in lex.TIME_WORDS
    if word in ("mine", "ours", "theirs"):
        return before != "of" and before not in lex.DETERMINERS
    if word == "there":
        return after not in lex.AUXILIARIES and before != "out"
    if word in ("one", "ones"):
        return word == "ones" or ((after in lex.FUNCTION_WORDS or lex.is_past(after)) and after != "of")
    if word == "that":
        opens_clause = (
            after in lex.SUBJECTS | lex.DETERMINERS or _is_noun(words, position - 1) or before in lex.REPORTING
        )
        opens_clause = opens_clause and before not in ("read", "see", "saw")
        return (
            after in ("", "way")
            or before in lex.PREPOSITIONS
            or not (opens_clause or before in ("something", "anything"))
        )
    return False


def _is_empty_it(words: list[Word], position: int) -> bool:
    """As in "I hate it when", "I find it hard to" and "I made it to Rome"."""
    after = skip_adverbs(words, position + 1)
    ahead = (low_at(words, after), low_at(words, after + 1))
    takes_it = low_at(words, position - 1) in ("find", "make", "made") and "to" in ahead
    return words[position].low == "it" and (ahead[0] == "when" or takes_it)
