"""Wording an English date so that it holds on any later day."""

import re
from collections.abc import Iterator
from datetime import date

from threadkeep.language.english.date_words import DAY_PART, MONTH_NAMES
from threadkeep.language.grammar import DateMention
from threadkeep.language.periods import DAY, Grain, whole

_SEASON_NAMES = {3: "spring", 6: "summer", 9: "autumn", 12: "winter"}
_PART_NAMES = {
    "start": "the start of ",
    "early": "early ",
    "mid": "the middle of ",
    "late": "late ",
    "end": "the end of ",
}


def word(found: DateMention) -> str:
    preposition = found.preposition
    if found.role in ("range", "duration") or whole(found.start, found.grain).end < found.end:
        return _word_stretch(found)
    name = _name(found)
    if preposition == "'s":
        return _as_modifier(found, name)
    if found.name:
        name = f"{found.name} ({name})"
    if preposition == "within":
        preposition = "by"
    is_rough = found.approximate or (found.grain == "week" and found.start == found.end)
    if preposition in (None, "on", "in", "at"):
        preposition = "around" if is_rough else _usual_preposition(found)
    elif is_rough:
        name = f"around {name}"
    return " ".join(_with_clock(found, preposition or "", name)).strip()


def _as_modifier(found: DateMention, name: str) -> str:
    """Words that can stand before a noun, as in "next week's plan"."""
    if "week" not in found.grain or found.start == found.end:
        return f"the {name.removeprefix('the ').replace(' of ', ' ')}"
    return f"the {'–'.join(_ends(found, 'day'))}"


def _ends(found: DateMention, grain: Grain) -> tuple[str, str]:
    """The first end leaves out a month or year that it shares with the last."""
    first, last = _unit_name(found.start, grain), _unit_name(found.end, grain)
    if grain in ("day", "month") and found.start.year == found.end.year:
        first = str(found.start.day) if found.start.month == found.end.month else first.rsplit(" ", 1)[0]
    return first, last


def _with_clock(found: DateMention, preposition: str, name: str) -> Iterator[str]:
    if not found.clock:
        yield from (preposition, name)
    elif re.fullmatch(DAY_PART, found.clock):
        yield from (preposition, f"the {found.clock} of", name)
    elif found.clock[-1] in "dby" and ":" not in found.clock and found.clock != "midday":  # "end of day"
        yield from ("at" if preposition == "on" else preposition, "the end of", name)
    else:
        yield from ("at" if preposition == "on" else preposition, found.clock, "on", name)


def _usual_preposition(found: DateMention) -> str:
    return "at" if found.part in ("start", "end") else "on" if found.grain in ("day", "weekend") else "in"


def _name(found: DateMention) -> str:
    if found.grain == "week" and found.start == found.end:
        return _unit_name(found.start, "day")
    name = _unit_name(found.start, found.grain)
    if found.part in ("early", "late") and name.startswith("the "):
        return f"the {found.part} part of {name}"
    return _PART_NAMES[found.part] + name if found.part else name


def _unit_name(day: date, grain: Grain) -> str:
    first = whole(day, grain).start
    month = f"{MONTH_NAMES[first.month - 1]} {first.year}"
    if grain == "season":
        return f"the {_SEASON_NAMES[first.month]} of {first.year}" + (
            f"/{(first.year + 1) % 100:02}" if first.month == 12 else ""
        )
    return {
        "day": f"{first.day} {month}",
        "weekend": f"the weekend of {first.day} {month}",
        "week": f"the week of {first.day} {month}",
        "month": month,
        "quarter": f"Q{(first.month + 2) // 3} {first.year}",
        "year": str(first.year),
    }[grain]


def _word_stretch(found: DateMention) -> str:
    grain = found.grain if whole(found.start, found.grain).start == found.start and "week" not in found.grain else "day"
    first, last = _ends(found, grain)
    roughly = "around " if found.approximate else ""
    if found.role == "deadline":
        return f"by {roughly}{last}"
    if found.role == "on" and grain == "year" and found.end.year - found.start.year == 9:
        return f"{found.preposition or 'in'} the {first}s"
    if found.preposition in ("between", "in", "over", "during") or found.role == "on":
        return f"between {roughly}{first} and {last}"
    begins_now = found.role == "duration" and found.said <= found.start <= found.said + DAY and found.preposition
    return (
        f"until {roughly}{last}" if begins_now or found.preposition == "until" else f"from {roughly}{first} to {last}"
    )
