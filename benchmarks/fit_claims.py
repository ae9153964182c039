"""Fits the scorer that tells facts from small talk: `python -m benchmarks.fit_claims DATA`.

On Multi-Session Chat, the target is how much of a draft people put in their own summary of the turn. `claim_labels.tsv`
marks drafts from longer, messier chats as worth keeping or not, and `claim_examples.txt` does so for things said to an
assistant. Both are model-labelled.
Every figure comes from weights that were fitted without the chat being scored.
"""

import argparse
import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

from benchmarks.claims import PAIR, in_sequence, load_chat, precision_recall, rows_of
from threadkeep.extract import worth
from threadkeep.extract.claims import drafts_of
from threadkeep.extract.drafts import Draft
from threadkeep.language.encoder import Encoder, Encoders
from threadkeep.language.vectors import Vectors
from threadkeep.model.claims import Room, Turn
from threadkeep.settings import Settings

LABELS = Path(__file__).with_name("claim_labels.tsv")
EXAMPLES = Path(__file__).with_name("claim_examples.txt")
FOLDS = 5
PENALTY = 100
LABEL_WEIGHT = 8  # the labelled drafts are few, and more like what users have
FULL_SHARE = 0.4  # a draft with this share of its words in the summary was wholly worth keeping
VECTOR_SCALE = 3  # a unit vector's parts are small, so they would be penalised more than the words
THRESHOLDS = (0, 0.4, worth.THRESHOLD, 0.7)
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
    fold: int
    draft: Draft
    vector: Vectors
    target: float
    summary: int | None = None  # the position of its turn's summary; None for a labelled draft


def content_words(text: str) -> set[str]:
    words = re.findall(r"[a-z0-9]+", text.lower())
    return {re.sub(r"(ing|ed|es|s|e)$", "", word) for word in words if word not in UNCOUNTED}


def drafted(turns: list[Turn], room: Room, encoder: Encoder) -> Iterator[tuple[int, Draft, Vectors]]:
    """Every draft, with the position of its turn."""
    found = [(position, drafts) for position, turn in enumerate(turns) if (drafts := drafts_of(turn, room))]
    spans = [[draft.claim.span for draft in drafts] for _, drafts in found]
    encoded = encoder.encode([turns[position].text for position, _ in found], spans)
    for (position, drafts), vectors in zip(found, encoded, strict=True):
        yield from ((position, draft, vector) for draft, vector in zip(drafts, vectors.spans, strict=True))


def summarised(path: Path, encoder: Encoder) -> tuple[list[Example], list[set[str]]]:
    """Every draft of Multi-Session Chat, and the content words of each turn's summary."""
    examples: list[Example] = []
    summaries: list[set[str]] = []
    for number, dialogue in enumerate(rows_of(path)):
        rows, first = dialogue["turns"], len(summaries)
        turns = [
            Turn(PAIR.speakers[n % 2], row["text"], START + timedelta(seconds=30 * n)) for n, row in enumerate(rows)
        ]
        summaries += [content_words(row["facts"]) for row in rows]
        for position, draft, vector in drafted(in_sequence(turns), PAIR, encoder):
            words = content_words(draft.claim.text)
            share = len(words & summaries[first + position]) / max(len(words), 1)
            examples.append(Example(number % FOLDS, draft, vector, min(1, share / FULL_SHARE), first + position))
    return examples, summaries


def labelled(data: Path, encoder: Encoder) -> Iterator[Example]:
    """A label is found by where its draft starts, so one that the rules no longer draft is passed over."""
    labels: dict[str, dict[tuple[str, int], int]] = defaultdict(dict)
    with LABELS.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            labels[row["chat"]][row["message"], int(row["start"])] = int(row["keep"])
    for number, (chat, keeps) in enumerate(labels.items()):
        room, turns = load_chat(data / f"{chat}.json")
        messages = {message for message, _ in keeps}
        turns = [turn for turn in turns if turn.message_id in messages]
        for position, draft, vector in drafted(turns, room, encoder):
            keep = keeps.get((turns[position].message_id, draft.claim.span[0]))
            if keep is not None and not draft.certain:
                yield Example(number % FOLDS, draft, vector, keep)


def written(encoder: Encoder) -> Iterator[Example]:
    lines = [line for line in EXAMPLES.read_text(encoding="utf-8").splitlines() if line[0] in "+-"]
    turns = [Turn(PAIR.speakers[0], line[2:], START) for line in lines]
    for position, draft, vector in drafted(turns, Room("assistant", PAIR.speakers[:1]), encoder):
        if not draft.certain:
            yield Example(position % FOLDS, draft, vector, lines[position][0] == "+")


def design(examples: list[Example], *, with_vectors: bool) -> sparse.csr_array:
    features = [worth.features(example.draft) for example in examples]
    starts = np.cumsum([0, *map(len, features)])
    hashed = sparse.csr_array((np.ones(starts[-1]), np.concatenate(features), starts), (len(examples), worth.BUCKETS))
    if not with_vectors:
        return hashed
    return sparse.hstack([hashed, sparse.csr_array(VECTOR_SCALE * np.array([e.vector for e in examples]))], "csr")


def fit(rows: sparse.csr_array, examples: list[Example]) -> np.ndarray:
    weights = [LABEL_WEIGHT if example.summary is None else 1 for example in examples]
    targets = [example.target for example in examples]
    return Ridge(PENALTY, fit_intercept=False, solver="lsqr").fit(rows, targets, weights).coef_


def left_out_scores(rows: sparse.csr_array, examples: list[Example]) -> np.ndarray:
    folds = np.array([example.fold for example in examples])
    scores = np.zeros(len(examples))
    for fold in range(FOLDS):
        inside = np.flatnonzero(folds != fold)
        scores[folds == fold] = rows[folds == fold] @ fit(rows[inside], [examples[n] for n in inside])
    return scores


def measure(examples: list[Example], summaries: list[set[str]], kept: list[Example]) -> dict[str, dict[str, float]]:
    drawn: list[set[str]] = [set() for _ in summaries]
    for example in kept:
        if example.summary is not None:
            drawn[example.summary] |= content_words(example.draft.claim.text)
    right = sum(len(ours & theirs) for ours, theirs in zip(drawn, summaries, strict=True))
    labels = [int(example.target) for example in kept if example.summary is None]
    wanted = sum(int(example.target) for example in examples if example.summary is None)
    return {
        "msc": precision_recall(right, sum(map(len, drawn)), sum(map(len, summaries))),
        "labelled": precision_recall(sum(labels), len(labels), wanted),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds facts/msc.jsonl and the labelled chats")
    data = parser.parse_args().data
    encoders = Encoders(Settings())
    encoder = encoders.get(encoders.english_id)
    examples, summaries = summarised(data / "facts" / "msc.jsonl", encoder)
    examples += [*labelled(data, encoder), *written(encoder)]
    weights = {}
    for with_vectors in (False, True):
        rows = design(examples, with_vectors=with_vectors)
        scores = left_out_scores(rows, examples)
        for threshold in THRESHOLDS:
            kept = [e for e, score in zip(examples, scores, strict=True) if e.draft.certain or score >= threshold]
            print(json.dumps({"vectors": with_vectors, "threshold": threshold, **measure(examples, summaries, kept)}))
        weights[with_vectors] = fit(rows, examples).astype(np.float32)
    np.savez_compressed(
        worth.WEIGHTS,
        encoder=encoder.name,
        alone=weights[False],
        beside_vector=weights[True][: worth.BUCKETS],
        vector=VECTOR_SCALE * weights[True][worth.BUCKETS :],
    )


if __name__ == "__main__":
    main()
