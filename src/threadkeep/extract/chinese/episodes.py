"""How an episode is worded in Chinese, and what marks the turns of a Chinese conversation."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby

from threadkeep.language.chinese.words import STOP_WORDS, tagged_words

QUOTATION_LENGTH = 90  # characters
TITLE_LENGTH = 40

PLEASANTRY = re.compile(
    r"^\W*(?:[你您]们?好|大家好|各位[早好]|早上?[好安]|晚[安]|晚上好|嗨|哈喽|收到|好的\W*$|不客气|再见|拜拜|欢迎|恭喜|辛苦|加油|祝|没问题\W*$)"
    r"|谢谢|感谢|多谢|随时(?:告诉|找|问|联系)|希望.{0,12}(?:帮|有用)|需要我|如果你(?:愿意|需要)"
)
GREETING = re.compile(r"^\W*(?:[你您]们?好|(?:大家|各位)[早好]|早\b|早安|[早晚]上好|[上下]午好|嗨|哈喽|在吗)")
COURTESIES = frozenset(
    """
    你好 您好 好 大家 各位 早 早安 早上 早上好 晚上 上午 下午 嗨 哈喽 喽 谢谢 谢 感谢 多谢 非常感谢 太好了 客气 辛苦 再见 拜拜 晚安
    收到 明白 了解 没问题 问题 行 哈哈 哈哈哈 加油 ok
    """.split()  # noqa: SIM905
)
REACTION = re.compile(
    r"^\W*(?:[嗯哦啊哈哇好对是行]+的?\W|[这那它](?![个些]?[周月])|太.{1,4}了|确实|同意|没错|有道理|我也是|明白|不错|当然)"
)
CHANGE_OF_TOPIC = re.compile("对了|另外|顺便|话说|说到|换个话题|还有[个一]件?(?:事|问题)|再问")
SECOND_PERSON = re.compile("[你您]")
FIRST_PERSON = re.compile("我")
QUESTION = re.compile(r"(?:[?？]|[吗])\W*$")

_NOUN_TAGS = frozenset(("n", "nr", "nrt", "ns", "nt", "nz", "vn"))
_NOT_TOPICS = STOP_WORDS | {
    *("问题", "时间", "东西", "事情", "情况", "感觉", "建议", "地方", "方面", "大家", "意思", "内容", "方式", "小时"),
    *("工作", "有点", "结果", "重点", "整体", "基本", "部分", "大量", "原因", "明白", "辛苦", "同学", "太棒了", "建議"),
}


def topics(sentence: str) -> Iterator[str]:
    """Nouns, with those next to them."""
    for is_noun, run in groupby(tagged_words(sentence), _is_noun):
        if is_noun and len(phrase := "".join(word for word, _ in run)) <= 8:
            yield phrase


def _is_noun(tagged: tuple[str, str]) -> bool:
    word, tag = tagged
    return tag in _NOUN_TAGS and len(word) > 1 and word not in _NOT_TOPICS


def introduce(names: Sequence[str], first: date, last: date, about: Sequence[str]) -> str:
    when = _day(first) if first == last else f"{_day(first)}至{_day(last)}"
    if about:
        return f"{when}，{_listed(names)}{'聊' if len(names) > 1 else '提'}到了{_listed(about)}。"
    return f"{when}，{_listed(names)}{'进行了交流' if len(names) > 1 else '发了消息'}。"


def quote(name: str, words: str, *, asks: bool, answers: bool) -> str:
    verb = "问" if asks else "回答" if answers else "说"
    return f"{name}{verb}：“{words}”" + ("" if words[-1] in "。！？!?…" else "。")


def title(name: str, words: str) -> str:
    return f"{name}：“{words.rstrip('。')}”"


def small_talk(names: Sequence[str], day: date) -> str:
    return f"{_listed(names)}在{_day(day)}的简短{'交流' if len(names) > 1 else '消息'}"


def join(sentences: Sequence[str]) -> str:
    return "".join(sentences)


def others(count: int) -> str:
    return f"另外{count}人"


def _day(day: date) -> str:
    return f"{day.year}年{day.month}月{day.day}日"


def _listed(items: Sequence[str]) -> str:
    return "和".join(filter(None, ("、".join(items[:-1]), items[-1])))
