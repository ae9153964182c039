"""Fits the conflict adapters: python -m benchmarks.conflicts.fit DATA_FOLDER. Needs PyTorch."""

import argparse
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.conflicts import pairs
from benchmarks.conflicts.matters import read_matters
from benchmarks.conflicts.training import Recipe, fit_adapter
from threadkeep.language import models
from threadkeep.language.contradiction import ADAPTERS, PROBE
from threadkeep.language.encoder import Encoder
from threadkeep.settings import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, Settings

JOBS = {
    "english": (ENGLISH_ENCODER, ["en"], 64_000, Recipe(rank=16, batch=48, rate=2e-3)),
    "multilingual": (MULTILINGUAL_ENCODER, ["en", "zh"], 20_000, Recipe(rank=8, batch=32, rate=1.5e-3)),
}


def save(name: str, encoder: Encoder, languages: list[str], weights: dict[str, np.ndarray]) -> None:
    probe = encoder.encode([PROBE])[0].passages[0]
    np.savez_compressed(ADAPTERS / f"{name}.npz", probe=probe, languages=languages, **weights)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds conflicts/ and facts/")
    parser.add_argument("--scale", type=float, default=1, help="fit on this many times the usual number of pairs")
    options = parser.parse_args()
    matters = read_matters()
    for name, (model, languages, count, recipe) in JOBS.items():
        encoder, random = Encoder(model, Settings().cache), Random(0)
        count = int(count * options.scale)
        rounds = [pairs.mixture(options.data, matters, languages, count, random)]
        if "zh" in languages:
            rounds.append(pairs.finishing(matters, count * 2 // 5, random))
        save(name, encoder, languages, fit_adapter(models.fetch(model), encoder.tokenizer, rounds, recipe))


if __name__ == "__main__":
    main()
