"""The interface between a language's grammar and the rest of extraction.

To add a language, make a package with a `cues.toml` and a `remarks` module that satisfies `Grammar`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal, Protocol

from threadkeep.extract.phrasebook import Phrasebook
from threadkeep.language.dates import DateMention, find_dates, word_date
from threadkeep.language.sentences import sentences
from threadkeep.language.words import Language
from threadkeep.model.claims import Room, Span, Speaker, Turn, overlap

# Whom a clause is about: "I", "my sister", "we", a named participant, whoever is told to act, or anything else.
Voice = Literal["self", "kin", "we", "peer", "request", "other"]
Tense = Literal["past", "present", "future"]

# Stands for the speaker until the dates have been read, since they may be called June.
NAME = "\ue000"

_LONGEST_WAIT = timedelta(hours=12)  # between a question and its answer
_LONGEST_QUESTION = 200


@dataclass(frozen=True, slots=True)
class Remark:
    """One clause that states something. Whether it is worth keeping, and as what, is decided elsewhere."""

    span: Span
    text: str  # reworded to stand alone, or quoted with attribution
    voice: Voice
    subject: Speaker
    cues: frozenset[str] = frozenset()
    tense: Tense = "present"
    dates: Sequence[DateMention] = ()
    vague: bool = False  # it leans on something said elsewhere: "I loved it"
    traits: Sequence[str] = ()  # its words and their pattern, in a language that has a fitted scorer
    premise: "Remark | None" = None  # what it takes for granted, which may be kept where the remark itself is not

    def has(self, *cues: str) -> bool:
        """Whether it has any of them."""
        return not self.cues.isdisjoint(cues)

    @property
    def periods(self) -> list[DateMention]:
        return [mention for mention in self.dates if mention.role != "recurring"]


class Grammar(Protocol):
    def remarks(self, turn: Turn, room: Room, sentences: Sequence[Span]) -> Iterator[Remark]:
        """The statements in these sentences, in order and without overlap. Questions and suppositions are left out."""

    def with_subject(self, rest: str, sentence: str) -> str:
        """What is left of a sentence that lost its first clause, with that clause's subject if it needs one."""

    def cues_of(self, text: str, span: Span | None = None) -> frozenset[str]:
        """What the language's phrasebook finds in a text, or in that part of it."""

    def phrasebook(self) -> Phrasebook: ...


def is_team(room: Room) -> bool:
    """Among three or more people, "we" is taken to be the group. Between two it is as often the speaker's family."""
    return room.scene == "group_chat" and sum(not speaker.assistant for speaker in room.speakers) > 2


def peers(turn: Turn, room: Room) -> dict[str, Speaker]:
    """The other people in a group chat, by their names and given names in lower case. A shared name means nobody."""
    if room.scene != "group_chat":
        return {}
    bearers: dict[str, list[Speaker]] = {}
    text = turn.text.lower()
    for speaker in room.speakers:
        name = speaker.name.lower()
        for form in {name, name.partition(" ")[0]}:
            if form and form in text:
                bearers.setdefault(form, []).append(speaker)
    return {
        name: first
        for name, (first, *others) in bearers.items()
        if not others and not first.assistant and first.id != turn.speaker.id
    }


def last_sentence(turn: Turn, room: Room) -> Span | None:
    """Where the message before this one ends, if somebody else sent it and it may be borrowed from."""
    previous = turn.previous
    if previous is None or previous.speaker.id == turn.speaker.id or turn.time - previous.time > _LONGEST_WAIT:
        return None
    if turn.replies_to and previous.message_id not in turn.replies_to:
        return None
    offset = max(0, len(previous.text) - _LONGEST_QUESTION)
    found = sentences(previous.text[offset:])
    if len(found) <= bool(offset):
        return None
    span = (offset + found[-1][0], offset + found[-1][1])
    sentence = previous.text[slice(*span)].lower().lstrip("@")
    others = (speaker for speaker in room.speakers if speaker.id != turn.speaker.id and speaker.name.strip())
    is_for_another = is_team(room) and any(sentence.startswith(other.name.lower().split()[0]) for other in others)
    return None if is_for_another or any(overlap(span, other) for other in previous.rejected) else span


def dates_in(text: str, turn: Turn, cues: frozenset[str], tense: Tense, language: Language) -> list[DateMention]:
    """A birthday comes every year, so it keeps its wording."""
    if "anniversary" in cues:
        return []
    return find_dates(text, turn.time.date(), None if tense == "present" else tense, language)


def with_dates(text: str, dates: Sequence[DateMention], language: Language, *, quoted: bool) -> str:
    """Each relative date replaced by the days that it meant. In a quotation, square brackets own up to that."""
    for date in reversed(dates):
        start, end = date.span
        if date.relative and date.role != "recurring":
            wording = word_date(date, language)
            text = text[:start] + (f"[{wording}]" if quoted else wording) + text[end:]
    return text
