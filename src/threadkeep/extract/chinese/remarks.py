"""The statements that a Chinese message makes. Verbs do not inflect, so most of the work is finding the subject."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from threadkeep.extract.chinese import answers
from threadkeep.extract.chinese.clauses import RELATIVE, SELF, Clause, split
from threadkeep.extract.phrasebook import Phrasebook
from threadkeep.extract.remarks import NAME, Remark, Tense, dates_in, is_team, last_sentence, peers, with_dates
from threadkeep.language.chinese.words import tagged_words
from threadkeep.model.claims import Room, Span, Turn, overlap

_DIGITS = str.maketrans("0123456789", "#" * 10, " ")
_WE = re.compile("我们|咱们?")
_LISTENER = re.compile("(?<!迷)你|您")
_POINTER = re.compile(
    "(?<![其吉])[他她它]|(?<!的)[这那](?:个|些|样|种|里|儿|件|项|块|么|次)(?!周|月|星期|礼拜|季度|学期|暑假|寒假|定)"
)
_PARTICLES = re.compile("[啊呀呢啦哦哈嘛吧呗喔噢]+$")
_OWN_KIN = re.compile(f"({NAME}|自己)(?={RELATIVE.pattern})")
_SHORT_KIN = re.compile(f"(?<={NAME}的)[爸妈哥姐弟妹](?![爸妈哥姐弟妹夫婿媳])")
_RESUMED = re.compile(f"(?<=[，,]){SELF.pattern}(?!的)")
_BEFORE_DATE = re.compile(f"{NAME}(?=[0-9]{{4}}年)")
_BEFORE_DEED = re.compile(f"^{NAME}也?")
_MODAL = re.compile("打算|计划|准备|晚点|晚些|稍后|[会要将来得就]")
_QUOTED_SELF = re.compile("“[^“”]*我")
_SELF_SUFFICIENT = ("allergy", "health", "identity", "temporary", "appointment", "preference", "habit", "work")
_NAMING = ("n", "v", "eng", "s", "j", "l", "i", "f")  # jieba's tags for nouns, verbs, places and set phrases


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


def cues_of(text: str, span: Span | None = None) -> frozenset[str]:
    return phrasebook().cues((text[slice(*span)] if span else text).lower().translate(_DIGITS))


@cache
def phrasebook() -> Phrasebook:
    return Phrasebook(Path(__file__).with_name("cues.toml"), list)


def _remark(clause: Clause, turn: Turn, room: Room) -> Remark:
    cues = cues_of(clause.as_first_person)
    if _is_speakers(clause, cues, room):
        clause = Clause(clause.span, f"我{clause.text}", "self")
    tense = _tense(cues, cues_of(clause.text.partition("，")[0]))
    if "task" in cues and is_team(room) and tense != "past" and cues.isdisjoint(("habit", "work_responsibility")):
        cues, tense = cues | {"promise"}, "future"
    vague = _is_vague(clause)
    text, quoted = (clause.text, True) if vague and room.scene else _wording(clause, cues, room)
    dates = dates_in(text, turn, cues, tense, "zh")
    text = with_dates(text, dates, "zh", quoted=quoted)
    name = turn.speaker.name
    text = _quotation(name, text) if quoted else f"{_with_time_words(text, cues)}。".replace(NAME, name)
    if _LISTENER.search(clause.text):
        cues |= {"listener"}
    if SELF.search(clause.text) or clause.voice == "self":
        cues |= {"personal"}
    return Remark(clause.span, text, clause.voice, clause.peer or turn.speaker, cues, tense, dates, vague)


def _is_speakers(clause: Clause, cues: frozenset[str], room: Room) -> bool:
    """People leave out "我". In a team the missing subject is as often the team, unless the matter is personal."""
    if not clause.is_subjectless or room.scene is None or _LISTENER.search(clause.text):
        return False
    if is_team(room):
        return "work" not in cues and ("打算" in clause.text or "injury" in cues)
    is_allergy = "allergy" in cues and clause.text.startswith("对")
    return is_allergy or not cues.isdisjoint(("intent", "need", "arranged", "temporary"))


def _is_vague(clause: Clause) -> bool:
    """Whether it points at something said elsewhere, or names nothing at all: "我去看看"."""
    pointer = _POINTER.search(clause.text)
    is_relative = clause.voice == "kin" and pointer is not None and pointer[0] != "它"
    if pointer and "，" not in clause.text[: pointer.start()] and not is_relative:
        return True
    tagged = tagged_words(clause.text.removeprefix(clause.subject))
    empty = phrasebook().members("empty") + phrasebook().members("generic")
    names_thing = any(tag.startswith(_NAMING if len(word) > 1 else "n") for word, tag in tagged if word not in empty)
    return not names_thing and cues_of(clause.as_first_person).isdisjoint(_SELF_SUFFICIENT)


def _wording(clause: Clause, cues: frozenset[str], room: Room) -> tuple[str, bool]:
    text = _PARTICLES.sub("", clause.text)
    if clause.voice == "request" or _LISTENER.search(text):
        return text, True
    if _WE.search(text):
        is_group = is_team(room) and not SELF.search(text) and ("work" in cues or "decision" in cues)
        return (_WE.sub("团队", text), False) if is_group else (text, True)
    if SELF.search(text):
        return (text, True) if _QUOTED_SELF.search(text) else (_third_person(text, clause), False)
    if room.scene is None:
        return (NAME + text if clause.is_subjectless else text), False
    return text, clause.voice != "peer"


def _with_time_words(text: str, cues: frozenset[str]) -> str:
    """Keeps a name from running into a date, and says that a promise made in the plain form lies ahead."""
    text = _BEFORE_DATE.sub(f"{NAME}于", text)
    is_plain = {"task", "promise"} <= cues and not _MODAL.search(text)
    return _BEFORE_DEED.sub(r"\g<0>将", text) if is_plain else text


def _third_person(text: str, clause: Clause) -> str:
    """Once the subject is named, a later "我" is left out, or becomes "自己"."""
    text = SELF.sub(NAME, text, 1)
    text = SELF.sub("自己", _RESUMED.sub("", text)) if clause.voice == "self" else SELF.sub(NAME, text)
    return _SHORT_KIN.sub(r"\g<0>\g<0>", _OWN_KIN.sub(r"\1的", text))


def _tense(cues: frozenset[str], opening: frozenset[str]) -> Tense:
    """What follows the first comma is often a reason or a comment, so it cannot put the clause in the past."""
    if "moved" in cues or (not cues.isdisjoint(("arranged", "intent")) and "missed" not in cues):
        return "future"
    if "past" in opening or "missed" in cues:
        return "present" if "future" in opening and "missed" not in cues else "past"
    return "future" if "future" in cues else "present"
