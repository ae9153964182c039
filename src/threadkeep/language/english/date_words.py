"""The pieces of English dates: patterns for lower-cased text, and the values of what they match."""

import calendar
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date

from threadkeep.language import periods
from threadkeep.language.english.holidays import HOLIDAYS
from threadkeep.language.english.numbers import COUNT, ORDINAL, SPELLED_YEAR, VAGUE, number, year_number
from threadkeep.language.grammar import Match
from threadkeep.language.periods import DAY, Cycle, Grain, Now, Period

MONTH_NAMES = "January February March April May June July August September October November December".split()  # noqa: SIM905
_MONTHS = {name[:3].lower(): month for month, name in enumerate(MONTH_NAMES, 1)}
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
UNITS: dict[str, tuple[int, Grain]] = {
    "day": (1, "day"),
    "night": (1, "day"),
    "weekend": (1, "weekend"),
    "week": (1, "week"),
    "wk": (1, "week"),
    "fortnight": (2, "week"),
    "month": (1, "month"),
    "mo": (1, "month"),
    "quarter": (1, "quarter"),
    "year": (1, "year"),
    "yr": (1, "year"),
    "decade": (10, "year"),
}
_TOMORROW = "tomorrow", "tomorow", "tommorow", "tommorrow", "2morrow", "tmr", "tmrw", "tmw"
NEAR_DAYS = dict.fromkeys(_TOMORROW, 1) | {"today": 0, "yesterday": -1, "yday": -1}


def _any(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(map(re.escape, words), key=len, reverse=True))})"


MONTH = _any({*_MONTHS, "sept", *map(str.lower, MONTH_NAMES)}) + r"\b"
WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)\b"
SEASON = _any(SEASONS)
UNIT = _any(UNITS)
DAY_PART = r"(?:morning|afternoon|evening|night)"
CLOCK = r"(?:\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b|\d\d?:\d\d|noon|midday|midnight|eod|cob|end of (?:the )?day)"
HOLIDAY = _any(HOLIDAYS)
NEAR_DAY = _any(NEAR_DAYS)
_LENGTH = rf"{COUNT}[ -]?(?:more |whole |full |business |working )?{UNIT}s?\b(?: and a half)?"
_ROUGHLY = "about|around|roughly|almost|nearly|over|under|more than|less than"
LENGTH = rf"(?:(?:just )?(?:{_ROUGHLY}|exactly|another) )?{_LENGTH}(?:,? (?:and )?{_LENGTH}){{0,2}}"
_LENGTH_PART = re.compile(rf"\b({COUNT})[ -]?(?:more |whole |full )?(business |working )?({UNIT})s?\b( and a half)?")
_LOOSE = re.compile(rf"\b(?:{VAGUE}|{_ROUGHLY})\b")
DAY_NUMBER = rf"(?:{ORDINAL}|\d\d?(?![:.]?\d| ?[ap]\.?m\b|%))"
FULL_YEAR = r"(?:1[5-9]|2[01])\d\d"
YEAR = rf"(?:(?: ?,)? ?(?:of |in )?|[-/.])(?P<year>{FULL_YEAR}|{SPELLED_YEAR}|'\d\d|(?<=of )[3-9]\d)"
LINK = r" ?[-–—~]{1,2} ?| (?:to|till?|until|through|thru) "
# "The 18th" is a day, and "Easter" a date, only where no noun follows.
NO_NOUN = (
    r"(?= ?(?:$|[^\w ])| (?:at|and|or|but|so|to|till?|until|through|thru|for|in|with|if|because|i|we|is|when|as|though"
    r"|this|next|last|too|after|before|since|while|instead|then|which|that|from|on|by|please)\b)"
)
LAST = "last|past|previous|prior"
NEXT = "next|coming|upcoming|following"
WHICH = rf"(?:(?:this|the) )?(?P<which>this|current|{LAST}|{NEXT})"
# "The last day" and "the next week" of a story are not counted from today.
FROM_TODAY = rf"(?:this |the (?=past|coming|upcoming|current))?(?P<which>this|current|{LAST}|{NEXT})"


def month_of(name: str) -> int:
    return int(name) if name.isdigit() else _MONTHS[name[:3]]


def weekday_number(name: str) -> int:
    return _WEEKDAYS.index(name[:3])


def year_of(match: Match) -> int | None:
    words = match.groupdict().get("year")
    return year_number(words) if words else None


def offset_of(which: str) -> int:
    return 0 if which in ("this", "current") else -1 if which in LAST else 1


def travel(origin: date, length: str, direction: int) -> Period:
    """The day that lies a length such as "three months and two days" from `origin`."""
    day = origin
    grain: Grain = "day"
    for count, working, unit, half in _LENGTH_PART.findall(length):
        size, grain = UNITS[unit]
        amount = size * (number(count) + 0.5 * bool(half))
        if working and grain == "day":
            day = _after_working_days(day, int(amount), direction)
        else:
            day = periods.shift(day, direction * amount, grain)
        if grain == "year" and amount % 1:
            grain = "month"
    return Period(day, day, "day" if "exactly" in length else grain, approximate=bool(_LOOSE.search(length)))


def _after_working_days(day: date, count: int, direction: int) -> date:
    while count:
        day += direction * DAY
        count -= day.weekday() < calendar.SATURDAY
    return day


def yearly(now: Now, which: str | None, make: Callable[[date], Period]) -> Period:
    """With "last" or "next", never the one that is under way."""
    offset = offset_of(which) if which else None
    if not offset:
        usual = periods.nearest(now, Cycle.YEAR, make)
        current = periods.nearest(Now(now.today), Cycle.YEAR, make)
        if offset is None:
            return usual
        if current.start <= now.today <= current.end:
            return current
        return usual if now.tense or make(now.today).end < now.today else make(now.today)
    tense: periods.Tense = "past" if offset < 0 else "future"
    found = periods.nearest(Now(now.today, tense, strict=True), Cycle.YEAR, make)
    under_way = found.start <= now.today <= found.end
    return replace(make(periods.shift(found.start, offset, "year")) if under_way else found, cycle=Cycle.NEVER)
