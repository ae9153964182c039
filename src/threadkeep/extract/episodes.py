"""A MemCell's title and short account, put together from its claims and its most telling sentences."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from threadkeep.extract.narration import NARRATORS, Narrator
from threadkeep.extract.prose import prose_sentences
from threadkeep.language.vectors import Vectors, centre
from threadkeep.language.words import language_of, terms
from threadkeep.model.claims import Claim, Episode, Room, Turn, overlap

_LINES = 3  # after the sentence that says who talked, when and about what
_NAMES = 5
_READ_LENGTH = 1500  # characters; a long message says what it is about early on
_READ_SENTENCES = 8
_MARKUP = re.compile(r"\*\*|__|`|^#+ ")
_PAUSE = re.compile(r"[,;:] | [-–—] |[，；：—]")


@dataclass(slots=True)
class _Line:
    """Something that the account could say: a claim, or else a sentence to quote."""

    place: tuple[int, int]  # the turn, and the character in it
    turn: Turn
    words: str
    terms: frozenset[str]
    claim: Claim | None = None
    asks: bool = False
    worth: float = 0


def write_episode(turns: Sequence[Turn], vectors: Vectors, claims: Sequence[Sequence[Claim]], room: Room) -> Episode:
    """`claims[i]` are those of `turns[i]`. In a language with no narrator, the account is quotations alone."""
    narrator = NARRATORS.get(language_of(" ".join(turn.text[:200] for turn in turns)))
    wording = narrator or NARRATORS["en"]
    people = frozenset(term for speaker in room.speakers for term in terms(speaker.name))
    sentences = [line for index, turn in enumerate(turns) for line in _sentences(index, turn, wording, people)]
    lines = _with_claims(sentences, turns, claims, people)
    spread = Counter(term for _, term in {(line.place[0], term) for line in sentences for term in line.terms})
    _weigh(lines, spread, (vectors @ centre(vectors)).tolist(), wording)
    chosen = _choose(lines)

    names = _names(turns, wording)
    account = [_word(line, before, wording) for before, line in zip([None, *chosen], chosen, strict=False)]
    if narrator or not account:
        about = _topics(sentences, spread, wording, people)
        account.insert(0, wording.introduce(names, turns[0].time.date(), turns[-1].time.date(), about))
    return Episode(_title(lines, wording) or wording.small_talk(names, turns[0].time.date()), wording.join(account))


def _sentences(index: int, turn: Turn, narrator: Narrator, people: frozenset[str]) -> Iterator[_Line]:
    for start, end in islice(prose_sentences(turn.text[:_READ_LENGTH]), _READ_SENTENCES):
        words = _MARKUP.sub("", turn.text[start:end]).strip()
        if words and not any(overlap((start, end), span) for span in turn.rejected):
            asks = bool(narrator.QUESTION.search(words))
            yield _Line((index, start), turn, words, frozenset(terms(words)) - people, asks=asks)


def _with_claims(
    sentences: list[_Line], turns: Sequence[Turn], claims: Sequence[Sequence[Claim]], people: frozenset[str]
) -> list[_Line]:
    """A claim takes the place of the sentence that it was drawn from."""
    present = {None, *(turn.speaker.id for turn in turns)}
    drawn = [
        _Line((index, claim.span[0]), turn, claim.text, frozenset(terms(turn.text[slice(*claim.span)])) - people, claim)
        for index, turn in enumerate(turns)
        for claim in claims[index][:_READ_SENTENCES]
        if claim.subject in present and not any(overlap(claim.span, span) for span in turn.rejected)
    ]
    kept = [
        line
        for line in sentences
        if line.asks
        or not any(
            overlap(claim.span, (line.place[1], line.place[1] + len(line.words))) for claim in claims[line.place[0]]
        )
    ]
    return sorted(drawn + kept, key=lambda line: line.place)


def _weigh(lines: list[_Line], spread: Counter[str], centrality: list[float], narrator: Narrator) -> None:
    """A line is worth telling if it is substantial, near the cell's meaning, and uses words that others take up."""
    for line in lines:
        echoes = sum(min(spread[term] - 1, 2) for term in line.terms if term in spread)
        line.worth = centrality[line.place[0]] + 0.12 * min(len(line.terms), 6) + 0.08 * min(echoes, 6)
        if line.claim:
            line.worth += 0.9 if line.claim.category == "decision" else 0.5 if line.claim.start else 0.3
        elif narrator.PLEASANTRY.search(line.words) or not line.terms:
            line.worth = 0
        else:
            line.worth -= 0.4 * bool(narrator.REACTION.search(line.words)) + 0.3 * (len(line.terms) < 2)
            line.worth -= 0.3 * line.words.endswith((":", "："))
        line.worth -= 0.3 * (len(line.words) > narrator.QUOTATION_LENGTH)


def _choose(lines: list[_Line]) -> list[_Line]:
    """What raised the topic, the answer if that was a question, and then whatever adds most."""
    telling = [line for line in lines if line.worth > 0]
    if not telling:
        return [line for line in lines if line.terms][:1] or lines[:1]
    raised = [line for line in telling if not line.turn.speaker.assistant] or telling
    chosen = [max(raised, key=lambda line: line.worth - 0.2 * (line.place[0] - raised[0].place[0]))]
    replies = [line for line in telling if line.place > chosen[0].place and line.turn.speaker != chosen[0].turn.speaker]
    if not chosen[0].asks:
        replies = [line for line in replies if line.turn.speaker.assistant]
    if replies:
        chosen.append(max(replies, key=lambda line: line.worth - line.asks - 0.4 * line.place[0]))
    while len(chosen) < _LINES:
        best = max(telling, key=lambda line: _gain(line, chosen))
        if _gain(best, chosen) < (0.9 if len(chosen) > 1 else 0.5):
            break
        chosen.append(best)
    return sorted(chosen, key=lambda line: line.place)


def _gain(line: _Line, chosen: list[_Line]) -> float:
    if line in chosen:
        return 0
    repeated = max(len(line.terms & other.terms) for other in chosen) / max(len(line.terms), 1)
    new_voice = all(line.turn.speaker != other.turn.speaker for other in chosen)
    return line.worth * (1 - repeated**2) + 0.15 * new_voice - 0.6 * line.asks


def _word(line: _Line, before: _Line | None, narrator: Narrator) -> str:
    if line.claim:
        return line.words
    answers = before is not None and before.turn.speaker != line.turn.speaker and line.place[0] == before.place[0] + 1
    words = _shorten(line.words, narrator.QUOTATION_LENGTH)
    return narrator.quote(line.turn.speaker.name, words, asks=line.asks, answers=answers)


def _title(lines: list[_Line], narrator: Narrator) -> str | None:
    """The line that best stands for the cell: early, short, and a person's rather than an assistant's."""

    def fitness(line: _Line) -> float:
        excess = max(0, len(line.words) / narrator.TITLE_LENGTH - 1)
        return line.worth - min(excess, 0.6) - 0.6 * line.turn.speaker.assistant - 0.06 * min(line.place[0], 8)

    best = max((line for line in lines if line.worth > 0), key=fitness, default=None)
    if best is None:
        return None
    if best.claim and "“" not in best.words:
        return _shorten(best.words.rstrip(".。"), narrator.TITLE_LENGTH)
    words = best.turn.text[slice(*best.claim.span)] if best.claim else best.words
    return narrator.title(best.turn.speaker.name, _shorten(words, narrator.TITLE_LENGTH))


def _shorten(words: str, length: int) -> str:
    """At a pause if there is one, and marked as cut, since what is left out may qualify what stays."""
    if len(words) <= length:
        return words
    pauses = [pause.start() for pause in _PAUSE.finditer(words, length // 2, length)]
    space = words.rfind(" ", length // 2, length)
    return words[: pauses[-1] if pauses else space if space > 0 else length] + "…"


def _names(turns: Sequence[Turn], narrator: Narrator) -> list[str]:
    names = [speaker.name for speaker in dict.fromkeys(turn.speaker for turn in turns)]
    return names if len(names) <= _NAMES else [*names[: _NAMES - 1], narrator.others(len(names) - _NAMES + 1)]


def _topics(sentences: list[_Line], spread: Counter[str], narrator: Narrator, people: frozenset[str]) -> list[str]:
    """Up to two phrases, each with a word that more than one message uses."""
    scores: Counter[tuple[str, frozenset[str]]] = Counter()
    for line in sentences:
        if any(spread[term] > 1 for term in line.terms):
            for phrase in narrator.topics(line.words):
                words = frozenset(terms(phrase))
                if words.isdisjoint(people) and any(spread[term] > 1 for term in words):
                    scores[phrase, words] += sum(spread[term] for term in words)
    about: dict[str, frozenset[str]] = {}
    for (phrase, words), _ in scores.most_common():
        if len(about) < 2 and all(words.isdisjoint(other) for other in about.values()):
            about[phrase] = words
    return list(about)
