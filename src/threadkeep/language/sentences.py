"""Where sentences begin and end, in text as people type it."""

import re

from threadkeep.language.chinese.words import HAN
from threadkeep.language.english.words import ABBREVIATIONS, TITLES
from threadkeep.model.claims import Span

_CLOSERS = "\"'”’)\\]）」』*_"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
# Each branch starts only at the beginning of a run, which keeps the search linear.
_ENDING = re.compile(
    rf"""(?=[\n\r.!?…。！？।؟~～{_EMOJI}])(?:
        [\n\r]
      | [。！？।؟][。！？!?]*+[{_CLOSERS}]*+
      | (?<=[{HAN}])[!?~～]++(?![0-9])
      | (?<![.!?…])(?P<marks>[.!?…]++)[{_CLOSERS}]*+(?=\s|(?<=[a-z]{{2}}[.!?])(?:I\b|[A-Z][a-z]++\ [a-z]))
      | (?<![{_EMOJI}\ufe0f\u200d])[{_EMOJI}][{_EMOJI}\ufe0f\u200d]*+(?=\ [A-Z])
    )""",
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"[\w.]*\Z")
_NEXT_CHARACTER = re.compile(r"\s*+(.?)")
_DOTTED = re.compile(r"(?:[a-z]{1,2}\.)+[a-z]")  # "p.m", "u.s", "ph.d"
_LONGEST_ABBREVIATION = 8


def sentences(text: str) -> list[Span]:
    """Each sentence with its closing marks, without the space around it. A line break always ends one."""
    spans: list[Span] = []
    start = 0
    for ending in _ENDING.finditer(text):
        if not ending["marks"] or _ends_sentence(text, start, ending):
            _add_trimmed(spans, text, start, ending.end())
            start = ending.end()
    _add_trimmed(spans, text, start, len(text))
    return spans


def _add_trimmed(spans: list[Span], text: str, start: int, end: int) -> None:
    piece = text[start:end].lstrip()
    if piece:
        start = end - len(piece)
        spans.append((start, start + len(piece.rstrip())))


def _ends_sentence(text: str, start: int, ending: re.Match[str]) -> bool:
    marks = ending["marks"]
    following = _NEXT_CHARACTER.match(text, ending.end())
    next_character = following[1] if following else ""
    if marks != ending[0] or marks in ("..", "...", "…"):  # a quotation or a pause may lie inside a sentence
        return not next_character.islower()
    if marks != ".":
        return True
    before = _LAST_WORD.search(text, max(start, ending.start() - _LONGEST_ABBREVIATION), ending.start())
    word = before[0] if before else ""
    if word.lower() in TITLES or (len(word) == 1 and word.isupper() and word != "I" and _is_initial(text, ending)):
        return False
    if word.isdigit():  # the number of a list item
        opens = ending.start() - start <= _LONGEST_ABBREVIATION and text[start : ending.start()].strip() == word
        return not opens and not text.endswith((": 1", "：1", "： 1"), start, ending.start())
    if word.lower() in ABBREVIATIONS or _DOTTED.fullmatch(word.lower()):
        return next_character.isupper()
    return True


_SENTENCE_OPENER = re.compile(r"\s+(?:I|It|We|He|She|They|You|The|That|This|My|But|And|So|What|How)\b")


def _is_initial(text: str, ending: re.Match[str]) -> bool:
    """Tells "J. Smith" from "I take vitamin D. It helps"."""
    return not _SENTENCE_OPENER.match(text, ending.end())
