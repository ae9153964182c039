"""The machinery under each language's date rules: phrases that name a period, narrow one, or join two."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import NamedTuple, TypeVar

from threadkeep.language.periods import DAY, Cycle, Evidence, Grain, Now, Part, Period, Role
from threadkeep.model.claims import Span

Match = re.Match[str]
Atom = Callable[[Match, Now], Period | None]
Modifier = Callable[[Match, Now, Period], Period | None]

MOST_OPENINGS = 200  # places tried in one sentence; with more, it is a table of numbers
_MAX_MODIFIERS = 4


@dataclass(frozen=True, slots=True)
class DateMention:
    """For a deadline, "until" or "since", `start` and `end` are those of the period named."""

    span: Span  # with the preposition, so that `word_date` can take its place
    start: date
    end: date  # inclusive
    grain: Grain  # for a range, that of its last end
    role: Role
    relative: bool
    said: date
    clock: str = ""
    part: Part | None = None
    approximate: bool = False
    preposition: str | None = None  # None where the wording may choose one
    name: str = ""


def mention(span: Span, period: Period, today: date, role: Role, preposition: str | None) -> DateMention:
    return DateMention(
        span,
        period.start,
        period.end,
        period.grain,
        role,
        period.relative,
        today,
        period.clock,
        period.part,
        period.approximate,
        preposition,
        period.name,
    )


class Reading(NamedTuple):
    period: Period
    end: int  # of the words


class Rules:
    """Patterns with a function each. One that returns None, or meets an impossible date, doesn't apply."""

    def __init__(self) -> None:
        self.atoms: list[tuple[str, Atom]] = []
        self.prefixes: list[tuple[str, Modifier]] = []
        self.suffixes: list[tuple[str, Modifier]] = []

    def atom(self, pattern: str) -> Callable[[Atom], Atom]:
        """A phrase that names a period by itself."""
        return _collector(self.atoms, pattern)

    def prefix(self, pattern: str) -> Callable[[Modifier], Modifier]:
        """A phrase that changes the period after it."""
        return _collector(self.prefixes, pattern)

    def suffix(self, pattern: str) -> Callable[[Modifier], Modifier]:
        """A phrase that changes the period before it."""
        return _collector(self.suffixes, pattern)


class Grammar:
    def __init__(self, *parts: Rules, word_end: str, range_link: str) -> None:
        self._range_link = re.compile(range_link)
        self._atoms = [(f"(?:{pattern}){word_end}", rule) for part in parts for pattern, rule in part.atoms]
        self._prefixes = [prefix for part in parts for prefix in part.prefixes]
        self._suffixes = [(f"(?:{pattern}){word_end}", rule) for part in parts for pattern, rule in part.suffixes]

    @cached_property
    def _compiled(self) -> dict[str, re.Pattern[str]]:
        """Compiled on first use, since most commands read no dates."""
        return {pattern: re.compile(pattern) for pattern, _ in (*self._atoms, *self._prefixes, *self._suffixes)}

    def read(self, text: str, start: int, now: Now, *, between: bool = False) -> Reading | None:
        """The longest period or range that begins at `start`. After "between", "and" also links a range."""
        first = self._period(text, start, now)
        link = self._range_link.match(text, first.end) if first else None
        if not first or not link or (link["and"] and not between):
            return first
        last = self._period(text, link.end(), now)
        if not last or not _can_pair(first.period, last.period):
            return first
        # The end that is named more fully settles the other: "3 to 12 May", "November to February 2017".
        opening, closing = first.period, last.period
        if opening.cycle < closing.cycle or (opening.cycle == closing.cycle < Cycle.NEVER and now.tense != "past"):
            opening = self._settle(text, start, closing, Now(closing.start, "past")) or opening
        elif closing.cycle < Cycle.NEVER:
            closing = self._settle(text, link.end(), opening, Now(opening.start, "future")) or closing
        if closing.end < opening.start:
            return first
        relative = opening.relative and closing.relative
        evidence = Evidence.WEAK if max(opening.evidence, closing.evidence) < Evidence.STRONG else Evidence.STRONG
        return Reading(
            Period(opening.start, closing.end, closing.grain, "range", relative=relative, evidence=evidence), last.end
        )

    def _settle(self, text: str, start: int, other: Period, now: Now) -> Period | None:
        reading = self._period(text, start, now._replace(strict=True))
        return reading.period if reading and abs(reading.period.start - other.start) < 366 * DAY else None

    def _period(self, text: str, start: int, now: Now, depth: int = 0) -> Reading | None:
        readings = [*self._apply(self._atoms, text, start, now)]
        if depth < _MAX_MODIFIERS:
            readings += self._prefixed(text, start, now, depth)
        best = _longest(readings)
        for _ in range(_MAX_MODIFIERS):
            if not best or not (longer := _longest(self._apply(self._suffixes, text, best.end, now, best.period))):
                break
            best = longer
        return best

    def _apply(
        self, rules: Iterable[tuple[str, Callable[..., Period | None]]], text: str, start: int, *context: Now | Period
    ) -> Iterator[Reading]:
        compiled = self._compiled
        for pattern, rule in rules:
            if (match := compiled[pattern].match(text, start)) and (period := _attempt(rule, match, *context)):
                yield Reading(period, match.end())

    def _prefixed(self, text: str, start: int, now: Now, depth: int) -> Iterator[Reading]:
        for pattern, rule in self._prefixes:
            match = self._compiled[pattern].match(text, start)
            inner = self._period(text, match.end(), now, depth + 1) if match else None
            if match and inner and inner.period.evidence and (period := _attempt(rule, match, now, inner.period)):
                yield Reading(replace(period, evidence=Evidence.STRONG), inner.end)


_Rule = TypeVar("_Rule")


def _collector(rules: list[tuple[str, _Rule]], pattern: str) -> Callable[[_Rule], _Rule]:
    def collect(rule: _Rule) -> _Rule:
        rules.append((pattern, rule))
        return rule

    return collect


def _attempt(rule: Callable[..., Period | None], match: Match, *context: Now | Period) -> Period | None:
    try:
        period = rule(match, *context)
    except (ValueError, OverflowError):  # "31 February", "in 9999 years"
        return None
    return period if period and period.start <= period.end else None


def _longest(readings: Iterable[Reading]) -> Reading | None:
    return max(readings, key=lambda reading: (reading.end, reading.period.evidence), default=None)


def _can_pair(first: Period, last: Period) -> bool:
    """A bare number is a day of the month only beside a day that names its month."""
    if first.role != "on" or last.role != "on":
        return False
    bare, other = sorted((first, last), key=lambda period: period.evidence)
    return bare.evidence > Evidence.NONE or (other.evidence == Evidence.STRONG and other.dated)
