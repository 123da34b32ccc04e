"""The likelihoods (the paper's section 3.2), and NORMA's update of the weights (equation 8)."""

import numpy as np

from fernc.cpu.kernels import helper, kernel, largest
from fernc.model.checks import Floats, Integers

PROB, LOG, BIN = range(3)
LIKELIHOODS = {"log": LOG, "prob": PROB, "bin": BIN}

_FIRST_RATE = 0.5
_REGULARISATION = 1e-3


@helper
def likelihood(counts: Integers, totals: Floats, leaves: int, kind: int, row: Floats) -> None:
    """One leaf's row of a table. The Dirichlet prior adds one to each of the `leaves` counts."""
    for label in range(len(row)):
        row[label] = (counts[label] + 1) / (totals[label] + leaves)
    if kind == LOG:
        for label in range(len(row)):
            row[label] = np.log(row[label])
    elif kind == BIN:
        likeliest = largest(row)
        row[:] = -1
        row[likeliest] = 1


@kernel
def _totals(counts: Integers) -> Floats:
    """Of each class, over one fern's leaves."""
    totals = np.zeros(counts.shape[1])
    for row in counts:
        for label in range(len(row)):
            totals[label] += row[label]
    return totals


@kernel
def tables_of(counts: Integers, kind: int) -> Floats:
    tables = np.empty(counts.shape)
    for fern in range(len(counts)):
        totals = _totals(counts[fern])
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
    totals = _totals(counts[0])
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
        rival, length = largest(scores), 0.0
        for fern in range(ferns):
            push[fern] = rows[fern, truth] - rho * rows[fern, rival]
            length += push[fern] ** 2
        steps += 1
        energy += (length - energy) / steps
        rate = _FIRST_RATE / np.sqrt(steps)
        for fern in range(ferns):
            weights[fern] *= 1 - rate * _REGULARISATION
        if right - scores[rival] < 1 and energy > 0:
            for fern in range(ferns):
                weights[fern] += rate * ferns**0.5 / energy * push[fern]
    return steps, energy
