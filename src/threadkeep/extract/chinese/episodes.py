"""How an episode is worded in Chinese, and what marks the turns of a Chinese conversation."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby

from threadkeep.extract.saying import Saying
from threadkeep.language.chinese.words import STOP_WORDS, tagged_words

SENTENCE_LENGTH = 70  # characters
TITLE_LENGTH = 30

PLEASANTRY = re.compile(
    r"^\W*(?:[你您]们?好|大家好|各位[早好]|早上?[好安]|晚安|晚上好|嗨|哈喽|收到|好的\W*$|不客气|再见|拜拜"
    r"|欢迎|恭喜|加油|祝|没问题\W*$|当然可以\W*$)"
    r"|辛苦[了啦]|^辛苦|谢谢|感谢|多谢|随时(?:告诉|找|问|联系)|希望.{0,12}(?:帮|有用)|需要我|如果你(?:愿意|需要)"
)
GREETING = re.compile(r"^\W*(?:[你您]们?好|(?:大家|各位)[早好]|早\b|早安|[早晚]上好|[上下]午好|嗨|哈喽|在吗)")
COURTESIES = frozenset(
    """
    你好 您好 好 大家 各位 早 早安 早上 早上好 晚上 上午 下午 嗨 哈喽 喽 谢谢 谢 感谢 多谢 非常感谢 太好了
    客气 辛苦 再见 拜拜 晚安 收到 明白 了解 没问题 问题 行 哈哈 哈哈哈 加油 ok
    """.split()  # noqa: SIM905
)
REACTION = re.compile(
    r"^\W*(?:[嗯哦啊哈哇好对是行]+的?\W|[这那它](?![个些]?[周月])|太.{1,4}了|确实|同意|没错|有道理|就这么定了?|可以|好消息|抱歉[^，,]{0,3}|我也是|明白|不错|当然)"
)
POINTER = re.compile(r"^.{0,5}?(?:(?<![其吉])[他她它]|[这那](?:[些样种里边版家不]|个(?![周月星礼])))")
PADDING = re.compile(
    r"^(?:(?:[嗯哦啊哈哇好对行]+[的了啊]?|是的|收到|明白|同意|OK|有道理|就这么定了?|可以|好消息|抱歉[^，,]{0,3}|另外|还有|实际上|其实|不过|大家好|(?:各位|大家)早)"
    r"[，,！!：: ]+|那(?=就)|而且|但是?|可是|所以|只是)+"
    r"|(?:[啊呀啦哦哈嘛吧呗]|\s?[\u2600-\u27bf\ufe0f\u200d\U0001f000-\U0001faff]){1,9}[。！!]*$"
)
CLAUSE_END = re.compile("[；;]|，(?=但|而且|所以|我|咱|请|可以|你)")
CHANGE_OF_TOPIC = re.compile(r"^\W*(?:哦?对了|另外|顺便[问说]|话说|换个话题|还有一?[个件](?:事|问题)|再问)")
SECOND_PERSON = re.compile("(?<!迷)你|您")
FIRST_PERSON = re.compile("我")
QUESTION = re.compile(r"[?？吗]\W*$")

_VERBS = {"says": "说", "adds": "还说", "replies": "回答说", "asks": "问", "decides": "表示"}
_PERSONAL = re.compile("[我咱你您]")
_NOUN_TAGS = frozenset(("n", "nr", "nrt", "ns", "nt", "nz", "vn", "eng"))
_NOT_TOPICS = STOP_WORDS | {
    *("问题", "时间", "东西", "事情", "情况", "感觉", "建议", "地方", "方面", "大家", "意思", "内容", "方式", "小时"),
    *("工作", "有点", "结果", "重点", "整体", "基本", "部分", "大量", "原因", "明白", "辛苦", "同学", "太棒了", "建議"),
    *("OK", "ok", "有点儿", "道理", "好消息", "消息", "小伙伴", "平台", "优先", "时会", "先", "发给"),
}


def is_whole(sentence: str) -> bool:
    return len(sentence) > 6


def is_sound(sentence: str) -> bool:
    """Chinese drops subjects and joins clauses with commas, so little can be told from its form."""
    return is_whole(sentence) and not sentence.endswith(("：", ":", "…", "，", "、"))


def topics(sentence: str) -> Iterator[str]:
    """Compounds of nouns, and the names of places."""
    for is_noun, run in groupby(tagged_words(sentence), _is_noun):
        words, tags = zip(*run, strict=True)
        phrase = "".join(words)
        if is_noun and not phrase.isascii() and (3 <= len(phrase) <= 8 or tags == ("ns",)):
            yield phrase


def _is_noun(tagged: tuple[str, str]) -> bool:
    word, tag = tagged
    return tag in _NOUN_TAGS and len(word) > 1 and word not in _NOT_TOPICS and word[0] not in "0123456789一两"


def introduce(names: Sequence[str], first: date, last: date, about: Sequence[str]) -> str:
    when = _day(first) if first == last else f"{_day(first)}至{_day(last)}"
    if about:
        return f"{when}，{_listed(names)}{'谈' if len(names) > 1 else '提'}到了{_listed(about)}。"
    return f"{when}，{_listed(names)}{'进行了交流' if len(names) > 1 else '发了消息'}。"


def call(name: str) -> str:
    return {"user": "用户", "assistant": "助手"}.get(name.lower(), name)


def report(saying: Saying) -> str | None:
    """Only words that need no change."""
    words = saying.words.rstrip("。！!；;，, ")
    if saying.manner == "asks" or _PERSONAL.search(words) or re.search("[？?：]", words):
        return None
    verb = "决定" if saying.manner == "decides" and words.startswith("就") else _VERBS[saying.manner]
    return f"{saying.speaker}{verb}，{words}。"


def quote(saying: Saying) -> str:
    mark = "" if saying.words[-1] in "。！？!?…" else "？" if saying.manner == "asks" else "。"
    return f"{saying.speaker}{_VERBS[saying.manner]}：“{saying.words}{mark}”"


def outline(speaker: str, points: Sequence[str]) -> str:
    return f"{speaker}的回答要点包括{_listed([f'“{point}”' for point in points])}。"


def headline(saying: Saying) -> str | None:
    """The sentence itself, if it names something and needs no word of who said it."""
    words = saying.words.rstrip("。！!；; ")
    if _PERSONAL.search(words):
        return None
    if saying.manner == "decides":
        return re.sub("^就(?:定(?!在|为))?", lambda start: "决定选" if start[0] == "就定" else "决定", words)
    return words if any(map(_is_noun, tagged_words(words))) else None


def title(about: Sequence[str]) -> str:
    return f"关于{_listed(about)}"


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
