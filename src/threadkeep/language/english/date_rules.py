"""English phrases that name a period. They are matched against lower-cased text."""

import calendar
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date

from threadkeep.language import periods
from threadkeep.language.english.holidays import HOLIDAYS
from threadkeep.language.english.numbers import COUNT, ORDINAL, SPELLED_DAY, SPELLED_YEAR, VAGUE, number, year_number
from threadkeep.language.grammar import Grammar, Match
from threadkeep.language.periods import DAY, Cycle, Evidence, Grain, Now, Part, Period, fixed, on, weak, whole

MONTH_NAMES = "January February March April May June July August September October November December".split()  # noqa: SIM905
_MONTHS = {name[:3].lower(): month for month, name in enumerate(MONTH_NAMES, 1)}
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_UNITS: dict[str, tuple[int, Grain]] = {
    "day": (1, "day"),
    "night": (1, "day"),
    "weekend": (1, "weekend"),
    "week": (1, "week"),
    "wk": (1, "week"),
    "fortnight": (2, "week"),
    "month": (1, "month"),
    "quarter": (1, "quarter"),
    "year": (1, "year"),
    "yr": (1, "year"),
    "decade": (10, "year"),
}
_NEAR_DAYS = dict.fromkeys(("tomorrow", "tmr", "tmrw", "tmw"), 1) | {"today": 0, "yesterday": -1}
_PARTS: dict[str, Part] = {"beg": "start", "sta": "start", "ear": "early", "mid": "mid", "lat": "late", "end": "end"}


def _any(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(words, key=len, reverse=True))})"


MONTH = _any({*_MONTHS, "sept", *map(str.lower, MONTH_NAMES)}) + r"\b"
WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)\b"
SEASON = _any(_SEASONS)
UNIT = _any(_UNITS)
DAY_PART = r"(?:morning|afternoon|evening|night)"
CLOCK = r"(?:\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b|\d\d?:\d\d|noon|midday|midnight|eod|cob|end of (?:the )?day)"
_HOLIDAY = _any(HOLIDAYS)
_NEAR_DAY = _any(_NEAR_DAYS)
_LENGTH = rf"{COUNT}[ -]?(?:more |whole |full |business |working )?{UNIT}s?\b(?: and a half)?"
LENGTH = rf"(?:about |around |roughly |almost |nearly |(?:just )?over |exactly |another )?{_LENGTH}(?:,? (?:and )?{_LENGTH}){{0,2}}"
_LENGTH_PART = re.compile(rf"\b({COUNT})[ -]?(?:more |whole |full )?(business |working )?({UNIT})s?\b( and a half)?")
_LOOSE = re.compile(rf"\b(?:{VAGUE}|about|around|roughly|almost|nearly|over)\b")
_DAY = rf"(?:{ORDINAL}|\d\d?(?![:.]?\d| ?[ap]\.?m\b|%))"
_FULL_YEAR = r"(?:1[5-9]|2[01])\d\d"
_YEAR = rf"(?:,? ?(?:of |in )?|[-/.])(?P<year>{_FULL_YEAR}|{SPELLED_YEAR}|'\d\d|(?<=of )[3-9]\d)"
_LAST = "last|past|previous|prior"
_NEXT = "next|coming|upcoming|following"
_WHICH = rf"(?:(?:this|the) )?(?P<which>this|current|{_LAST}|{_NEXT})"
# "The last day" and "the next week" of a story are not counted from today.
_FROM_TODAY = rf"(?:this |the (?=past|coming|upcoming|current))?(?P<which>this|current|{_LAST}|{_NEXT})"

_VERB = re.compile(r" (?:be|have|not|also|need|take|help|seem|sound|mean|work|require|include|cause|vary|well|just)\b")
_MEASURE = re.compile(r" (?:[a-z]+[^siua\W]s|people|feet|rpm|mg|ms|km|kcal|usd|eur|a|per)\b")

grammar = Grammar(
    word_end=r"(?!\w|[/.:]\d)",
    range_link=r" ?[-–—~]{1,2} ?| (?:to|till?|until|through|thru) | (?P<and>and) ",
)


def _month(name: str) -> int:
    return int(name) if name.isdigit() else _MONTHS[name[:3]]


def _weekday(name: str) -> int:
    return _WEEKDAYS.index(name[:3])


def _year(match: Match) -> int | None:
    words = match.groupdict().get("year")
    return year_number(words) if words else None


def _offset(which: str) -> int:
    return 0 if which in ("this", "current") else -1 if which in _LAST else 1


def travel(origin: date, length: str, direction: int) -> Period:
    """The day that lies a length such as "three months and two days" from `origin`."""
    day = origin
    grain: Grain = "day"
    for count, working, unit, half in _LENGTH_PART.findall(length):
        size, grain = _UNITS[unit]
        amount = size * (number(count) + 0.5 * bool(half))
        if working and grain == "day":
            day = _after_working_days(day, int(amount), direction)
        else:
            day = periods.shift(day, direction * amount, grain)
    return Period(day, day, "day" if "exactly" in length else grain, approximate=bool(_LOOSE.search(length)))


def _after_working_days(day: date, count: int, direction: int) -> date:
    while count:
        day += direction * DAY
        count -= day.weekday() < calendar.SATURDAY
    return day


def _yearly(now: Now, which: str | None, make: Callable[[date], Period]) -> Period:
    """With "last" or "next", never the one that is under way."""
    offset = _offset(which) if which else None
    if not offset:
        usual = periods.nearest(now, Cycle.YEAR, make)
        current = periods.nearest(Now(now.today), Cycle.YEAR, make)
        return usual if offset is None else current if current.start <= now.today <= current.end else make(now.today)
    tense: periods.Tense = "past" if offset < 0 else "future"
    found = periods.nearest(Now(now.today, tense, strict=True), Cycle.YEAR, make)
    under_way = found.start <= now.today <= found.end
    return replace(make(periods.shift(found.start, offset, "year")) if under_way else found, cycle=Cycle.NEVER)


# Days of the calendar


@grammar.atom(rf"(?P<month>{MONTH})(?:\.? (?:the )?|[-/.])(?P<day>{_DAY}|{SPELLED_DAY})(?:{_YEAR})?")
@grammar.atom(rf"(?:the )?(?P<day>{_DAY})(?: day)?(?: of |[-/. ]?)(?P<month>{MONTH})(?:\.?{_YEAR})?")
@grammar.atom(rf"(?P<day>\d\d?)[-/](?P<month>{MONTH})[-/](?P<year>\d\d)")
@grammar.atom(
    rf"(?P<year>{_FULL_YEAR})(?:[-/.]|,? (?=[a-z]))(?P<month>{MONTH}|\d\d?)[-/. ](?P<day>{_DAY})(?:t[\d:.]+z?)?"
)
def _month_and_day(match: Match, now: Now) -> Period:
    day = periods.calendar_day(now, _year(match), _month(match["month"]), int(number(match["day"])))
    may_be_verb = match["month"] == "may" and not match["year"] and " of " not in match[0]
    return weak(day) if may_be_verb and (match["day"].isalpha() or _VERB.match(match.string, match.end())) else day


@grammar.atom(r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?:(?P=mark)(?P<year>\d{4}|\d\d))?")
def _numeric_day(match: Match, now: Now) -> Period | None:
    """Month first, as in America, except with dots and a year, which Americans don't write."""
    year, mark = match["year"], match["mark"]
    if mark != "/" and not year and not match.string.endswith("on ", 0, match.start()):
        return None
    day_first = mark == "." and bool(year)
    day = periods.numeric_day(now, int(match["first"]), int(match["second"]), _year(match), day_first=day_first)
    return day if year and (mark == "/" or len(year) == 4) else weak(day)


# "The 18th" is a day only where no noun follows it.
_NO_NOUN = r"(?= ?(?:$|[^\w ])| (?:at|and|or|but|so|to|till?|until|through|thru|for|in|with|if|because|i|we|is)\b)"


@grammar.atom(rf"(?:the )?(?P<day>{ORDINAL}){_NO_NOUN}")
def _day_of_month(match: Match, now: Now) -> Period:
    day = periods.calendar_day(now, None, None, int(number(match["day"])))
    numeral = match[0].startswith("the ") and match["day"][0].isdigit()
    return replace(day, evidence=Evidence.WEAK if numeral else Evidence.NONE)


@grammar.atom(rf"\d\d?{_NO_NOUN}")
def _bare_number(match: Match, now: Now) -> Period:
    return replace(periods.calendar_day(now, None, None, int(match[0])), evidence=Evidence.NONE)


@grammar.atom(rf"(?P<weekday>{WEEKDAY}),? (?:the )?(?P<day>{ORDINAL}|\d\d(?= ?(?:$|[,.!?](?!\d))))")
def _weekday_and_number(match: Match, now: Now) -> Period:
    def in_month(near: date) -> Period:
        day = near.replace(day=int(number(match["day"])))
        if day.weekday() != _weekday(match["weekday"]):
            raise ValueError("another weekday")
        return on(day)

    return periods.nearest(now, Cycle.MONTH, in_month)


@grammar.atom(rf"(?:{_WHICH} )?(?P<name>{_HOLIDAY})(?: day| sunday)?(?:{_YEAR})?")
def _holiday(match: Match, now: Now) -> Period:
    in_year = HOLIDAYS[match["name"]]
    if year := _year(match):
        return fixed(on(in_year(periods.full_year(year, now.today))))
    day = _yearly(now, match["which"], lambda near: on(in_year(near.year)))
    return day if match["which"] else weak(day)


# Days counted from today


@grammar.atom(rf"(?P<name>{_NEAR_DAY})")
def _near_day(match: Match, now: Now) -> Period:
    return on(now.today + _NEAR_DAYS[match["name"]] * DAY)


@grammar.atom(rf"tonight|tonite|last night|this (?P<part>{DAY_PART})")
def _near_night(match: Match, now: Now) -> Period:
    day = now.today - DAY if match[0] == "last night" else now.today
    return Period(day, day, clock=match["part"] or "night")


@grammar.atom(r"(?:the )?day after tomorrow|(?:the )?day before yesterday")
def _two_days_off(match: Match, now: Now) -> Period:
    return on(now.today + (2 if "after" in match[0] else -2) * DAY)


@grammar.atom(r"the (?:next|following) day|the day after(?= ?(?:$|[.,!?]))")
def _next_day(match: Match, now: Now) -> Period | None:
    return None if now.tense == "past" else on(now.today + DAY)


@grammar.atom(r"now|date")
def _now(match: Match, now: Now) -> Period:
    return replace(on(now.today), evidence=Evidence.PAIRED)


@grammar.atom(rf"(?:the )?(?:{CLOCK}|eow|eom|eoy)")
def _today_by_the_clock(match: Match, now: Now) -> Period | None:
    closing: dict[str, Grain] = {"eow": "week", "eom": "month", "eoy": "year"}
    if grain := closing.get(match[0][-3:]):
        return periods.part_of(whole(now.today, grain), "end")
    is_limit = match.string.endswith(("by ", "before ", "due "), 0, match.start())
    return Period(now.today, now.today, clock=match[0]) if is_limit and now.tense != "past" else None


@grammar.atom(rf"(?P<name>{WEEKDAY})")
def _named_weekday(match: Match, now: Now) -> Period:
    day = periods.named_weekday(now, _weekday(match["name"]))
    return weak(day) if match["name"] in ("sat", "sun", "wed", "mon") else day


@grammar.atom(rf"{_WHICH} (?P<name>{WEEKDAY})")
def _which_weekday(match: Match, now: Now) -> Period:
    which, weekday = match["which"], _weekday(match["name"])
    if which in ("coming", "upcoming"):
        return on(periods.named_weekday(Now(now.today, "future"), weekday).start)
    if _offset(which) < 0:  # whoever means yesterday says so
        return on(periods.named_weekday(Now(now.today - DAY * (which != "past"), "past"), weekday).start)
    day = periods.weekday_of(whole(now.today, "week", _offset(which)), weekday).start
    wrong_side = day > now.today if now.tense == "past" else day < now.today
    return on(day + (-7 if now.tense == "past" else 7) * DAY) if wrong_side and not _offset(which) else on(day)


@grammar.atom(rf"(?P<length>{LENGTH}) (?P<side>ago|back(?! to)|earlier|from now|later|away|hence)")
@grammar.atom(rf"(?P<side>in) (?P<length>{LENGTH})(?:'s? time|' time)?")
def _counted(match: Match, now: Now) -> Period | None:
    """In the past, "two days later" counts from another event and "in two days" is how long something took."""
    side = match["side"]
    if (side in ("in", "later", "away", "earlier") and now.tense == "past") or match[0] in ("in a day", "in one day"):
        return None
    return travel(now.today, match["length"], -1 if side in ("ago", "back", "earlier") else 1)


# Weeks, months and years


@grammar.atom(rf"(?:the )?(?P<month>{MONTH})\.?{_YEAR}")
@grammar.atom(rf"(?P<year>{_FULL_YEAR})(?:[-/]|,? (?=[a-z]))(?P<month>{MONTH}|[01]\d)")
@grammar.atom(rf"(?P<month>\d\d?)[-/](?P<year>{_FULL_YEAR})")
def _month_and_year(match: Match, now: Now) -> Period:
    return periods.calendar_unit(now, _year(match), _month(match["month"]))


@grammar.atom(rf"(?:{_FROM_TODAY} |the month of )?(?P<month>{MONTH})")
def _named_month(match: Match, now: Now) -> Period | None:
    if match[0] == "this may" and _VERB.match(match.string, match.end()):
        return None
    month = _yearly(now, match["which"], lambda near: whole(date(near.year, _month(match["month"]), 1), "month"))
    unmistakable = match["month"] in ("january", "february", "july", "september", "october", "november", "december")
    return month if " " in match[0] or unmistakable else weak(month)


@grammar.atom(rf"(?:{_FROM_TODAY} |the )?(?P<season>{SEASON})(?:{_YEAR})?")
def _season(match: Match, now: Now) -> Period | None:
    """Of the northern hemisphere. With no tense, "in summer" speaks of every summer."""
    month = _SEASONS[match["season"]]
    if match["year"]:
        return periods.calendar_unit(now, _year(match), month, "season")
    season = _yearly(now, match["which"], lambda near: whole(date(near.year, month, 1), "season"))
    return season if match["which"] else weak(season) if now.tense == "future" else None


@grammar.atom(rf"(?:(?P<year>{_FULL_YEAR})[- ]?)?(?P<kind>[qh])(?P<position>[1-4])")
@grammar.atom(rf"(?P<kind>[qh])(?P<position>[1-4]){_YEAR}")
@grammar.atom(rf"(?:the )?(?P<position>{ORDINAL}) (?P<kind>q)uarter(?:{_YEAR})?")
def _quarter(match: Match, now: Now) -> Period | None:
    position, year = int(number(match["position"])), _year(match)
    if match["kind"] == "h":
        return periods.half_of(periods.years(year), second=position == 2) if year and position < 3 else None
    quarter = periods.calendar_unit(now, year, 3 * position, "quarter")
    return quarter if year else weak(quarter)


@grammar.atom(
    rf"(?P<label>(?:the )?(?:(?:calendar|fiscal|school) )?year (?:of )?|[cf]y ?)?(?P<year>{_FULL_YEAR}|(?<=[cf]y)\d\d)"
)
def _named_year(match: Match, now: Now) -> Period | None:
    year = periods.years(periods.full_year(int(match["year"]), now.today))
    is_amount = _MEASURE.match(match.string, match.end()) and not match.string.endswith("in ", 0, match.start())
    return year if match["label"] else None if is_amount else weak(year)


@grammar.atom(r"(?:the )?'?(?P<year>(?:1[5-9]|20)?\d0) ?'?s")
def _decade(match: Match, now: Now) -> Period:
    decade = periods.years(periods.full_year(int(match["year"]), now.today), 10)
    return decade if len(match["year"]) == 4 else weak(decade)


@grammar.atom(rf"(?:the )?(?P<position>{ORDINAL}) +century")
def _century(match: Match, now: Now) -> Period:
    return periods.years(100 * (int(number(match["position"])) - 1), 100)


@grammar.atom(
    rf"(?:the (?=following))?{_FROM_TODAY} (?P<working>work(?:ing)? ?)?(?P<unit>weekend|week|month|quarter|year)"
)
def _which_unit(match: Match, now: Now) -> Period | None:
    offset, grain = _offset(match["which"]), _UNITS[match["unit"]][1]
    if match["which"] in ("following", "previous", "prior") and now.tense == "past" and match[0].startswith("the"):
        return None
    if grain == "weekend" and now.today.weekday() < calendar.SATURDAY:
        offset = 0 if "coming" in match["which"] else -1 if now.tense == "past" and not offset else offset
    unit = whole(now.today, grain, offset)
    return replace(unit, end=unit.end - 2 * DAY) if match["working"] else unit


@grammar.atom(r"(?:the )?(?P<unit>weekend|week|month|quarter|year)(?: (?P<far>after next|before last))?")
def _the_unit(match: Match, now: Now) -> Period:
    grain = _UNITS[match["unit"]][1]
    if match["far"]:
        return whole(now.today, grain, 2 if match["far"] == "after next" else -2)
    gone = grain == "weekend" and now.tense == "past" and now.today.weekday() < calendar.SATURDAY
    unit = whole(now.today, grain, -gone)
    return replace(unit, evidence=Evidence.WEAK if match[0].startswith("the") else Evidence.PAIRED)


@grammar.atom(r"(?:the )?(?P<unit>week|month|quarter|year)[- ]to[- ]date")
def _to_date(match: Match, now: Now) -> Period:
    return replace(whole(now.today, _UNITS[match["unit"]][1]), end=now.today)


@grammar.atom(r"week (?P<position>\d\d?)")
def _numbered_week(match: Match, now: Now) -> Period:
    week = periods.units_of(whole(now.today, "year"), "week", int(match["position"]))
    return replace(week, evidence=Evidence.PAIRED)


# Durations


@grammar.atom(rf"(?:the |these )?(?P<which>{_LAST}|{_NEXT}) (?P<length>{LENGTH})")
@grammar.atom(rf"the (?P<length>{COUNT} (?P<which>{_LAST}|{_NEXT}) {UNIT}s)")
@grammar.atom(
    r"(?:(?<=for )|(?<=over )|(?<=in ))the (?P<which>last|past|next) (?P<length>week|fortnight|month|year)(?! of)"
)
def _stretch(match: Match, now: Now) -> Period:
    direction = _offset(match["which"])
    length = match["length"].replace(f"{match['which']} ", "")
    length = length if " " in length or length[0].isdigit() else f"a {length}"
    if whole_units := re.fullmatch(rf"({COUNT}) (quarter|weekend)s", length):
        return periods.stretch(now.today, direction * number(whole_units[1]), _UNITS[whole_units[2]][1])
    edge = travel(now.today, length, direction)
    start, end = (now.today + DAY, edge.end) if direction > 0 else (edge.start, now.today - DAY)
    return Period(start, end, role="duration", approximate=edge.approximate)


@grammar.prefix(rf"for (?P<length>{LENGTH}),? (?:starting|beginning|from)(?: from| on| in)? ")
@grammar.suffix(rf",? for (?P<length>{LENGTH})")
def _lasting(match: Match, now: Now, period: Period) -> Period | None:
    if period.role != "on" or period.grain != "day" or period.evidence < Evidence.WEAK:
        return None
    return Period(period.start, travel(period.start, match["length"], 1).end - DAY, role="duration")


@grammar.prefix(r"(?:the )?(?:rest|remainder|remaining) of ")
def _rest(match: Match, now: Now, period: Period) -> Period:
    return Period(max(now.today, period.start), period.end, role="duration")


# Phrases that narrow or move another period


@grammar.prefix(rf"(?P<length>{LENGTH}|the {UNIT}) (?P<side>from|after|before|prior to) ")
def _moved(match: Match, now: Now, period: Period) -> Period | None:
    direction = 1 if match["side"] in ("from", "after") else -1
    if period.start != period.end:
        return None
    if match["length"].startswith("the "):
        return whole(period.start, _UNITS[match["length"][4:]][1], direction)
    return replace(travel(period.start, match["length"], direction), grain="day")


@grammar.prefix(r"(?:the )?(?P<part>beginning|start|middle|end) of |(?P<adjective>early|mid|late)(?: in |[- ]?)")
def _part(match: Match, now: Now, period: Period) -> Period:
    return periods.part_of(period, _PARTS[(match["part"] or match["adjective"])[:3]])


@grammar.suffix(r"[- ]end")
def _closing(match: Match, now: Now, period: Period) -> Period | None:
    return weak(periods.part_of(period, "end")) if period.grain in ("month", "quarter", "year") else None


@grammar.prefix(r"(?P<side>earlier|later) (?:on )?(?:in )?")
def _earlier_or_later(match: Match, now: Now, period: Period) -> Period:
    if not period.start <= now.today <= period.end:
        return period
    return replace(period, end=now.today) if match["side"] == "earlier" else replace(period, start=now.today)


@grammar.prefix(
    rf"(?:the )?(?P<position>{ORDINAL}|last|final) (?:(?P<count>{COUNT}) )?(?P<unit>{UNIT}|{WEEKDAY}|half)s? (?:of|in) "
)
@grammar.prefix(r"(?:the )?(?P<unit>week) (?P<position>\d\d?)(?P<count>)(?: of|,)? ")
@grammar.prefix(rf"(?:the )?(?P<position>{ORDINAL})(?P<count>)(?P<unit>) (?:of )?(?=(?:this|next|last|the) month)")
@grammar.prefix(r"(?P<unit>q)(?P<position>[1-4])(?P<count>) (?:of )?(?=(?:this|next|last) year)")
def _nth(match: Match, now: Now, period: Period) -> Period | None:
    count = int(number(match["count"])) if match["count"] else 1
    position = -count if match["position"] in ("last", "final") else int(number(match["position"]))
    unit = {"": "day", "q": "quarter"}.get(match["unit"], match["unit"])
    if period.start == period.end:
        return None
    if unit == "half":
        return periods.half_of(period, second=position != 1)
    if unit in _UNITS:
        return periods.units_of(period, _UNITS[unit][1], position, count)
    return periods.weekday_of(period, _weekday(unit), position)


@grammar.prefix(r"(?:the )?(?P<unit>weekend|week) (?:of|commencing|beginning|starting) ")
@grammar.suffix(r" (?P<unit>weekend)")
def _around(match: Match, now: Now, period: Period) -> Period | None:
    if not period.dated:
        return None
    if match["unit"] == "week":
        return replace(whole(period.start, "week"), relative=period.relative)
    weekend = whole(period.start - 2 * DAY, "weekend")  # a holiday makes a long weekend of the nearest one
    return Period(min(weekend.start, period.start), max(weekend.end, period.end), "weekend")


@grammar.prefix(rf"(?:this |next )?(?P<name>{WEEKDAY})\.?,? (?:of |\()?")
@grammar.suffix(rf"(?:,? on |,? | ?- ?| \()(?P<name>{WEEKDAY})\)?")
def _with_weekday(match: Match, now: Now, period: Period) -> Period | None:
    if period.grain == "week" and period.role == "on":
        return periods.weekday_of(whole(period.start, "week"), _weekday(match["name"]))
    agrees = period.start == period.end and period.start.weekday() == _weekday(match["name"])
    return period if period.dated or (agrees and period.cycle != Cycle.WEEK) else None


@grammar.prefix(rf"(?P<which>this|last|next) (?=\d|{MONTH})")
def _which_day(match: Match, now: Now, period: Period) -> Period | None:
    if period.cycle != Cycle.YEAR or not period.dated:
        return None
    return _yearly(now, match["which"], lambda near: on(period.start.replace(year=near.year)))


@grammar.suffix(rf",? (?:of )?{_WHICH} year")
def _in_which_year(match: Match, now: Now, period: Period) -> Period | None:
    if period.cycle != Cycle.YEAR:
        return None
    years = now.today.year + _offset(match["which"]) - period.start.year
    start = periods.shift(period.start, years, "year")
    end = whole(start, period.grain).end
    return Period(start, end, period.grain, part=period.part)


@grammar.suffix(rf" (?P<clock>{DAY_PART})")
@grammar.prefix(rf"(?:the )?(?P<clock>{CLOCK}|{DAY_PART}(?= of))\.?,? (?:on |of )?")
def _time_of_day(match: Match, now: Now, period: Period) -> Period | None:
    return replace(period, clock=match["clock"]) if period.grain == "day" and period.start == period.end else None
