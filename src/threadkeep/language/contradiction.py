"""Scores whether two statements can't both be true now. `benchmarks/conflicts/fit.py` makes the adapters.

An adapter is a small change to an encoder's weights, with which the encoder reads two texts at once.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from threadkeep.language import models
from threadkeep.language.encoder import Encoder
from threadkeep.language.runtime import Model
from threadkeep.language.tokens import side_by_side
from threadkeep.language.vectors import Vectors

ADAPTERS = Path(__file__).with_name("adapters")
LONGEST = 48  # tokens of each text; a longer one is not judged, since its end may overturn its beginning
PROBE = "I moved to a small town by the sea last spring."
_SAME_MODEL = 0.97  # a cosine
_PERCEPTRONS = ("head.", "screen.")


class Scorer:
    """Both kinds of score are log-odds. Safe to share between threads."""

    def __init__(self, encoder: Encoder, adapter: Path) -> None:
        self._tokenizer = encoder.tokenizer
        self._model = Model(models.prepare(encoder.name, encoder.cache, adapter) / models.GRAPH)
        with np.load(adapter) as stored:
            self.languages: list[str] = stored["languages"].tolist()
            self._weights = {name: stored[name].astype(np.float32) for name in stored if name.startswith(_PERCEPTRONS)}

    def screen(self, vector: Vectors, others: Vectors) -> Vectors:
        """A rough score from the encoder's own vectors, a hundred times cheaper than reading."""
        return _perceptron(self._weights, "screen", np.hstack([others + vector, others * vector, abs(others - vector)]))

    def read(self, earlier: str, later: str) -> float | None:
        """None if either text is too long."""
        first, second = self._tokenizer.ids(earlier), self._tokenizer.ids(later)
        if max(len(first), len(second)) > LONGEST:
            return None
        ids, types = (np.array([row], np.int32) for row in side_by_side(self._tokenizer, first, second))
        states = self._model.run(ids=ids, types=types, mask=np.ones_like(ids))[0]
        u, v = (side.mean(axis=0) for side in np.split(states, [len(first) + 2]))
        return float(_perceptron(self._weights, "head", np.hstack([u, v, u * v, abs(u - v)])))


def load_scorer(encoder: Encoder) -> Scorer | None:
    """An adapter knows its encoder by the vector for one sentence, so that a copy in a folder is recognised too."""
    vector = encoder.encode([PROBE])[0].passages[0]
    for adapter in sorted(ADAPTERS.glob("*.npz")):
        with np.load(adapter) as stored:
            expected = stored["probe"]
        if len(vector) == len(expected) and vector @ expected > _SAME_MODEL:
            return Scorer(encoder, adapter)
    return None


def _perceptron(weights: Mapping[str, Vectors], name: str, features: Vectors) -> Vectors:
    hidden = np.maximum(features @ weights[f"{name}.0.weight"].T + weights[f"{name}.0.bias"], 0)
    scores: Vectors = hidden @ weights[f"{name}.2.weight"][0] + weights[f"{name}.2.bias"][0]
    return scores
