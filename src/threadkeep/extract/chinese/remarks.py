"""The statements that a Chinese message makes. Verbs do not inflect, so most of the work is finding the subject."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from threadkeep.extract.chinese import answers
from threadkeep.extract.chinese.clauses import SELF, Clause, split
from threadkeep.extract.phrasebook import Phrasebook
from threadkeep.extract.remarks import NAME, Remark, Tense, dates_in, is_team, last_sentence, peers, with_dates
from threadkeep.model.claims import Room, Span, Turn, overlap

_DIGITS = str.maketrans("0123456789", "#" * 10, " ")
_WE = re.compile("我们|咱们?")
_LISTENER = re.compile("(?<!迷)你|您")
_POINTER = re.compile(
    "(?<![其吉])[他她它]|[这那](?:个|些|样|种|里|儿|件|项|块|么)(?!周|月|星期|礼拜|季度|学期|暑假|寒假)"
)
_PARTICLES = re.compile("[啊呀呢啦哦哈嘛吧呗喔噢]+$")
_OWN_KIN = re.compile(f"{NAME}(?=爸|妈|哥|姐|弟|妹|表|堂|老公|老婆|儿子|女儿|同事|上司|朋友|老板|室友)")


def remarks(turn: Turn, room: Room, sentences: Sequence[Span]) -> Iterator[Remark]:
    others = peers(turn, room)
    owners = ["用户", turn.speaker.name] if room.scene is None else []
    for number, span in enumerate(sentences):
        clauses = split(turn.text, span, others, owners)
        if number == 0 and turn.previous and (question := last_sentence(turn, room)):
            asked = turn.previous.text[slice(*question)]
            if answer := answers.spelt_out(asked, turn.text, span, turn.previous.speaker.name):
                clauses = [answer, *(clause for clause in clauses if clause.span[0] >= answer.span[1])]
        for clause in clauses:
            if not any(overlap(clause.span, other) for other in turn.rejected):
                yield _remark(clause, turn, room)


def with_subject(rest: str, sentence: str) -> str:
    start = sentence.rfind(rest.partition("，")[0])
    for clause in split(sentence, (0, len(sentence)), {}, ["用户"]):
        if clause.span[1] > start:
            return clause.text.removesuffix(sentence[slice(*clause.span)]) + rest
    return rest


def _quotation(name: str, words: str) -> str:
    return f"{name}说：“{words}{'' if words.endswith(tuple('。！？')) else '。'}”"


def cues_of(text: str) -> frozenset[str]:
    return phrasebook().cues(text.lower().translate(_DIGITS))


@cache
def phrasebook() -> Phrasebook:
    return Phrasebook(Path(__file__).with_name("cues.toml"), list)


def _remark(clause: Clause, turn: Turn, room: Room) -> Remark:
    cues = cues_of(clause.as_first_person)
    tense = _tense(cues)
    text, quoted = _wording(clause, cues, room)
    dates = dates_in(text, turn, cues, tense, "zh")
    text = with_dates(text, dates, "zh", quoted=quoted)
    name = turn.speaker.name
    text = _quotation(name, text) if quoted else f"{text}。".replace(NAME, name)
    pointer = _POINTER.search(clause.text)
    vague = pointer is not None and "，" not in clause.text[: pointer.start()] and clause.voice != "kin"
    if _LISTENER.search(clause.text):
        cues |= {"listener"}
    if SELF.search(clause.text) or clause.voice == "self":
        cues |= {"personal"}
    return Remark(clause.span, text, clause.voice, clause.peer or turn.speaker, cues, tense, dates, vague)


def _wording(clause: Clause, cues: frozenset[str], room: Room) -> tuple[str, bool]:
    text = _PARTICLES.sub("", clause.text)
    if clause.voice == "request" or _LISTENER.search(text) or "“" in text:
        return text, True
    if _WE.search(text):
        is_group = is_team(room) and not SELF.search(text) and ("work" in cues or "decision" in cues)
        return (_WE.sub("团队", text), False) if is_group else (text, True)
    if SELF.search(text):
        return _OWN_KIN.sub(f"{NAME}的", SELF.sub(NAME, text)), False
    if room.scene is None:
        return (NAME + text if clause.is_subjectless else text), False
    return text, clause.voice != "peer"


def _tense(cues: frozenset[str]) -> Tense:
    if not cues.isdisjoint(("arranged", "moved", "intent")):
        return "future"
    if "past" in cues:
        return "present" if "future" in cues else "past"
    return "future" if "future" in cues else "present"
