"""English phrases that narrow, stretch or move the period next to them."""

from dataclasses import replace

from threadkeep.language import periods
from threadkeep.language.english.date_words import (
    CLOCK,
    DAY_PART,
    LENGTH,
    MONTH,
    UNIT,
    UNITS,
    WEEKDAY,
    WHICH,
    offset_of,
    travel,
    weekday_number,
    yearly,
)
from threadkeep.language.english.numbers import COUNT, ORDINAL, number
from threadkeep.language.grammar import Match, Rules
from threadkeep.language.periods import DAY, Cycle, Evidence, Now, Part, Period, on, weak, whole

_PARTS: dict[str, Part] = {"beg": "start", "sta": "start", "ear": "early", "mid": "mid", "lat": "late", "end": "end"}

rules = Rules()


@rules.prefix(rf"for (?P<length>{LENGTH}),? (?:starting|beginning|from)(?: from| on| in)? ")
@rules.suffix(rf",? for (?P<length>{LENGTH})")
def _lasting(match: Match, now: Now, period: Period) -> Period | None:
    if period.role != "on" or period.grain != "day" or period.evidence < Evidence.WEAK:
        return None
    return Period(period.start, travel(period.start, match["length"], 1).end - DAY, role="duration")


@rules.prefix(r"(?:the )?(?:rest|remainder|remaining) of ")
def _rest(match: Match, now: Now, period: Period) -> Period:
    return Period(max(now.today, period.start), period.end, role="duration")


@rules.prefix(rf"(?P<length>{LENGTH}|the (?:{UNIT}|{WEEKDAY})) (?P<side>from|after|before|prior to) ")
@rules.prefix(r"(?P<length>a week|two weeks|a fortnight) (?P<side>on |(?=today|tomorrow))")
def _moved(match: Match, now: Now, period: Period) -> Period | None:
    direction = -1 if match["side"] in ("before", "prior to") else 1
    if period.part in ("start", "end"):
        period = on(period.start if period.part == "start" else period.end)
    if period.start != period.end:
        return None
    if match["length"].startswith("the ") and match["length"][4:] not in UNITS:
        near = Now(period.start, "future" if direction > 0 else "past")
        return on(periods.named_weekday(near, weekday_number(match["length"][4:])).start)
    if match["length"].startswith("the "):
        return whole(period.start, UNITS[match["length"][4:]][1], direction)
    return replace(travel(period.start, match["length"], direction), grain="day")


@rules.prefix(
    r"(?:the )?(?P<part>beginning|start|middle|end|early part|later? part) of "
    r"|(?P<adjective>early|mid|late)(?: in |[- ]?)"
)
def _part(match: Match, now: Now, period: Period) -> Period:
    return periods.part_of(period, _PARTS[(match["part"] or match["adjective"])[:3]])


@rules.prefix(r"(?:this|the same|same) (?:time|day) (?=(?:last|next) (?:week|month|year)\b)")
def _this_time(match: Match, now: Now, period: Period) -> Period:
    day = periods.shift(now.today, 1 if period.start > now.today else -1, period.grain)
    return Period(day, day, approximate=period.grain != "week" and "time" in match[0])


@rules.suffix(r"[- ]end")
def _closing(match: Match, now: Now, period: Period) -> Period | None:
    return weak(periods.part_of(period, "end")) if period.grain in ("month", "quarter", "year") else None


@rules.prefix(r"(?P<side>earlier|later) (?:on )?(?:in )?")
def _earlier_or_later(match: Match, now: Now, period: Period) -> Period:
    if not period.start <= now.today <= period.end:
        return period
    if match["side"] == "earlier":
        return replace(period, end=max(period.start, now.today - DAY))
    return replace(period, start=now.today)


@rules.prefix(
    rf"(?:the )?(?P<position>{ORDINAL}|last|final) (?:(?P<count>{COUNT}) )?(?P<unit>{UNIT}|{WEEKDAY}|half)s? (?:of|in) "
)
@rules.prefix(r"(?:the )?(?P<unit>week) (?P<position>\d\d?)(?P<count>)(?: of|,)? ")
@rules.prefix(rf"(?:the )?(?P<position>{ORDINAL})(?P<count>)(?P<unit>) (?:of )?(?=(?:this|next|last|the) month)")
@rules.prefix(r"(?P<unit>q)(?P<position>[1-4])(?P<count>) (?:of )?(?=(?:this|next|last) year)")
def _nth(match: Match, now: Now, period: Period) -> Period | None:
    count = int(number(match["count"])) if match["count"] else 1
    position = -count if match["position"] in ("last", "final") else int(number(match["position"]))
    unit = {"": "day", "q": "quarter"}.get(match["unit"], match["unit"])
    if period.start == period.end:
        return None
    if unit == "half":
        return periods.half_of(period, second=position != 1)
    if unit in UNITS:
        return periods.units_of(period, UNITS[unit][1], position, count)
    return periods.weekday_of(period, weekday_number(unit), position)


@rules.prefix(r"(?:the )?(?P<unit>weekend|week) (?:of|commencing|beginning|starting|ending)(?: on)? ")
@rules.suffix(r" (?P<unit>weekend)")
def _around(match: Match, now: Now, period: Period) -> Period | None:
    if not period.dated or match.string.endswith((" a ", " per ", " each "), 0, match.start()):
        return None
    if match["unit"] == "week":
        return replace(whole(period.start, "week"), relative=period.relative)
    weekend = whole(period.start - 2 * DAY, "weekend")  # a holiday makes a long weekend of the nearest one
    return Period(min(weekend.start, period.start), max(weekend.end, period.end), "weekend")


@rules.prefix(rf"(?:this |next )?(?P<name>{WEEKDAY})(?: (?P<clock>{DAY_PART}))?\.?,? (?:of |in |\()?")
@rules.suffix(rf"(?:[.,]? on |,? |'s | ?- ?| \()(?P<name>{WEEKDAY})(?: (?P<clock>{DAY_PART}))?\)?")
def _with_weekday(match: Match, now: Now, period: Period) -> Period | None:
    is_counted = period.relative and period.cycle == Cycle.NEVER and period.start == period.end
    if (period.grain == "week" and period.role == "on") or (is_counted and abs(period.start - now.today) > 2 * DAY):
        day = periods.weekday_of(whole(period.start, "week"), weekday_number(match["name"]))
        return replace(day, clock=match["clock"] or "")
    agrees = period.start == period.end and period.start.weekday() == weekday_number(match["name"])
    is_same_day = period.dated or (agrees and period.cycle != Cycle.WEEK)
    return replace(period, clock=match["clock"] or period.clock) if is_same_day else None


@rules.prefix(rf"(?P<which>this|last|next) (?=\d|{MONTH})")
def _which_day(match: Match, now: Now, period: Period) -> Period | None:
    if period.cycle != Cycle.YEAR or not period.dated:
        return None
    return yearly(now, match["which"], lambda near: on(period.start.replace(year=near.year)))


@rules.prefix(rf"{WHICH} year(?:'s|,? in|,? on) ")
@rules.suffix(rf",? (?:of )?{WHICH} year")
def _in_which_year(match: Match, now: Now, period: Period) -> Period | None:
    if period.cycle != Cycle.YEAR:
        return None
    years = now.today.year + offset_of(match["which"]) - period.start.year
    start = periods.shift(period.start, years, "year")
    end = whole(start, period.grain).end
    return Period(start, end, period.grain, part=period.part)


@rules.suffix(rf" (?P<clock>{DAY_PART})")
@rules.prefix(rf"(?:the )?(?P<clock>{CLOCK}|{DAY_PART}(?= of))\.?,? (?:on |of )?")
def _time_of_day(match: Match, now: Now, period: Period) -> Period | None:
    return replace(period, clock=match["clock"]) if period.grain == "day" and period.start == period.end else None
