"""Cuts an English sentence into clauses, each with its subject, even where the writer left that out."""

from collections.abc import Iterator
from dataclasses import dataclass

from threadkeep.extract.english import lexicon as lex
from threadkeep.extract.english.tokens import Word, borrowed, implied, low_at

_PAUSES = frozenset([",", ";", ":", "-", "--", "–", "—", "..", "...", "....", "…"])
_JOINTS = _PAUSES | lex.CONJUNCTIONS
_LEAD_INS = lex.CONJUNCTIONS | lex.INTERJECTIONS | lex.AFFIRMATIONS | lex.DENIALS | lex.FILLERS
_OPENERS = lex.SUBJECTS | {"my", "our", "the", "that", "this", "there", "please", "just"}
_EMBEDDERS = lex.SUBJECTS | lex.QUESTION_WORDS | {"that"}
_BEFORE_NOUNS = lex.DETERMINERS | lex.PREPOSITIONS
_BEFORE_OBJECTS = _BEFORE_NOUNS | {"me", "it", "them", "him"}
_LONGEST_SUBJECT = 7
_LONGEST_ASIDE = 4


@dataclass(slots=True)
class Clause:
    words: list[Word]
    subject: int  # where the subject starts, after any "Last week," or "When I was young,"
    verb: int | None  # the first finite verb; None in a fragment
    asked: bool = False

    @property
    def head(self) -> str:
        return low_at(self.words, self.subject)

    @property
    def main_verb(self) -> str:
        return "" if self.verb is None else self.words[self.verb].low


def split(sentence: list[Word]) -> Iterator[Clause]:
    """Nothing is yielded from an "if" at the start of a clause onwards, since all of that is supposed."""
    has_question_mark = any(word.low == "?" for word in sentence[-3:])
    rest, inherited = sentence, list[Word]()
    while rest := _without_lead_in(rest):
        if rest[0].low in lex.CONDITIONS:
            return
        words = (inherited or _left_out(rest)) + rest
        whole = parse(words)
        cut, inherited = _first_cut(whole)
        rest = words[cut:]
        if kept := _without_tail(words[:cut]):
            clause = parse(kept)
            clause.asked = _opens_question(kept, 0) or (has_question_mark and not rest)
            yield clause


def parse(words: list[Word]) -> Clause:
    subject = _subject_at(words)
    return Clause(words, subject, _verb_after(words, subject))


def skip_adverbs(words: list[Word], position: int) -> int:
    while lex.is_adverb(low_at(words, position)) or low_at(words, position + 1) == "longer":
        position += 1
    if low_at(words, position) in ("kind", "sort") and low_at(words, position + 1) == "of":
        return position + 2
    return position


def is_command(clause: Clause) -> bool:
    words = clause.words
    first = low_at(words, skip_adverbs(words, 0))
    if first == "please" or (first, low_at(words, 1)) == ("do", "not"):
        return True
    return first in lex.VERBS and (clause.verb is None or low_at(words, 1) in _BEFORE_OBJECTS | lex.SUBJECTS | {"us"})


def _without_lead_in(words: list[Word]) -> list[Word]:
    position = 0
    while position < len(words):
        word, following = words[position].low, low_at(words, position + 1)
        sets_off = word in lex.CONJUNCTIONS or word in lex.FILLERS or following in _OPENERS or not following.isalnum()
        is_mark = not word[-1].isalnum() and not word[0].isalnum()
        if not (is_mark or (word in _LEAD_INS and (sets_off or following in _LEAD_INS))):
            break
        position += 1
    return words[position:]


def _without_tail(words: list[Word]) -> list[Word]:
    end = len(words)
    while end:
        last = words[end - 1].low
        if (low_at(words, end - 2), last) == ("as", "well"):
            end -= 2
        elif last in lex.AFTERTHOUGHTS or not (last[0].isalnum() or last[-1].isalnum() or _closes(words, end - 1)):
            end -= 1
        else:
            break
    return words[:end]


def _closes(words: list[Word], position: int) -> bool:
    opener = {")": "(", '"': '"', "”": "“", "'": "'", "’": "‘", "`": "`"}.get(words[position].low)
    return opener is not None and any(word.low == opener for word in words[:position])


def _left_out(words: list[Word]) -> list[Word]:
    """The "I" or "I am" that people drop in a chat: "Went hiking", "Flying out tomorrow", "Allergic to nuts"."""
    position = skip_adverbs(words, 0)
    first, second = low_at(words, position), low_at(words, position + 1)
    if first == "been":
        return implied("I have")
    if first in lex.AUXILIARIES:
        is_statement = first in ("am", "will", "have", "had", "must", "might") or (second == "not" and first != "do")
        wishes_well = first == "have" and second not in ("to", "been", "not") and not lex.is_past(second)
        return implied("I") if is_statement and not wishes_well and not _opens_question(words, 0) else []
    if not second.isalnum() and first not in lex.STATES:
        return []
    verb = _verb_after(words, position)
    has_own_verb = verb is not None and (words[verb].low in lex.AUXILIARIES or words[verb].low in lex.BASE_FORMS)
    if first in lex.STATES or lex.is_gerund(first) or (first, second) in (("down", "with"), ("out", "of")):
        return [] if verb is not None or first == "according" else implied("I am")
    if first in lex.STATIVE_VERBS - {"like", "think"} or (lex.is_past(first) and second not in ("by", "of")):
        return [] if has_own_verb or first in _FEELINGS else implied("I")
    return []


_FEELINGS = frozenset(["excited", "tired", "bored", "thrilled", "stoked", "blessed", "agreed", "noted", "based"])


def _subject_at(words: list[Word]) -> int:
    first = words[0].low
    is_clause = first in lex.SUBORDINATORS or first in ("growing", "being")
    is_time = first in lex.TIME_WORDS or low_at(words, 1) in lex.TIME_WORDS or low_at(words, 2) in lex.TIME_WORDS
    if first in lex.SUBJECTS or first in lex.POSSESSIVES:
        return 0
    if not (is_clause or is_time or first in lex.PREPOSITIONS or lex.is_adverb(first)):
        return 0
    for position in range(3 if is_clause and low_at(words, 1) in lex.SUBJECTS else 1, len(words)):
        word, before = words[position].low, words[position - 1].low
        if before in lex.CONJUNCTIONS or (not is_clause and before in lex.AUXILIARIES):
            break
        if word in ("i", "we") or (word in _OPENERS and before == ","):
            return position
        if word in ("my", "our") and (before in lex.TIME_WORDS or lex.is_adverb(before)):
            return position
    return 0


def _verb_after(words: list[Word], subject: int) -> int | None:
    if low_at(words, subject) in lex.SUBJECTS and low_at(words, subject + 1) != "and":
        position = skip_adverbs(words, subject + 1)
        return position if low_at(words, position).replace("-", "").isalpha() else None
    for position in range(subject + 1, min(len(words), subject + 1 + _LONGEST_SUBJECT)):
        word, before = words[position].low, words[position - 1].low
        if word in _PAUSES or word in lex.QUESTION_WORDS or (word in lex.SUBJECTS and before != "and"):
            break
        if word in lex.AUXILIARIES and before != "to" and (word != "may" or before not in lex.PREPOSITIONS):
            return position
        if (before in _BEFORE_NOUNS and before not in ("that", "this")) or before.endswith("'s"):
            continue
        plural = before.endswith("s") or before in ("i", "children", "people") or lex.is_adverb(before)
        if word in lex.BASE_FORMS or lex.is_past(word) or (plural and word in lex.VERBS):
            return position + (low_at(words, position + 1) in lex.AUXILIARIES)  # "my plans are"
    return None


def _first_cut(clause: Clause) -> tuple[int, list[Word]]:
    """Where the next clause starts, and the subject that it takes over from this one, if any."""
    words = clause.words
    depth = 0
    for position in range(clause.subject + 1, len(words)):
        word = words[position].low
        depth += (word in "(“") - (word in ")”") if word != '"' else (-1 if depth else 1)
        if word in lex.CONDITIONS and words[position - 1].low not in _JOINTS:
            depth += _governs_rest(words, position)
        if depth > 0 or word not in _JOINTS or (word in "-:" and not low_at(words, position + 1)):
            continue
        start = len(words) - len(_without_lead_in(words[position:]))
        in_subject = word == "and" and (clause.verb is None or position < clause.verb) and position < _LONGEST_ASIDE
        if word == ";" or (not in_subject and _opens_clause(words, start, word)):
            return position, []
        if clause.verb is not None and position > clause.verb + 1 and word in ("and", "but", ",", "so"):
            if _opens_predicate(clause, position, skip_adverbs(words, start)):
                return position, borrowed(word for word in words[clause.subject : clause.verb] if _is_naming(word))
            if clause.main_verb in lex.BE and low_at(words, start) in lex.STATES:
                return position, borrowed(words[clause.subject : clause.verb + 1])
    return len(words), []


def _governs_rest(words: list[Word], position: int) -> bool:
    """Whether an "if" has no pause after it, so that a later "and I" is still part of the condition."""
    return not any(word.low in _PAUSES for word in words[position:])


def _is_naming(word: Word) -> bool:
    return not lex.is_adverb(word.low) or word.text.istitle()


def _opens_question(words: list[Word], start: int) -> bool:
    first, second = low_at(words, start), low_at(words, start + 1)
    if first in lex.QUESTION_WORDS:
        return second not in lex.SUBJECTS and second not in lex.POSSESSIVES
    after = low_at(words, start + 2) if second == "not" and first != "do" else second
    is_inverted = after in lex.SUBJECTS or after in ("u", "there", "anyone", "your")
    return first in lex.AUXILIARIES and is_inverted and (first, after) not in (("do", "it"), ("did", "it"))


def _opens_clause(words: list[Word], start: int, joint: str) -> bool:
    first = low_at(words, start)
    if first in ("which", "who", "where", "when") and low_at(words, len(words) - 1) != "?":
        return first == "which" and joint == ","  # a comment on the clause before
    if not first or first in ("please", "let") or _opens_question(words, start):
        return True
    if first in lex.CONDITIONS:
        return joint in lex.CONJUNCTIONS
    ahead = parse(words[start:])
    if ahead.head in lex.SUBJECTS:
        return ahead.verb is not None and (ahead.head in ("i", "we") or _is_verb(ahead.main_verb))
    if ahead.verb is not None and "and" not in (word.low for word in ahead.words[: ahead.verb]):
        return ahead.head in _OPENERS or ahead.main_verb in lex.AUXILIARIES or joint not in ("and", ",")
    if joint == "so" or joint in _PAUSES:
        return is_command(ahead) and (first == "do" or low_at(words, start + 1) in ("me", "it"))
    return False


def _is_verb(word: str) -> bool:
    return word in lex.AUXILIARIES or word in lex.VERBS or word in lex.BASE_FORMS or lex.is_past(word)


def _opens_predicate(clause: Clause, joint: int, start: int) -> bool:
    """Tells "I teach and live in Leeds" from "I like to sing and dance" and "I like music and dance"."""
    words, verb = clause.words, clause.main_verb
    word, following = low_at(words, start), low_at(words, start + 1)
    between = [word.low for word in words[(clause.verb or 0) + 1 : joint]]
    if _EMBEDDERS.intersection(between) - {"it", "you"} or (word, following) == ("do", "not") != (verb, verb):
        return (word, following) == ("do", "not") and words[joint].low != "so" and clause.head in ("i", "we")
    if word in lex.AUXILIARIES - {"have", "do", "had"} or (word == "have" and following in ("been", "not", "to")):
        return True
    if lex.is_past(verb) and verb != "was":
        return word in lex.STATIVE_VERBS or words[start - 1].low in ("now", "still")
    if lex.is_past(word):
        return verb not in lex.AUXILIARIES and following in _BEFORE_NOUNS and words[joint].low != ","
    base = word if clause.head in ("i", "we") else lex.BASE_FORMS.get(word, "")
    has_infinitive = verb in lex.MODALS or (verb == "do" and "not" in between) or _has_infinitive(between)
    if has_infinitive and base == word:
        return base in lex.STATIVE_VERBS
    has_object = following.isalnum() and following not in lex.CONJUNCTIONS and following != "of"
    return base in lex.PLAIN_VERBS or base == "have" or (base in lex.VERBS and has_object and _acts(word, following))


def _has_infinitive(words: list[str]) -> bool:
    return any(first == "to" and second in lex.VERBS | {"be"} for first, second in zip(words, words[1:], strict=False))


def _acts(word: str, following: str) -> bool:
    """Whether a word that may also be a noun is a verb here: "work at a bank", but not "work emails"."""
    return following in _BEFORE_OBJECTS or word in lex.BASE_FORMS or word in ("play", "watch", "drink", "drive", "do")
