"""Cuts an English sentence into clauses, each with its subject, even where the writer left that out."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from threadkeep.extract.english import lexicon as lex
from threadkeep.extract.english.tokens import Word, borrowed, implied, low_at
from threadkeep.extract.english.trimming import lead_in_end, without_tail

_STOPS = frozenset([";", ":)", ":(", ";)", ":-)", ":-(", ";-)"])
_PAUSES = _STOPS | frozenset([",", ":", "-", "--", "–", "—", "..", "...", "....", "…"])
_BRACKETS = {"(": ")", "“": "”", '"': '"', "`": "`"}
_JOINTS = _PAUSES | lex.CONJUNCTIONS
_OPENERS = lex.SUBJECTS | {"my", "our", "the", "that", "this", "there", "please", "just"}
_EMBEDDERS = lex.SUBJECTS | lex.QUESTION_WORDS | {"that"}
_BEFORE_NOUNS = lex.DETERMINERS | lex.PREPOSITIONS
_BEFORE_OBJECTS = _BEFORE_NOUNS | {"me", "it", "them", "him"}
_SURE_VERBS = lex.PLAIN_VERBS | {"help", "mean", "sound", "look"}
_NOT_I = ("do", "does", "is", "are", "has")
_NOT_DOING = ("looking", "speaking", "talking", "meeting", "seeing", "being", "having", "based")
_REACTIONS = frozenset(["excited", "tired", "bored", "thrilled", "stoked", "blessed", "agreed", "noted", "received"])
_HOW_LONG = frozenset(["until", "till", "through", "for", "with", "leave", "holiday", "vacation", "office"])
_WHEN = lex.TIME_WORDS | {"now", "moment", "soon", "currently", "until", "till"}
_AWAIT_VERB = frozenset(["think", "thought", "believe", "guess", "because", "whether"])
_AWAIT_VERB_TOO = frozenset([("that", "my"), ("that", "the"), ("that", "our"), ("since", "my")])
_UNDER_WAY = frozenset(["using", "staying", "planning", "recovering", "covering"])
_GRANTING = frozenset(["since", "given", "considering"])
_MAY_RUN_ON = lex.SUBJECTS | lex.QUESTION_WORDS | {"that", "there", "do", "are", "my"}
_AFTER_COMMANDS = _BEFORE_OBJECTS | lex.SUBJECTS | {"us"}
_BIND_ONWARD = frozenset(["not", "never", "nothing", "anything", "have", "has", "had"])
_HOW_OFTEN = frozenset(["only", "never", "always", "usually", "often", "sometimes", "rarely"])
_TAGS = frozenset(["you", "u", "yourself", "thanks", "thank", "please"])  # "I like jazz, you?"
_BEFORE_RELATIVES = frozenset(["way", "time", "day", "year", "place", "reason", "moment", "or", "than", "like", "if"])
_TO_BE_CONTINUED = (
    lex.FUNCTION_WORDS - lex.AFTERTHOUGHTS - {"it", "them", "me", "you", "now", "here", "there", "again", "much"}
)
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
    while rest := rest[lead_in_end(rest) :]:
        if rest[0].low in lex.CONDITIONS:
            return
        if rest[0].low in _GRANTING and _asks_later(rest):
            rest = rest[1 + (low_at(rest, 1) == "that") :]
        lent = inherited or _left_out(rest)
        words = [*lent, rest[0].reworded(rest[0].low), *rest[1:]] if lent else rest
        whole = parse(words)
        cut, inherited = _first_cut(whole)
        rest = words[cut:]
        if kept := without_tail(words[:cut]):
            clause = parse(kept)
            clause.asked = _opens_question(kept, 0) or (has_question_mark and not rest)
            yield (_premise(clause) if clause.asked or is_command(clause) else None) or clause


def _asks_later(words: list[Word]) -> bool:
    return any(word.low == "," and _opens_question(words, n + 1) for n, word in enumerate(words[2:], 2))


def _premise(clause: Clause) -> Clause | None:
    """What a question takes for granted: the "I am diabetic" of "What can I eat, given that I am diabetic?"."""
    words, lows = clause.words, _lows(clause.words)
    for start in range(1, len(words)):
        lead = lows[start - 2] if lows[start - 1] == "that" and start > 1 else lows[start - 1]
        if lead in _GRANTING and lows[start] in ("i", "my") and lex.CONDITIONS.isdisjoint(lows[:start]):
            end = next((n for n in range(start, len(words)) if lows[n] in _PAUSES), len(words))
            premise = parse(words[start:end])
            return premise if premise.verb is not None else None
    return None


def parse(words: list[Word]) -> Clause:
    subject = _subject_at(words)
    return Clause(words, subject, _verb_after(words, subject))


def skip_adverbs(words: list[Word], position: int) -> int:
    if low_at(words, position) in ("sure", "myself") and low_at(words, position - 1) == "i":
        position += 1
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
    if words[0].low in ("always", "never"):
        return first in lex.VERBS
    return first in lex.VERBS and (clause.verb is None or low_at(words, 1) in _AFTER_COMMANDS)


def _left_out(words: list[Word]) -> list[Word]:
    """The "I" or "I am" that people drop in a chat: "Went hiking", "Flying out tomorrow", "Allergic to nuts"."""
    position = skip_adverbs(words, 0)
    first, second = low_at(words, position), low_at(words, position + 1)
    if words[0].low == "much":  # "Much love"
        return []
    if first == "been":
        return implied("I have")
    if first in lex.AUXILIARIES:
        after = low_at(words, skip_adverbs(words, position + 1))
        if first in ("must", "might") and after in ("be", "have", "feel"):
            return []  # "Must be nice" is about something else
        is_statement = first in ("am", "will", "had", "must", "might") or (second == "not" and first not in _NOT_I)
        is_having = first == "have" and (second in ("to", "been") or lex.is_past(second))
        return implied("I") if (is_statement or is_having) and not _opens_question(words, 0) else []
    if (not second.isalnum() and first not in lex.STATES) or has_later_verb(words, position):
        return []
    if first in lex.STATIVE_VERBS - {"like", "think"} or (lex.is_past(first) and first not in lex.STATES):
        is_adjective = first.startswith("un") and first.endswith("ed") and first not in ("unsubscribed", "uninstalled")
        return (
            []
            if is_adjective or first in _REACTIONS or second in ("by", "of") or words[position].text == "Set"
            else implied("I")
        )
    is_whereabouts = first in ("on", "in", "at", "out", "down") and any(word.low in _HOW_LONG for word in words[:6])
    # Without a time, "Visiting Rome" is as likely to be the answer to "What would you like to do?".
    is_doing = lex.is_gerund(first) and (first in _UNDER_WAY or not _WHEN.isdisjoint(_lows(words)))
    is_state = first in lex.STATES or is_doing or is_whereabouts
    return implied("I am") if is_state and _subject_at(words) == 0 and first not in _NOT_DOING else []


def has_later_verb(words: list[Word], position: int) -> bool:
    """Whether the word here is part of a subject after all, as in "Painting with friends makes me happy"."""
    for word in words[position + 1 :]:
        if word.low in _JOINTS or word.low in _EMBEDDERS or word.low in lex.SUBORDINATORS:
            return word.low == "and" and words[position].low.endswith("ing") and not lex.BE.isdisjoint(_lows(words))
        if word.low in lex.AUXILIARIES or lex.BASE_FORMS.get(word.low) in _SURE_VERBS:
            return True
    return False


def _lows(words: list[Word]) -> list[str]:
    return [word.low for word in words]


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
        if before in lex.CONJUNCTIONS or before in _STOPS or (not is_clause and before in lex.AUXILIARIES):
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
        if word == "i" and before != "and" and words[subject].low == "the" and position < subject + _LONGEST_ASIDE + 1:
            return _verb_after_relative(words, position)
        if word == ",":  # "Tea, jam and toast are my favourites"
            lows = _lows(words[: position + _LONGEST_SUBJECT])
            verb = next((n for n, pair in enumerate(pairwise(lows)) if pair == ("are", "my")), 0)
            return verb if "and" in lows[position:verb] and lex.SUBJECTS.isdisjoint(lows[:verb]) else None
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


def _verb_after_relative(words: list[Word], relative: int) -> int | None:
    """The "is" of "The project I am working on is called Atlas"."""
    for position in range(relative + 2, min(len(words), relative + _LONGEST_SUBJECT)):
        word = words[position].low
        if word in _JOINTS or word in lex.SUBJECTS:
            break
        if word in lex.BE or (word in lex.BASE_FORMS and words[position - 1].low not in _BEFORE_NOUNS):
            return position
    return None


def _first_cut(clause: Clause) -> tuple[int, list[Word]]:
    """Where the next clause starts, and the words that it takes over from this one, if any."""
    words = clause.words
    for position in _outside_brackets(words, clause.subject + 1):
        word = words[position].low
        has_verb = clause.verb is not None and position > clause.verb
        if word in lex.CONDITIONS and _PAUSES.isdisjoint(_lows(words[position:])):
            break  # a later "and I" is still part of the condition
        if word in _MAY_RUN_ON and _runs_on(clause, position):
            return position, []
        if word not in _JOINTS or (not has_verb and word in ("and", ":") and position < _LONGEST_ASIDE):
            continue
        following = low_at(words, position + 1)
        if word in lex.CONJUNCTIONS and words[position - 1].low in _BIND_ONWARD and following not in _OPENERS:
            continue  # cut here, "I have not yet paid" would become "I paid"
        if (word == "cause" and following not in _OPENERS) or (word == ":" and following in _BRACKETS):
            continue
        if word == "," and low_at(words, skip_adverbs(words, position + 1)) == "like" and has_verb:
            continue  # an example follows, not a liking
        start = lead_in_end(words, position)
        if word == "and" and not is_whole(words[:position]) and low_at(words, start) not in lex.SUBJECTS:
            continue
        if word in _STOPS or _opens_clause(words, start, word):
            return position, []
        if has_verb and word in ("and", "but", ",", "so") and (lent := _lent(clause, position, start)):
            return position, borrowed(lent)
    return len(words), []


def _outside_brackets(words: list[Word], start: int) -> Iterator[int]:
    closer = ""
    for position in range(start, len(words)):
        if closer:
            closer = "" if words[position].low == closer else closer
        elif not (closer := _BRACKETS.get(words[position].low, "")):
            yield position


def _runs_on(clause: Clause, position: int) -> bool:
    """Whether a new sentence starts here with no mark before it: "I walk to work what about you"."""
    words = clause.words
    before, first, second, third = (low_at(words, position + n) for n in range(-1, 3))
    if first in lex.SUBJECTS or (first in ("that", "there") and second == "is" and third != "going"):
        is_joined = before in _TO_BE_CONTINUED or before in lex.REPORTING or before in _BEFORE_RELATIVES
        is_joined = is_joined or position - 1 == clause.verb or lex.is_past(before)  # "I pretended I was ill"
        is_joined = is_joined or not lex.QUESTION_WORDS.isdisjoint(_lows(words[max(0, position - 3) : position]))
        return not is_joined and before[-1].isalnum() and _starts_afresh(clause, position)
    if clause.verb is None or position <= clause.verb:
        return False
    if first == "my":  # "That is great my son skis too"
        is_reaction = clause.head in ("that", "it") and before in lex.EMPTY_WORDS and position < _LONGEST_SUBJECT
        return is_reaction and parse(words[position:]).verb is not None
    asks = first in lex.QUESTION_WORDS and (second in lex.AUXILIARIES or second == "about") and third in ("you", "your")
    return asks or (first in ("do", "are") and second == "you" and lex.QUESTION_WORDS.isdisjoint(_lows(words)))


def _starts_afresh(clause: Clause, position: int) -> bool:
    """Tells "I took a nap I had a headache" from "the site I use", whose verb lacks its object."""
    words, before = clause.words, clause.words[position - 1].low
    verb = skip_adverbs(words, position + 1)
    if not lex.is_verb(low_at(words, verb)) or (words[0].low in lex.SUBORDINATORS and clause.subject == 0):
        return False
    if clause.verb is None or position <= clause.verb:
        return (
            words[position].low == "i" and (before in lex.EMPTY_WORDS or before in lex.INTERJECTIONS) and position < 4
        )
    if words[position].low in ("it", "he", "she") and words[verb].low in lex.VERBS and words[verb].low != "have":
        return False  # "they want it live"
    if words[position].low == "that":
        return low_at(words, verb + 1) in ("why", "how", "what")
    is_reaction = clause.head in ("that", "it", "you") and before in lex.EMPTY_WORDS
    if is_reaction or before in lex.AFTERTHOUGHTS or before in ("it", "them", "now", "today", "good"):
        return True
    after = low_at(words, skip_adverbs(words, verb + 1))
    is_linking = words[verb].low in lex.BE and not after.endswith("ing") and after not in lex.STATES
    return is_linking or after in lex.DETERMINERS - {"every", "all", "this"} or words[position].low == "it"


def is_whole(words: list[Word]) -> bool:
    """False while "I think", "worried that" or "because" still waits for a verb."""
    lows = _lows(words)
    opened = [n for n, low in enumerate(lows[:-1]) if low in _AWAIT_VERB or (low, lows[n + 1]) in _AWAIT_VERB_TOO]
    return not opened or lows[opened[-1] + 1] in lex.PREPOSITIONS or any(map(lex.is_verb, lows[opened[-1] + 1 :]))


def _lent(clause: Clause, joint: int, start: int) -> list[Word]:
    """The subject, if a second predicate starts here. With it goes an "On Sundays" that covers both predicates."""
    words, verb = clause.words, clause.verb or 0
    if joint > verb + 1 and _opens_predicate(clause, joint, skip_adverbs(words, start)):
        shares_opening = not lex.is_past(clause.main_verb) and words[joint].low == "and"
        opening = words[: clause.subject] if shares_opening else []
        return opening + [
            word for word in words[clause.subject : verb] if word.text.istitle() or not lex.is_adverb(word.low)
        ]
    if clause.main_verb in lex.BE and low_at(words, start) in lex.STATES and low_at(words, verb + 1) != "not":
        return words[clause.subject : verb + 1]
    if low_at(words, start) in lex.STATES and low_at(words, start + 1) in ("to", "in") and words[joint].low == ",":
        return words[clause.subject : verb] + implied("am" if clause.head == "i" else "is")
    return []


def _opens_question(words: list[Word], start: int) -> bool:
    first, second = low_at(words, start), low_at(words, start + 1)
    if first in lex.QUESTION_WORDS:
        return second not in lex.SUBJECTS and second not in lex.POSSESSIVES
    after = low_at(words, start + 2) if second == "not" and first != "do" else second
    is_inverted = after in lex.SUBJECTS or after in ("u", "there", "anyone", "your")
    return first in lex.AUXILIARIES and is_inverted and (first, after) not in (("do", "it"), ("did", "it"))


def _opens_clause(words: list[Word], start: int, joint: str) -> bool:
    first = low_at(words, start)
    is_relative = first in ("which", "who") and joint == "," and low_at(words, start + 2) not in ("you", "your", "i")
    if first in ("which", "who", "where", "when") and (is_relative or low_at(words, len(words) - 1) != "?"):
        return first == "which" and joint == "," and is_whole(words[: start - 1])  # a comment on the clause before
    if not first or _opens_question(words, start) or (first == "let" and joint != "and"):
        return True
    if joint in _PAUSES and (first in _TAGS or (first, low_at(words, start + 1)) == ("do", "not")):
        return True
    if first in lex.CONDITIONS:
        return joint in lex.CONJUNCTIONS or first == "imagine"
    ahead = parse(words[start:])
    if joint == "and" and low_at(words, start - 3) in ("a", "an", "the") and first not in _OPENERS:
        return False  # "a safe and loving home"
    if ahead.head in lex.SUBJECTS:
        return ahead.verb is not None and (ahead.head in ("i", "we") or lex.is_verb(ahead.main_verb))
    if ahead.verb is not None and "and" not in (word.low for word in ahead.words[: ahead.verb]):
        is_listed = joint == "and" and low_at(words, start - 2) != "," and ahead.main_verb in ("are", "were", "have")
        return (
            ahead.head in _OPENERS
            or (ahead.main_verb in lex.AUXILIARIES and not is_listed)
            or joint not in ("and", ",")
        )
    if joint == "so" or joint in _PAUSES:
        is_order = first == "do" or low_at(words, start + 1) in ("me", "it") or (joint == "so" and first != "do")
        return is_command(ahead) and is_order
    return False


def _opens_predicate(clause: Clause, joint: int, start: int) -> bool:
    """Tells "I teach and live in Leeds" from "I like to sing and dance" and "I like music and dance"."""
    words, verb = clause.words, clause.main_verb
    word, following = low_at(words, start), low_at(words, start + 1)
    between = [word.low for word in words[(clause.verb or 0) + 1 : joint]]
    if (word, following) == ("do", "not"):  # after a comma or "so", it is an order
        return words[joint].low in ("and", "but") and clause.head in ("i", "we")
    if _EMBEDDERS.intersection(between) - {"it", "you"}:
        return False
    if following[:1].isdigit() and word in lex.TIME_WORDS:
        return False
    if verb in lex.BE and words[joint].low == "," and word in lex.VERBS and word not in lex.STATIVE_VERBS:
        return False  # more likely the next thing in a list
    if word in lex.AUXILIARIES - {"have", "do", "had"} or (word == "have" and following in ("been", "not", "to")):
        return True
    if lex.is_past(verb) and not lex.is_past(word):
        return word in lex.STATIVE_VERBS or words[start - 1].low in ("now", "still")
    if lex.is_past(word):
        is_present = verb not in lex.AUXILIARIES and not lex.is_past(verb)
        return is_present and following in _BEFORE_NOUNS and words[joint].low != ","
    base = word if clause.head in ("i", "we") else lex.BASE_FORMS.get(word, "")
    has_infinitive = verb in lex.MODALS or (verb == "do" and "not" in between) or _has_infinitive(between)
    has_infinitive = has_infinitive or between[:2] == ["going", "to"]
    if has_infinitive and base == word:
        return base in lex.STATIVE_VERBS
    if words[start - 1].low in _HOW_OFTEN and base in lex.VERBS:
        return True
    has_object = following.isalnum() and following not in lex.CONJUNCTIONS and following != "of"
    return base in lex.PLAIN_VERBS or base == "have" or (base in lex.VERBS and has_object and _acts(word, following))


def _has_infinitive(words: list[str]) -> bool:
    return any(first == "to" and (second in lex.VERBS or second == "be") for first, second in pairwise(words))


def _acts(word: str, following: str) -> bool:
    """Whether a word that may also be a noun is a verb here: "work at a bank", but not "work emails"."""
    return following in _BEFORE_OBJECTS or word in lex.BASE_FORMS or word in ("play", "watch", "drink", "drive", "do")
