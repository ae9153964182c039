"""Fits and measures the scorer that finds changes of topic: `python -m benchmarks.boundaries DATA`.

The figures are the scorecard's, each dialogue cut by weights that were fitted without it.
"""

import argparse
import json
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from threadkeep.extract import shifts
from threadkeep.extract.boundaries import cut_with
from threadkeep.language import vectors
from threadkeep.language.encoder import Encoder
from threadkeep.model.claims import Speaker, Turn
from threadkeep.settings import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, Settings

FOLDS = 5
SMALL_TALK, ERRANDS = "tiage", "dialseg711"
SPEAKERS = Speaker(1, "Ada"), Speaker(2, "Ben")
START = datetime(2025, 3, 3, 9, tzinfo=UTC)
# Scaling a kind of signal down penalises its weights more.
SIGNAL_SCALE, PHRASE_SCALE, PRODUCT_SCALE = 0.2, 0.2, 8
LOOSENESS = 0.3, 1, 0.3  # scikit-learn's C, for each of the scorer's columns


@dataclass(frozen=True)
class Dialogue:
    source: str
    fold: int
    turns: list[Turn]
    starts: list[int]
    vectors: vectors.Vectors


def load(data: Path, encoder: Encoder) -> list[Dialogue]:
    dialogues = []
    for source in (SMALL_TALK, ERRANDS):
        lines = (data / "boundaries" / f"{source}.jsonl").read_text(encoding="utf-8").splitlines()
        rows = [json.loads(line) for line in lines]
        encoded = encode([text for row in rows for text in row["turns"]], encoder)
        offsets = pairwise(accumulate((len(row["turns"]) for row in rows), initial=0))
        for number, (row, (first, stop)) in enumerate(zip(rows, offsets, strict=True)):
            turns = [
                Turn(SPEAKERS[n % 2], text, START + timedelta(seconds=30 * n)) for n, text in enumerate(row["turns"])
            ]
            dialogues.append(Dialogue(source, number % FOLDS, turns, row["starts"], encoded[first:stop]))
    return dialogues


def encode(texts: Sequence[str], encoder: Encoder) -> vectors.Vectors:
    """As the worker reads them back from the store."""
    return np.stack([vectors.centre(vectors.unpack(vectors.pack(each.passages))) for each in encoder.encode(texts)])


class Examples:
    """One row for each turn but a dialogue's first."""

    def __init__(self, dialogues: Sequence[Dialogue], name: str) -> None:
        self.own_encoder = name != shifts.ANY_ENCODER
        found, labels = [], []
        for dialogue in dialogues:
            gists, rows = [shifts.gist(turn.text) for turn in dialogue.turns], dialogue.vectors.astype(float)
            for index in range(1, len(gists)):
                first = max((start for start in dialogue.starts if start < index), default=0)
                found.append(shifts.signals(gists, rows, first, index))
                labels.append((index in dialogue.starts, dialogue.source == ERRANDS, dialogue.fold))
        self.opens, self.errand, self.fold = np.array(labels).T
        numbers = np.array([each.numbers(self.own_encoder) for each in found])
        self.mean, self.scale = numbers.mean(axis=0), SIGNAL_SCALE / numbers.std(axis=0).clip(1e-6)
        if self.own_encoder:
            dimension = dialogues[0].vectors.shape[1]
            self.scale[-len(found[0].vectors) :] = 1
            self.scale[-dimension:] = PRODUCT_SCALE
        self.numbers = (numbers - self.mean) * self.scale
        self.phrases = sparse.csr_array((len(found), 0))
        if name == ENGLISH_ENCODER:
            columns = np.concatenate([each.phrases for each in found])
            ends = list(accumulate((len(each.phrases) for each in found), initial=0))
            values = np.full(len(columns), PHRASE_SCALE)
            self.phrases = sparse.csr_array((values, columns, ends), (len(found), 3 * shifts.BUCKETS))

    def fit(self, without: int | None = None) -> shifts.Scorer:
        rows, kept = sparse.hstack([self.numbers, self.phrases], "csr"), self.fold != without
        jobs = (kept & (self.errand == 0), self.opens), (kept & (self.errand == 1), self.opens), (kept, self.errand)
        models = [
            LogisticRegression(C=looseness, max_iter=1000).fit(rows[part], labels[part])
            for (part, labels), looseness in zip(jobs, LOOSENESS, strict=True)
        ]
        numbers, phrases = np.split(np.vstack([model.coef_ for model in models]).T, [len(self.scale)])
        numbers = numbers * self.scale[:, None]
        bias = np.concatenate([model.intercept_ for model in models]) - self.mean @ numbers
        return shifts.Scorer(numbers, phrases * PHRASE_SCALE, bias, self.own_encoder)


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
        for source in (SMALL_TALK, ERRANDS):
            figures = measure([each for each in measured_on if each.source == source], scorers)
            print(json.dumps({"encoder": name, "set": source} | figures), flush=True)
        whole = examples.fit()
        arrays |= {
            f"{part}{number}": getattr(whole, part).astype(np.float16) for part in ("numbers", "phrases", "bias")
        }
    np.savez_compressed(shifts.WEIGHTS, **arrays)


if __name__ == "__main__":
    main()
