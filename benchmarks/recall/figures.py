"""What a ranker's answers are worth: recall, calibration and the share of evidence that reaches a prompt."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from benchmarks.recall.sets import Case
from threadkeep.language.words import terms
from threadkeep.model.recall import Hit
from threadkeep.model.rows import from_micros
from threadkeep.recall.arrays import Array, Indexes
from threadkeep.recall.context import build_context
from threadkeep.recall.search import companion_of

BUDGETS = (500, 1000, 2000)
CONTEXT_HITS = 50
THRESHOLDS = (0.01, 0.02, 0.05, 0.1, 0.2)
FEW_MESSAGES = 100  # in a chat this short, ten hits are a tenth of all, so recall is taken at five


class Answer(NamedTuple):
    case: Case
    places: Indexes  # best first
    chances: Array = np.zeros(0)


def recall(answer: Answer) -> float:
    return answer.case.recall(answer.places[: 5 if len(answer.case.chat.stored.message_ids) <= FEW_MESSAGES else 10])


def by_set(answers: Iterable[Answer], measure: Callable[[Answer], float | None] = recall) -> dict[str, float]:
    found = defaultdict(list)
    for answer in answers:
        if (value := measure(answer)) is not None:
            found[answer.case.chat.set].append(value)
            if answer.case.labels["kind"] == "multi-hop":
                found[f"{answer.case.chat.set} multi-hop"].append(value)
    return {name: fmean(values) for name, values in found.items()}


def thresholds(answers: Sequence[Answer], strays: Sequence[Answer]) -> dict[str, dict[str, float]]:
    """`strays` answer questions about other chats, to which the honest answer is nothing."""
    chances = np.concatenate([each.chances[:10] for each in answers])
    relevant = np.concatenate([each.case.worth(each.places[:10]) > 0 for each in answers])
    return {
        f"min_score {least}": {
            "found evidence kept": (chances[relevant] >= least).mean(),
            "other hits kept": (chances[~relevant] >= least).mean(),
            "answerable, left empty": fmean(each.chances[0] < least for each in answers),
            "unanswerable, left empty": fmean(each.chances[0] < least for each in strays),
        }
        for least in THRESHOLDS
    }


def contexts(answers: Sequence[Answer]) -> dict[str, dict[str, float]]:
    rows = {}
    for budget in BUDGETS:
        blocks = {answer.case: _context(answer, budget) for answer in answers}
        for measure in (evidence_shown, answer_shown):
            row = by_set(answers, lambda each, measure=measure, blocks=blocks: measure(each.case, blocks[each.case]))
            rows[f"{measure.__name__.replace('_', ' ')} in {budget}"] = row
    return dict(sorted(rows.items(), key=lambda row: row[0].startswith("answer")))


def evidence_shown(case: Case, block: str) -> float:
    """The share of the evidence that has a line, whole or cut."""
    lines = [line.partition(": ")[2].split("…") for line in block.split("\n")]
    pieces = {max(line, key=len).strip() for line in lines} - {""}
    texts = [" ".join(text.split()) for text in _evidence_texts(case)]
    shown = (any(piece == text or (len(piece) > 30 and piece in text) for piece in pieces) for text in texts)
    return sum(shown) / len(case.evidence)


def answer_shown(case: Case, block: str) -> float | None:
    """The share of the reference answer's words, of those that the evidence holds and the question does not."""
    wanted = set(terms(str(case.labels.get("answer", "")))) - set(terms(case.labels["question"]))
    wanted &= set(terms(" ".join(_evidence_texts(case))))
    return len(wanted.intersection(terms(block))) / len(wanted) if wanted else None


def _evidence_texts(case: Case) -> list[str]:
    return [case.chat.stored.texts[id] for id in case.timeline["id"][np.concatenate(case.evidence)].tolist()]


def _context(answer: Answer, budget: int) -> str:
    stored, timeline = answer.case.chat.stored, answer.case.timeline

    def hit(place: int, score: float = 0) -> Hit:
        id, time, speaker = (int(timeline[name][place]) for name in ("id", "time", "speaker"))
        said = {"text": stored.texts[id], "time": from_micros(time), "speaker": stored.names[speaker]}
        return Hit(id=id, kind="message", score=score, **said)

    places = answer.places[:CONTEXT_HITS].tolist()
    hits = list(map(hit, places, answer.chances.tolist()))
    beside = ((each.id, companion_of(timeline, place)) for each, place in zip(hits, places, strict=True))
    companions = {id: hit(place) for id, place in beside if place is not None}
    return build_context(hits, companions, answer.case.labels["question"], budget)


def show(title: str, rows: Mapping[str, Mapping[str, float]]) -> None:
    """As a Markdown table."""
    columns = sorted({column for row in rows.values() for column in row})
    print(f"\n| {title} | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for name, row in rows.items():
        print(f"| {name} | {' | '.join(f'{row[each]:.3f}' if each in row else '' for each in columns)} |", flush=True)
