"""English phrases that name a period by themselves. They are matched against lower-cased text."""

import calendar
import re
import string
from dataclasses import replace
from datetime import date

from threadkeep.language import periods
from threadkeep.language.english.date_words import (
    CLOCK,
    DAY_NUMBER,
    DAY_PART,
    FROM_TODAY,
    FULL_YEAR,
    HOLIDAY,
    LAST,
    LENGTH,
    LINK,
    MONTH,
    NEAR_DAY,
    NEAR_DAYS,
    NEXT,
    NO_NOUN,
    SEASON,
    SEASONS,
    UNIT,
    UNITS,
    WEEKDAY,
    WHICH,
    YEAR,
    month_of,
    offset_of,
    travel,
    weekday_number,
    year_of,
    yearly,
)
from threadkeep.language.english.holidays import HOLIDAYS
from threadkeep.language.english.numbers import COUNT, ORDINAL, SPELLED_DAY, SPELLED_YEAR, number
from threadkeep.language.grammar import Match, Rules
from threadkeep.language.periods import DAY, Cycle, Evidence, Grain, Now, Period, fixed, on, weak, whole

_VERB = re.compile(r" (?:be|have|not|also|need|take|help|seem|sound|mean|work|require|include|cause|vary|well|just)\b")
_MEASURE = re.compile(r" (?:[a-z]+[^siua\W]s|people|feet|rpm|mg|ms|km|kcal|usd|eur|a|per)\b")

_SHORT_MONTH = MONTH.removesuffix(r"\b")
_DAYS_APART = rf"(?:the )?(?P<first>{DAY_NUMBER})(?:{LINK}| and )(?:the )?(?P<last>{DAY_NUMBER})"
_DECADES = "twenties thirties forties fifties sixties seventies eighties nineties".split()  # noqa: SIM905

rules = Rules()


# Days of the calendar


@rules.atom(rf"(?P<month>{MONTH})(?:\.? (?:the )?|[-/.])(?P<day>{DAY_NUMBER}|{SPELLED_DAY})(?:{YEAR})?")
@rules.atom(rf"(?:the )?(?P<day>{DAY_NUMBER})(?: day)?(?: of |, |[-/. ]?)(?P<month>{MONTH})(?:\.?{YEAR})?")
@rules.atom(rf"(?P<month>{_SHORT_MONTH})(?P<day>{DAY_NUMBER})(?:{YEAR})?")
@rules.atom(rf"(?:the )?(?P<day>{SPELLED_DAY}) (?:of )?(?P<month>{MONTH}){YEAR}")
@rules.atom(rf"(?P<day>\d\d?)(?P<month>{_SHORT_MONTH})(?P<year>{FULL_YEAR}|\d\d)")
@rules.atom(rf"(?P<month>{MONTH})(?P<mark>[-/])(?P<day>\d\d?)(?P=mark)(?P<year>\d\d)")
@rules.atom(rf"(?P<month>{MONTH})[-/ ](?P<year>{FULL_YEAR})(?:[-/]|,? (?=\d+[a-z]))(?P<day>{DAY_NUMBER})")
@rules.atom(rf"(?P<year>{FULL_YEAR}) ?(?P<month>[01]\d) ?(?P<day>[0-3]\d)")
@rules.atom(rf"(?P<day>\d\d?)[-/](?P<month>{MONTH})[-/](?P<year>\d\d)")
@rules.atom(
    rf"(?P<year>{FULL_YEAR})(?:[-/.]|,? (?=[a-z]))(?P<month>{MONTH}|\d\d?)[-/. ](?P<day>{DAY_NUMBER})(?:t[\d:.]+z?)?"
)
def _month_and_day(match: Match, now: Now) -> Period:
    day = periods.calendar_day(now, year_of(match), month_of(match["month"]), int(number(match["day"])))
    may_be_verb = match["month"] == "may" and not match["year"] and " of " not in match[0]
    if match[0].isdigit():  # it may be an order number
        return weak(day)
    return weak(day) if may_be_verb and (match["day"].isalpha() or _VERB.match(match.string, match.end())) else day


@rules.atom(rf"(?P<month>{MONTH})\.? {_DAYS_APART}{YEAR}")
@rules.atom(rf"(?P<month>{MONTH}),? (?:between|from) {_DAYS_APART}(?:{YEAR})?")
@rules.atom(rf"{_DAYS_APART} (?:of |in )?{WHICH} (?P<month>month)")
def _days_of_one_month(match: Match, now: Now) -> Period:
    if match["month"] == "month":
        month = whole(now.today, "month", offset_of(match["which"]))
    else:
        month = periods.calendar_unit(now, year_of(match), month_of(match["month"]))
    first, last = (month.start.replace(day=int(number(match[end]))) for end in ("first", "last"))
    return Period(first, last, role="range", relative=month.relative)


@rules.atom(r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?:(?P=mark)(?P<year>\d{4}|\d\d))?")
def _numeric_day(match: Match, now: Now) -> Period | None:
    """Month first, as in America, except with dots and a year, which Americans don't write."""
    year, mark = match["year"], match["mark"]
    if mark != "/" and not year and not match.string.endswith("on ", 0, match.start()):
        return None
    day_first = mark == "." and bool(year)
    day = periods.numeric_day(now, int(match["first"]), int(match["second"]), year_of(match), day_first=day_first)
    return day if year and (mark == "/" or len(year) == 4) else weak(day)


@rules.atom(rf"(?:the )?(?P<day>{ORDINAL}){NO_NOUN}")
def _day_of_month(match: Match, now: Now) -> Period:
    day = periods.calendar_day(now, None, None, int(number(match["day"])))
    follows_on = match.string.endswith("on ", 0, match.start())
    is_likely = (
        (match[0].startswith("the ") or follows_on) if match["day"][0].isdigit() else follows_on and day.start.day > 10
    )
    return replace(day, evidence=Evidence.WEAK if is_likely else Evidence.NONE)


@rules.atom(rf"\d\d?{NO_NOUN}")
def _bare_number(match: Match, now: Now) -> Period:
    return replace(periods.calendar_day(now, None, None, int(match[0])), evidence=Evidence.NONE)


@rules.atom(rf"(?P<weekday>{WEEKDAY}),? (?:the )?(?P<day>{ORDINAL}|\d\d(?= ?(?:$|[,.!?](?!\d))))")
def _weekday_and_number(match: Match, now: Now) -> Period:
    def in_month(near: date) -> Period:
        day = near.replace(day=int(number(match["day"])))
        if day.weekday() != weekday_number(match["weekday"]):
            raise ValueError("another weekday")
        return on(day)

    return periods.nearest(now, Cycle.MONTH, in_month)


@rules.atom(rf"(?:{WHICH} )?(?P<name>{HOLIDAY})(?P<day> day| sunday)?(?:{YEAR}|{NO_NOUN}|(?= weekend))")
def _holiday(match: Match, now: Now) -> Period:
    in_year = HOLIDAYS[match["name"]]
    if year := year_of(match):
        return fixed(on(in_year(periods.full_year(year, now.today))))
    day = yearly(now, match["which"], lambda near: on(in_year(near.year)))
    day = replace(day, name=string.capwords(match["name"] + (match["day"] or "")).replace("Mlk", "MLK"))
    return day if match["which"] else weak(day)


# Days counted from today


@rules.atom(rf"(?P<name>{NEAR_DAY})")
def _near_day(match: Match, now: Now) -> Period:
    return on(now.today + NEAR_DAYS[match["name"]] * DAY)


@rules.atom(rf"tonight|tonite|last (?:night|nite)|this (?P<part>{DAY_PART})")
def _near_night(match: Match, now: Now) -> Period:
    day = now.today - DAY if match[0].startswith("last") else now.today
    return Period(day, day, clock=match["part"] or "night")


@rules.atom(r"(?:the )?day after (?:tomorrow|tmrw?)|(?:the )?day before yesterday")
def _two_days_off(match: Match, now: Now) -> Period:
    return on(now.today + (2 if "after" in match[0] else -2) * DAY)


@rules.atom(r"the other day(?! of)")
def _the_other_day(match: Match, now: Now) -> Period:
    return periods.counted(now.today, -3, "day", approximate=True)


@rules.atom(r"the (?:next|following) day|the day after(?= ?(?:$|[.,!?]))")
def _next_day(match: Match, now: Now) -> Period | None:
    day = on(now.today + DAY)
    return None if now.tense == "past" else day if now.tense else weak(day)


@rules.atom(r"now|date|(?:the )?present")
def _now(match: Match, now: Now) -> Period:
    return replace(on(now.today), evidence=Evidence.PAIRED)


@rules.atom(rf"(?:the )?(?:{CLOCK}|eow|eom|eoy)")
def _today_by_the_clock(match: Match, now: Now) -> Period | None:
    closing: dict[str, Grain] = {"eow": "week", "eom": "month", "eoy": "year"}
    if grain := closing.get(match[0][-3:]):
        return periods.part_of(whole(now.today, grain), "end")
    is_limit = match.string.endswith(("by ", "before ", "due "), 0, match.start())
    return Period(now.today, now.today, clock=match[0]) if is_limit and now.tense != "past" else None


@rules.atom(rf"(?P<name>{WEEKDAY})")
def _named_weekday(match: Match, now: Now) -> Period:
    day = periods.named_weekday(now, weekday_number(match["name"]))
    return weak(day) if match["name"] in ("sat", "sun", "wed", "mon") else day


@rules.atom(rf"{WHICH} (?P<name>{WEEKDAY})")
def _which_weekday(match: Match, now: Now) -> Period:
    which, weekday = match["which"], weekday_number(match["name"])
    if which in ("coming", "upcoming"):
        return on(periods.named_weekday(Now(now.today, "future"), weekday).start)
    if offset_of(which) < 0:  # whoever means yesterday says so
        return on(periods.named_weekday(Now(now.today - DAY * (which != "past"), "past"), weekday).start)
    day = periods.weekday_of(whole(now.today, "week", offset_of(which)), weekday).start
    wrong_side = day > now.today if now.tense == "past" else day < now.today
    return on(day + (-7 if now.tense == "past" else 7) * DAY) if wrong_side and not offset_of(which) else on(day)


@rules.atom(rf"(?:the )?(?P<name>{WEEKDAY}) (?P<side>after next|before last)(?! \w)(?P<count>)")
@rules.atom(rf"(?P<count>{COUNT}) (?P<name>[a-z]+day)s (?P<side>ago|from now)")
def _counted_weekday(match: Match, now: Now) -> Period:
    is_ahead = match["side"] in ("after next", "from now")
    nearest = periods.named_weekday(Now(now.today, "future" if is_ahead else "past"), weekday_number(match["name"]))
    further = int(number(match["count"])) - 1 if match["count"] else 1
    return on(periods.shift(nearest.start, further if is_ahead else -further, "week"))


@rules.atom(rf"(?P<length>{LENGTH}) (?P<side>ago|back(?! to)|earlier|from now|later|away|hence)")
@rules.atom(rf"(?P<side>in) (?P<length>{LENGTH})(?:'s? time|' time)?")
def _counted(match: Match, now: Now) -> Period | None:
    """In the past, "two days later" counts from another event and "in two days" is how long something took."""
    side = match["side"]
    if (side in ("in", "later", "away", "earlier") and now.tense == "past") or match[0] in ("in a day", "in one day"):
        return None
    if match.string.endswith(("once ", "twice ", "times ", "time "), 0, match.start()):  # how often, and not when
        return None
    return travel(now.today, match["length"], -1 if side in ("ago", "back", "earlier") else 1)


# Weeks, months and years


@rules.atom(rf"(?:the )?(?P<month>{MONTH})\.?{YEAR}")
@rules.atom(rf"(?P<month>{_SHORT_MONTH})(?P<year>{FULL_YEAR})")
@rules.atom(rf"(?P<year>{FULL_YEAR})(?:[-/]|,? (?=[a-z]))(?P<month>{MONTH}|[01]?\d)")
@rules.atom(rf"(?P<month>\d\d?)[-/](?P<year>{FULL_YEAR})")
def _month_and_year(match: Match, now: Now) -> Period:
    return periods.calendar_unit(now, year_of(match), month_of(match["month"]))


@rules.atom(rf"(?:{FROM_TODAY} |the month of )?(?P<month>{MONTH})")
def _named_month(match: Match, now: Now) -> Period | None:
    if match[0] == "this may" and _VERB.match(match.string, match.end()):
        return None
    month = yearly(now, match["which"], lambda near: whole(date(near.year, month_of(match["month"]), 1), "month"))
    unmistakable = match["month"] in ("january", "february", "july", "september", "october", "november", "december")
    return month if " " in match[0] or unmistakable else weak(month)


@rules.atom(rf"(?:{FROM_TODAY} |the )?(?P<season>{SEASON})(?:{YEAR}|(?! (?:break|holiday|vacation|term|semester)))")
def _season(match: Match, now: Now) -> Period | None:
    """Of the northern hemisphere. With no tense, "in summer" speaks of every summer."""
    month = SEASONS[match["season"]]
    if match["year"]:
        return periods.calendar_unit(now, year_of(match), month, "season")
    season = yearly(now, match["which"], lambda near: whole(date(near.year, month, 1), "season"))
    is_ahead = now.tense == "future" and re.compile(NO_NOUN).match(match.string, match.end())
    return season if match["which"] else weak(season) if is_ahead else None


@rules.atom(rf"(?:(?P<year>{FULL_YEAR})[- ]?)?(?P<kind>[qh])(?P<position>[1-4])")
@rules.atom(rf"(?P<kind>[qh])(?P<position>[1-4]){YEAR}")
@rules.atom(rf"(?:the )?(?P<position>{ORDINAL}) (?P<kind>q)uarter(?:{YEAR})?")
def _quarter(match: Match, now: Now) -> Period | None:
    position, year = int(number(match["position"])), year_of(match)
    if match["kind"] == "h":
        return periods.half_of(periods.years(year), second=position == 2) if year and position < 3 else None
    quarter = periods.calendar_unit(now, year, 3 * position, "quarter")
    return quarter if year else weak(quarter)


@rules.atom(
    rf"(?P<label>(?:the )?(?:(?:calendar|fiscal|school) )?year (?:of )?|[cf]y ?)?"
    rf"(?P<year>{FULL_YEAR}|(?:(?<=[cf]y)|(?<=[cf]y ))\d\d)"
)
def _named_year(match: Match, now: Now) -> Period | None:
    year = periods.years(periods.full_year(int(match["year"]), now.today))
    is_amount = _MEASURE.match(match.string, match.end()) and not match.string.endswith("in ", 0, match.start())
    return year if match["label"] else None if is_amount else weak(year)


@rules.atom(rf"(?P<year>{SPELLED_YEAR}){NO_NOUN}")
def _spelled_year(match: Match, now: Now) -> Period | None:
    year = year_of(match) or 0
    return weak(periods.years(year)) if year > 1500 and year != 2000 else None


@rules.atom(rf"the (?P<name>{'|'.join(_DECADES)})")
def _spelled_decade(match: Match, now: Now) -> Period:
    return weak(periods.years(periods.full_year(20 + 10 * _DECADES.index(match["name"]), now.today), 10))


@rules.atom(r"(?:the )?'?(?P<year>(?:1[5-9]|20)?\d0) ?'?s")
def _decade(match: Match, now: Now) -> Period:
    decade = periods.years(periods.full_year(int(match["year"]), now.today), 10)
    return decade if len(match["year"]) == 4 else weak(decade)


@rules.atom(rf"(?:the )?(?P<position>{ORDINAL}) +century")
def _century(match: Match, now: Now) -> Period:
    return periods.years(100 * (int(number(match["position"])) - 1), 100)


@rules.atom(
    rf"(?:the (?=following|previous|next (?:weekend|quarter)|last quarter(?! of)))?{FROM_TODAY} "
    r"(?P<working>work(?:ing)? ?)?(?P<unit>weekend|week|month|quarter|year)"
)
def _which_unit(match: Match, now: Now) -> Period | None:
    offset, grain = offset_of(match["which"]), UNITS[match["unit"]][1]
    if (
        match["which"] in ("following", "next", "previous", "prior")
        and now.tense == "past"
        and match[0].startswith("the")
    ):
        return None
    if grain == "weekend" and now.today.weekday() < calendar.SATURDAY:
        offset = 0 if "coming" in match["which"] else -1 if now.tense == "past" and not offset else offset
    unit = whole(now.today, grain, offset)
    return replace(unit, end=unit.end - 2 * DAY) if match["working"] else unit


@rules.atom(r"(?:the )?(?P<unit>weekend|week|month|quarter|year)(?: (?P<far>after next|before last))?")
def _the_unit(match: Match, now: Now) -> Period:
    grain = UNITS[match["unit"]][1]
    if match["far"]:
        return whole(now.today, grain, 2 if match["far"] == "after next" else -2)
    gone = grain == "weekend" and now.tense == "past" and now.today.weekday() < calendar.SATURDAY
    unit = whole(now.today, grain, -gone)
    return replace(unit, evidence=Evidence.WEAK if match[0].startswith("the") else Evidence.PAIRED)


@rules.atom(r"(?:the )?(?P<unit>week|month|quarter|year)[- ]to[- ]date")
def _to_date(match: Match, now: Now) -> Period:
    return Period(whole(now.today, UNITS[match["unit"]][1]).start, now.today, role="range")


@rules.atom(r"(?:the )?week (?P<position>\d\d?)")
@rules.atom(rf"(?P<year>{FULL_YEAR})-?w(?P<position>\d\d)")
def _numbered_week(match: Match, now: Now) -> Period:
    """A low number is more often the week of a course or a plan."""
    position, year = int(match["position"]), year_of(match)
    week = periods.units_of(periods.years(year) if year else whole(now.today, "year"), "week", position)
    is_likely = position > 20 or match[0].startswith("the")
    return week if year else replace(week, evidence=Evidence.WEAK if is_likely else Evidence.PAIRED)


# Durations


@rules.atom(rf"(?:the |these )?(?P<which>{LAST}|{NEXT}) (?P<length>{LENGTH})")
@rules.atom(rf"the (?P<length>{COUNT} (?P<which>{LAST}|{NEXT}) {UNIT}s)")
@rules.atom(
    r"(?:(?<=for )|(?<=over )|(?<=in ))the (?P<which>last|past|next) (?P<length>week|fortnight|month|year)(?! of)"
)
def _stretch(match: Match, now: Now) -> Period:
    direction = offset_of(match["which"])
    length = match["length"].replace(f"{match['which']} ", "")
    length = length if " " in length or length[0].isdigit() else f"a {length}"
    if whole_units := re.fullmatch(rf"({COUNT}) (quarter|weekend)s", length):
        return periods.stretch(now.today, direction * number(whole_units[1]), UNITS[whole_units[2]][1])
    edge = travel(now.today, length, direction)
    start, end = (now.today + DAY, edge.end) if direction > 0 else (edge.start, now.today - DAY)
    return Period(start, end, role="duration", approximate=edge.approximate)
