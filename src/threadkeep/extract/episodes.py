"""A MemCell's title and short account: who talked about what, and those of its highlights that stand alone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from threadkeep.extract import highlights
from threadkeep.extract.highlights import Line
from threadkeep.extract.narration import NARRATORS
from threadkeep.extract.remarks import with_dates
from threadkeep.extract.saying import Manner, Saying
from threadkeep.language.dates import find_dates
from threadkeep.language.vectors import Vectors
from threadkeep.language.words import language_of, terms
from threadkeep.model.claims import Claim, Episode, Room, Turn

_NAMES = 5
_CANDIDATES = 8
_OUTLINED = 3000  # characters
_OPENING = 20  # characters
_ASIDE = re.compile("[“,;:]")
_POINT = re.compile(r"^(?:#+ \d\. (?:\*\*)?|\d\. \*\*)([^*:：(\n“\"`]{4,50})(?=\*\*|[:：]|$)", re.MULTILINE)
_FIGURE_OR_LABEL = re.compile(r"\d|: ")
_NESTED = re.compile('[(（"“：]|^[Ii]f |如果')  # its clauses can't be taken apart
_QUOTED = re.compile('["“]([^"“”]*)["”]')
_PAUSE = re.compile(
    r"[,;:] (?!\d)| [-–—] |[，；：—]| (?=(?:and|but|so|because|like|in|at|by|for|with|after|about|from) )"
)


def write_episode(turns: Sequence[Turn], vectors: Vectors, claims: Sequence[Sequence[Claim]], room: Room) -> Episode:
    """`claims[i]` are those of `turns[i]`. In a language with no narrator, the account is quotations alone."""
    return _Writer(turns, vectors, claims, room).episode()


class _Writer:
    def __init__(self, turns: Sequence[Turn], vectors: Vectors, claims: Sequence[Sequence[Claim]], room: Room) -> None:
        self._turns, self._room = turns, room
        self._language = language_of(" ".join(turn.text[:200] for turn in turns))
        self._narrator = NARRATORS.get(self._language, NARRATORS["en"])
        self._speakers = sorted(dict.fromkeys(turn.speaker for turn in turns), key=lambda speaker: speaker.assistant)
        self._has_assistant = any(speaker.assistant for speaker in self._speakers)
        self._is_pair = len(room.speakers) == 2 and not any(speaker.assistant for speaker in room.speakers)
        self._people = frozenset(terms(" ".join(speaker.name for speaker in room.speakers)))
        self._lines = list(highlights.read_lines([_lead(turn) for turn in turns], claims, self._narrator, self._people))
        for line in self._lines:
            line.leans &= not self._claimed(line)  # a claim has its pronouns resolved
        self._spread = highlights.spread_of(self._lines)
        highlights.weigh(self._lines, self._spread, vectors, self._narrator)
        self._sound = self._sound_lines() if self._language in NARRATORS else self._lines
        self._chosen = highlights.choose(self._sound or self._best_line() or self._lines)
        self._sayings = {line.place: self._retold(line) for line in self._chosen}

    def episode(self) -> Episode:
        narrator, first, last = self._narrator, self._turns[0].time.date(), self._turns[-1].time.date()
        if self._language not in NARRATORS and self._chosen:
            title = _shorten(self._chosen[0].words, narrator.TITLE_LENGTH)
            return Episode(title, narrator.join([self._quote(line) for line in self._chosen]))
        names, about = self._names(), self._topics()
        told = [self._tell(line) for line in self._chosen]
        if outlined := self._outline():
            told = [*told[:1], outlined, *told[1:2]]
        account = narrator.join([narrator.introduce(names, first, last, about), *told])
        return Episode(self._title(about) or narrator.small_talk(names, first), account)

    def _sound_lines(self) -> list[Line]:
        """Lines that stand alone, from the opening message and the best of the rest."""
        best = sorted((line for line in self._lines if line.worth > 0), key=lambda line: -line.worth)
        people = [line for line in best if not line.turn.speaker.assistant]
        opening = min((line.place[0] for line in people), default=0)
        people.sort(key=lambda line: line.place[0] > opening)
        said = list(islice(filter(self._stands, people), _CANDIDATES))
        said += [line for line in best if line.turn.speaker.assistant and self._advises(line, said)]
        for question in [line for line in said if line.asks and not self._has_assistant]:
            if self._echoes(question.terms) + any(highlights.answers(reply, question) for reply in said) < 2:
                said.remove(question)  # nobody took it up
        return sorted(said, key=lambda line: line.place)

    def _best_line(self) -> list[Line]:
        """With any answer to it."""
        said = [line for line in self._lines if line.worth > 0 and not line.turn.speaker.assistant]
        best = max(said, key=lambda line: line.worth, default=None)
        return [line for line in said if best and (line is best or highlights.answers(line, best))]

    def _stands(self, line: Line) -> bool:
        narrator = self._narrator
        if line.decides or self._claimed(line):
            return True
        if line.leans or len(line.terms) < 2 or len(line.words) > narrator.SENTENCE_LENGTH:
            return False
        if not self._has_assistant and not line.claim:
            # Between two people, what is not about the speaker or their topic is nearly always a reaction to the other.
            is_reaction = self._is_pair and not (narrator.FIRST_PERSON.search(line.words) or self._raises(line))
            is_aside = len(line.terms) < 5 and not (self._echoes(line.terms) or _FIGURE_OR_LABEL.search(line.words))
            if is_reaction or is_aside or narrator.SECOND_PERSON.search(line.words):
                return False
        is_status = len(self._room.speakers) > 2 and len(line.terms) > 3 and _FIGURE_OR_LABEL.search(line.words)
        return bool(is_status) or narrator.is_sound(line.words)

    def _raises(self, line: Line) -> bool:
        """Whether its speaker brought up all its words, and the talk comes back to some."""
        before = (other for other in self._lines if other.place < line.place)
        is_own = all(other.turn.speaker == line.turn.speaker or line.terms.isdisjoint(other.terms) for other in before)
        return is_own and len(line.terms) > 2 and self._echoes(line.terms) > 0

    def _echoes(self, words: Iterable[str]) -> int:
        return sum(self._spread[term] > 1 for term in words)

    def _advises(self, line: Line, said: Sequence[Line]) -> bool:
        """A brief answer need not be whole, and a long one often opens by saying the question back."""
        prompts = [other for other in said if highlights.answers(line, other)]
        if not prompts or re.search("：|: ", line.words):
            return False
        if "\n" in self._turns[line.place[0]].text:
            asked = {term for other in self._lines if other.turn is prompts[0].turn for term in other.terms}
            if 3 * len(line.terms & asked) > len(line.terms):
                return False
        elif line.place[1] == 0 and any(other.asks for other in prompts):
            return True
        return len(line.terms) > 2 and self._stands(line)

    def _outline(self) -> str | None:
        """The headings of an assistant's answer to the first highlight, if no sentence of it is told."""
        reply = self._chosen[0].place[0] + 1 if self._chosen else len(self._turns)
        if reply == len(self._turns) or any(line.place[0] <= reply for line in self._chosen[1:]):
            return None
        turn = self._turns[reply]
        if not turn.speaker.assistant or turn.rejected:
            return None
        headings = dict.fromkeys(_POINT.findall(turn.text[:_OUTLINED].partition("```")[0]))
        points = [heading for heading in headings if len(terms(heading)) > 1][:3]
        return self._narrator.outline(self._narrator.call(turn.speaker.name), points) if len(points) > 1 else None

    def _names(self) -> list[str]:
        names = [self._narrator.call(speaker.name) for speaker in self._speakers]
        return names if len(names) <= _NAMES else [*names[: _NAMES - 1], self._narrator.others(len(names) - _NAMES + 1)]

    def _topics(self) -> list[str]:
        """Up to two phrases of the highlights that other messages come back to."""
        uses: dict[str, int] = {}
        for line in self._chosen:
            for phrase in () if line.turn.speaker.assistant else self._narrator.topics(line.words):
                words = frozenset(terms(phrase))
                if words and words.isdisjoint(self._people) and all(words.isdisjoint(terms(other)) for other in uses):
                    uses[phrase] = len({other.place[0] for other in self._lines if words <= other.terms})
        return [phrase for phrase in sorted(uses, key=lambda phrase: -uses[phrase]) if uses[phrase] > 1][:2]

    def _title(self, about: Sequence[str]) -> str | None:
        """The most central of the highlights that fits, since a sentence says more than a phrase and is not misread."""
        said = [line for line in self._chosen if line.worth > 0 and not line.turn.speaker.assistant]
        topic = frozenset(terms(about[0] if about else ""))
        if self._is_pair and not self._sound:  # small talk
            said = [line for line in said if len(line.terms) > 4]
        scores = {self._narrator.title(about): 1.5} if about else {}
        for line in said:
            place = 5 * line.decides + (line is said[0]) * (2 if self._has_assistant else 1.6)
            for words, plainness in self._headlines(line):
                named = set(terms(words)) - self._people
                fullness = 0.4 * min(self._echoes(named), 3) + 0.15 * min(len(named), 5)
                scores.setdefault(_capital(words), place + plainness + fullness + bool(topic and topic <= named))
        return max(scores, key=scores.__getitem__, default=None)

    def _headlines(self, line: Line) -> Iterator[tuple[str, float]]:
        """Each with how plain it is: a quotation counts for less, and one that is cut short for least."""
        narrator, saying, length = self._narrator, self._sayings[line.place], self._narrator.TITLE_LENGTH
        claimed = (self._claimed(line) or "").rstrip(".。")
        if is_claimed := 0 < len(claimed) <= length:
            yield claimed, 0.6
        elif claimed:
            yield _shorten(claimed, length), -0.3
        if len(line.terms) < 3 and not line.decides:
            return
        is_divided = len(saying.words) > length and not _NESTED.search(line.words)
        if is_divided and (task := narrator.headline(saying)) and len(task) <= length:
            yield task, 0.8
        for number, part in enumerate(narrator.CLAUSE_END.split(saying.words) if is_divided else [saying.words]):
            clause = narrator.PADDING.sub("", part).strip().rstrip(".!。！")
            if (not narrator.POINTER.search(clause) and narrator.is_sound(clause)) if is_divided else not line.leans:
                headline = narrator.headline(replace(saying, words=clause))
                if headline and len(headline) <= length:
                    yield headline, 0.8 - 0.2 * number
                elif not is_claimed and clause in line.words and len(clause) <= length:
                    yield _in_quotes(clause), -0.8 * bool(number)
        if len(line.terms) > 4:
            yield _in_quotes(_shorten(line.words.rstrip(".!。！"), length)), -1.2

    def _tell(self, line: Line) -> str:
        fits = len(line.words) <= self._narrator.SENTENCE_LENGTH and language_of(line.words) == self._language
        return self._claimed(line) or (fits and self._narrator.report(self._sayings[line.place])) or self._quote(line)

    def _claimed(self, line: Line) -> str | None:
        """The line's claim, if that opens with its subject and has no quotation or aside."""
        claim, speaker = line.claim, line.turn.speaker
        if claim is None or _ASIDE.search(claim.text) or len(claim.text) > self._narrator.SENTENCE_LENGTH:
            return None
        is_named = claim.subject == speaker.id and claim.text.lower().startswith(speaker.name.lower())
        if is_named:
            return self._narrator.call(speaker.name) + claim.text[len(speaker.name) :]
        return claim.text if claim.subject is None else None

    def _retold(self, line: Line) -> Saying:
        """The account opens with its day, so a date that takes any guessing keeps its words."""
        today, language = line.turn.time.date(), self._language
        past = find_dates(line.words, today, "past", language)
        days = [found for found in past if found.start == found.end != today]
        future = find_dates(line.words, today, "future", language) if days else []
        sure = [found for found in days if found in future]
        return self._saying(line, with_dates(line.words, sure, language, quoted=False))

    def _quote(self, line: Line) -> str:
        words = _QUOTED.sub(r"‘\1’", _shorten(line.words, self._narrator.SENTENCE_LENGTH))
        return self._narrator.quote(self._saying(line, words))

    def _saying(self, line: Line, words: str) -> Saying:
        speaker, call = line.turn.speaker, self._narrator.call
        others = [other for other in self._room.speakers if other.id != speaker.id]
        listener = call(others[0].name) if len(others) == 1 else None
        return Saying(call(speaker.name), words, listener, self._manner(line), speaker.assistant)

    def _manner(self, line: Line) -> Manner:
        if line.asks or line.decides:
            return "asks" if line.asks else "decides"
        before = self._chosen[max(self._chosen.index(line) - 1, 0)]
        if before is not line and before.turn.speaker == line.turn.speaker:
            return "adds"
        is_direct = line.turn.speaker.assistant or line.place[1] < _OPENING or line.terms & before.terms
        return "replies" if is_direct and highlights.answers(line, before) else "says"


def _lead(turn: Turn) -> Turn:
    """What follows an assistant's first paragraph is detail, which can't be told by itself."""
    return replace(turn, text=turn.text.partition("\n")[0]) if turn.speaker.assistant else turn


def _capital(words: str) -> str:
    """Spares a name such as "iPhone"."""
    return words[0].upper() + words[1:] if words[:2].islower() and words.split()[0].isascii() else words


def _in_quotes(words: str) -> str:
    return "“" + _capital(_QUOTED.sub(r"‘\1’", words)) + "”"


def _shorten(words: str, length: int) -> str:
    """At a pause if there is one, and marked as cut, since what is left out may qualify what stays."""
    if len(words) <= length:
        return words
    pauses = [pause.start() for pause in _PAUSE.finditer(words, length // 3, length)]
    space = words.rfind(" ", length // 2, length)
    return words[: pauses[-1] if pauses else space if space > 0 else length] + "…"
