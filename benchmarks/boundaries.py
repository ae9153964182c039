"""Fits and measures the scorer that finds changes of topic: `python -m benchmarks.boundaries DATA`.

It learns from two labelled sets, and from passages of unlabelled chats spliced end to end, which is how DialSeg711 was
made too. The figures are the scorecard's, each dialogue cut by weights that were fitted without it.
"""

import argparse
import json
import random
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from threadkeep.extract import shifts
from threadkeep.extract.boundaries import SILENCE, cut_with
from threadkeep.extract.narration import NARRATORS
from threadkeep.language import vectors
from threadkeep.language.encoder import Encoder
from threadkeep.model.claims import Speaker, Turn
from threadkeep.settings import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, Settings

FOLDS = 5
LABELLED = "tiage", "dialseg711"
STYLES = *LABELLED, "spliced"
SPLICED_FROM = "recall/locomo/*.json", "recall/realtalk/*.json", "recall/beam/*.json", "evermemos/*_en.json"
SPLICED_CHINESE = "evermemos/*_zh.json"
PASSAGES, PASSAGES_IN_A_SPLICE, SHUFFLES, LONGEST_TEXT = 200, 5, 2, 500
SPEAKERS = Speaker(1, "Ada"), Speaker(2, "Ben")
ASSISTANT = Speaker(3, "Assistant", assistant=True)
START = datetime(2025, 3, 3, 9, tzinfo=UTC)
# Scaling a kind of signal down penalises its weights more.
SIGNAL_SCALE = 0.25
VECTOR_SCALES = 0.5, 1.6, 0.2, 5  # the turn before, this one, the next, and the product of the first two
PHRASE_SCALES = np.repeat([0.12, 0.25, 0.08], shifts.BUCKETS)
# The scorer reads on from its own last cut, so it learns from cuts that are wrong about as often as its own.
CHANCE_OF_CUT = {True: 0.6, False: 0.08}
SPLICED_EXCESS = 0.7  # log odds: splices jump far more often than real chats do
LOOSENESS = 0.25  # scikit-learn's C


@dataclass(frozen=True)
class Dialogue:
    source: str
    fold: int
    turns: list[Turn]
    starts: list[int]
    vectors: vectors.Vectors


def labelled(path: Path, encoder: Encoder) -> Iterator[Dialogue]:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    encoded = encode([row["turns"] for row in rows], encoder)
    for number, row in enumerate(rows):
        said = [(SPEAKERS[n % 2], text) for n, text in enumerate(row["turns"])]
        yield Dialogue(path.stem, number % FOLDS, as_turns(said), row["starts"], encoded[number])


def spliced(paths: Sequence[Path], encoder: Encoder) -> Iterator[Dialogue]:
    """A passage is used in one fold only."""
    chance = random.Random(0)
    found = [passage for path in paths for passage in passages(path, chance)]
    found = chance.sample(found, min(PASSAGES, len(found)))
    encoded = encode([[text for _, text in passage] for passage in found], encoder)
    for fold in [*range(FOLDS)] * SHUFFLES:
        numbers = [*range(fold, len(found), FOLDS)]
        chance.shuffle(numbers)
        for first in range(0, len(numbers) - 1, PASSAGES_IN_A_SPLICE):
            chosen = numbers[first : first + PASSAGES_IN_A_SPLICE]
            turns = as_turns([said for number in chosen for said in found[number]])
            starts = [*accumulate(len(found[number]) for number in chosen[:-1])]
            yield Dialogue("spliced", fold, turns, starts, np.vstack([encoded[number] for number in chosen]))


def passages(path: Path, chance: random.Random) -> Iterator[list[tuple[Speaker, str]]]:
    """A few messages in a row, from one that could raise a topic and up to any silence."""
    passage: list[tuple[Speaker, str]] = []
    length = 0
    messages = json.loads(path.read_text(encoding="utf-8"))["conversation_list"]
    for message, following in pairwise(messages):
        text, is_assistant = message["content"][:LONGEST_TEXT], message["sender"].startswith(("assistant", "robot"))
        if not passage:
            if is_assistant or any(narrator.REACTION.match(text) for narrator in NARRATORS.values()):
                continue
            length = chance.choice((4, 6, 8))
        passage.append((ASSISTANT if is_assistant else SPEAKERS[0], text))
        wait = datetime.fromisoformat(following["create_time"]) - datetime.fromisoformat(message["create_time"])
        if len(passage) == length or wait > SILENCE:
            if len(passage) > 1:
                yield passage
            passage = []


def as_turns(said: Sequence[tuple[Speaker, str]]) -> list[Turn]:
    return [Turn(speaker, text, START + timedelta(seconds=30 * n)) for n, (speaker, text) in enumerate(said)]


def load(data: Path, encoder: Encoder) -> list[Dialogue]:
    patterns = [*SPLICED_FROM, SPLICED_CHINESE] if encoder.name == MULTILINGUAL_ENCODER else SPLICED_FROM
    return [
        *(each for name in LABELLED for each in labelled(data / "boundaries" / f"{name}.jsonl", encoder)),
        *(each for pattern in patterns for each in spliced(sorted(data.glob(pattern)), encoder)),
    ]


def encode(dialogues: Sequence[Sequence[str]], encoder: Encoder) -> list[vectors.Vectors]:
    """As the worker reads them back from the store."""
    encoded = encoder.encode([text for texts in dialogues for text in texts])
    rows = np.stack([vectors.centre(vectors.unpack(vectors.pack(each.passages))) for each in encoded])
    return np.split(rows, [*accumulate(map(len, dialogues[:-1]))])


class Examples:
    """One row for each turn that could open a topic."""

    def __init__(self, dialogues: Sequence[Dialogue], name: str) -> None:
        self.own_encoder = name != shifts.ANY_ENCODER
        found, labels, chance = [], [], random.Random(0)
        for dialogue in dialogues:
            gists, rows = [shifts.gist(turn.text) for turn in dialogue.turns], dialogue.vectors.astype(float)
            first = 0
            for index in range(1, len(gists)):
                if dialogue.turns[index].speaker.assistant:
                    continue
                found.append(shifts.signals(gists, rows, first, index))
                labels.append((index in dialogue.starts, STYLES.index(dialogue.source), dialogue.fold))
                if chance.random() < CHANCE_OF_CUT[index in dialogue.starts]:
                    first = index
        self.opens, self.style, self.fold = np.array(labels).T
        numbers = np.array([each.numbers(self.own_encoder) for each in found])
        self.mean, self.scale = numbers.mean(axis=0), SIGNAL_SCALE / numbers.std(axis=0).clip(1e-6)
        if self.own_encoder:
            self.scale[-len(found[0].vectors) :] = np.repeat(VECTOR_SCALES, dialogues[0].vectors.shape[1])
        self.numbers = (numbers - self.mean) * self.scale
        self.phrases = sparse.csr_array((len(found), 0))
        if name == ENGLISH_ENCODER:
            columns = np.concatenate([each.phrases for each in found])
            ends = list(accumulate((len(each.phrases) for each in found), initial=0))
            self.phrases = sparse.csr_array((PHRASE_SCALES[columns], columns, ends), (len(found), len(PHRASE_SCALES)))

    def fit(self, without: int | None = None) -> shifts.Scorer:
        rows, kept = sparse.hstack([self.numbers, self.phrases], "csr"), self.fold != without
        parts = [kept & (self.style == style) for style in range(len(STYLES))]
        models = [LogisticRegression(C=LOOSENESS, max_iter=1000).fit(rows[part], self.opens[part]) for part in parts]
        models.append(LogisticRegression(C=1, tol=1e-3, max_iter=1000).fit(rows[kept], self.style[kept]))
        numbers, phrases = np.split(np.vstack([model.coef_ for model in models]).T, [len(self.scale)])
        numbers = numbers * self.scale[:, None]
        bias = np.concatenate([model.intercept_ for model in models]) - self.mean @ numbers
        bias[STYLES.index("spliced")] -= SPLICED_EXCESS
        return shifts.Scorer(numbers, phrases * PHRASE_SCALES[: len(phrases), None], bias, self.own_encoder)


def pk(length: int, expected: Sequence[int], predicted: Sequence[int]) -> float:
    """How often two turns half a mean segment apart are wrongly put together or apart."""
    step = max(2, round(length / (len(expected) + 1) / 2))
    wrong = [
        any(n < start <= n + step for start in expected) != any(n < start <= n + step for start in predicted)
        for n in range(length - step)
    ]
    return statistics.fmean(wrong or [0])


def measure(dialogues: Sequence[Dialogue], scorers: Sequence[shifts.Scorer]) -> dict[str, float]:
    pairs = [(each, cut_with(scorers[each.fold], each.turns, each.vectors)) for each in dialogues]
    errors = [pk(len(each.turns), each.starts, cuts) for each, cuts in pairs]
    right = sum(len({*each.starts} & {*cuts}) for each, cuts in pairs)
    figures = {
        "pk": statistics.fmean(errors),
        "standard_error": statistics.stdev(errors) / len(errors) ** 0.5,
        "f1": 2 * right / sum(len(each.starts) + len(cuts) for each, cuts in pairs),
    }
    return {name: round(value, 3) for name, value in figures.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data, cache = parser.parse_args().data, Settings().cache
    sets = {name: load(data, Encoder(name, cache)) for name in (ENGLISH_ENCODER, MULTILINGUAL_ENCODER)}
    # Fitted on one encoder and measured on the other, as a stranger would be.
    jobs = [(name, each, each) for name, each in sets.items()]
    jobs.append((shifts.ANY_ENCODER, sets[ENGLISH_ENCODER], sets[MULTILINGUAL_ENCODER]))
    arrays = {"encoders": np.array([name for name, _, _ in jobs])}
    for number, (name, fitted_on, measured_on) in enumerate(jobs):
        examples = Examples(fitted_on, name)
        scorers = [examples.fit(without=fold) for fold in range(FOLDS)]
        for source in STYLES:
            figures = measure([each for each in measured_on if each.source == source], scorers)
            print(json.dumps({"encoder": name, "set": source} | figures), flush=True)
        whole = examples.fit()
        arrays |= {
            f"{part}{number}": getattr(whole, part).astype(np.float16) for part in ("numbers", "phrases", "bias")
        }
    np.savez_compressed(shifts.WEIGHTS, **arrays)


if __name__ == "__main__":
    main()
