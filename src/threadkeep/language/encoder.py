"""The sentence encoder: texts in, unit vectors out."""

import json
import os
import sys
import threading
import time
import zlib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np

from threadkeep.errors import EncoderUnavailable
from threadkeep.language import models
from threadkeep.language.runtime import Model
from threadkeep.language.tokens import load_tokenizer
from threadkeep.language.vectors import Vectors, normalise
from threadkeep.model.claims import Span
from threadkeep.settings import Settings

WINDOW = 128  # tokens in a passage; one vector for more than this blurs what it says
BATCH_TOKENS = 256  # larger batches take more memory and are no faster
WORKERS = 2
RETRY_SECONDS = 60
SENTENCE_ENDS = ".!?。！？"


@dataclass(frozen=True, slots=True)
class Encoded:
    passages: Vectors  # one row, or several for a text longer than the window
    spans: Vectors  # one row for each span that was asked for


@dataclass(slots=True)
class _Passage:
    ids: list[int]
    spans: dict[int, slice] = field(default_factory=dict)  # its tokens in each of the text's spans that reach it
    vector: Vectors = field(init=False)
    sums: dict[int, Vectors] = field(init=False)


def encoder_id(name: str) -> int:
    return zlib.crc32(name.encode()) >> 1 or 1


class Encoder:
    """A BERT-shaped sentence-transformers model, by name or from a folder. Safe to share between threads."""

    def __init__(self, name: str, cache: Path) -> None:
        self.name = name
        self.id = encoder_id(name)
        self.cache = cache
        folder = models.prepare(name, cache)
        config = json.loads((folder / models.CONFIG).read_bytes())
        self.dimension: int = config["hidden_size"]
        self.tokenizer = load_tokenizer(folder)
        self._model = Model(folder / models.GRAPH)
        self._room = min(WINDOW, config.get("max_seq_length") or WINDOW, config["max_position_embeddings"]) - 2
        self._pooled = slice(1 if config.get("pooling_mode_cls_token") else None)
        self._sentence_ends = {self.tokenizer.ids(f"1 a{mark}")[-1] for mark in SENTENCE_ENDS}
        self._workers = ThreadPoolExecutor(WORKERS, "encoder", _give_way)

    def encode(self, texts: Sequence[str], spans: Sequence[Sequence[Span]] | None = None) -> list[Encoded]:
        """A span's vector is the mean of its tokens' vectors, read in the context of their passage."""
        return list(self.start(texts, spans))

    def start(self, texts: Sequence[str], spans: Sequence[Sequence[Span]] | None = None) -> Iterator[Encoded]:
        """As `encode`, but the caller can do other work until it asks for the first result."""
        spans = spans or [()] * len(texts)
        split = [self._split(text, wanted) for text, wanted in zip(texts, spans, strict=True)]
        batches = list(_batches([passage for passages in split for passage in passages]))
        reading = (self._workers.map if len(batches) > 1 else map)(self._read, batches)

        def results() -> Iterator[Encoded]:
            list(reading)
            yield from map(self._collect, split, map(len, spans))

        return results()

    def _split(self, text: str, spans: Sequence[Span]) -> list[_Passage]:
        ids = self.tokenizer.ids(text)
        cuts = self._cuts(ids)
        passages = [_Passage([self.tokenizer.first, *ids[a:b], self.tokenizer.last]) for a, b in pairwise(cuts)]
        offsets = sorted({offset for span in spans for offset in span})
        position = dict(zip(offsets, self.tokenizer.positions(text, offsets), strict=True)) if spans else {}
        for number, (start, end) in enumerate(spans):
            # A span always gets a token, even one that lies inside a word or holds only spaces.
            first = max(min(position[start], len(ids) - 1), 0)
            last = max(min(position[end], len(ids)) - 1, first)
            for n in range(bisect_right(cuts, first, hi=len(passages)) - 1, bisect_right(cuts, last, hi=len(passages))):
                stop = min(last + 1, max(cuts[n + 1], 1))
                passages[n].spans[number] = slice(max(first - cuts[n], 0) + 1, stop - cuts[n] + 1)
        return passages

    def _cuts(self, ids: list[int]) -> list[int]:
        """Passages of about equal length, ending with a sentence where one ends near enough."""
        cuts = [0]
        while (left := len(ids) - cuts[-1]) > self._room:
            size = min(self._room, left * 2 // 3)
            ends = range(cuts[-1] + size, cuts[-1] + size // 2, -1)
            cuts.append(next((end for end in ends if ids[end - 1] in self._sentence_ends), ends[0]))
        return [*cuts, len(ids)]

    def _read(self, batch: list[_Passage]) -> None:
        ids = np.zeros((len(batch), len(batch[0].ids)), np.int32)
        mask = np.zeros_like(ids)
        for row, passage in enumerate(batch):
            ids[row, : len(passage.ids)] = passage.ids
            mask[row, : len(passage.ids)] = 1
        for passage, states in zip(batch, self._model.run(ids=ids, types=np.zeros_like(ids), mask=mask), strict=True):
            passage.vector = states[: len(passage.ids)][self._pooled].sum(axis=0)
            passage.sums = {number: states[tokens].sum(axis=0) for number, tokens in passage.spans.items()}

    def _collect(self, passages: list[_Passage], span_count: int) -> Encoded:
        spans = np.zeros((span_count, self.dimension), np.float32)
        for passage in passages:
            for number, total in passage.sums.items():
                spans[number] += total
        return Encoded(normalise(np.array([passage.vector for passage in passages])), normalise(spans))


class Encoders:
    """The two configured encoders, each loaded when it is first needed."""

    def __init__(self, settings: Settings) -> None:
        self.english_id = encoder_id(settings.encoder)
        self.multilingual_id = encoder_id(settings.multilingual_encoder)
        self._cache = settings.cache
        self._names = {self.english_id: settings.encoder, self.multilingual_id: settings.multilingual_encoder}
        self._locks = {id: threading.Lock() for id in self._names}
        self._loaded: dict[int, Encoder] = {}
        self._failures: dict[int, tuple[float, str]] = {}

    def __contains__(self, id: int) -> bool:
        return id in self._names

    def get(self, id: int) -> Encoder:
        """Raises `EncoderUnavailable`, and keeps doing so for a while, or every query would wait for the network."""
        with self._locks[id]:
            if id not in self._loaded:
                self._loaded[id] = self._load(id)
            return self._loaded[id]

    def _load(self, id: int) -> Encoder:
        retry_at, message = self._failures.get(id, (0, ""))
        if time.monotonic() < retry_at:
            raise EncoderUnavailable(message)
        try:
            return Encoder(self._names[id], self._cache)
        except EncoderUnavailable as error:
            self._failures[id] = time.monotonic() + RETRY_SECONDS, str(error)
            raise


def _batches(passages: list[_Passage]) -> Iterator[list[_Passage]]:
    """Longest first, so that little of a batch is padding."""
    passages = sorted(passages, key=lambda passage: -len(passage.ids))
    start = 0
    while start < len(passages):
        count = BATCH_TOKENS // len(passages[start].ids)
        yield passages[start : start + count]
        start += count


def _give_way() -> None:
    """Let requests go before bulk encoding. Only Linux has a priority for each thread."""
    if sys.platform == "linux":
        os.nice(10)
