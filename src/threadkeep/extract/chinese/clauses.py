"""Groups the comma-separated pieces of a Chinese sentence into clauses, each about one subject."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from threadkeep.extract.remarks import Voice
from threadkeep.language.chinese.words import HAN, tagged_words
from threadkeep.model.claims import Span, Speaker


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(sorted(words.split(), key=len, reverse=True))})"


SELF = re.compile("(?<![自忘])我(?![们国司方])")
RELATIVE = re.compile(
    "[爸妈哥姐弟妹堂爷叔舅姑姨婶伯侄]|表[哥姐弟妹]|老[公婆板师]|儿子|女儿|闺女|孩子|同[事学]|上司|领导|导师|室友|邻居"
    "|奶奶|阿姨|外[公婆甥]|[男女]?朋友"
)

_PIECE = re.compile(
    r"(?:[（(][^（()）]{0,80}[)）]|“[^“”]{0,200}”|(?<=\d),(?=\d)"
    rf"|(?!(?<=[{HAN}]) [{HAN}])[^，,；;。！!？?～~…\u2600-\u27bf\ufe0f\U0001f300-\U0001faff])+"
)
_LEAD_IN = re.compile(
    _any_of(
        """其实 实际上 对了 但是 但 可是 不过 而且 并且 所以 因此 然后 另外 还有$ 总之 顺便说一下
        说实话 看来 只是 说一下$ 嗯 哦 唉 哎 啊 哈哈 哈 - \\s"""
    )
    + "*+"
)
_AGREEMENT = re.compile(
    _any_of("好的 好 行 是的 对 收到 可以 没问题 ok OK 早 明白 同意 谢谢 大家好 有道理 不错 放心") + "[啊呀的吧了]?"
)
_CONDITION = re.compile(_any_of("如果 要是 假如 假设 万一 倘若 若是") + "|的话$")
_ASKING = re.compile(
    _any_of("什么 怎么 怎样 如何 为啥 哪 谁 多少 多久 几 是否 是不是 能不能 有没有 要不要 可不可以 能否")
)
_ASKS_ANYWAY = re.compile("吗$|^请问|^为什么|怎么办$|怎么样$|好不好$")
_PREFACE = re.compile(
    f"^.{{0,4}}{_any_of('因为 由于 虽然 尽管 为了')}|^{_any_of('经过 作为 除了 自从 关于 根据 相比')}"
    f"|{_any_of('的时候 之后 以后 来说 期间 (?<![小准及暂临同按平])时')}$"
)
_REQUEST = re.compile(
    _any_of("请(?![了假客]) 麻烦 帮我 给我 再给我 别 不要 记得 叫我 告诉我 以后请 以后别 以后不要 提醒我")
)
_TO_ME = re.compile("^[^我了]{0,12}[给发]我(?![们司])[^了]*$")  # "周三给我小结"
_CARRIES_ON = re.compile("[其他她它]|[这那](?!阵|几|两|段|周|个月)|是|就是|尤其|特别是|比如|包括|到时")
_ALSO = re.compile("[也还又并]|同时|平时|每|经常|喜欢|不喜欢|讨厌")
_ENUMERATING = re.compile(r"[：:]\s*(?:1[）)、.]|-).{0,200}$")  # a list belongs with its heading
_BEFORE_SUBJECT = ("t", "d", "c", "f", "m", "x")  # tags of times, adverbs, conjunctions and the like
_PREDICATES = ("v", "p", "a", "z")


@dataclass(slots=True)
class Clause:
    span: Span
    text: str  # with a subject that it takes over from the clause before
    voice: Voice
    peer: Speaker | None = None
    subject: str = ""  # the words that name a peer, or a note's owner
    is_subjectless: bool = False

    @property
    def as_first_person(self) -> str:
        """So that one table of phrases serves "我负责" and "张伟负责"."""
        if self.is_subjectless:
            return f"我{self.text}"
        return self.text.replace(self.subject, "我", 1) if self.subject else self.text


def split(text: str, sentence: Span, peers: Mapping[str, Speaker], owners: Sequence[str]) -> list[Clause]:
    """Questions are left out, and so is everything from an "如果" onwards."""
    clauses: list[Clause] = []
    preface: int | None = None
    addressee: Speaker | None = None
    is_question = text[slice(*sentence)].rstrip().endswith(("？", "?"))
    pieces = list(_PIECE.finditer(text, *sentence))
    for piece in pieces:
        lead_in = _LEAD_IN.match(text, *piece.span())
        start = lead_in.end() if lead_in else piece.start()
        words = text[start : piece.end()].rstrip(" .")
        is_last = piece is pieces[-1]
        if _CONDITION.search(words):
            break
        if not words:
            continue
        if words.lower().lstrip("@") in peers:
            addressee = peers[words.lower().lstrip("@")]
        elif _ASKS_ANYWAY.search(words) or (is_question and (is_last or _ASKING.search(words))):
            preface = None
        elif not is_last and (_PREFACE.search(words) or _is_time(words)):
            preface = start if preface is None else preface
        elif not _AGREEMENT.fullmatch(words):
            span = (start if preface is None else preface, start + len(words))
            clause = _clause(span, text[slice(*span)], words, peers, owners)
            if clause.voice == "request":
                clause.peer = clause.peer or addressee
            _add(clauses, clause, text)
            preface = None
    return clauses


def _is_time(words: str) -> bool:
    return len(words) < 9 and all(tag in ("t", "f", "m") for _, tag in tagged_words(words))


def _clause(span: Span, text: str, main: str, peers: Mapping[str, Speaker], owners: Sequence[str]) -> Clause:
    if _REQUEST.match(main):
        return Clause(span, text, "request")
    for name, peer in peers.items():
        if main.lower().lstrip("@").startswith(name):
            is_told = main.startswith("@") or main[len(name) :].lstrip().startswith(("你", "请", "麻烦"))
            return Clause(span, text, "request" if is_told else "peer", peer, main[: len(name)])
    for owner in owners:
        if main.startswith(owner):
            return Clause(span, text, "self", subject=_owner_named(main, owner))
    tagged = tagged_words(main)
    first = next((n for n, (word, tag) in enumerate(tagged) if not tag.startswith(_BEFORE_SUBJECT)), len(tagged) - 1)
    rest = "".join(word for word, _ in tagged[first:])
    if rest.startswith(("我们", "咱", "大家")):
        return Clause(span, text, "we")
    if SELF.match(rest):
        return Clause(span, text, "kin" if rest[1:2] in ("的", "家") or RELATIVE.match(rest, 1) else "self")
    if _TO_ME.search(main):
        return Clause(span, text, "request")
    is_predicate = tagged[first][1].startswith(_PREDICATES) and tagged[first][1] != "vn"
    is_subjectless = (is_predicate or rest.startswith(("打算", "计划"))) and not SELF.search(main)
    return Clause(span, text, "other", is_subjectless=is_subjectless)


def _owner_named(main: str, owner: str) -> str:
    """All of "用户小王" in "用户小王喜欢深色模式"."""
    word, tag = next(iter(tagged_words(main[len(owner) :])), ("", ""))
    return owner + word if tag in ("nr", "eng") else owner


def _add(clauses: list[Clause], clause: Clause, text: str) -> None:
    """A piece with no subject of its own is a new claim about the last one's subject, or just more of that claim."""
    last = clauses[-1] if clauses else None
    if last and clause.voice == "other" and last.voice != "request" and _ENUMERATING.search(last.text):
        _extend(last, clause, text)
    elif last is None or clause.voice != "other" or len(text[last.span[1] : clause.span[0]]) > len("，所以说"):
        clauses.append(clause)
    elif last.voice in ("self", "peer") and clause.is_subjectless and (_ALSO.match(clause.text) or last.subject):
        subject = last.subject or "我"
        clauses.append(Clause(clause.span, subject + clause.text, last.voice, last.peer, last.subject))
    elif text[last.span[1]] in "，," and len(last.text) < 40 and _continues(last, clause):
        _extend(last, clause, text)
    else:
        clauses.append(clause)


def _extend(last: Clause, clause: Clause, text: str) -> None:
    last.text += text[last.span[1] : clause.span[1]]
    last.span = (last.span[0], clause.span[1])


def _continues(last: Clause, clause: Clause) -> bool:
    if last.voice == "request":
        return False
    return clause.is_subjectless or last.voice == "other" or bool(_CARRIES_ON.match(clause.text))
