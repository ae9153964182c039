"""Which sentences of a message are the speaker's own words, and not code, a quotation or something pasted."""

import re
from collections.abc import Callable, Iterator

from threadkeep.language.sentences import sentences
from threadkeep.model.claims import Span

LONGEST_SENTENCE = 800  # characters; anything longer is data

_FOREIGN_MATTER = re.compile(
    r"""
      ```.*?(?:```|\Z) | ~~~\w*\n.*?(?:~~~|\Z) | \"\"\".*?(?:\"\"\"|\Z)
    | ^[ \t]*+(?:>|\||\$\ |\#!|//)[^\n]*+                   # a quoted line, a table or a shell
    | ^[^\n]{0,200}?(?:[{}]|\);|=>)[ \t]*+$                 # a line of code
    | (?<![\w\]])\[[^\[\]\n]{1,300}+\](?!\()                # a caption or a placeholder for media
    | (?P<passage>(?<=[:：])\s*+["“][^"“”]{30,4000}+["”])     # introduced by a colon
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_LIST_MARK = re.compile(r"(?:[-*•·]|\d{1,2}[.)、）](?!\d))\s*")
_INTRODUCTION = re.compile(r"[:：](?!//|\d|[)D(])")


def own_sentences(text: str, cues_of: Callable[[str, Span], frozenset[str]]) -> list[Span]:
    """They end where the speaker starts to paste or to play a part, and a joke takes back the sentence before it."""
    own: list[Span] = []
    for start, end in prose_sentences(text):
        if end - start > LONGEST_SENTENCE:
            continue
        colon = _INTRODUCTION.search(text, start, end)
        cues = cues_of(text, (start, end))
        if "role-play" in cues or ("salutation" in cues and text.startswith("\n", end)):
            break
        if colon and "paste" in cues_of(text, (start, colon.start())):
            return [*own, (start, colon.start())]
        if "joke" not in cues:
            own.append((start, end))
        elif own and end - start < len("just kidding, of course!"):
            own.pop()
        if "paste" in cues and text.startswith("\n", end):
            break
    return own


def prose_sentences(text: str, *, with_passages: bool = False) -> Iterator[Span]:
    """Every sentence outside code and quoted passages, without its list mark."""
    position = 0
    gaps = (found.span() for found in _FOREIGN_MATTER.finditer(text) if not (with_passages and found["passage"]))
    for stop, resume in [*gaps, (len(text), len(text))]:
        for start, end in sentences(text[position:stop]):
            mark = _LIST_MARK.match(text, position + start, position + end)
            first = mark.end() if mark else position + start
            if first < position + end:
                yield first, position + end
        position = resume
