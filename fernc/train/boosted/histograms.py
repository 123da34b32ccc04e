"""The inner loops of boosting. A gradient and its curvature travel as one complex number, which
makes each histogram update a single addition."""

import numpy as np
from numpy.typing import NDArray

from fernc.cpu.kernels import kernel, largest
from fernc.model.checks import Integers
from fernc_runtime.bundle import Pixels

BINS = 16
_QUANTILE_SAMPLES = 3000

Singles = NDArray[np.float32]


@kernel
def binned(values: Pixels, pairs: np.ndarray) -> tuple[Pixels, Integers]:
    """Each candidate's differences in bins of equal share, and each bin's largest difference."""
    bins = np.empty((len(pairs), values.shape[1]), np.uint8)
    edges = np.empty((len(pairs), BINS), np.int32)
    seen = min(values.shape[1], _QUANTILE_SAMPLES)
    bin_of, histogram = np.empty(511, np.uint8), np.empty(511, np.int32)
    for candidate in range(len(pairs)):
        first, second = values[pairs[candidate, 0]], values[pairs[candidate, 1]]
        histogram[:], edges[candidate] = 0, 255
        for i in range(seen):
            histogram[np.uint32(255 + np.int32(first[i]) - np.int32(second[i]))] += 1
        current = below = 0
        for level in range(511):
            bin_of[level] = current
            below += histogram[level]
            if current < BINS - 1 and histogram[level] and BINS * below >= (current + 1) * seen:
                edges[candidate, current] = level - 255
                current += 1
        for i in range(len(first)):
            bins[candidate, i] = bin_of[np.uint32(255 + np.int32(first[i]) - np.int32(second[i]))]
    return bins, edges


@kernel
def by_importance(
    gradient: Singles, curvature: Singles, density: float, offset: float
) -> tuple[np.ndarray, np.ndarray]:
    """Takes each sample with probability `density` * (|gradient| + curvature), and reweights it."""
    rows, weighted = np.empty(len(gradient), np.uint32), np.empty(len(gradient), np.complex64)
    count = 0
    for i in range(len(gradient)):
        chance = min((abs(gradient[i]) + curvature[i]) * density, 1.0)
        offset += chance
        if offset >= 1:
            rows[count], weighted[count] = i, complex(gradient[i] / chance, curvature[i] / chance)
            offset -= 1
            count += 1
    return rows[:count], weighted[:count]


@kernel
def gathered(bins: Pixels, candidates: np.ndarray, rows: np.ndarray) -> Pixels:
    found = np.empty((len(candidates), len(rows)), np.uint8)
    for index in range(len(candidates)):
        source, into = bins[candidates[index]], found[index]
        for i in range(len(rows)):
            into[i] = source[rows[i]]
    return found


@kernel
def best_cuts(
    bins: Pixels, leaf: np.ndarray, leaves: int, weighted: np.ndarray, damping: np.float32
) -> tuple[Singles, Integers]:
    """For each candidate, the bin to cut after for the most Newton gain over the present leaves."""
    gains, cuts = np.empty(len(bins), np.float32), np.empty(len(bins), np.int32)
    histogram = np.empty(leaves * BINS, np.complex64)
    gain, slope, bend = np.empty((3, BINS), np.float32)
    for candidate in range(len(bins)):
        histogram[:] = 0
        gain[:] = 0
        row = bins[candidate]
        for i in range(len(row)):
            histogram[np.uint32(leaf[i] * np.uint32(BINS) + row[i])] += weighted[i]
        for start in range(0, len(histogram), BINS):
            total = np.complex64(0)
            for cut in range(BINS):
                total += histogram[start + cut]
                slope[cut], bend[cut] = total.real, total.imag
            for cut in range(BINS):
                rest = total.real - slope[cut]
                gain[cut] += slope[cut] * slope[cut] / (bend[cut] + damping)
                gain[cut] += rest * rest / (total.imag - bend[cut] + damping)
        cuts[candidate] = largest(gain[:-1])
        gains[candidate] = max(gain[cuts[candidate]] - gain[-1], 1e-6)
    return gains, cuts


@kernel
def leaf_sums(leaf: np.ndarray, leaves: int, gradient: Singles, curvature: Singles) -> np.ndarray:
    sums = np.zeros((len(gradient), leaves), np.complex64)
    for channel in range(len(gradient)):
        for i in range(len(leaf)):
            sums[channel, leaf[i]] += np.complex64(
                complex(gradient[channel, i], curvature[channel, i])
            )
    return sums


@kernel
def add_table(votes: Integers, leaf: np.ndarray, table: NDArray[np.int8]) -> None:
    for channel in range(len(votes)):
        for i in range(len(leaf)):
            votes[channel, i] += table[leaf[i], channel]
