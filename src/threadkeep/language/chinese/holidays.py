"""Chinese holidays, and the lunar calendar that half of them follow."""

from datetime import date
from functools import cache

from threadkeep.language.periods import DAY, Period, on

_SOLAR_HOLIDAYS = {
    "元旦": (1, 1),
    "情人节": (2, 14),
    "妇女节": (3, 8),
    "五一": (5, 1),
    "劳动节": (5, 1),
    "儿童节": (6, 1),
    "教师节": (9, 10),
    "国庆": (10, 1),
    "万圣节": (10, 31),
    "双十一": (11, 11),
    "平安夜": (12, 24),
    "圣诞": (12, 25),
}
_LUNAR_HOLIDAYS = {
    "除夕": (1, 0),
    "春节": (1, 1),
    "元宵节": (1, 15),
    "端午": (5, 5),
    "七夕": (7, 7),
    "中秋": (8, 15),
    "重阳": (9, 9),
}
_JULIAN_DAY_OF_ORDINAL_ZERO = 1_721_425


@cache
def _lunar_month_start(year: int, month: int) -> date:
    from lunar_python import LunarMonth  # few messages need it

    if not (1900 < year < 2100 and 1 <= month <= 12):
        raise ValueError("outside the lunar calendar")
    return date.fromordinal(round(LunarMonth.fromYm(year, month).getFirstJulianDay()) - _JULIAN_DAY_OF_ORDINAL_ZERO)


def lunar_day(year: int, month: int, day: int) -> Period:
    return on(_lunar_month_start(year, month) + (day - 1) * DAY)


def holiday_in(year: int, name: str) -> Period:
    return (
        on(date(year, *_SOLAR_HOLIDAYS[name])) if name in _SOLAR_HOLIDAYS else lunar_day(year, *_LUNAR_HOLIDAYS[name])
    )


HOLIDAY = f"(?P<name>{'|'.join([*_SOLAR_HOLIDAYS, *_LUNAR_HOLIDAYS])})节?"
