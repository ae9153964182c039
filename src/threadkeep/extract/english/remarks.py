"""The statements that an English message makes."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path

from threadkeep.extract.english import answers, rewriting
from threadkeep.extract.english import lexicon as lex
from threadkeep.extract.english.clauses import Clause, is_command, parse, skip_adverbs, split
from threadkeep.extract.english.references import Cast, is_vague
from threadkeep.extract.english.tokens import Word, implied, joined, low_at, tokenise
from threadkeep.extract.phrasebook import Phrasebook
from threadkeep.extract.remarks import NAME, Remark, Tense, Voice, is_team, last_sentence, peers, with_dates
from threadkeep.language.dates import find_dates
from threadkeep.model.claims import Room, Span, Speaker, Turn, overlap

_LEMMAS = {"am": "be", "is": "be", "are": "be", "has": "have", "does": "do", "an": "a"}
_UNHEEDED = lex.FILLERS | {"still", "also", "very", "so", "quite", "already", "finally", "both", "strongly"}
_OTHER_PEOPLE = lex.PLURAL_FIRST_PERSON | lex.SECOND_PERSON


def remarks(turn: Turn, room: Room, sentences: Sequence[Span]) -> Iterator[Remark]:
    return _Reader(turn, room).read(sentences)


def with_subject(rest: str, sentence: str) -> str:
    start = sentence.rfind(rest.partition(" and ")[0])
    clause = next((clause for clause in split(tokenise(sentence)) if _span(clause)[1] > start), None)
    lent = [] if clause is None else list(takewhile(lambda word: word.start < 0, clause.words))
    text = f"{joined(lent)} {rest}".lstrip()
    return text[:1].upper() + text[1:]


def _quotation(name: str, words: str) -> str:
    stop = "" if words.endswith((".", "!", "?")) else "."
    return f"{_as_opening(name)} said: “{words[:1].upper()}{words[1:]}{stop}”"


def cues_of(text: str) -> frozenset[str]:
    return _cues(tokenise(text))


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


class _Reader:
    def __init__(self, turn: Turn, room: Room) -> None:
        self.turn = turn
        self.is_note = room.scene is None
        self.is_team = is_team(room)
        self.peers = peers(turn, room)
        self.cast = Cast(_kin())
        self.addressee: Speaker | None = None

    def read(self, sentences: Sequence[Span]) -> Iterator[Remark]:
        for number, span in enumerate(sentences):
            words = self._without_address(tokenise(self.turn.text, *span))
            if self.is_note and words and words[0].low in lex.BASE_FORMS and parse(words).verb is None:
                words = implied(NAME) + [words[0].reworded(words[0].low), *words[1:]]  # "Prefers dark mode"
            clauses = list(split(words))
            if number == 0 and words and (answer := self._answer(words)):
                clauses = [answer, *(clause for clause in clauses if _span(clause)[0] >= _span(answer)[1])]
            for clause in clauses:
                if not clause.asked and not any(overlap(_span(clause), other) for other in self.turn.rejected):
                    yield self._remark(self.cast.resolve(clause))
                    self.cast.note(clause.words, ("my", "our", "have", "got", "adopted"))

    def _without_address(self, words: list[Word]) -> list[Word]:
        """Drops the "Dana," of "Thanks, Dana, I will", and remembers who is spoken to."""
        self.addressee = None
        kept: list[Word] = []
        for position, word in enumerate(words):
            peer = self._called(word)
            before, after = low_at(words, position - 1), low_at(words, position + 1)
            opens = not before.isalnum() or before in lex.INTERJECTIONS
            if peer and opens and (not after.isalnum() or word.low[0] == "@" or after == "please"):
                self.addressee = peer
            else:
                kept.append(word)
        return kept

    def _called(self, word: Word) -> Speaker | None:
        return self.peers.get(word.low.removeprefix("@"))

    def _answer(self, reply: list[Word]) -> Clause | None:
        previous = self.turn.previous
        span = last_sentence(self.turn)
        if previous is None or span is None:
            return None
        asked = [clause for clause in split(tokenise(previous.text, *span)) if clause.asked]
        if len(asked) != 1 or _is_for_another(asked[0], previous.text[slice(*span)], self.turn.speaker, self.is_team):
            return None
        self.cast.note(asked[0].words, ("your",))
        question = asked[0]
        if low_at(question.words, len(question.words) - 2) == ",":  # it ends with a name
            question = parse(question.words[:-2])
        return answers.spelt_out(question, reply, previous.speaker.name)

    def _remark(self, clause: Clause) -> Remark:
        voice, subject = self._voice(clause)
        cues = _cues(self._as_first_person(clause) if voice in ("self", "peer") else clause.words)
        tense = _tense(clause, cues)
        text, quoted = self._wording(clause, voice, cues)
        dates = find_dates(text, self.turn.time.date(), None if tense == "present" else tense)
        text = with_dates(text, dates, "en", quoted=quoted)
        name = self.turn.speaker.name
        text = _quotation(name, text) if quoted else f"{text[:1].upper()}{text[1:]}.".replace(NAME, _as_opening(name))
        lows = [word.low for word in clause.words]
        if not lex.SECOND_PERSON.isdisjoint(lows):
            cues |= {"listener"}
        if not lex.FIRST_PERSON.isdisjoint(lows):
            cues |= {"personal"}
        if clause.verb is None:
            cues |= {"fragment"}
        elif clause.main_verb in lex.BE and _after_verb(clause).endswith("ing"):
            cues |= {"progressive"}
        return Remark(_span(clause), text, voice, subject, cues, tense, dates, is_vague(clause), lows)

    def _voice(self, clause: Clause) -> tuple[Voice, Speaker]:
        speaker, head = self.turn.speaker, clause.head
        after = low_at(clause.words, clause.subject + 1)
        if head == "i" or (head, after) == ("me", "and"):
            return "self", speaker
        if head == "we" or (head, after) == ("let", "us"):
            return "we", speaker
        if head == "my" or (self.is_note and head.endswith("'s")):
            return "kin", speaker
        if is_command(clause):
            return "request", self.addressee or speaker
        if head in self.peers and clause.verb is not None and head not in lex.FUNCTION_WORDS and after != "and":
            return "peer", self.peers[head]
        return ("self" if self.is_note and self._names_owner(clause) else "other"), speaker

    def _names_owner(self, clause: Clause) -> bool:
        subject = [word for word in clause.words[clause.subject : clause.verb] if not lex.is_adverb(word.low)]
        titles = ("the", "user", "customer", "he", "she", "they", NAME, *self.turn.speaker.name.lower().split())
        return clause.verb is not None and all(word.low in titles or word.text.istitle() for word in subject)

    def _as_first_person(self, clause: Clause) -> list[Word]:
        """With "I" for a named subject, so that one table of phrases serves "I live in" and "Dana lives in"."""
        words = clause.words[clause.subject :]
        if clause.head in ("i", "me") or clause.verb is None:
            return words + clause.words[: clause.subject]
        adverbs = [word for word in clause.words[clause.subject + 1 : clause.verb] if lex.is_adverb(word.low)]
        return implied("I") + adverbs + clause.words[clause.verb :] + clause.words[: clause.subject]

    def _wording(self, clause: Clause, voice: Voice, cues: frozenset[str]) -> tuple[str, bool]:
        """The clause in the third person if that is safe, or else as typed; and whether it is to be quoted."""
        words = rewriting.without_fillers(clause.words)
        lows = {word.low for word in words}
        is_personal = not lex.FIRST_PERSON.isdisjoint(lows)
        others = lows & _OTHER_PEOPLE
        if clause.verb is None or voice == "request" or not lows.isdisjoint('"“'):
            return self._as_typed(clause), not self.is_note or voice == "request" or is_personal
        if is_personal and (not others or (others == {"our"} and voice == "self")):
            return _spelt(rewriting.third_person(words, NAME)), False
        if self.is_team and clause.head == "we" and not is_personal and others <= lex.PLURAL_FIRST_PERSON:
            if "work" in cues or "decision" in cues:
                return _spelt(rewriting.as_group(words)), False
        if not others and (self.is_note or voice == "peer"):
            return _spelt(words), False
        return self._as_typed(clause), True

    def _as_typed(self, clause: Clause) -> str:
        words = clause.words
        if any(word.start < 0 for word in words):
            return _spelt(words)
        return self.turn.text[slice(*_span(clause))]


def _is_for_another(question: Clause, sentence: str, speaker: Speaker, is_team: bool) -> bool:
    """In a group, a question that opens with "Dana," is not Ben's to answer."""
    opening = sentence.partition(",")[0]
    is_name = opening.startswith("@") or (opening.isalpha() and opening.lower() not in lex.INTERJECTIONS)
    return is_team and is_name and opening.lstrip("@").split()[0].lower() not in speaker.name.lower()


def _spelt(words: list[Word]) -> str:
    return joined(words).replace(" can not ", " cannot ")


def _span(clause: Clause) -> Span:
    typed = [word for word in clause.words if word.start >= 0]
    return min(word.start for word in typed), max(word.end for word in typed)


def _after_verb(clause: Clause) -> str:
    return low_at(clause.words, skip_adverbs(clause.words, (clause.verb or 0) + 1))


def _tense(clause: Clause, cues: frozenset[str]) -> Tense:
    verb, after = clause.main_verb, _after_verb(clause)
    if "arranged" in cues or "moved" in cues:
        return "future"
    if lex.is_past(verb) or (verb == "have" or verb == "has") and (lex.is_past(after) or after in lex.PARTICIPLES):
        return "past"
    return "future" if "future" in cues or "intent" in cues else "present"
