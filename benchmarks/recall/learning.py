"""The fitting itself: arrays in, weights out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg import solve
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from threadkeep.recall.arrays import Array, Ragged
from threadkeep.recall.ranker import Network

LINEAR_PENALTY = 1e-3
MEMBERS, HIDDEN = 3, 64  # networks that are fitted apart and averaged, and the units of each
EPOCHS, BATCH, RATE, DECAY, DROPOUT = 10, 16, 4e-3, 0.6, 0.1
OUTLIERS = 0.05  # per cent, at each end of a signal's range


def fit_linear(signals: Sequence[Array], worth: Sequence[Array]) -> Array:
    """The weights under which a softmax over each question's rows best predicts its evidence."""
    matrix, wanted = np.concatenate(signals), Ragged.of(np.concatenate(worth), [len(each) for each in worth])
    scale = 1 / (matrix.std(axis=0) + 0.01)
    matrix *= scale
    starts, counts = wanted.starts[:-1], wanted.counts
    totals = np.add.reduceat(wanted.values, starts)

    def loss(weights: Array) -> tuple[float, Array]:
        scores = matrix @ weights.astype(np.float32)
        scores -= np.maximum.reduceat(scores, starts).repeat(counts)
        odds = np.exp(scores)
        sums = np.add.reduceat(odds, starts)
        value = (totals @ np.log(sums) - wanted.values @ scores) / totals.sum()
        slope = (odds * (totals / sums).repeat(counts) - wanted.values) @ matrix / totals.sum()
        return value + LINEAR_PENALTY * weights @ weights, slope + 2 * LINEAR_PENALTY * weights

    found = minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options={"maxiter": 40})
    return (found.x * scale).astype(np.float32)


def fit_network(signals: Sequence[Array], worth: Sequence[Array], members: int) -> Network:
    """The same loss, over each question's candidates."""
    sample = np.concatenate([each[:: 1 + len(each) // 25] for each in signals] + [each[:3] for each in signals])
    low, high = np.percentile(sample, [OUTLIERS, 100 - OUTLIERS], axis=0).astype(np.float32)
    network = Network(low, high, sample.mean(axis=0), 1 / (sample.std(axis=0) + 0.01), *[np.zeros(0)] * 4)
    lessons = [(network.inputs(each), wanted) for each, wanted in zip(signals, worth, strict=True) if wanted.any()]
    hidden, bias, output, direct = zip(*(_descend(lessons, seed) for seed in range(members)), strict=True)
    # The mean of several such networks is one wider network.
    joined = {"hidden": np.hstack(hidden), "bias": np.hstack(bias), "output": np.hstack(output) / members}
    return replace(network, direct=np.mean(direct, axis=0), **joined)


def _descend(lessons: Sequence[tuple[Array, Array]], seed: int) -> list[Array]:
    """AdamW, with a rate that falls through the second half."""
    chance, width = np.random.default_rng(seed), lessons[0][0].shape[1]
    start = (chance.normal(0, 0.5 / width**0.5, (width, HIDDEN)), np.zeros(HIDDEN), chance.normal(0, 0.1, HIDDEN))
    weights = [each.astype(np.float32) for each in (*start, np.zeros(width))]
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    order = np.concatenate([chance.permutation(len(lessons)) for _ in range(EPOCHS)])
    steps = len(order) // BATCH
    for step, batch in enumerate(order[: steps * BATCH].reshape(steps, BATCH), 1):
        kept = ((chance.random((BATCH, width)) > DROPOUT) / (1 - DROPOUT)).astype(np.float32)
        inputs = np.concatenate([lessons[number][0] * mask for number, mask in zip(batch, kept, strict=True)])
        worth = [lessons[number][1] for number in batch]
        slopes = _slopes(weights, inputs, Ragged.of(np.concatenate(worth), [len(each) for each in worth]))
        rate = RATE * min(1, 2 * (1 - step / steps) + 0.01)
        for weight, mean, square, slope in zip(weights, means, squares, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            weight -= rate * (mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + DECAY * weight)
    return weights


def _slopes(weights: Sequence[Array], inputs: Array, worth: Ragged) -> list[Array]:
    hidden, bias, output, direct = weights
    starts, counts = worth.starts[:-1], worth.counts
    active = np.maximum(inputs @ hidden + bias, 0)
    scores = active @ output + inputs @ direct
    odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(counts))
    errors = odds * (np.add.reduceat(worth.values, starts) / np.add.reduceat(odds, starts)).repeat(counts)
    errors -= worth.values
    through = (active > 0) * errors[:, None]
    return [inputs.T @ through * output, through.sum(axis=0) * output, errors @ active, errors @ inputs]


def fit_ridge(inputs: Array, outputs: Array, penalty: float) -> Array:
    """The matrix whose product with an input best predicts its output."""
    spread = inputs.T @ inputs + penalty * np.eye(inputs.shape[1], dtype=np.float32)
    return np.ascontiguousarray(solve(spread, inputs.T @ outputs, assume_a="pos").T)


def fit_logistic(inputs: Array, relevant: Array) -> Array:
    model = LogisticRegression(C=100, fit_intercept=False, solver="newton-cholesky").fit(inputs, relevant)
    return model.coef_[0].astype(np.float32)
