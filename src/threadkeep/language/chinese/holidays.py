"""Chinese holidays, and the lunar calendar that half of them follow."""

from calendar import SUNDAY, THURSDAY
from datetime import date
from functools import cache

from threadkeep.language.periods import DAY, Period, on, weekday_of, whole

_SOLAR_HOLIDAYS = {
    "元旦": (1, 1),
    "情人节": (2, 14),
    "妇女节": (3, 8),
    "植树节": (3, 12),
    "愚人节": (4, 1),
    "五一": (5, 1),
    "劳动节": (5, 1),
    "青年节": (5, 4),
    "儿童节": (6, 1),
    "建军节": (8, 1),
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
    "过年": (1, 1),
    "元宵节": (1, 15),
    "端午": (5, 5),
    "七夕": (7, 7),
    "中秋": (8, 15),
    "重阳": (9, 9),
}
_NTH_WEEKDAYS = {"母亲节": (5, SUNDAY, 2), "父亲节": (6, SUNDAY, 3), "感恩节": (11, THURSDAY, 4)}
_SOLAR_TERMS = "清明", "冬至"
_JULIAN_DAY_OF_ORDINAL_ZERO = 1_721_425


@cache
def _lunar_month_start(year: int, month: int) -> date:
    from lunar_python import LunarMonth  # few messages need it

    _check(year, month)
    return date.fromordinal(round(LunarMonth.fromYm(year, month).getFirstJulianDay()) - _JULIAN_DAY_OF_ORDINAL_ZERO)


@cache
def _solar_term(year: int, name: str) -> date:
    from lunar_python import Solar

    _check(year)
    terms = Solar.fromYmd(year, 6, 1).getLunar().getJieQiTable()
    return date.fromisoformat(terms["DONG_ZHI" if name == "冬至" else name].toYmd())  # its 冬至 is the year before's


def _check(year: int, month: int = 1) -> None:
    if not (1900 < year < 2100 and 1 <= month <= 12):
        raise ValueError("outside the lunar calendar")


def lunar_day(year: int, month: int, day: int) -> Period:
    return on(_lunar_month_start(year, month) + (day - 1) * DAY)


def holiday_in(year: int, name: str) -> Period:
    if name in _SOLAR_TERMS:
        return on(_solar_term(year, name))
    if name in _NTH_WEEKDAYS:
        month, weekday, position = _NTH_WEEKDAYS[name]
        return weekday_of(whole(date(year, month, 1), "month"), weekday, position)
    return (
        on(date(year, *_SOLAR_HOLIDAYS[name])) if name in _SOLAR_HOLIDAYS else lunar_day(year, *_LUNAR_HOLIDAYS[name])
    )


HOLIDAY = (
    f"(?P<name>{'|'.join([*_SOLAR_HOLIDAYS, *_LUNAR_HOLIDAYS, *_NTH_WEEKDAYS, *_SOLAR_TERMS])})(?!上河|树|老人|帽)节?"
)
