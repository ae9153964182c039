"""Stretches of the calendar, and the arithmetic on them that every language needs. Weeks begin on Monday."""

import calendar
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import IntEnum
from typing import Literal, NamedTuple

Tense = Literal["past", "future"]
Grain = Literal["day", "weekend", "week", "month", "season", "quarter", "year"]
Part = Literal["start", "early", "mid", "late", "end"]
Role = Literal["on", "deadline", "until", "since", "duration", "range", "recurring"]

DAY = timedelta(days=1)
_DAYS = {"day": 1, "weekend": 7, "week": 7}
_MONTHS = {"month": 1, "season": 3, "quarter": 3, "year": 12}


class Evidence(IntEnum):
    """How much the words alone show that they are a date."""

    NONE = 0  # "12": only in a range whose other end names the month
    PAIRED = 1  # "now", "month": only as part of a longer phrase
    WEAK = 2  # "May", "2019", "5/12": only after a preposition
    STRONG = 3


class Cycle(IntEnum):
    """How often a period that is named only in part, such as "Friday" or "3 May", comes round."""

    WEEK = 1
    MONTH = 2
    YEAR = 3
    NEVER = 4


@dataclass(frozen=True, slots=True)
class Period:
    """A count such as "two years ago" lands on one day, and its grain tells how exact that is."""

    start: date
    end: date  # inclusive
    grain: Grain = "day"
    role: Role = "on"
    part: Part | None = None  # of the week, month or year
    clock: str = ""  # the time of day, in the text's language
    name: str = ""  # of a holiday, which says more than its date
    approximate: bool = False
    relative: bool = True  # it depends on when it was said
    cycle: Cycle = Cycle.NEVER
    evidence: Evidence = Evidence.STRONG

    @property
    def dated(self) -> bool:
        """Whether it is a day named by its number, like "3 May" and unlike "Friday" or "tomorrow"."""
        return self.grain == "day" and (self.cycle in (Cycle.MONTH, Cycle.YEAR) or not self.relative)


class Now(NamedTuple):
    today: date
    tense: Tense | None = None
    strict: bool = False  # the tense is certain, as when one end of a range is settled by the other


def on(day: date) -> Period:
    return Period(day, day)


def fixed(period: Period) -> Period:
    return replace(period, relative=False)


def weak(period: Period) -> Period:
    return replace(period, evidence=Evidence.WEAK)


def shift(day: date, count: float, grain: Grain) -> date:
    """The 31st moves to the last day of a shorter month."""
    if grain in _DAYS:
        return day + round(count * _DAYS[grain]) * DAY
    months, fraction = divmod(count * _MONTHS[grain], 1)
    year, month = divmod(day.year * 12 + day.month - 1 + int(months), 12)
    last = calendar.monthrange(year, month + 1)[1]
    return date(year, month + 1, min(day.day, last)) + round(fraction * 30) * DAY


def whole(day: date, grain: Grain, offset: int = 0) -> Period:
    """The week, month or other unit that holds `day`, or the one `offset` units from it."""
    day = shift(day, offset, grain)
    if grain == "day":
        return on(day)
    if grain in _DAYS:
        monday = day - day.weekday() * DAY
        return Period(monday + 5 * DAY if grain == "weekend" else monday, monday + 6 * DAY, grain)
    months_in = day.month % 3 if grain == "season" else (day.month - 1) % _MONTHS[grain]
    start = shift(day.replace(day=1), -months_in, "month")
    return Period(start, shift(start, 1, grain) - DAY, grain)


def years(first: int, count: int = 1) -> Period:
    return Period(date(first, 1, 1), date(first + count - 1, 12, 31), "year", relative=False)


def full_year(year: int, today: date) -> int:
    """Two digits name the latest such year that is no more than ten years ahead."""
    return year if year >= 100 else today.year + 10 - (today.year + 10 - year) % 100


def counted(origin: date, count: float, grain: Grain, *, approximate: bool = False) -> Period:
    day = shift(origin, count, grain)
    return Period(day, day, "month" if grain == "year" and count % 1 else grain, approximate=approximate)


def stretch(today: date, count: float, grain: Grain) -> Period:
    """The next `count` units, or the last ones if it is negative. Today belongs to neither."""
    if grain in ("quarter", "weekend"):
        near, far = whole(today, grain, 1 if count > 0 else -1), whole(today, grain, int(count))
        return Period(min(near.start, far.start), max(near.end, far.end), role="duration")
    edge = shift(today, count, grain)
    return Period(today + DAY, edge, role="duration") if count > 0 else Period(edge, today - DAY, role="duration")


def lasting(start: date, count: float, grain: Grain) -> Period:
    return Period(start, shift(start, count, grain) - DAY, role="duration")


def part_of(period: Period, part: Part) -> Period:
    """Thirds, except that a start or an end is a month at most, and a week's middle is Tuesday to Thursday."""
    if period.start == period.end:
        return period
    third = {"start": 0, "early": 0, "mid": 1, "late": 2, "end": 2}[part]
    length = (period.end - period.start).days + 1
    if period.grain == "week":
        first, last = ((0, 1), (1, 3), (4, 6))[third]
    else:
        size = 10 if period.grain == "month" else length // 3
        first, last = third * size, length - 1 if third == 2 else (third + 1) * size - 1
        first, last = (
            (max(first, length - 31) if part == "end" else first),
            (min(last, 30) if part == "start" else last),
        )
    return replace(period, start=period.start + first * DAY, end=period.start + last * DAY, part=part)


def half_of(period: Period, *, second: bool) -> Period:
    if period.grain == "year":
        middle = period.start.replace(month=7)
    else:
        middle = period.start + (15 if period.grain == "month" else (period.end - period.start).days // 2 + 1) * DAY
    grain: Grain = "month" if period.grain == "year" else "day"
    return replace(period, start=middle, grain=grain) if second else replace(period, end=middle - DAY, grain=grain)


def units_of(period: Period, grain: Grain, position: int, count: int = 1) -> Period:
    """`count` units of a period from the one at `position`, where 1 is the first and -1 the last.

    A week belongs to the month or year that holds its Thursday, and a weekend to the one that holds its Saturday.
    """
    first, last = period.start, period.end
    if grain in ("week", "weekend"):
        first, last = _weekdays_within(period, calendar.THURSDAY if grain == "week" else calendar.SATURDAY)
    found = whole(first, grain, position - 1) if position > 0 else whole(last, grain, position + 1)
    if found.start > period.end:
        raise ValueError("the period is too short")
    return replace(period, start=found.start, end=whole(found.start, grain, count - 1).end, grain=grain)


def weekday_of(period: Period, weekday: int, position: int = 1) -> Period:
    first, last = _weekdays_within(period, weekday)
    day = shift(first, position - 1, "week") if position > 0 else last
    return replace(period, start=day, end=day, grain="day", part=None)


def _weekdays_within(period: Period, weekday: int) -> tuple[date, date]:
    return (
        period.start + (weekday - period.start.weekday()) % 7 * DAY,
        period.end - (period.end.weekday() - weekday) % 7 * DAY,
    )


def nearest(now: Now, cycle: Cycle, make: Callable[[date], Period]) -> Period:
    """The occurrence that the tense points to. `make` gives the one in a day's year or month, or raises ValueError."""
    grain: Grain = "year" if cycle == Cycle.YEAR else "month"
    found: list[Period] = []
    for reach in (1, 14):  # far enough for a 29 February or a Friday the 13th
        for offset in range(-reach, reach + 1):
            with suppress(ValueError):
                found.append(make(shift(now.today, offset, grain)))
        before = [period for period in found if period.start <= now.today]
        after = [period for period in found if period.end >= now.today]
        if before and after:
            last, coming = max(before, key=lambda p: p.start), min(after, key=lambda p: p.start)
            return replace(_by_tense(now, last, coming), cycle=cycle)
    raise ValueError("no such date")


def _by_tense(now: Now, last: Period, coming: Period) -> Period:
    since, until = now.today - last.end, coming.start - now.today
    if now.strict or (now.tense and last.start != last.end):
        return last if now.tense == "past" else coming
    # A tense misleads more often than someone means a day almost a whole cycle off: "we agreed on 5 May".
    if now.tense == "past":
        return coming if last != coming and until * 20 < since else last
    if now.tense == "future":
        return last if since * 20 < until else coming
    return last if since * 2 < until else coming


def calendar_day(now: Now, year: int | None, month: int | None, day: int) -> Period:
    if year is not None and month is not None:
        return fixed(on(date(full_year(year, now.today), month, day)))
    if month is None:
        return nearest(now, Cycle.MONTH, lambda near: on(near.replace(day=day)))
    return nearest(now, Cycle.YEAR, lambda near: on(date(near.year, month, day)))


def calendar_unit(now: Now, year: int | None, month: int, grain: Grain = "month") -> Period:
    """The month, season or quarter that holds `month`."""
    if year is not None:
        return fixed(whole(date(full_year(year, now.today), month, 1), grain))
    return nearest(now, Cycle.YEAR, lambda near: whole(date(near.year, month, 1), grain))


def numeric_day(now: Now, first: int, second: int, year: int | None, *, day_first: bool) -> Period:
    """The usual order gives way where only the other one makes a date."""
    day, month = (first, second) if (day_first or first > 12) and second <= 12 else (second, first)
    return calendar_day(now, year, month, day)


def named_weekday(now: Now, weekday: int) -> Period:
    """With a tense, today's own name means a week away."""
    ahead = (weekday - now.today.weekday()) % 7
    offset = {"past": ahead - 7, "future": ahead or 7, None: ahead}[now.tense]
    return replace(on(now.today + offset * DAY), cycle=Cycle.WEEK)
