"""Chooses tests one by one, each for the pairs that those before it get wrong."""

import numpy as np
from numpy import float32

from fernc.base.progress import Progress
from fernc.cpu.kernels import in_bands, kernel
from fernc.model.checks import Integers
from fernc.train.descriptor.pairs import BATCH, SAME_POINT, Pairs
from fernc.train.descriptor.search import Search, Weights

# Tests share boxes. More than this many gain no accuracy, and boxes are most of a keypoint's cost.
_BOX_BUDGET = 256
_FREE_TESTS = 16
# Full steps spend nearly all the weight on the first few tests.
_SHRINKAGE = 0.1
_LEAST_WEIGHT = 1e-3
# As shares of the tests so far.
_MARGIN = 0.01
_SOFTNESS = 0.04
_FAR = float32(1e9)


class Distances:
    """From each left patch to every right one of its batch: the weights of the tests they split."""

    def __init__(self, pairs: Pairs) -> None:
        self.own = np.zeros(len(pairs), np.float32)
        self.nearest = np.zeros(len(pairs), np.float32)
        self.rivals = np.zeros(len(pairs), np.int32)
        self._all = np.empty((len(pairs), BATCH), np.float32)
        for first in range(0, len(pairs), BATCH):
            places = pairs.places[first : first + BATCH]
            is_same = (abs(places[:, None] - places) < SAME_POINT).all(axis=2)
            # A little noise settles ties between rivals evenly.
            noise = np.random.default_rng(first).random(is_same.shape, np.float32) / 1000
            self._all[first : first + BATCH] = np.where(is_same, _FAR, noise)
        unsplit = np.zeros(len(pairs), bool)
        self.add(unsplit, unsplit, 0.0)

    def add(self, left: np.ndarray, right: np.ndarray, weight: float) -> None:
        """Counts one more test, given its outcomes on both sides."""
        self.own += weight * (left != right)
        found = self.nearest, self.rivals
        in_bands(len(left), lambda a, b: _add(left, right, weight, a, b, self._all, *found))


def boost(
    pairs: Pairs,
    boxes: Integers,
    count: int,
    *,
    weighted: bool,
    random: np.random.Generator,
    progress: Progress,
) -> tuple[Integers, np.ndarray]:
    """The tests and their weights: AdaBoost's if `weighted`, and otherwise all 1.

    Matching is unbalanced, one true pair among thousands, so each patch's false pair is with
    whichever rival is nearest at the time.
    """
    search, distances = Search(pairs, boxes, random), Distances(pairs)
    tests, alphas = np.empty((count, 3), np.int32), np.ones(count)
    for turn in progress.over(range(count), count, "choosing tests"):
        used = np.unique(tests[:turn, :2])
        has_room = turn < _FREE_TESTS or len(used) + 2 <= _BOX_BUDGET * ((turn + 1) / count) ** 0.5
        weights = _exponential(distances) if weighted else _triplet(distances, turn + 1)
        tests[turn] = search.best(weights, np.arange(len(boxes)) if has_room else used)
        left, right = pairs.outcomes(tests[turn])
        if weighted:
            error = weights.own @ (left != right) + weights.rival @ (left == right[weights.rivals])
            error = min(max(float(error), 1e-6), 0.5)
            alphas[turn] = max(_SHRINKAGE * 0.5 * np.log((1 - error) / error), _LEAST_WEIGHT)
        distances.add(left, right, alphas[turn])
    return tests, alphas


def _exponential(distances: Distances) -> Weights:
    """AdaBoost's weights, half of them on the true pairs."""
    own = np.exp(2 * (distances.own - distances.own.max()))
    rival = np.exp(2 * (distances.nearest.min() - distances.nearest))
    return Weights(own / own.sum() / 2, distances.rivals, rival / rival.sum() / 2)


def _triplet(distances: Distances, tests: int) -> Weights:
    """Weighs the patches whose rival is about as near as their partner, or nearer."""
    behind = (distances.own - distances.nearest + _MARGIN * tests) / (_SOFTNESS * tests + 1)
    doubt = (1 + np.tanh(behind / 2)) / 2
    # Hopeless pairs, whose keypoints disagree too much, count for no more than close calls.
    weight = (doubt * (1 - doubt / 2)).astype(np.float32)
    return Weights(weight, distances.rivals, weight)


@kernel
def _add(
    left: np.ndarray,
    right: np.ndarray,
    weight: float,
    start: int,
    stop: int,
    distances: np.ndarray,
    nearest: np.ndarray,
    rivals: Integers,
) -> None:
    # Positive floats are in the order of their bits, and integers are compared in vectors.
    keys = distances.view(np.int32)
    for pair in range(start, stop):
        first, step = pair - pair % BATCH, float32(weight)
        row, others, side = distances[pair], right[first:], left[pair]
        for i in range(BATCH):
            row[i] += step if others[i] != side else float32(0)
        least = np.int32(2**31 - 1)
        for i in range(BATCH):
            least = min(least, np.int32(keys[pair, i] & -BATCH | i))
        rivals[pair], nearest[pair] = first + least % BATCH, row[least % BATCH]
