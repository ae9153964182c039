"""Scores whether a person would have written a statement down. `benchmarks/fit_claims.py` fits the weights."""

import zlib
from functools import cache
from pathlib import Path

import numpy as np

from threadkeep.extract.drafts import Draft
from threadkeep.language.vectors import Vectors

WEIGHTS = Path(__file__).with_name("worth.npz")
BUCKETS = 2**14
THRESHOLD = 0.55


def is_worth_keeping(draft: Draft, vector: Vectors, encoder_name: str) -> bool:
    if draft.certain:
        return True
    if not draft.remark.traits:  # no labelled data exists for its language
        return is_telling(draft)
    weights = _weights()
    if encoder_name == str(weights["encoder"]):
        score = weights["beside_vector"][features(draft)].sum() + weights["vector"] @ vector
    else:
        score = weights["alone"][features(draft)].sum()
    return bool(score >= THRESHOLD)


def is_telling(draft: Draft) -> bool:
    claim, remark = draft.claim, draft.remark
    is_event = remark.tense == "past" and remark.voice != "other" and "opinion" not in remark.cues
    return claim.aspect is not None or remark.voice == "kin" or is_event


def features(draft: Draft) -> list[int]:
    """Hashed, so that the fitted file holds no text."""
    remark, claim = draft.remark, draft.claim
    names = [
        "bias",
        f"voice {remark.voice}",
        f"{remark.voice} {remark.tense} {claim.kind}",
        f"{claim.category} {claim.aspect}",
        f"{remark.tense} dated {claim.start is not None}",
        *(f"cue {cue}" for cue in remark.cues),
        *remark.traits,
    ]
    return sorted({zlib.crc32(name.encode(errors="replace")) % BUCKETS for name in names})


@cache
def _weights() -> dict[str, Vectors]:
    with np.load(WEIGHTS) as stored:
        return dict(stored)
