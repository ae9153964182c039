"""Fits the scorer that tells facts from small talk: `python -m benchmarks.fit_claims DATA`.

It learns what share of a draft's content words people put in their own summary of the turn, on Multi-Session Chat.
The figures are the scorecard's F1, each dialogue scored by weights that were fitted without it.
"""

import argparse
import json
import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

from threadkeep.extract import worth
from threadkeep.extract.claims import drafts_of
from threadkeep.extract.drafts import Draft
from threadkeep.language.encoder import Encoder, Encoders
from threadkeep.language.vectors import Vectors
from threadkeep.model.claims import Room, Speaker, Turn
from threadkeep.settings import Settings

FOLDS = 5
PENALTY = 400
VECTOR_SCALE = 6  # a unit vector's parts are small, so they would be penalised more than the words
ROOM = Room("group_chat", [Speaker(1, "Ada"), Speaker(2, "Ben")])
START = datetime(2025, 3, 3, 9, tzinfo=UTC)
UNCOUNTED = frozenset(
    re.findall(
        r"\w+",
        """a an the i m s t d ve ll re me my mine we our you your he she his her they their them it its is am are was
        were be been has have had do does did to of in on at for with and or but so that this ada ben""",
    )
)


@dataclass(frozen=True)
class Example:
    dialogue: int
    turn: int  # its position among all turns
    draft: Draft
    vector: Vectors
    words: set[str]


def content_words(text: str) -> set[str]:
    words = re.findall(r"[a-z0-9]+", text.lower())
    return {re.sub(r"(ing|ed|es|s|e)$", "", word) for word in words if word not in UNCOUNTED}


def as_turns(texts: list[str]) -> list[Turn]:
    turns = [Turn(ROOM.speakers[n % 2], text, START + timedelta(seconds=30 * n)) for n, text in enumerate(texts)]
    return [replace(turn, previous=turns[n - 1] if n else None) for n, turn in enumerate(turns)]


def load(path: Path, encoder: Encoder) -> tuple[list[Example], list[set[str]]]:
    """Every draft, and the content words of each turn's summary."""
    examples: list[Example] = []
    summaries: list[set[str]] = []
    for dialogue, line in enumerate(path.read_text(encoding="utf-8").splitlines()):
        rows = json.loads(line)["turns"]
        turns = as_turns([row["text"] for row in rows])
        drafted = [drafts_of(turn, ROOM) for turn in turns]
        encoded = encoder.encode([turn.text for turn in turns], [[d.claim.span for d in found] for found in drafted])
        for row, drafts, vectors in zip(rows, drafted, encoded, strict=True):
            for draft, vector in zip(drafts, vectors.spans, strict=True):
                examples.append(Example(dialogue, len(summaries), draft, vector, content_words(draft.claim.text)))
            summaries.append(content_words(row["facts"]))
    return examples, summaries


def design(examples: list[Example], *, with_vectors: bool) -> sparse.csr_array:
    features = [worth.features(example.draft) for example in examples]
    starts = np.cumsum([0, *map(len, features)])
    hashed = sparse.csr_array((np.ones(starts[-1]), np.concatenate(features), starts), (len(examples), worth.BUCKETS))
    if not with_vectors:
        return hashed
    return sparse.hstack([hashed, sparse.csr_array(VECTOR_SCALE * np.array([e.vector for e in examples]))], "csr")


def fit(rows: sparse.csr_array, examples: list[Example], summaries: list[set[str]]) -> np.ndarray:
    sizes = np.array([max(len(example.words), 1) for example in examples])
    shares = np.array([len(example.words & summaries[example.turn]) for example in examples]) / sizes
    return Ridge(PENALTY, fit_intercept=False, solver="lsqr").fit(rows, shares, sizes).coef_


def left_out_scores(rows: sparse.csr_array, examples: list[Example], summaries: list[set[str]]) -> np.ndarray:
    folds = np.array([example.dialogue % FOLDS for example in examples])
    scores = np.zeros(len(examples))
    for fold in range(FOLDS):
        inside = np.flatnonzero(folds != fold)
        scores[folds == fold] = rows[folds == fold] @ fit(rows[inside], [examples[n] for n in inside], summaries)
    return scores


def measure(examples: list[Example], summaries: list[set[str]], scores: np.ndarray, threshold: float) -> dict:
    drawn: list[set[str]] = [set() for _ in summaries]
    for example, score in zip(examples, scores, strict=True):
        if example.draft.certain or score >= threshold:
            drawn[example.turn] |= example.words
    right = sum(len(ours & theirs) for ours, theirs in zip(drawn, summaries, strict=True))
    predicted, expected = sum(map(len, drawn)), sum(map(len, summaries))
    figures = {"precision": right / predicted, "recall": right / expected, "f1": 2 * right / (predicted + expected)}
    return {name: round(value, 3) for name, value in figures.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds facts/msc.jsonl")
    encoders = Encoders(Settings())
    encoder = encoders.get(encoders.english_id)
    examples, summaries = load(parser.parse_args().data / "facts" / "msc.jsonl", encoder)
    weights = {}
    for with_vectors in (False, True):
        rows = design(examples, with_vectors=with_vectors)
        scores = left_out_scores(rows, examples, summaries)
        print(json.dumps({"vectors": with_vectors, **measure(examples, summaries, scores, worth.THRESHOLD)}))
        weights[with_vectors] = fit(rows, examples, summaries).astype(np.float32)
    np.savez_compressed(
        worth.WEIGHTS,
        encoder=encoder.name,
        alone=weights[False],
        beside_vector=weights[True][: worth.BUCKETS],
        vector=VECTOR_SCALE * weights[True][worth.BUCKETS :],
    )


if __name__ == "__main__":
    main()
