"""Spells out a short answer from the question before it: "你住在哪里？", "杭州" gives "我住在杭州"."""

import re

from threadkeep.extract.chinese.clauses import Clause
from threadkeep.model.claims import Span

_QUESTION = re.compile(
    r"(?:^|[，,])那?[你您](?!们|觉得|认为|看|说|知道)(?P<rest>[^，,]{2,30}?)(?P<yes_no>吗)?[呢啊呀]?[？?]$"
)
_BLANK = re.compile("什么名字|什么时候|什么|哪里|哪儿|哪|谁|多少|多大|几")
_FIRST_PIECE = re.compile(r"[^，,。！!？?～~ ]{1,12}(?=$|[，,。！!～~ ])")
_YES = re.compile("(?:是的?|对的?|嗯+|有|会|喜欢|当然|可以|能|好的?|行|没问题)[啊呀]?")
_NO = re.compile("(?:不|不是|没|没有|不会|不喜欢)[啊呀]?")
_EVASION = re.compile("[我你您]|不|没|什么|随便|都行|还好|秘密|哈哈|谢谢|嗯|好的")
_REQUEST = re.compile("能不能|可以|能")


def spelt_out(question: str, text: str, reply: Span, asker: str) -> Clause | None:
    asked, answer = _QUESTION.search(question), _FIRST_PIECE.match(text, *reply)
    if not asked or not answer:
        return None
    predicate = asked["rest"].replace("我", asker).replace("你", "我")
    if not asked["yes_no"]:
        filled, blanks = _BLANK.subn(lambda _: answer[0], predicate)
        is_answer = blanks == 1 and not _EVASION.search(answer[0]) and answer[0][0] not in predicate
        return Clause(answer.span(), f"我{filled}", "self") if is_answer else None
    if _YES.fullmatch(answer[0]):
        return Clause(answer.span(), f"我{_REQUEST.sub('会', predicate, 1)}", "self")
    if _NO.fullmatch(answer[0]) and predicate.startswith(("有", "是", "喜欢", "会", "吃", "喝")):
        return Clause(answer.span(), f"我{'没' if predicate[0] == '有' else '不'}{predicate}", "self")
    return None
