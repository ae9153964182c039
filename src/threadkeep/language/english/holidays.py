"""Holidays by their English names. Where countries differ on the day, they follow the United States."""

from calendar import MONDAY, SUNDAY, THURSDAY
from collections.abc import Callable
from datetime import date

from threadkeep.language.periods import DAY, weekday_of, whole

InYear = Callable[[int], date]


def _on(month: int, day: int) -> InYear:
    return lambda year: date(year, month, day)


def _nth(position: int, weekday: int, month: int) -> InYear:
    return lambda year: weekday_of(whole(date(year, month, 1), "month"), weekday, position).start


def _easter(year: int) -> date:
    """The Sunday after the church's first full moon of spring, by the Gregorian epact."""
    golden, century = year % 19 + 1, year // 100 + 1
    epact = (11 * golden + (8 * century + 5) // 25 - 3 * century // 4 + 27) % 30
    epact += epact == 24 or (epact == 25 and golden > 11)
    full_moon = date(year, 3, 21) + (23 - epact) % 30 * DAY
    return full_moon + ((SUNDAY - full_moon.weekday()) % 7 or 7) * DAY


_NAMES: dict[str, InYear] = {
    "new year|new year's|new years": _on(1, 1),
    "mlk day|martin luther king day": _nth(3, MONDAY, 1),
    "valentine's|valentines": _on(2, 14),
    "presidents day|presidents' day|president's day": _nth(3, MONDAY, 2),
    "women's day|international women's day": _on(3, 8),
    "st patrick's|st. patrick's|saint patrick's|st patrick": _on(3, 17),
    "april fools|april fools'|april fool's": _on(4, 1),
    "earth day": _on(4, 22),
    "may day|international workers' day": _on(5, 1),
    "good friday": lambda year: _easter(year) - 2 * DAY,
    "easter": _easter,
    "easter monday": lambda year: _easter(year) + DAY,
    "mother's day|mothers day": _nth(2, SUNDAY, 5),
    "memorial day": _nth(-1, MONDAY, 5),
    "father's day|fathers day": _nth(3, SUNDAY, 6),
    "juneteenth": _on(6, 19),
    "independence day": _on(7, 4),
    "labor day": _nth(1, MONDAY, 9),
    "columbus day": _nth(2, MONDAY, 10),
    "halloween": _on(10, 31),
    "veterans day": _on(11, 11),
    "thanksgiving": _nth(4, THURSDAY, 11),
    "black friday": lambda year: _nth(4, THURSDAY, 11)(year) + DAY,
    "cyber monday": lambda year: _nth(4, THURSDAY, 11)(year) + 4 * DAY,
    "christmas eve": _on(12, 24),
    "christmas|xmas": _on(12, 25),
    "boxing day": _on(12, 26),
    "new year's eve|new years eve": _on(12, 31),
}
HOLIDAYS = {name: in_year for names, in_year in _NAMES.items() for name in names.split("|")}
