"""Keeps of an LLM's proposals only what the messages that they cite bear out."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

import rjieba

from threadkeep.extract.profiles import HEADINGS
from threadkeep.extract.prompts import Proposal, ProposedClaim, usable_text
from threadkeep.language.dates import find_dates
from threadkeep.language.words import language_of, terms
from threadkeep.model.claims import Claim, Episode, Room, Turn

MOST_CLAIMS = 12
LONGEST_TITLE, LONGEST_CLAIM, LONGEST_EPISODE = 150, 400, 1500
SHARED_WORDS = 0.4  # of an episode's, which the messages must hold too

_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_WORD = re.compile(r"[^\W\d_]+")
_NAME_TAGS = ("nr", "ns", "nt", "nz")  # jieba's for people, places, organisations and other names


class _Evidence:
    """The words, numbers and days of some messages."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        self._said = turns[-1].time.date()
        self.text = "\n".join(f"{turn.speaker.name}\n{usable_text(turn)}" for turn in turns)
        self.terms = set(terms(self.text))
        self._numbers = set(_NUMBER.findall(self.text))
        self.days = {turn.time.date() for turn in turns}
        for turn in turns:
            for found in find_dates(usable_text(turn), turn.time.date()):
                self.days |= {found.start, found.end}

    def holds(self, text: str) -> bool:
        for found in reversed(find_dates(text, self._said)):
            if not any(found.start <= day <= found.end for day in self.days):
                return False
            text = f"{text[: found.span[0]]} {text[found.span[1] :]}"
        names = [word for word in _WORD.findall(text) if word[0].isupper()]
        chinese_names = [word for word, tag in rjieba.tag(text) if tag.startswith(_NAME_TAGS)]
        return (
            self._numbers.issuperset(_NUMBER.findall(text))
            and self.terms.issuperset(terms(" ".join(names)))
            and all(name in self.text for name in chinese_names)
        )


def episode_of(proposal: Proposal, turns: Sequence[Turn]) -> Episode | None:
    title, text, evidence = proposal.title.strip(), proposal.episode.strip(), _Evidence(turns)
    words = set(terms(text))
    fits = 0 < len(title) <= LONGEST_TITLE and 0 < len(text) <= LONGEST_EPISODE and len(words) > 3
    on_topic = len(words & evidence.terms) >= SHARED_WORDS * len(words)
    if fits and on_topic and language_of(text) == language_of(evidence.text) and evidence.holds(f"{title}\n{text}"):
        return Episode(title, text)
    return None


def claims_of(proposal: Proposal, turns: Sequence[Turn], room: Room) -> list[tuple[list[int], Claim]]:
    """Each with the positions of the turns that it cites. Its span is in the first of them."""
    grounded = []
    for proposed in proposal.claims[:MOST_CLAIMS]:
        cited = list(dict.fromkeys(number - 1 for number in proposed.messages))
        if cited and all(0 <= position < len(turns) for position in cited):
            with suppress(ValueError):  # a day that is no date
                claim = _claim(proposed, [turns[position] for position in cited], turns, room)
                grounded += [(cited, claim)] if claim else []
    return grounded


def _claim(proposed: ProposedClaim, cited: Sequence[Turn], cell: Sequence[Turn], room: Room) -> Claim | None:
    people = list(dict.fromkeys(turn.speaker for turn in cell))
    text, quote, source = proposed.text.strip(), proposed.quote.strip(), cited[0]
    start, end = (date.fromisoformat(day) if day else None for day in (proposed.start, proposed.end))
    if not 0 <= proposed.subject <= len(people) or proposed.aspect not in (None, *HEADINGS):
        return None
    subject = people[proposed.subject - 1] if proposed.subject else None
    if source.speaker.assistant or (room.scene == "assistant" and subject != source.speaker):
        return None
    evidence, offset = _Evidence(cited), usable_text(source).find(quote)
    names_its_subject = subject is None or not set(terms(subject.name)).isdisjoint(terms(text))
    quoted = offset >= 0 and terms(quote) and source.text.startswith(quote, offset)
    dated = evidence.days.issuperset(filter(None, (start, end))) and not (start and end and end < start)
    if not (quoted and dated and names_its_subject and 0 < len(text) <= LONGEST_CLAIM and evidence.holds(text)):
        return None
    if subject and (subject.assistant or evidence.terms.isdisjoint(terms(subject.name))):
        return None
    start = start or (source.time.date() if proposed.kind == "foresight" else end)
    end = end or (None if proposed.kind == "foresight" else start)
    span, about = (offset, offset + len(quote)), subject.id if subject else None
    return Claim(proposed.kind, span, text, about, proposed.category, proposed.aspect, start, end)
