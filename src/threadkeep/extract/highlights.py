"""The few lines of a MemCell that say what was raised and what came of it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from threadkeep.extract.narration import Narrator
from threadkeep.extract.prose import prose_sentences
from threadkeep.language.vectors import Vectors, centre
from threadkeep.language.words import terms
from threadkeep.model.claims import Claim, Turn, overlap

_LINES = 3  # after the sentence that says who talked, when and about what
_READ_LENGTH = 1200  # characters; a long message says what it is about early on
_READ_SENTENCES = 8
_SUBSTANTIAL = 0.85  # a worth
_MARKUP = re.compile(r"\*\*|__|`|(?:(?<=：)|(?<=: ))1\. ")
_NAME = re.compile(r"[a-z] [A-Z][a-z]")
_HEADING = re.compile(r"#|\*\*[^*]+\*\*:?$")
_LABEL = re.compile(r"\*\*[^*]{1,60}(?::\*\*|\*\*:) ")


@dataclass(slots=True)
class Line:
    """One sentence of a message."""

    place: tuple[int, int]  # the turn, and the character in it
    turn: Turn
    words: str
    terms: frozenset[str]
    claim: Claim | None  # the weightiest that was drawn from it
    asks: bool
    leans: bool  # on something said before
    worth: float = 0

    @property
    def decides(self) -> bool:
        return self.claim is not None and (self.claim.category == "decision" or self.claim.change == "moved")


def read_lines(
    turns: Sequence[Turn], claims: Sequence[Sequence[Claim]], narrator: Narrator, people: frozenset[str]
) -> Iterator[Line]:
    """`people` are the terms of the speakers' names, which say nothing of the topic."""
    for index, turn in enumerate(turns):
        for span in islice(prose_sentences(turn.text[:_READ_LENGTH]), _READ_SENTENCES):
            typed = turn.text[slice(*span)]
            is_cut_off = span[1] == _READ_LENGTH < len(turn.text) and span[0] > 0
            if is_cut_off or _HEADING.match(typed) or any(overlap(span, other) for other in turn.rejected):
                continue
            plain = _MARKUP.sub("", _LABEL.sub("", typed, 1)).strip()
            if words := _first_clauses(narrator.PADDING.sub("", plain), narrator):
                drawn = (claim for claim in claims[index] if overlap(claim.span, span))
                claim = max(drawn, key=lambda claim: (_weight(claim), claim.span[1] - claim.span[0]), default=None)
                asks, leans = bool(narrator.QUESTION.search(words)), bool(narrator.POINTER.search(words))
                yield Line((index, span[0]), turn, words, frozenset(terms(words)) - people, claim, asks, leans)


def _first_clauses(words: str, narrator: Narrator) -> str:
    length = narrator.SENTENCE_LENGTH
    ends = (
        [end.start() for end in narrator.CLAUSE_END.finditer(words, length // 5, length)] if len(words) > length else []
    )
    return (words[: ends[-1]] if ends else words).strip()


def _weight(claim: Claim) -> float:
    if claim.category == "decision" or claim.change == "moved":
        return 1
    return 0.6 if claim.start or claim.aspect == "allergy" else 0.35


def spread_of(lines: Sequence[Line]) -> Counter[str]:
    """How many messages use each term."""
    return Counter(term for _, term in {(line.place[0], term) for line in lines for term in line.terms})


def weigh(lines: Sequence[Line], spread: Counter[str], vectors: Vectors, narrator: Narrator) -> None:
    """A line is worth telling if it stands alone, lies near the cell's meaning, and uses words that others take up."""
    centrality = (vectors @ centre(vectors)).tolist()
    for line in lines:
        if not line.terms - narrator.COURTESIES or (not line.claim and narrator.PLEASANTRY.search(line.words)):
            continue
        echoes = sum(min(spread[term] - 1, 2) for term in line.terms)
        line.worth = centrality[line.place[0]] + 0.12 * min(len(line.terms), 6) + 0.07 * min(echoes, 6)
        line.worth += _weight(line.claim) if line.claim else -0.3 * bool(narrator.REACTION.search(line.words))
        line.worth -= (
            0.7 * line.leans + 0.3 * (len(line.terms) + line.asks < 3) + 0.6 * line.words.endswith((":", "："))
        )
        line.worth -= 0.5 * (len(line.words) > narrator.SENTENCE_LENGTH)
        line.worth -= 0.25 * (
            not (line.asks or line.turn.speaker.assistant) and bool(narrator.SECOND_PERSON.search(line.words))
        )
        line.worth -= 0.4 * (not (line.claim or line.asks or narrator.is_whole(line.words)))
        line.worth += 0.25 * bool(_NAME.search(line.words))
        line.worth -= 0.8 * (line.asks and line.turn.speaker.assistant)


def choose(lines: Sequence[Line]) -> list[Line]:
    """What raised the topic, the answer if it called for one, and then whatever adds most. In the order said."""
    telling = [line for line in lines if line.worth > 0]
    if not telling:
        return [*[line for line in lines if line.terms][:1]]
    raised = [line for line in telling if not line.turn.speaker.assistant] or telling
    first = next((line for line in raised if line.worth > _SUBSTANTIAL), raised[0]).place[0]
    opener = max((line for line in raised if line.place[0] == first), key=_as_opener)
    chosen = [opener]
    replies = [line for line in telling if answers(line, opener) and line.worth > _SUBSTANTIAL - 0.5 * opener.asks]
    if replies:
        chosen.append(max(replies, key=lambda line: _as_answer(line, opener)))
    while len(chosen) < _LINES:
        best = max(raised, key=lambda line: _gain(line, chosen))
        if _gain(best, chosen) < (1.1 if len(chosen) > 1 else _SUBSTANTIAL):
            break
        chosen.append(best)
    return sorted(chosen, key=lambda line: line.place)


def _as_opener(line: Line) -> float:
    return line.worth + 0.2 * line.asks - line.place[1] / 500


def _as_answer(line: Line, opener: Line) -> float:
    """An assistant often begins by saying the question back."""
    echoed = len(line.terms & opener.terms) / len(line.terms)
    return line.worth - 3 * max(echoed - 0.25, 0) * line.turn.speaker.assistant - line.place[1] / 1000


def answers(line: Line, opener: Line) -> bool:
    is_next = line.place[0] == opener.place[0] + 1 and line.turn.speaker != opener.turn.speaker
    return is_next and not (line.asks or line.leans) and (opener.asks or line.turn.speaker.assistant)


def _gain(line: Line, chosen: list[Line]) -> float:
    if line in chosen:
        return 0
    repeated = max(len(line.terms & other.terms) for other in chosen) / len(line.terms)
    new_voice = all(line.turn.speaker != other.turn.speaker for other in chosen)
    return line.worth * (1 - repeated**2) + 0.15 * new_voice - 0.7 * line.asks
