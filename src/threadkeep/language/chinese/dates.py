"""Finding dates in a Chinese sentence, and wording them so that they hold on any later day."""

import re
from datetime import date

from threadkeep.language.chinese import date_rules
from threadkeep.language.chinese.date_rules import DAY_PART, NUMBER, UNIT, WEEK, WEEKDAY
from threadkeep.language.grammar import MOST_OPENINGS, DateMention, Grammar, mention
from threadkeep.language.periods import Cycle, Evidence, Grain, Now, Period, Role, Tense, on, whole

_GRAMMAR = Grammar(
    date_rules.rules, word_end=r"(?!(?<=\d)[./]?\d)", range_link=r" ?(?:[-–—~～]{1,2}|到|至|(?P<and>和|与)) ?"
)

_CUE = re.compile(
    r"[天日号號周週月年]|星期|[礼禮]拜|季度|[今明昨][早晚儿]|[节節旦夕]|[国國]庆|五一|十一|端午|中秋|圣诞|平安夜|重阳|清明|冬至|世[纪紀]|今[春夏秋冬]|[春夏秋冬]季|\d[-/.]\d|\d{4}|[Qq][1-4]"
)
_OPENER = re.compile(
    r"(?<![\d零〇一二两三四五六七八九十第.])[\d零〇一二两三四五六七八九十]"
    r"|[半好几大前后昨今明去来上下这本周星礼月年第Qq现再过未接之往最近农阴正腊元情妇劳儿教国万双平圣除春端中重植愚青建母父感清冬民顺康雍乾嘉道咸同光宣]"
)
# Traditional characters and full-width digits, one for one, so that spans stay as they are.
_FOLD = str.maketrans(
    "個週後號禮兩來這過幾點鐘農曆陰臘節國慶聖誕現從間內紀０１２３４５６７８９",
    "个周后号礼两来这过几点钟农历阴腊节国庆圣诞现从间内纪0123456789",
)
_LONGEST_OPENING = 8  # characters before the first cue

# Words whose last character would otherwise begin a date: 然后天气, 晚上周末, 一下周报.
_FALSE_START = re.compile(
    r"(?:[然以之最]后|[以之目提当]前|[晚早马网路线加]上|一下|[过出回失]去|[说证聪表]明|[如至]今|[原后未出起下]来|[版基成]本)(?![一个])"
)
_LEADING = re.compile(r"(?:截[止至]到?|最[晚迟]|直到|一直到|自从|[在于从自到])\Z")
_TRAILING = re.compile(
    r"[之以]?前(?![往台端面任])|为止|截止|[之以]?内(?![容部存])|[之以]后|以来|起(?![床来飞诉])|开始(?=[，,我就])|之?间|期间"
)
_RECURRING = re.compile(
    rf"每(?:逢|隔?{NUMBER})?个?(?:{WEEK}{WEEKDAY}(?!次)(?:[、和]{WEEK}?{WEEKDAY})*|{UNIT}|晚)"
    rf"(?:的?{NUMBER}[月日号]){{0,2}}{DAY_PART}?"
)
_HABIT = re.compile("经常|通常|一般|总是|平时|常常|喜欢|习惯|都会")
_FUTURE = re.compile(
    "明[天早晚日年]|后天|下个?[周月]|打算|计划|准备|将[要在于会]|[要会得]|截止|预计|[改推]到|推迟|约了|定在|安排"
)
_PAST = re.compile("昨|前天|去年|上个?[周月]|已经|刚|曾|那时|当时|[去到来买吃看做过搬完]了|[去来看吃做]过")
_CLAUSE_BREAK = re.compile("[，,；;]")
_CLAUSE_REACH = 60  # characters on each side of a date


def tense_of(sentence: str) -> Tense | None:
    text = sentence.translate(_FOLD)
    return "future" if _FUTURE.search(text) else "past" if _PAST.search(text) else None


def may_hold_date(text: str) -> bool:
    return bool(_CUE.search(text))


def find(sentence: str, today: date, tense: Tense | None) -> list[DateMention]:
    text = sentence.translate(_FOLD)
    habits = {match.start(): match.end() for match in _RECURRING.finditer(text)}
    openings = {match.start() for match in _OPENER.finditer(text)}
    found: list[DateMention] = []
    for start in sorted(openings | habits.keys())[:MOST_OPENINGS]:
        if found and start < found[-1].span[1]:
            continue
        if start in habits:
            found.append(mention((start, habits[start]), on(today), today, "recurring", None))
        elif _may_begin(text, start) and (read := _read(text, start, Now(today, tense or _tense_near(text, start)))):
            found.append(read)
    return found


def _may_begin(text: str, start: int) -> bool:
    if start and _FALSE_START.match(text, start - 1) and not text.startswith("上上", start):
        return False
    return bool(_CUE.search(text, start, start + _LONGEST_OPENING))


def _tense_near(text: str, position: int) -> Tense | None:
    before, after = text[max(0, position - _CLAUSE_REACH) : position], text[position : position + _CLAUSE_REACH]
    return tense_of(_CLAUSE_BREAK.split(before)[-1] + _CLAUSE_BREAK.split(after)[0])


def _read(text: str, start: int, now: Now) -> DateMention | None:
    reading = _GRAMMAR.read(text, start, now, between="间" in text[start : start + 30])
    if not reading:
        return None
    period, end = reading
    leading = _LEADING.search(text, max(0, start - 3), start)
    trailing = _TRAILING.match(text, end)
    is_alone = len(text) - (end - start) <= 2
    if period.evidence < (Evidence.WEAK if leading or trailing or is_alone else Evidence.STRONG):
        return None
    before, after = leading[0] if leading else "", trailing[0] if trailing else ""
    role = _role(period, before, after)
    if period.cycle == Cycle.WEEK and _HABIT.search(text, max(0, start - _CLAUSE_REACH), end + _CLAUSE_REACH):
        role = "recurring"
    if after == "内" and period.start == period.end:  # "今天内"
        return mention((start, end + 1), period, now.today, role, after)
    # The words around a Chinese date fit an absolute one too, so the span leaves them in the sentence.
    return mention((start, end), period, now.today, role, "内" if period.role == "deadline" else None)


def _role(period: Period, before: str, after: str) -> Role:
    if period.role != "on":
        return period.role
    if before.startswith(("截", "最")) or after.endswith(("前", "截止", "内")):
        return "deadline"
    if before.endswith("直到") or after == "为止":
        return "until"
    return "since" if before in ("从", "自", "自从") or after.endswith(("后", "来", "起", "开始")) else "on"


_SEASON_NAMES = {3: "春天", 6: "夏天", 9: "秋天", 12: "冬天"}
_PART_NAMES = {None: "", "start": "初", "early": "上旬", "mid": "中", "late": "下旬", "end": "底"}


def word(found: DateMention) -> str:
    roughly = "左右" if found.approximate or (found.grain == "week" and found.start == found.end) else ""
    if found.role in ("range", "duration") or whole(found.start, found.grain).end < found.end:
        grain = found.grain if found.grain in ("month", "year") else "day"
        first, last = _unit_name(found.start, grain), _unit_name(found.end, grain)
        return f"{first}至{last.removeprefix(f'{found.start.year}年') or last}{roughly}"
    if found.grain == "week" and roughly:
        return _unit_name(found.start, "day") + roughly
    if found.name:
        return f"{found.start.year}年{found.name}{found.clock}"
    limit = "" if found.preposition != "内" else "当天" if found.start == found.said else "前"
    return _unit_name(found.start, found.grain) + _PART_NAMES[found.part] + found.clock + roughly + limit


def _unit_name(day: date, grain: Grain) -> str:
    first = whole(day, grain).start
    year, month = f"{first.year}年", f"{first.year}年{first.month}月"
    return {
        "day": f"{month}{first.day}日",
        "weekend": f"{month}{first.day}日那个周末",
        "week": f"{month}{first.day}日那周",
        "month": month,
        "season": year + _SEASON_NAMES.get(first.month, ""),
        "quarter": f"{year}第{'一二三四'[(first.month - 1) // 3]}季度",
        "year": year,
    }[grain]
