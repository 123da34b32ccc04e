"""Finds the box test that best tells weighted pairs of one point from pairs of two."""

from typing import NamedTuple

import numpy as np
from numpy import uint32

from fernc.cpu.descriptor import Means
from fernc.cpu.kernels import helper, in_parallel, kernel, thread_count
from fernc.model.checks import Integers
from fernc.model.descriptor import MAX_MEAN
from fernc.train.descriptor.pairs import BATCH, Pairs

# Thresholds are tried at every 2^_BIN_BITS sixteenths of a grey level.
_BIN_BITS = 4
_BINS = 2 * (MAX_MEAN + 16) >> _BIN_BITS
# Each heat keeps the best candidates of the one before, adds some like them, and uses more pairs.
_HEATS = ((2000, 4096), (200, 16384), (40, 32768), (12, 131072))
_NEIGHBOURS = 12
# In 64ths of a keypoint's size.
_REACH = 76
_SIDES = (4, 6, 9, 13, 18, 25, 34, 46)


class Weights(NamedTuple):
    """Each pair's weight; and a rival for its left patch among the right ones, with a weight."""

    own: np.ndarray
    rivals: Integers
    rival: np.ndarray


def candidate_boxes(reach: int = _REACH) -> Integers:
    """Small boxes lie only near the keypoint, since far from it the least turn displaces them."""
    boxes = []
    for side in _SIDES:
        step, furthest = max(2, round(side / 3)), min(reach - side / 2, 5 * side)
        line = np.arange(-(furthest // step), furthest // step + 1) * step
        boxes += [(u, v, side) for v in line for u in line if np.hypot(u, v) <= furthest]
    return np.array(boxes, np.int32)


class Search:
    def __init__(self, pairs: Pairs, boxes: Integers, random: np.random.Generator) -> None:
        self._pairs, self._random = pairs, random
        gaps = np.linalg.norm(boxes[:, None, :2] - boxes[:, :2], axis=2)
        self._gaps = gaps + 1.5 * abs(boxes[:, None, 2] - boxes[:, 2])

    def best(self, weights: Weights, allowed: np.ndarray) -> tuple[int, int, int]:
        """The first box, the second and the threshold. `allowed` lists the boxes to choose from."""
        random, count = self._random, len(self._pairs)
        candidates = random.choice(allowed, (_HEATS[0][0], 2))
        for heat, (kept, size) in enumerate(_HEATS):
            if heat:
                survivors = candidates[: kept // 2]
                candidates = np.vstack([survivors, self._like(survivors, allowed)])
            size = min(size, count)
            start = BATCH * int(random.integers((count - size) // BATCH + 1))
            gains, thresholds = self._score(candidates, weights, start, start + size)
            order = np.argsort(-gains, kind="stable")
            candidates, threshold = candidates[order], thresholds[order[0]]
        return int(candidates[0, 0]), int(candidates[0, 1]), int(threshold)

    def _like(self, candidates: np.ndarray, allowed: np.ndarray) -> np.ndarray:
        """Each with one of its boxes moved or resized a little."""
        changed, rows = candidates.copy(), np.arange(len(candidates))
        sides = self._random.integers(2, size=len(rows))
        gaps = self._gaps[changed[rows, sides]][:, allowed]
        ranks = self._random.integers(1, min(_NEIGHBOURS, len(allowed)), len(rows))
        changed[rows, sides] = allowed[np.argsort(gaps, axis=1, kind="stable")[rows, ranks]]
        return changed

    def _score(
        self, candidates: np.ndarray, weights: Weights, start: int, stop: int
    ) -> tuple[np.ndarray, Integers]:
        pairs = self._pairs

        def score(some: np.ndarray) -> tuple[np.ndarray, Integers]:
            return _best_thresholds(pairs.left, pairs.right, some, *weights, start, stop)

        parts = in_parallel(score, np.array_split(candidates, thread_count()))
        gains, thresholds = map(np.concatenate, zip(*parts, strict=True))
        return gains, thresholds


@kernel
def _best_thresholds(
    left: Means,
    right: Means,
    candidates: np.ndarray,
    own: np.ndarray,
    rivals: Integers,
    rival: np.ndarray,
    start: int,
    stop: int,
) -> tuple[np.ndarray, Integers]:
    """A test splits two patches at every threshold between their leads, so a histogram of where
    such spans begin and end gives the gain of all thresholds at once.
    """
    gains, thresholds = np.empty(len(candidates)), np.empty(len(candidates), np.int32)
    count = stop - start
    here, there = np.empty(count, np.uint16), np.empty(count, np.uint16)
    edges = np.empty((4, _BINS), np.float32)
    own, rival, rivals = own[start:stop], rival[start:stop], rivals[start:stop]
    for index in range(len(candidates)):
        first, second = candidates[index]
        _bins(left[first, start:stop], left[second, start:stop], here)
        _bins(right[first, start:stop], right[second, start:stop], there)
        edges[:] = 0
        for i in range(count):
            a, b, c = here[i], there[i], there[uint32(rivals[i] - start)]
            edges[0, min(a, b)] -= own[i]
            edges[1, max(a, b)] += own[i]
            edges[2, min(a, c)] += rival[i]
            edges[3, max(a, c)] -= rival[i]
        gain, gains[index] = 0.0, -np.inf
        for edge in range(_BINS - 1):
            gain += edges[0, edge] + edges[1, edge] + edges[2, edge] + edges[3, edge]
            if gain > gains[index]:
                gains[index] = gain
                thresholds[index] = min((edge + 1 - _BINS // 2 << _BIN_BITS) - 1, MAX_MEAN)
        thresholds[index] = max(thresholds[index], -MAX_MEAN)
    return gains, thresholds


@helper
def _bins(first: Means, second: Means, bins: np.ndarray) -> None:
    for i in range(len(bins)):
        bins[i] = (np.int16(first[i] - second[i]) >> _BIN_BITS) + _BINS // 2
