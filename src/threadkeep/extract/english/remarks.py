"""The statements that an English message makes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import takewhile
from pathlib import Path

from threadkeep.extract.english import answers, rewriting
from threadkeep.extract.english import lexicon as lex
from threadkeep.extract.english.clauses import Clause, has_later_verb, is_command, skip_adverbs, split
from threadkeep.extract.english.references import Cast, clear_part, household
from threadkeep.extract.english.soundness import is_garbled
from threadkeep.extract.english.tokens import Word, implied, joined, low_at, tokenise
from threadkeep.extract.phrasebook import Phrasebook
from threadkeep.extract.remarks import NAME, Remark, Tense, Voice, dates_in, is_team, last_sentence, peers, with_dates
from threadkeep.model.claims import Room, Span, Speaker, Turn, overlap

_LEMMAS = {"am": "be", "is": "be", "are": "be", "has": "have", "does": "do", "an": "a"}
_UNHEEDED = lex.FILLERS | {
    "still",
    "also",
    "very",
    "so",
    "quite",
    "already",
    "finally",
    "both",
    "strongly",
    "mostly",
    "mainly",
}
_CLASSES = ("number", "empty", "time", "name", "content", "i", "and")
_LONGEST_PLAIN = 6
_LONGEST_CONTEXT = 120
_POINTING_BACK = frozenset(["it", "them", "there", "that", "mine", "too", "same", "neither", "either", "so", "well"])
_OTHER_PEOPLE = lex.PLURAL_FIRST_PERSON | lex.SECOND_PERSON


def remarks(turn: Turn, room: Room, sentences: Sequence[Span]) -> Iterator[Remark]:
    return _Reader(turn, room).read(sentences)


def with_subject(rest: str, sentence: str) -> str:
    start = sentence.rfind(rest.partition(" and ")[0])
    clause = next((clause for clause in split(tokenise(sentence)) if _span(clause)[1] > start), None)
    lent = [] if clause is None else list(takewhile(lambda word: word.start < 0, clause.words))
    text = f"{joined(lent)} {rest}".lstrip()
    return text[:1].upper() + text[1:]


def cues_of(text: str, span: Span | None = None) -> frozenset[str]:
    return _cues(_words_in(text, span or (0, len(text))))


@lru_cache(maxsize=16)
def _words_in(text: str, span: Span) -> list[Word]:
    """A sentence is read for signs of pasting and joking just before it is parsed, and again if it is answered."""
    return tokenise(text, *span)


@cache
def phrasebook() -> Phrasebook:
    return Phrasebook(Path(__file__).with_name("cues.toml"), lambda word: [_key(word)])


@cache
def _kin() -> frozenset[str]:
    singulars = phrasebook().members("kin") + phrasebook().members("pet")
    return frozenset([*singulars, *(f"{kin}s" for kin in singulars)])


def _key(word: str) -> str:
    """One key for "like" and "likes", and one for all numbers."""
    if word[0].isdigit():
        return "#"
    if word in _LEMMAS or word in lex.BASE_FORMS:
        return _LEMMAS.get(word) or lex.BASE_FORMS[word]
    return word.removesuffix("'s").removesuffix("s") if len(word) > 3 else word


def _cues(words: list[Word]) -> frozenset[str]:
    return phrasebook().cues([_key(word.low) for word in words if word.low not in _UNHEEDED])


def _as_opening(name: str) -> str:
    return name.capitalize() if name.isalpha() and name.islower() else name


def _named(text: str, name: str) -> str:
    return text.replace(NAME, name, 1).replace(NAME, name.partition(" ")[0])


class _Reader:
    def __init__(self, turn: Turn, room: Room) -> None:
        self.turn = turn
        self.room = room
        self.is_note = room.scene is None
        self.peers = peers(turn, room)
        self.cast = Cast(_kin())
        self.addressee: Speaker | None = None

    def read(self, sentences: Sequence[Span]) -> Iterator[Remark]:
        before: Span | None = None
        for number, sentence in enumerate(sentences):
            for clause in self._clauses(sentence, is_first=number == 0):
                span = _span(clause)
                if any(overlap(span, other) for other in self.turn.rejected):
                    self.cast.lose_thread()
                    before = None
                    continue
                if not clause.asked:
                    yield self._with_premise(self._remark(self.cast.resolve(clause), before), clause)
                self.cast.hear(clause, is_own=True)
                before = None if clause.asked or clause.verb is None else span

    def _clauses(self, sentence: Span, *, is_first: bool) -> list[Clause]:
        words = self._without_address(_words_in(self.turn.text, sentence))
        if not words:
            return []
        if self.is_note and _lacks_subject(words):
            words = [*implied(NAME), words[0].reworded(words[0].low), *words[1:]]
        clauses = [clause for clause in split(words) if any(word.start >= 0 for word in clause.words)]
        if is_first and (answer := self._answer(words)):
            return [answer, *(clause for clause in clauses if _span(clause)[0] >= _span(answer)[1])]
        return clauses

    def _without_address(self, words: list[Word]) -> list[Word]:
        """Drops the "Dana" of "Thanks, Dana, I will", and remembers who is spoken to."""
        self.addressee = None
        if not self.peers:
            return words
        kept: list[Word] = []
        for position, word in enumerate(words):
            peer = self.peers.get(word.low.removeprefix("@"))
            before, after = low_at(words, position - 1), low_at(words, position + 1)
            opens = not before.isalnum() or before in lex.INTERJECTIONS
            closes = after in ("", ".", "!") and before not in lex.FUNCTION_WORDS and not lex.is_verb(before)
            if peer and (closes or (opens and (not after.isalnum() or word.low[0] == "@" or after == "please"))):
                self.addressee = peer
            else:
                kept.append(word)
        return kept

    def _answer(self, reply: list[Word]) -> Clause | None:
        previous = self.turn.previous
        span = last_sentence(self.turn, self.room)
        if previous is None or span is None:
            return None
        is_to_speaker = "you" in previous.text[slice(*span)].lower()
        if not is_to_speaker and (previous.speaker.assistant or _POINTING_BACK.isdisjoint(w.low for w in reply)):
            return None
        clauses = list(split(_words_in(previous.text, span)))
        asked = [clause for clause in clauses if clause.asked]
        if clauses and not asked:
            self.cast.hear(clauses[-1], is_own=False)
            return answers.echoed(clauses[0], reply) if len(clauses) == 1 else None
        if len(asked) != 1:
            return None
        self.cast.hear(asked[0], is_own=False)
        words = asked[0].words
        ends_with_name = low_at(words, len(words) - 2) == ","
        return answers.spelt_out(words[:-2] if ends_with_name else words, reply, previous.speaker.name)

    def _remark(self, whole: Clause, before: Span | None) -> Remark:
        clear = whole if self.is_note else clear_part(whole)
        clause = whole if clear is None or _has_time(whole.words[len(clear.words) :]) else clear
        voice, subject = self._voice(clause)
        cues = _cues(_as_first_person(clause, voice)) | _shape(clause)
        tense = _tense(clause, cues)
        if is_garbled(clause):
            cues |= {"garbled"}
        text, quoted = self._wording(clause, voice, cues, is_vague=clear is None)
        dates = dates_in(text, self.turn, cues, tense, "en")
        text = with_dates(text, dates, "en", quoted=quoted)
        name = _as_opening(self.turn.speaker.name)
        if clear is None and before and before[1] - before[0] <= _LONGEST_CONTEXT:
            cues |= {"explained"}
            text = f"{self.turn.text[slice(*before)]} … {text}"  # what "it" stands for is likely in there
        text = _named(f"{NAME} said: “{_sentence(text)}”" if quoted else _sentence(text), name)
        lows = [word.low for word in clause.words]
        is_introduction = lows[:2] == ["i", "am"] and set(lows[2:]) <= set(name.lower().split())
        is_vague = clear is None or is_introduction
        return Remark(_span(clause), text, voice, subject, cues, tense, dates, is_vague, _traits(clause))

    def _with_premise(self, remark: Remark, clause: Clause) -> Remark:
        if self.is_note or not remark.has("mine") or remark.tense == "past" or remark.has("wish", "hedge"):
            return remark
        premise = household(clause.words, phrasebook().members("household"))
        if premise is None or rewriting.quotes_someone(clause.words):
            return remark
        return replace(remark, premise=self._remark(premise, None))

    def _voice(self, clause: Clause) -> tuple[Voice, Speaker]:
        speaker, head = self.turn.speaker, clause.head
        after = low_at(clause.words, clause.subject + 1)
        if head == "i" or (head, after) == ("me", "and"):
            return "self", speaker
        if head in ("we", "our") or (head, after) == ("let", "us"):
            return "we", speaker
        if head == "my" or (self.is_note and head.endswith("'s")):
            return "kin", speaker
        if is_command(clause):
            return "request", self.addressee or speaker
        is_name = head not in lex.FUNCTION_WORDS and head not in lex.TIME_WORDS and after != "and"
        if head in self.peers and is_name and clause.verb is not None and clause.verb <= clause.subject + 2:
            return "peer", self.peers[head]
        return ("self" if self.is_note and self._names_owner(clause) else "other"), speaker

    def _names_owner(self, clause: Clause) -> bool:
        subject = [word for word in clause.words[clause.subject : clause.verb] if not lex.is_adverb(word.low)]
        titles = ("the", "user", "customer", "he", "she", "they", NAME, *self.turn.speaker.name.lower().split())
        return clause.verb is not None and all(word.low in titles or word.text.istitle() for word in subject)

    def _wording(self, clause: Clause, voice: Voice, cues: frozenset[str], *, is_vague: bool) -> tuple[str, bool]:
        """The clause in the third person if that is safe, or else as typed; and whether it is to be quoted."""
        words = rewriting.without_fillers(clause.words)
        others = _OTHER_PEOPLE.intersection(word.low for word in words)
        is_personal = "personal" in cues
        if rewriting.quotes_someone(words):
            return self._as_typed(clause), not self.is_note or clause.head in lex.FIRST_PERSON
        if clause.verb is None or voice == "request" or is_vague or "garbled" in cues:
            return self._as_typed(clause), not self.is_note or voice == "request" or is_personal
        if is_personal and (not others or (others == {"our"} and voice == "self" and not is_team(self.room))):
            return _spelt(rewriting.third_person(words, NAME)), False
        if not others and (self.is_note or voice == "peer"):
            return _spelt(words), False
        is_business = voice == "peer" or (clause.head == "we" and not cues.isdisjoint(("work", "decision")))
        if is_business and is_team(self.room) and not is_personal and "listener" not in cues:
            return _spelt(rewriting.as_group(words)), False
        return self._as_typed(clause), True

    def _as_typed(self, clause: Clause) -> str:
        if any(word.start < 0 for word in clause.words):
            return _spelt(clause.words)
        return self.turn.text[slice(*_span(clause))]


def _lacks_subject(words: list[Word]) -> bool:
    """As in the note "Prefers dark mode"."""
    first = words[skip_adverbs(words, 0) % len(words)].low
    # Were the first word a plural noun, its verb could not be a singular such as the "replies" of "short replies".
    agreeing = [words[0], *(word for word in words[1:] if word.low not in lex.BASE_FORMS)]
    is_verb = first in ("is", "has", "does", "was") or (first in lex.BASE_FORMS and not has_later_verb(agreeing, 0))
    return is_verb and words[-1].low != "?"


def _as_first_person(clause: Clause, voice: Voice) -> list[Word]:
    """With "I" for a named subject, so that one table of phrases serves "I live in" and "Dana lives in"."""
    words, opening = clause.words, clause.words[: clause.subject]
    if voice == "kin":
        return implied("my") + words[clause.subject + 1 :] + opening
    if voice not in ("self", "peer"):
        return words
    if clause.head in ("i", "me") or clause.verb is None:
        return words[clause.subject :] + opening
    adverbs = [word for word in words[clause.subject + 1 : clause.verb] if lex.is_adverb(word.low)]
    return implied("I") + adverbs + words[clause.verb :] + opening


def _shape(clause: Clause) -> set[str]:
    """The cues that come from grammar, not from phrases."""
    lows = [word.low for word in clause.words]
    after = _after_verb(clause)
    found = {
        "listener": not lex.SECOND_PERSON.isdisjoint(lows),
        "personal": not lex.FIRST_PERSON.isdisjoint(lows),
        "fragment": clause.verb is None,
        "plain": _is_plain(clause),
        "named": clause.subject == 0 and _opens_with_name(clause),
        "progressive": clause.main_verb in lex.BE and after.endswith("ing") and after not in lex.EMPTY_WORDS,
    }
    return {cue for cue, holds in found.items() if holds}


def _is_plain(clause: Clause) -> bool:
    """A short, general truth about the speaker: "I keep bees", "I am a potter"."""
    if clause.head != "i" or clause.verb is None or clause.subject or len(clause.words) > _LONGEST_PLAIN:
        return False
    verb, rest = clause.main_verb, [word.low for word in clause.words[clause.verb + 1 :]]
    if verb == "am":
        return len(rest) > 1 and rest[0] in ("a", "an") and all(map(lex.is_content, rest[1:]))
    is_general = verb in lex.VERBS and verb not in lex.REPORTING and verb not in ("need", "want", "get", "miss")
    return is_general and not lex.is_past(verb) and bool(rest) and lex.is_content(rest[0])


def _opens_with_name(clause: Clause) -> bool:
    """Every sentence opens with a capital, so only a short subject with a singular verb is taken for a name."""
    first = clause.words[0]
    is_singular = clause.main_verb.endswith("s") and not first.low.removesuffix("'s").endswith("s")
    return first.text[0].isupper() and lex.is_content(first.low) and is_singular and (clause.verb or 0) < 3


def _traits(clause: Clause) -> list[str]:
    words, verb = clause.words, clause.verb or 0
    lows = [word.low for word in words]
    shapes = [word.low if word.low in lex.FUNCTION_WORDS else _word_class(word) for word in words]
    return [
        *lows,
        f"opens {lows[:2]}",
        f"opens {lows[:3]}",
        f"verb {lows[verb]}",
        f"verb {lows[verb]} {shapes[verb + 1 : verb + 2]}",
        f"predicate {shapes[verb : verb + 3]}",
        f"ends {shapes[-1]}",
        f"ends {shapes[-2:]}",
        f"before {min(verb, 4)}",
        *(f"longer than {n}" for n in (3, 5, 8, 12, 18, 26) if len(words) > n),
        *(f"{n} {shape}" for shape in _CLASSES for n in range(min(shapes[1:].count(shape), 4))),
    ]


def _word_class(word: Word) -> str:
    if word.low[-1].isdigit():
        return "number"
    if word.low in lex.EMPTY_WORDS or word.low in lex.TIME_WORDS:
        return "empty" if word.low in lex.EMPTY_WORDS else "time"
    return "name" if word.text[0].isupper() else "content" if lex.is_content(word.low) else "other"


def _has_time(words: list[Word]) -> bool:
    return any(word.low in lex.TIME_WORDS for word in words)


def _sentence(text: str) -> str:
    first = 1 + text.startswith("[")
    is_closed = text.endswith((".”", '."'))
    return f"{text[:first].upper()}{text[first:]}{'' if is_closed else '.'}"


def _spelt(words: list[Word]) -> str:
    return joined(words).replace(" can not ", " cannot ")


def _span(clause: Clause) -> Span:
    typed = [word for word in clause.words if word.start >= 0]
    return min(word.start for word in typed), max(word.end for word in typed)


def _after_verb(clause: Clause) -> str:
    return low_at(clause.words, skip_adverbs(clause.words, (clause.verb or 0) + 1))


def _tense(clause: Clause, cues: frozenset[str]) -> Tense:
    verb, after = clause.main_verb, _after_verb(clause)
    if not cues.isdisjoint(("arranged", "moved", "demand")):
        return "future"
    is_perfect = verb in ("have", "has") and (lex.is_past(after) or after in lex.PARTICIPLES)
    if lex.is_past(verb) or is_perfect:
        return "past"
    return "future" if "future" in cues or "intent" in cues else "present"
