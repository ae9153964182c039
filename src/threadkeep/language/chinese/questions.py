"""Chinese cues about what a question asks for, and about what kind of thing a message says."""

import re

FIRST_PERSON, SECOND_PERSON = "我", "你"
TIME_WORDS = re.compile("[昨今明前后][天晚年]|[上下本这]个?[周月]|星期|周[一二三四五六日末]|去年|最近|[0-9][月日号点]")
REPLY_OPENERS = tuple("是的 是啊 对 好 嗯 行 可以 不是 不行 没有 没问题 当然 同意 因为 它 他 她 那个 大概".split())  # noqa: SIM905

ASKS_WHEN = re.compile("什么时候|啥时候|何时|哪天|哪一?年|几[月号点]|多久|时间")
ASKS_SEVERAL = re.compile("哪些|几[个次位种]|多少[个次人]|所有|全部|总结|列出|分别")
ASKS_PAST = re.compile("以前|之前|曾经|过去|原来|原本|当时|上次|[吃用住去做有说]过")
