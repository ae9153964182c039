"""A MemCell's title and short account: who talked about what, and its highlights in reported speech."""

import re
from collections.abc import Sequence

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
_TOPIC_LINES = 12
_OPENING = 20  # characters
_PAUSE = re.compile(r"[,;:] | [-–—] |[，；：—]")


def write_episode(turns: Sequence[Turn], vectors: Vectors, claims: Sequence[Sequence[Claim]], room: Room) -> Episode:
    """`claims[i]` are those of `turns[i]`. In a language with no narrator, the account is quotations alone."""
    return _Writer(turns, vectors, claims, room).episode()


class _Writer:
    def __init__(self, turns: Sequence[Turn], vectors: Vectors, claims: Sequence[Sequence[Claim]], room: Room) -> None:
        self._turns, self._room = turns, room
        self._language = language_of(" ".join(turn.text[:200] for turn in turns))
        self._narrator = NARRATORS.get(self._language, NARRATORS["en"])
        self._speakers = sorted(dict.fromkeys(turn.speaker for turn in turns), key=lambda speaker: speaker.assistant)
        self._people = frozenset(terms(" ".join(speaker.name for speaker in room.speakers)))
        self._lines = list(highlights.read_lines(turns, claims, self._narrator, self._people))
        self._spread = highlights.spread_of(self._lines)
        highlights.weigh(self._lines, self._spread, vectors, self._narrator)
        self._chosen = highlights.choose(self._lines)
        self._context = "\n".join(line.words for line in self._lines)

    def episode(self) -> Episode:
        narrator, first, last = self._narrator, self._turns[0].time.date(), self._turns[-1].time.date()
        if self._language not in NARRATORS and self._chosen:
            title = _shorten(self._chosen[0].words, narrator.TITLE_LENGTH)
            return Episode(title, narrator.join([self._quote(line) for line in self._chosen]))
        names, about = self._names(), self._topics()
        account = [narrator.introduce(names, first, last, about), *map(self._tell, self._chosen)]
        return Episode(self._title(about) or narrator.small_talk(names, first), narrator.join(account))

    def _names(self) -> list[str]:
        names = [self._narrator.call(speaker.name) for speaker in self._speakers]
        return names if len(names) <= _NAMES else [*names[: _NAMES - 1], self._narrator.others(len(names) - _NAMES + 1)]

    def _topics(self) -> list[str]:
        """Up to two phrases: ones that the talk comes back to, or compounds that its highlights name."""
        scores: dict[str, float] = {}
        words: dict[str, frozenset[str]] = {}
        for line in sorted(self._lines, key=lambda line: -line.worth - (line in self._chosen))[:_TOPIC_LINES]:
            for phrase in self._narrator.topics(line.words) if line.worth else ():
                found = words[phrase] = frozenset(terms(phrase))
                if found and found.isdisjoint(self._people):
                    scores[phrase] = max(scores.get(phrase, 0) + 0.3, self._salience(phrase, found, line))
        about: list[str] = []
        for phrase, score in sorted(scores.items(), key=lambda scored: -scored[1]):
            is_new = all(words[phrase].isdisjoint(words[other]) for other in about)
            if len(about) < 2 and score >= 1.8 + 0.5 * len(about) and is_new:
                about.append(phrase)
        return about

    def _salience(self, phrase: str, words: frozenset[str], line: Line) -> float:
        echoes = [min(self._spread[term] - 1, 3) for term in words]
        is_compound = len(words) > 1 and len(phrase) > 3
        prominence = (line in self._chosen) + 0.7 * (line is self._chosen[0]) - 1.5 * line.turn.speaker.assistant
        return 0.8 * max(echoes) + 0.3 * min(echoes) + is_compound * (0.6 + 0.3 * min(len(words), 3)) + prominence

    def _title(self, about: Sequence[str]) -> str | None:
        """What an assistant was asked, a decision, or a line about the main topic; or else the topics alone."""
        topic = frozenset(terms(about[0] if about else ""))
        is_specific = len(about) > 1 or len(topic) > 1
        said = [line for line in self._chosen if line.worth > 0 and not line.turn.speaker.assistant]
        has_assistant = any(speaker.assistant for speaker in self._speakers)

        def rank(line: Line) -> tuple[bool, bool, bool]:
            return has_assistant and line is said[0], line.decides, bool(topic) and topic <= line.terms

        for line in sorted(said, key=lambda line: (rank(line), line.worth), reverse=True):
            words = self._headline(line)
            if words and (any(rank(line)[:2]) or not is_specific or topic <= set(terms(words))):
                return _capital(words.rstrip(".。"))
        if about:
            return self._narrator.title(about)
        if not said:
            return None
        words = said[0].words
        if self._narrator.FIRST_PERSON.search(words) or self._narrator.SECOND_PERSON.search(words):
            words = self._narrator.join([self._tell(said[0])])
        is_plain = len(words) <= self._narrator.TITLE_LENGTH and not words.endswith("”")
        return _capital(words.rstrip(".。")) if is_plain else None

    def _headline(self, line: Line) -> str | None:
        options = None if line.leans else self._narrator.headline(self._retold(line)), self._claimed(line)
        return next((words for words in options if words and len(words) <= self._narrator.TITLE_LENGTH), None)

    def _tell(self, line: Line) -> str:
        fits = len(line.words) <= self._narrator.SENTENCE_LENGTH and language_of(line.words) == self._language
        return self._claimed(line) or (fits and self._narrator.report(self._retold(line))) or self._quote(line)

    def _claimed(self, line: Line) -> str | None:
        """The line's claim, if that is no quotation and opens with its subject."""
        claim, speaker = line.claim, line.turn.speaker
        if claim is None or "“" in claim.text or len(claim.text) > 1.5 * self._narrator.SENTENCE_LENGTH:
            return None
        is_named = claim.subject == speaker.id and claim.text.lower().startswith(speaker.name.lower())
        if is_named:
            return self._narrator.call(speaker.name) + claim.text[len(speaker.name) :]
        return claim.text if claim.subject is None else None

    def _retold(self, line: Line) -> Saying:
        """The account opens with its day, so a date that takes any guessing keeps its words."""
        today, language = line.turn.time.date(), self._language
        past = find_dates(line.words, today, "past", language)
        future = find_dates(line.words, today, "future", language) if past else []
        sure = [found for found in past if found in future and found.role != "duration" and found.start != today]
        return self._saying(line, with_dates(line.words, sure, language, quoted=False))

    def _quote(self, line: Line) -> str:
        return self._narrator.quote(self._saying(line, _shorten(line.words, self._narrator.SENTENCE_LENGTH)))

    def _saying(self, line: Line, words: str) -> Saying:
        speaker, call = line.turn.speaker, self._narrator.call
        others = [other for other in self._room.speakers if other.id != speaker.id]
        listener = call(others[0].name) if len(others) == 1 else None
        return Saying(call(speaker.name), words, listener, self._context, self._manner(line), speaker.assistant)

    def _manner(self, line: Line) -> Manner:
        if line.asks or line.decides:
            return "asks" if line.asks else "decides"
        before = self._chosen[max(self._chosen.index(line) - 1, 0)]
        if before is not line and before.turn.speaker == line.turn.speaker:
            return "adds"
        is_direct = line.turn.speaker.assistant or line.place[1] < _OPENING or line.terms & before.terms
        return "replies" if is_direct and highlights.answers(line, before) else "says"


def _capital(words: str) -> str:
    """Spares a name such as "iPhone"."""
    return words[0].upper() + words[1:] if words[:2].islower() else words


def _shorten(words: str, length: int) -> str:
    """At a pause if there is one, and marked as cut, since what is left out may qualify what stays."""
    if len(words) <= length:
        return words
    pauses = [pause.start() for pause in _PAUSE.finditer(words, length // 2, length)]
    space = words.rfind(" ", length // 2, length)
    return words[: pauses[-1] if pauses else space if space > 0 else length] + "…"
