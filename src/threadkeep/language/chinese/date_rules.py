"""Chinese phrases that name a period. Dates run from the large unit to the small, so most rules are suffixes."""

from dataclasses import replace
from datetime import date

from threadkeep.language import periods
from threadkeep.language.chinese.holidays import HOLIDAY, holiday_in, lunar_day
from threadkeep.language.grammar import Match, Rules
from threadkeep.language.periods import DAY, Cycle, Evidence, Grain, Now, Part, Period, fixed, on, weak, whole

_DIGITS = dict(zip("零〇一二两三四五六七八九", (0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_UNITS: dict[str, Grain] = {
    "天": "day",
    "日": "day",
    "周末": "weekend",
    "周": "week",
    "星期": "week",
    "礼拜": "week",
    "月": "month",
    "季度": "quarter",
    "年": "year",
}
_NEAR = {"大前": -3, "前": -2, "昨": -1, "去": -1, "今": 0, "本": 0, "明": 1, "来": 1, "后": 2, "大后": 3}
_PARTS: dict[str, Part] = {
    "初": "start",
    "上旬": "early",
    "中旬": "mid",
    "中": "mid",
    "下旬": "late",
    "底": "end",
    "末": "end",
}
_SEASONS = {"春": 3, "夏": 6, "秋": 9, "冬": 12}
# The first year of each Qing reign and of the Republic, by which Taiwan still counts.
_ERAS = dict(
    zip(
        ("顺治", "康熙", "雍正", "乾隆", "嘉庆", "道光", "咸丰", "同治", "光绪", "宣统", "民国"),
        (1644, 1662, 1723, 1736, 1796, 1821, 1851, 1862, 1875, 1909, 1912),
        strict=True,
    )
)

NUMBER = r"(?:\d{1,3}|[一二两三四五六七八九]?十[一二三四五六七八九]?|[一二两三四五六七八九])"
WEEK = "(?:周|星期|礼拜)"
WEEKDAY = "[一二三四五六日天1-7]"
UNIT = "(?:周末|星期|礼拜|季度|[天日周月年])"
DAY_PART = "(?:一早|早上|早晨|上午|中午|下午|傍晚|晚上|夜里|凌晨|下班)"
# A bare "三月" or "五日" is a date, and so is "2019年"; a length has 个 or another unit.
LENGTH = (
    rf"(?P<count>{NUMBER}|半|好?几) ?(?P<unit>个?(?:星期|礼拜|季度|[周天年])|个半?月|个工作日)(?P<half>半)?(?!级|代|岁)"
)
_CLOCK = rf"{NUMBER}(?:点(?:半|钟|{NUMBER}分?)?|[:：]\d\d)"
_YEAR = r"(?:1[5-9]|2[01])\d\d|[一二][零〇九][零〇一二三四五六七八九]{2}|两千(?:零[一二三四五六七八九])?(?=年)"
_WHICH = "(?P<which>上上?|下下?|这|本)一?个?"

rules = Rules()


def number(words: str) -> int:
    if words.isdigit():
        return int(words)
    if words.startswith("两千"):
        return 2000 + _DIGITS.get(words[-1], 0)
    tens, ten, ones = words.partition("十")
    if ten:
        return 10 * _DIGITS.get(tens, 1) + _DIGITS.get(ones, 0)
    return int("".join(str(_DIGITS[digit]) for digit in words))


def length(match: Match) -> tuple[float, Grain]:
    """Of a match of `LENGTH`. "A few" counts as three."""
    count = 0.5 if match["count"] == "半" else 3 if "几" in match["count"] else number(match["count"])
    unit = match["unit"].lstrip("个")
    if unit == "工作日":
        return count + count // 5 * 2, "day"
    return count + 0.5 * bool(match["half"] or "半" in unit), _UNITS[unit.lstrip("半")]


def _weekday(name: str) -> int:
    return 6 if name in "日天" else number(name) - 1


def _offset(which: str) -> int:
    return which.count("下") - which.count("上")


# Periods by themselves


@rules.atom(rf"(?P<year>{_YEAR}|0\d|[89]\d|零[一二三四五六七八九]|\d\d(?=年{NUMBER}月)) ?财?年度?(?![代前后])")
def _year(match: Match, now: Now) -> Period:
    return periods.years(periods.full_year(number(match["year"]), now.today))


@rules.atom(rf"(?P<era>{'|'.join(_ERAS)})(?P<year>{NUMBER}|元)年")
def _year_of_era(match: Match, now: Now) -> Period:
    return periods.years(_ERAS[match["era"]] + number(match["year"].replace("元", "一")) - 1)


@rules.atom(rf"(?P<year>{_YEAR})")
def _bare_year(match: Match, now: Now) -> Period:
    return weak(periods.years(number(match["year"])))


@rules.atom(rf"(?:(?P<century>{NUMBER}|上个?)世纪)?(?P<year>\d{{4}}|{NUMBER})年代")
def _decade(match: Match, now: Now) -> Period:
    year, century = number(match["year"]), match["century"]
    if century:
        year += now.today.year // 100 * 100 - 100 if "上" in century else 100 * (number(century) - 1)
    return periods.years(periods.full_year(year, now.today), 10)


@rules.atom(rf"(?P<century>{NUMBER}|上个?|本|这个)世纪")
def _century(match: Match, now: Now) -> Period:
    name = match["century"]
    return periods.years(
        100 * (now.today.year // 100 + _offset(name) if name[0] in "上本这" else number(name) - 1), 100
    )


@rules.atom(rf"(?P<month>{NUMBER}) ?月份?")
def _month(match: Match, now: Now) -> Period:
    return periods.calendar_unit(now, None, number(match["month"]))


@rules.atom(rf"(?P<month>{NUMBER}) ?月 ?(?P<day>{NUMBER})(?: ?[日号]|(?![个些起直定样般点次\d]|下(?!午)))")
def _month_and_day(match: Match, now: Now) -> Period:
    return periods.calendar_day(now, None, number(match["month"]), number(match["day"]))


@rules.atom(rf"(?P<day>{NUMBER}) ?[日号](?![线楼门机馆房床位选球店厅院口码内后前游三])")
@rules.atom(r"(?P<day>\d\d?)[日号](?=[前后])")
def _day_of_month(match: Match, now: Now) -> Period:
    return periods.calendar_day(now, None, None, number(match["day"]))


@rules.atom(NUMBER)
def _bare_number(match: Match, now: Now) -> Period:
    return replace(periods.calendar_day(now, None, None, number(match[0])), evidence=Evidence.NONE)


@rules.atom(rf"(?P<year>{_YEAR})(?P<mark>[-/.])(?P<month>\d\d?)(?:(?P=mark)(?P<day>\d\d?)[日号]?)?")
@rules.atom(r"(?P<year>\d\d)(?P<mark>[-/])(?P<month>\d\d)(?P=mark)(?P<day>\d\d)")
def _numeric_date(match: Match, now: Now) -> Period:
    year, month = number(match["year"]), int(match["month"])
    return (
        periods.calendar_day(now, year, month, int(match["day"]))
        if match["day"]
        else periods.calendar_unit(now, year, month)
    )


@rules.atom(
    r"(?P<first>\d\d?)(?:/|[-.](?=\d\d?(?:[日号]|[-.]\d{4})))(?P<second>\d\d?)(?:[-/.](?P<year>\d{4})|(?P<mark>[日号]))?"
)
def _numeric_day(match: Match, now: Now) -> Period | None:
    """Month first, unless the year comes last, when the whole date is backwards."""
    if "-" in match[0] and match["mark"]:  # "3-5号" is a range
        return None
    year = int(match["year"]) if match["year"] else None
    day = periods.numeric_day(now, int(match["first"]), int(match["second"]), year, day_first=bool(year))
    return day if year or match["mark"] else weak(day)


@rules.atom(
    rf"(?:农历|阴历|(?=正月|腊月|大年|{NUMBER}月[初廿]{NUMBER}))(?:(?P<year>{_YEAR})年)?"
    rf"(?:(?P<month>{NUMBER}|正|腊)月|大年)(?P<tens>初|廿)?(?P<day>{NUMBER})[日号]?"
)
def _lunar_date(match: Match, now: Now) -> Period:
    month = {"正": 1, None: 1, "腊": 12}.get(match["month"]) or number(match["month"])
    day = 0 if match[0].endswith("大年三十") else number(match["day"]) + 20 * (match["tens"] == "廿")
    if match["year"]:
        return fixed(lunar_day(number(match["year"]), month, day))
    return periods.nearest(now, Cycle.YEAR, lambda near: lunar_day(near.year, month, day))


@rules.atom(HOLIDAY)
def _holiday(match: Match, now: Now) -> Period:
    """With no tense, it speaks of the holiday in general."""
    day = replace(periods.nearest(now, Cycle.YEAR, lambda near: holiday_in(near.year, match["name"])), name=match[0])
    return day if now.tense else weak(day)


@rules.atom(
    r"(?P<which>大?[前后]|[昨今明])(?:天|(?<=[昨今明])(?:日(?!头条|之)|儿个?|(?P<clock>[早晚])(?:上(?![线班课传]))?))"
)
def _near_day(match: Match, now: Now) -> Period:
    day = now.today + _NEAR[match["which"]] * DAY
    return Period(day, day, clock=f"{match['clock']}上" if match["clock"] else "")


@rules.atom("今明两?天|明后两?天")
def _two_days(match: Match, now: Now) -> Period:
    return periods.lasting(now.today + _NEAR[match[0][0]] * DAY, 2, "day")


@rules.atom(r"(?P<which>这个|上个|下个|今)(?P<season>[春夏秋冬])[天季]?")
def _season(match: Match, now: Now) -> Period:
    def make(near: date) -> Period:
        return whole(date(near.year, _SEASONS[match["season"]], 1), "season")

    sides: dict[str, periods.Tense] = {"上个": "past", "下个": "future"}
    return periods.nearest(Now(now.today, sides.get(match["which"], now.tense)), Cycle.YEAR, make)


@rules.atom(r"(?P<which>大?[前后]|[去今明来])年(?!轻|龄|纪)")
def _near_year(match: Match, now: Now) -> Period:
    return whole(now.today, "year", _NEAR[match["which"]])


@rules.atom(rf"{_WHICH}(?P<unit>周末|星期|礼拜|季度|[周月]|(?<=[本一])年)(?![期围边饼亮])")
def _which_unit(match: Match, now: Now) -> Period:
    return whole(now.today, _UNITS[match["unit"]], _offset(match["which"]))


@rules.atom(rf"{WEEK}(?P<name>{WEEKDAY})(?![次起直定些]|下(?!午|班))")
def _named_weekday(match: Match, now: Now) -> Period:
    return periods.named_weekday(now, _weekday(match["name"]))


@rules.atom("周末")
def _weekend(match: Match, now: Now) -> Period | None:
    """With no tense, it speaks of weekends in general."""
    weekend = whole(now.today, "weekend", -(now.tense == "past" and now.today.weekday() < 5))
    return weekend if now.tense else weak(weekend)


@rules.atom(r"(?P<unit>[月年])(?P<part>[初中底末])|(?P<half>[上下前后])个?半个?(?P<whole>[月年])")
def _part_of_current(match: Match, now: Now) -> Period:
    if match["part"]:
        return periods.part_of(whole(now.today, _UNITS[match["unit"]]), _PARTS[match["part"]])
    return periods.half_of(whole(now.today, _UNITS[match["whole"]]), second=match["half"] in "下后")


@rules.atom(r"第?(?P<position>[一二三四1-4])季度|[Qq](?P<numeral>[1-4])")
def _quarter(match: Match, now: Now) -> Period:
    quarter = periods.calendar_unit(now, None, 3 * number(match["position"] or match["numeral"]), "quarter")
    return weak(quarter) if match["numeral"] else quarter


@rules.atom("现在|今")
def _now(match: Match, now: Now) -> Period:
    return replace(on(now.today), evidence=Evidence.PAIRED)


@rules.atom(rf"{LENGTH}[以之]?(?P<side>[前后])")
@rules.atom(rf"再?(?P<side>过){LENGTH}")
def _counted(match: Match, now: Now) -> Period | None:
    count, grain = length(match)
    if match["side"] != "前" and now.tense == "past":
        return None
    count = -count if match["side"] == "前" else count
    return periods.counted(now.today, count, grain, approximate="几" in match["count"])


@rules.atom(rf"(?P<which>未来|接下来|今后|之后|往后|过去|最近|近|前|这|后|[上下](?=[两三四五\d]))的?这?{LENGTH}")
def _stretch(match: Match, now: Now) -> Period | None:
    count, grain = length(match)
    if match["which"] in ("前", "后") and (
        count == 1 or (match["which"], now.tense) in (("前", "future"), ("后", "past"))
    ):
        return None  # counted from some other event, or the first part of a plan
    if match["which"] == "前" and not now.tense and match["count"] not in ("两", "几", "好几"):
        return None  # "前三天" is as often the first three days
    if match["which"] == "前" and match[0].endswith(("几天", "两天")):  # "the other day"
        return periods.counted(now.today, -count, grain, approximate=True)
    back = match["which"] in ("过去", "最近", "近", "前", "上") or (match["which"] == "这" and now.tense != "future")
    period = periods.stretch(now.today, -count if back else count, grain)
    if match["which"] == "这":  # today is one of these days
        period = (
            Period(period.start + DAY, now.today, role="duration") if back else periods.lasting(now.today, count, grain)
        )
    return replace(period, approximate="几" in match["count"])


@rules.atom(rf"{LENGTH}[以之]?内")
def _within(match: Match, now: Now) -> Period | None:
    return None if now.tense == "past" else replace(on(periods.shift(now.today, *length(match))), role="deadline")


# Phrases that narrow or move the period before them


@rules.suffix(rf"的? ?(?P<position>{NUMBER}) ?(?P<unit>月)份?")
@rules.suffix(
    rf"的? ?(?P<position>{NUMBER})(?: ?(?P<unit>[日号])|(?<=[十一二三四五六七八九\d]{{2}})(?![\u4e00-\u9fff])"
    r"|(?<=月\d)(?!\w))"
)
@rules.suffix(rf"的? ?第? ?(?P<position>{NUMBER}) ?个?(?P<unit>季度|(?<=第.)[天周月]|(?<=第..)[天周月]|星期|周末)")
@rules.suffix(r" ?(?P<unit>[Qq])(?P<position>[1-4])")
def _nth(match: Match, now: Now, period: Period) -> Period | None:
    grain = _UNITS.get(match["unit"], "quarter" if match["unit"] in ("Q", "q") else "day")
    fits = period.grain == "year" and (grain != "day" or "第" in match[0])
    if not fits and not (period.grain == "month" and grain in ("day", "week", "weekend")):
        return None
    return periods.units_of(period, grain, number(match["position"]))


@rules.suffix(rf"的? ?(?P<first>{NUMBER})[日号]? ?(?:[-–—~～]|到|至) ?(?P<last>{NUMBER})[日号]")
def _days_of_month(match: Match, now: Now, period: Period) -> Period | None:
    if period.grain != "month":
        return None
    first, last = (period.start.replace(day=number(match[end])) for end in ("first", "last"))
    return Period(first, last, role="range", relative=period.relative)


@rules.suffix(rf"的?(?:第(?P<position>{NUMBER})|最后一)个{WEEK}(?P<name>{WEEKDAY})")
def _nth_weekday(match: Match, now: Now, period: Period) -> Period | None:
    position = number(match["position"]) if match["position"] else -1
    return periods.weekday_of(period, _weekday(match["name"]), position) if period.start < period.end else None


@rules.suffix("的?(?:今天|今日|这个时候|这时候)")
def _this_day(match: Match, now: Now, period: Period) -> Period | None:
    return on(periods.shift(now.today, period.start.year - now.today.year, "year")) if period.grain == "year" else None


@rules.suffix(rf"的? ?(?P<side>前|头|最后) ?(?P<count>{NUMBER}) ?个?(?P<unit>{UNIT})")
def _first_or_last(match: Match, now: Now, period: Period) -> Period | None:
    count = number(match["count"])
    if period.grain not in ("month", "quarter", "year"):
        return None
    return periods.units_of(period, _UNITS[match["unit"]], -count if match["side"] == "最后" else 1, count)


@rules.suffix(rf"(?:的?{WEEK})?(?P<name>{WEEKDAY})(?![次起直定些个天]|下(?!午|班)|点(?!半))")
@rules.suffix(rf" ?[（(]?{WEEK}(?P<name>{WEEKDAY})[）)]?")
def _with_weekday(match: Match, now: Now, period: Period) -> Period | None:
    if period.grain == "week":
        return periods.weekday_of(whole(period.start, "week"), _weekday(match["name"]))
    return period if len(match[0]) > 1 and period.dated else None


@rules.suffix(r"的?[年月]?(?P<part>[上中下]旬|[初底末]|(?<=[年月])中(?![国文午心]))|的?(?P<half>[上下前后])半个?[月年]")
def _part(match: Match, now: Now, period: Period) -> Period | None:
    if period.grain not in ("month", "quarter", "year"):
        return None
    if match["half"]:
        return periods.half_of(period, second=match["half"] in "下后")
    return periods.part_of(period, _PARTS[match["part"]])


@rules.suffix(rf"的?(?:(?P<season>[春夏秋冬])[天季]|{HOLIDAY})")
def _in_year(match: Match, now: Now, period: Period) -> Period | None:
    if period.grain != "year":
        return None
    year = period.start.year
    found = (
        whole(date(year, _SEASONS[match["season"]], 1), "season")
        if match["season"]
        else replace(holiday_in(year, match["name"]), name=match[0].lstrip("的"))
    )
    return replace(found, relative=period.relative)


@rules.suffix(rf"(?:起|开始)的?(?:为期|连续|持续|休假?|请假?|出差)?{LENGTH}")
def _lasting(match: Match, now: Now, period: Period) -> Period | None:
    return periods.lasting(period.start, *length(match)) if period.start == period.end else None


@rules.suffix(rf" ?(?:{DAY_PART} ?(?:{_CLOCK})?|{_CLOCK}(?<!一点))")
def _time_of_day(match: Match, now: Now, period: Period) -> Period | None:
    is_day = period.start == period.end and period.evidence >= Evidence.WEAK
    return replace(period, clock=period.clock + match[0].strip()) if is_day else None
