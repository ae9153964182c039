from datetime import date
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threadkeep.language.dates import find_dates, tense_of, word_date
from threadkeep.language.words import language_of

WEDNESDAY = date(2025, 3, 5)


def resolved(text):
    for found in reversed(find_dates(text, WEDNESDAY)):
        if found.relative and found.role != "recurring":
            text = text[: found.span[0]] + word_date(found, language_of(text)) + text[found.span[1] :]
    return text


@pytest.mark.parametrize(
    ("text", "first", "last", "role"),
    [
        ("I went on Friday", "2025-02-28", "2025-02-28", "on"),
        ("I'll go on Friday", "2025-03-07", "2025-03-07", "on"),
        ("I went there this summer", "2024-06-01", "2024-08-31", "on"),
        ("I'll go in February", "2026-02-01", "2026-02-28", "on"),
        ("The race is on December 6", "2025-12-06", "2025-12-06", "on"),
        ("We met on May 3-4, 2024", "2024-05-03", "2024-05-04", "range"),
        ("I'm away from 4 to 22 next month", "2025-04-04", "2025-04-22", "range"),
        ("I'll be out from Nov to February", "2025-11-01", "2026-02-28", "range"),
        ("Send it by the end of next week", "2025-03-14", "2025-03-16", "deadline"),
        ("I'm on antibiotics for the next ten days", "2025-03-06", "2025-03-15", "duration"),
        ("I've lived here since 2019", "2019-01-01", "2019-12-31", "since"),
        ("It arrived earlier this week", "2025-03-03", "2025-03-04", "on"),
        ("I'll pay 5 business days from today", "2025-03-12", "2025-03-12", "on"),
        ("I'll be back the Monday after Easter", "2025-04-21", "2025-04-21", "on"),
        ("We spoke two Fridays ago", "2025-02-21", "2025-02-21", "on"),
        ("It was 29 February", "2024-02-29", "2024-02-29", "on"),
        ("Signed on 22/04/2024", "2024-04-22", "2024-04-22", "on"),
        ("I paid $ 12 February 27", "2025-02-27", "2025-02-27", "on"),
        ("我上周三去了", "2025-02-26", "2025-02-26", "on"),
        ("周五前要交", "2025-03-07", "2025-03-07", "deadline"),
        ("下个月的4到23号出差", "2025-04-04", "2025-04-23", "range"),
        ("今年六月的最后一个星期一", "2025-06-30", "2025-06-30", "on"),
        ("我打算中秋节回家", "2025-10-06", "2025-10-06", "on"),
        ("明年清明", "2026-04-05", "2026-04-05", "on"),
        ("今年冬至", "2025-12-21", "2025-12-21", "on"),
        ("下週一開會", "2025-03-10", "2025-03-10", "on"),
    ],
)
def test_a_date_is_read_by_the_day_and_tense_of_its_message(text, first, last, role):
    (found,) = find_dates(text, WEDNESDAY)
    assert (str(found.start), str(found.end), found.role) == (first, last, role)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I moved last March", "I moved in March 2024"),
        ("I missed Friday", "I missed 28 February 2025"),
        ("Let's meet Tuesday morning next week", "Let's meet on the morning of 11 March 2025"),
        ("I'm flying home for Thanksgiving", "I'm flying home for Thanksgiving (27 November 2025)"),
        ("I read next week's plan", "I read the 10–16 March 2025 plan"),
        ("I'll skip tomorrow's meeting", "I'll skip the 6 March 2025 meeting"),
        ("I liked Greg's February 15 session", "I liked Greg's 15 February 2025 session"),
        ("I'll swim twice a week starting June 10", "I'll swim twice a week starting 10 June 2025"),
        ("It's the shelter I worked at yesterday", "It's the shelter I worked at on 4 March 2025"),
        ("I'll take Friday off", "I'll take 7 March 2025 off"),
        ("Today's been calm", "5 March 2025's been calm"),
        ("卡片今晚上线", "卡片2025年3月5日晚上上线"),
        ("谢谢你这几天的帮助", "谢谢你2025年3月3日至3月5日左右的帮助"),
        ("I quit a year and a half ago", "I quit in September 2023"),
        ("I was ill a few days ago", "I was ill around 2 March 2025"),
        ("论坛的时间是下周六下午两点", "论坛的时间是2025年3月15日下午两点"),
        ("我打算中秋节回家", "我打算2025年中秋节回家"),
        ("今天内发你", "2025年3月5日当天发你"),
    ],
)
def test_the_wording_takes_the_place_of_the_words(text, expected):
    assert resolved(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "I may be wrong",
        "I watched The Day After Tomorrow",
        "the best time of the year",
        "We were down 10 in the 4th.",
        "We sat in the sun",
        "a fan of Christmas decorations",
        "I'll ski during the winter break",
        "I run twice in two weeks",
        "I wrote it in two days",
        "It costs $2019 for 1/2 a kilo",
        "We live on the 18th floor",
        "order 20190823 is late, as is version 3.11",
        "on 31 February",
        "Nos vemos el lunes por la tarde",
        "然后天气变好了",
        "坐3号线",
        "我喜欢圣诞节",
        "我们打算前两周做清洗",
    ],
)
def test_what_only_looks_like_a_date_is_left_alone(text):
    assert find_dates(text, WEDNESDAY) == []


@pytest.mark.parametrize(
    "text", ["I swim every Tuesday", "I usually rest on Sunday", "During Easter, we usually hike", "我每周三游泳"]
)
def test_a_habit_is_recurring(text):
    assert [found.role for found in find_dates(text, WEDNESDAY)] == ["recurring"]


def test_each_clause_has_its_own_tense():
    found = find_dates("I was ill on Monday, but I'll be back on Friday", WEDNESDAY)
    assert [each.start.day for each in found] == [3, 7]
    assert [tense_of(text) for text in ("I left", "I'll leave", "I like it")] == ["past", "future", None]


ENGLISH = """
    the of in on for by since until between and to from within before after next last this every early late end rest
    half first 5th 31st 0 1 2 12 29 31 99 999 2024 9999 0001 99999999999999999999 ٣ ² 2.5 a few twenty nine thousand
    - / , 's
    day days week weeks weekend month months quarter year years decades century business ago now today tomorrow night
    monday sun fridays feb may december winter q4 h2 easter christmas 5pm eod i'll was 1/2 2024-02-30 00s
""".split()  # noqa: SIM905
CHINESE = """
    上 下 这 本 前 后 今 明 去 第 最后 每 到 和 之间 内 的 起 个 半 几 零 一 两 十 三十一 0 13 99 999 2024 9999 ９ ٣
    天 日 号 周 周末 月 年 季度 年代 世纪 底 上旬 春天
    除夕 清明 母亲节 农历 初一 廿九 腊月 民国 工作日 下午 三点 未来 过去 打算 已经 - / .
""".split()  # noqa: SIM905
TEXTS = st.one_of(
    st.tuples(st.lists(st.sampled_from(ENGLISH), max_size=8).map(" ".join), st.just("en")),
    st.tuples(st.lists(st.sampled_from(CHINESE), max_size=8).map("".join), st.just("zh")),
    st.tuples(st.text(), st.sampled_from(["en", "zh"])),
)
DAYS = st.one_of(
    st.sampled_from([date.min, date(1, 12, 31), date(9999, 1, 1), date.max, date(2024, 2, 29)]), st.dates()
)


def check(text, language, today, tense=None):
    found = find_dates(text, today, tense, language)
    for each in found:
        assert 0 <= each.span[0] < each.span[1] <= len(text)
        assert each.start <= each.end
        assert word_date(each, language)
    assert all(first.span[1] <= second.span[0] for first, second in pairwise(found))


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(TEXTS, DAYS, st.sampled_from([None, "past", "future"]))
def test_any_text_on_any_day_gives_ordered_dates_that_can_be_worded(written, today, tense):
    check(*written, today, tense)


@pytest.mark.parametrize("filler", ["a", "9", "一", " "])
def test_a_word_a_megabyte_long_hides_no_date_after_it(filler):
    found = find_dates(filler * 1_000_000 + " see you tomorrow", WEDNESDAY, language="en")
    assert [each.start.day for each in found] == [6]
