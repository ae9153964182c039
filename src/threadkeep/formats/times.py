"""Timestamps as programs and people write them. One that could mean two things is refused."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from itertools import pairwise
from typing import Literal
from zoneinfo import ZoneInfo

from threadkeep.model.imports import DateOrder

FIRST_YEAR, LAST_YEAR = 1900, 2200

# What is known of a file's dates. None: the year comes last. "any": it may also come first.
Order = DateOrder | Literal["any"] | None
_CANDIDATES: dict[Order, list[DateOrder]] = {
    None: ["dmy", "mdy"],
    "any": ["dmy", "mdy", "ymd"],
    "dmy": ["dmy"],
    "mdy": ["mdy"],
    "ymd": ["ymd"],
}

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
# Words for the part of the day, which some languages put before the time. Night lies on both sides of midnight.
_WORDS_BY_PERIOD = {
    "morning": r"a\.? ?m\.?|in the morning|vorm\.|morgens|vormittags|d(?:a|e la) (?:manhã|mañana|madrugada)|π\.μ\.|öö"
    r"|上午|早上|清晨|凌晨|午前|오전|सुबह|ص",
    "afternoon": r"p\.? ?m\.?|noon|in the (?:afternoon|evening)|nachm\.|(?:nach)?mittags|abends|d(?:a|e la) tarde"
    r"|meio-dia|del mediodía|μ\.μ\.|ös|下午|中午|傍晚|午後|오후|दोपहर|शाम|م",
    "night": r"at night|midnight|nachts|da noite|meia-noite|de la noche|晚上|半夜|午夜|रात",
}
PERIODS = "|".join(_WORDS_BY_PERIOD.values())

NUMERIC_DATE = r"\d{1,4}[-/.年년] ?\d{1,2}[-/.月월] ?\d{1,4}[.日일]?"
_NAMED_DATE = (
    r"\d{1,2}(?:st|nd|rd|th|\.)?[ -]?[a-z]{3,9}[.,]?[ -]?\d{2,4}|[a-z]{3,9}\.? \d{1,2}(?:st|nd|rd|th)?,? \d{4}"
)
_WRITTEN = re.compile(
    rf"""(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]?\s)?
    (?P<date>(?-x:{NUMERIC_DATE}|{_NAMED_DATE}))
    (?:\sг\.)?
    (?:[,،\sT]*(?:(?:at|um|à|klo|kl\.?|-)\s)?(?P<before>(?-x:{PERIODS}))?\s?
        (?<!\d)(?P<hour>\d{{1,2}})(?:[:.]|\s?h\s?)(?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:[.,]\d+)?))?\s?
        (?:(?P<after>(?-x:{PERIODS}))|Uhr|ч\.)?\s?
        (?P<utc>Z|UTC|GMT)?\s?(?:(?P<sign>[-+])(?P<hours>\d{{1,2}})(?::?(?P<minutes>\d\d))?)?(?:\sUTC)?
    )?""",
    re.IGNORECASE | re.VERBOSE,
)
_EPOCH_TIME = re.compile(r"(?:\d{9,10}|\d{13}|\d{16}|\d{19})(?:\.\d+)?")
_LEADING_DATE = re.compile(rf"(?:[a-zA-Z]+[.,]? )?({NUMERIC_DATE})")
_EXPECTED = "expected a date and time such as 2025-02-01T10:00:00+00:00"


class Clock:
    """Reads the timestamps of one conversation, and remembers whether it had to assume UTC."""

    def __init__(self, zone: str | None = None, order: Order = None) -> None:
        self.zone: tzinfo = ZoneInfo(zone) if zone else UTC
        self.order = order
        self.assumed_utc = False

    def read(self, value: object) -> datetime:
        """The moment, always with an offset. A ValueError says what was expected, and doesn't quote the value."""
        moment = self._moment(value)
        if not FIRST_YEAR <= moment.year <= LAST_YEAR:
            raise ValueError(f"expected a year from {FIRST_YEAR} to {LAST_YEAR}")
        if moment.tzinfo:
            return moment
        self.assumed_utc = self.zone is UTC
        # A fixed offset, because Python compares two times of one zone by their wall clocks alone.
        return moment.replace(tzinfo=_offset(moment.replace(tzinfo=self.zone).utcoffset()))

    def _moment(self, value: object) -> datetime:
        if isinstance(value, datetime):
            return value
        text = " ".join(str(value).split())
        if _EPOCH_TIME.fullmatch(text):
            return _from_epoch(float(text))
        if text[13:14] != ".":  # ISO 8601 would take the minutes of "2025-02-01 12.30" for a fraction
            with suppress(ValueError):
                return datetime.fromisoformat(text)
        if written := _WRITTEN.fullmatch(text):
            return datetime.combine(_day(written["date"], self.order), _time_of_day(written))
        raise ValueError(_EXPECTED)


def date_order(values: Iterable[object], *, chronological: bool = False) -> Order:
    """The one order that all these dates can be in, if there is one. A log must also run forward in time."""
    leading = (_LEADING_DATE.match(value.strip()) for value in values if isinstance(value, str))
    dates = list(dict.fromkeys(match[1] for match in leading if match and len(_numbers(match[1])[0]) <= 2))
    if not dates:
        return None
    # 24/01/15 is also a day in 2015, but few chats' years change more often than their days.
    first, second, third = (len({_numbers(text)[place] for text in dates}) for place in range(3))
    if third > max(first, second) and all(_in_order(text, "ymd") for text in dates):
        return "any"
    orders = [order for order in _CANDIDATES[None] if all(_in_order(text, order) for text in dates)]
    if chronological and len(orders) > 1:
        orders = [order for order in orders if _runs_forward([_day(text, order) for text in dates])]
    return orders[0] if len(orders) == 1 else None


def epoch(seconds: float) -> str:
    """A number that is known to count from 1970, spelt so that `Clock` accepts it however small it is."""
    return f"{seconds:016.6f}"


def _runs_forward(days: Sequence[date]) -> bool:
    # A message that was delivered late can belong to the day before.
    return all((later - earlier).days >= -1 for earlier, later in pairwise(days))


def _from_epoch(number: float) -> datetime:
    while number >= 1e11:  # milliseconds or finer: as seconds, this would be past the year 5000
        number /= 1000
    return datetime.fromtimestamp(number, UTC)


@lru_cache(maxsize=64)
def _offset(difference: timedelta) -> tzinfo:
    return timezone(difference)


@lru_cache(maxsize=4096)
def _numbers(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\d+", text))


@lru_cache(maxsize=4096)
def _day(text: str, order: Order) -> date:
    numbers = _numbers(text)
    if len(numbers) == 2:
        name = max(re.findall("[a-z]{3,}", text.lower()), key=len)
        month = next((number for number, month in enumerate(_MONTHS, 1) if month.startswith(name)), 0)
        days = {_in_order(f"{numbers[0]}/{month}/{numbers[1]}", "dmy")}
    elif len(numbers[0]) > 2 or "年" in text or "년" in text:
        days = {_in_order(text, "ymd")}
    else:
        days = {_in_order(text, candidate) for candidate in _CANDIDATES[order]}
    possible = [day for day in days if day]
    if not possible:
        raise ValueError(f"{text} is not a day of the Gregorian calendar" + (f" in the order {order}" if order else ""))
    if len(possible) > 1:
        raise ValueError("day and month can't be told apart: give --date-order dmy, mdy or ymd, or write YYYY-MM-DD")
    return possible[0]


def _in_order(text: str, order: DateOrder) -> date | None:
    parts = dict(zip(order, _numbers(text), strict=True))
    year = int(parts["y"])
    if len(parts["y"]) == 2:
        if 50 <= year < 90:  # no chat is from then, but a Thai phone writes 2026 as 69
            return None
        year += 2000 if year < 50 else 1900
    try:
        return date(year, int(parts["m"]), int(parts["d"]))
    except ValueError:
        return None


@lru_cache(maxsize=64)
def _period(word: str) -> str:
    return next(name for name, words in _WORDS_BY_PERIOD.items() if re.fullmatch(words, word, re.IGNORECASE))


def _time_of_day(written: re.Match[str]) -> time:
    hour = int(written["hour"] or 0)
    if hour <= 12 and (word := written["before"] or written["after"]):
        period = _period(word)
        hour %= 12
        hour += 12 if period == "afternoon" or (period == "night" and hour >= 6) else 0
    second, _, fraction = (written["second"] or "0").replace(",", ".").partition(".")
    zone: tzinfo | None = UTC if written["utc"] else None
    try:
        if written["sign"]:
            shift = timedelta(hours=int(written["hours"]), minutes=int(written["minutes"] or 0))
            zone = _offset(-shift if written["sign"] == "-" else shift)
        return time(hour, int(written["minute"] or 0), int(second), int(fraction[:6].ljust(6, "0")), zone)
    except ValueError:
        raise ValueError("expected a time of day from 00:00 to 23:59, and an offset under 24 hours") from None
