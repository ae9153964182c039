"""Fits an adapter and a screen with PyTorch, on a GPU if there is one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

from benchmarks.conflicts.bert import Bert
from benchmarks.conflicts.matters import Pair
from threadkeep.language.tokens import Tokenizer, side_by_side

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
LONGEST = 48
_HAS_BFLOAT16 = DEVICE == "cuda" or torch.cpu._is_avx512_bf16_supported()


@dataclass(frozen=True)
class Recipe:
    rank: int = 16
    batch: int = 256
    rate: float = 2e-3
    dropout: float = 0
    smoothing: float = 0.02
    decay: float = 0.05


class Reader(nn.Module):
    """What `Scorer.read` computes."""

    def __init__(self, folder: Path, recipe: Recipe) -> None:
        super().__init__()
        self.bert = Bert(folder, DEVICE, recipe.rank, recipe.dropout)
        self.head = _perceptron(4 * self.bert.config["hidden_size"], 64)

    def forward(self, ids: Tensor, types: Tensor) -> Tensor:
        states = self.bert(ids, types)
        u, v = (_mean(states, (ids >= 0) & (types % 2 == side)) for side in range(2))
        return self.head(torch.hstack([u, v, u * v, abs(u - v)]))[:, 0].float()


def fit_adapter(
    folder: Path, tokenizer: Tokenizer, rounds: Sequence[list[Pair]], recipe: Recipe
) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    reader = Reader(folder, recipe)
    for pairs in rounds:
        fit_reader(reader, tokenizer, pairs, recipe)
    weights = reader.bert.changes | reader.head.state_dict(prefix="head.")
    weights |= fit_screen(
        folder, tokenizer, Random(0).choices(rounds[0], k=max(12_000, len(rounds[0]) // 4))
    ).state_dict(prefix="screen.")
    return {name: value.detach().half().cpu().numpy() for name, value in weights.items()}


def fit_reader(reader: Reader, tokenizer: Tokenizer, pairs: Sequence[Pair], recipe: Recipe) -> None:
    ids, types = tokenise(tokenizer, pairs)
    labels = torch.tensor([float(pair.conflict) for pair in pairs], device=DEVICE)
    labels = labels * (1 - 2 * recipe.smoothing) + recipe.smoothing
    batches = _batches(ids, shuffled=True, size=recipe.batch)

    def loss(rows: Tensor, width: int) -> Tensor:
        return binary_cross_entropy_with_logits(reader(ids[rows, :width], types[rows, :width]), labels[rows])

    _descend(reader, (loss(*batch) for batch in batches), len(batches), recipe.rate, recipe.decay)


def fit_screen(folder: Path, tokenizer: Tokenizer, pairs: Sequence[Pair]) -> nn.Module:
    numbers = {text: number for number, text in enumerate(dict.fromkeys(text for pair in pairs for text in pair[:2]))}
    vectors = _encode(folder, tokenizer, list(numbers))
    sides = torch.tensor([[numbers[pair.earlier], numbers[pair.later]] for pair in pairs], device=DEVICE)
    labels = torch.tensor([float(pair.conflict) for pair in pairs], device=DEVICE)
    # The screen is there to turn unrelated pairs away, so it sees as many of those.
    sides = torch.vstack([sides, torch.stack([sides[:, 0], sides[:, 1].roll(1)], 1)])
    labels = torch.cat([labels, torch.zeros_like(labels)])
    screen = _perceptron(3 * vectors.shape[1], 64)
    batches = torch.randint(len(sides), (6 * len(sides) // 256, 256), device=DEVICE)

    def loss(rows: Tensor) -> Tensor:
        # In use, a claim's vector is tinted by the rest of its message.
        both = vectors[sides[rows]]
        u, v = normalize(both + 0.4 * torch.rand_like(both[..., :1]) * both.roll(1, 0), dim=-1).unbind(1)
        scores = screen(torch.hstack([u + v, u * v, abs(u - v)]))[:, 0].float()
        return binary_cross_entropy_with_logits(scores, labels[rows])

    _descend(screen, map(loss, batches), len(batches), rate=1e-2, decay=0.01)
    return screen


def tokenise(tokenizer: Tokenizer, pairs: Sequence[Pair]) -> tuple[Tensor, Tensor]:
    ids = cache(lambda text: tokenizer.ids(text)[:LONGEST])
    rows = [side_by_side(tokenizer, ids(pair.earlier), ids(pair.later)) for pair in pairs]
    return _padded([row[0] for row in rows]), _padded([row[1] for row in rows])


def _descend(model: nn.Module, losses: Iterator[Tensor], steps: int, rate: float, decay: float) -> None:
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    groups = [
        {"params": [each for each in parameters if each.ndim > 1], "weight_decay": decay},
        {"params": [each for each in parameters if each.ndim == 1], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, rate, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min(20 * (step + 1), steps - step) / steps)
    model.train()
    for _ in range(steps):
        with torch.autocast(DEVICE, torch.bfloat16, enabled=_HAS_BFLOAT16):
            loss = next(losses)
        loss.backward()
        nn.utils.clip_grad_norm_(parameters, 1)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    model.eval()


@torch.no_grad()
def _encode(folder: Path, tokenizer: Tokenizer, texts: Sequence[str]) -> Tensor:
    """As a claim is encoded: the mean of its own tokens."""
    bert = Bert(folder, DEVICE)
    ids = _padded([[tokenizer.first, *tokenizer.ids(text)[:LONGEST], tokenizer.last] for text in texts])
    vectors = torch.empty(len(texts), bert.config["hidden_size"], device=DEVICE)
    for rows, width in _batches(ids, shuffled=False, size=256):
        batch = ids[rows, :width]
        with torch.autocast(DEVICE, torch.bfloat16, enabled=_HAS_BFLOAT16):
            states = bert(batch, torch.zeros_like(batch)).float()
        vectors[rows] = _mean(states, (batch >= 0) & (batch != tokenizer.first) & (batch != tokenizer.last))
    return normalize(vectors)


def _batches(ids: Tensor, shuffled: bool, size: int) -> list[tuple[Tensor, int]]:
    """Rows of roughly one length, and the width that holds them."""
    lengths = (ids >= 0).sum(1)
    order = (lengths + 8 * shuffled * torch.rand(len(ids), device=DEVICE)).argsort()
    batches = [(rows, int(lengths[rows].max())) for rows in order.split(size)]
    return [batches[number] for number in torch.randperm(len(batches))]


def _padded(rows: Sequence[Sequence[int]]) -> Tensor:
    table = np.full((len(rows), max(map(len, rows))), -1, np.int32)
    for number, row in enumerate(rows):
        table[number, : len(row)] = row
    return torch.from_numpy(table).to(DEVICE)


def _mean(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True).clamp(min=1)


def _perceptron(inputs: int, hidden: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, 1)).to(DEVICE)
