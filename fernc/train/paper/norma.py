"""The likelihoods (the paper's section 3.2), and NORMA's update of the weights (equation 8)."""

import numpy as np

from fernc.cpu.kernels import kernel
from fernc.model.checks import Floats, Integers

PROB, LOG, BIN = range(3)
LIKELIHOODS = {"log": LOG, "prob": PROB, "bin": BIN}

_FIRST_RATE = 0.5
_REGULARISATION = 1e-3


@kernel
def likelihood(counts: Integers, totals: Floats, leaves: int, kind: int, row: Floats) -> None:
    """One leaf's row of a table. The Dirichlet prior adds one to each of the `leaves` counts."""
    for label in range(len(row)):
        row[label] = (counts[label] + 1) / (totals[label] + leaves)
    if kind == LOG:
        for label in range(len(row)):
            row[label] = np.log(row[label])
    elif kind == BIN:
        likeliest = row.argmax()
        row[:] = -1
        row[likeliest] = 1


@kernel
def tables_of(counts: Integers, kind: int) -> Floats:
    tables = np.empty(counts.shape)
    for fern in range(len(counts)):
        totals = counts[fern].sum(axis=0).astype(np.float64)
        for leaf in range(counts.shape[1]):
            likelihood(counts[fern, leaf], totals, counts.shape[1], kind, tables[fern, leaf])
    return tables


@kernel
def count(samples: np.ndarray, truths: np.ndarray, counts: Integers) -> None:
    for sample in range(len(samples)):
        for fern in range(len(counts)):
            counts[fern, samples[sample, fern], truths[sample]] += 1


@kernel
def descend(
    samples: np.ndarray,
    truths: np.ndarray,
    counts: Integers,
    kind: int,
    interleaved: bool,
    rho: float,
    weights: Floats,
    steps: float,
    energy: float,
) -> tuple[float, float]:
    """One step a sample. If `interleaved`, the sample is first added to the histograms.

    The rate is divided by `energy`, the mean squared length of an update, so that one schedule
    serves likelihoods whose sizes differ a thousandfold. Returns the new `steps` and `energy`.
    """
    ferns, leaves, classes = counts.shape
    totals = counts[0].sum(axis=0).astype(np.float64)
    tables = tables_of(counts, kind)
    rows, scores, push = np.empty((ferns, classes)), np.empty(classes), np.empty(ferns)
    for sample in range(len(samples)):
        truth = truths[sample]
        totals[truth] += interleaved
        scores[:] = 0
        for fern in range(ferns):
            leaf = samples[sample, fern]
            if interleaved:
                counts[fern, leaf, truth] += 1
                likelihood(counts[fern, leaf], totals, leaves, kind, tables[fern, leaf])
            for label in range(classes):
                rows[fern, label] = tables[fern, leaf, label]
                scores[label] += weights[fern] * rows[fern, label]

        right, scores[truth] = scores[truth], -np.inf
        rival = scores.argmax()
        for fern in range(ferns):
            push[fern] = rows[fern, truth] - rho * rows[fern, rival]
        steps += 1
        energy += ((push * push).sum() - energy) / steps
        rate = _FIRST_RATE / np.sqrt(steps)
        weights *= 1 - rate * _REGULARISATION
        if right - scores[rival] < 1 and energy > 0:
            weights += rate * ferns**0.5 / energy * push
    return steps, energy
