"""Chooses the tests, and learns either classifier from the classes' sightings."""

from functools import cache

import numpy as np

from fernc.cpu.kernels import in_parallel, kernel
from fernc.cpu.keypoints import codes_of, leaves_of
from fernc.model.checks import Integers
from fernc.model.corners import PATCH_POINTS
from fernc.model.keypoints import Likelihoods, Shortlist
from fernc.train.targets.classes import Classes
from fernc.train.targets.sightings import spread_keypoints
from fernc.train.targets.views import clutter
from fernc_runtime.bundle import Pixels

_RIDGE = 0.3
# A score counts 256ths of the standard deviation of clutter, and a match must lie this far out.
_SCORE_UNIT = 256
_LEAST_SCORE = 1200


@cache
def _clutter_patches() -> Pixels:
    return spread_keypoints(clutter(), 0.9).patches


def choose_tests(count: int) -> Integers:
    """Balanced tests, each as unlike the earlier ones as can be, above all its own fern's."""
    patches = _clutter_patches()[::2]
    pairs = np.column_stack(np.triu_indices(len(PATCH_POINTS), 1))
    signs = np.where(
        patches[:, pairs[:, 0]] < patches[:, pairs[:, 1]], np.float32(1), np.float32(-1)
    )
    likeness = ((signs.T @ signs).astype(float) / len(signs)) ** 4
    cost, chosen = 4 * signs.mean(axis=0, dtype=float) ** 4, list[int]()
    for _ in range(count):
        chosen.append(int(np.argmin(cost + 0.3 * likeness[chosen[-15:]].sum(axis=0))))
        cost += likeness[chosen[-1]]
        cost[chosen[-1]] = np.inf
    return pairs[chosen].astype(np.int32)


def learn_shortlist(
    classes: Classes, codes: Pixels, tests: Integers, ferns: int, depth: int
) -> Shortlist:
    """`codes` are the classes' sightings, class by class."""
    starts = np.concatenate([[0], np.cumsum(classes.sizes)])
    leaves = np.stack(
        list(
            in_parallel(lambda own: _likeliest(own, starts, depth), leaves_of(codes, ferns, depth))
        )
    )

    # Tests are correlated, so naive Bayes would count evidence many times. Whitening undoes that.
    others = np.unpackbits(codes_of(_clutter_patches(), tests), axis=1, bitorder="little")
    usual, covariance = others.mean(axis=0), np.cov(others.T)
    chances = (classes.passes + 1.0) / (classes.sizes[:, None] + 2.0)  # with the paper's prior
    weights = (chances - usual) @ np.linalg.inv(covariance + _RIDGE * np.eye(len(tests)))
    weights /= np.sqrt(((weights @ covariance) * weights).sum(axis=1, keepdims=True))
    weights = np.rint(_SCORE_UNIT * weights).clip(-127, 127)
    return Shortlist(
        leaves, weights.astype(np.int8), np.rint(-weights @ usual - _LEAST_SCORE).astype(np.int16)
    )


def learn_likelihoods(classes: Classes, codes: Pixels, ferns: int, depth: int) -> Likelihoods:
    """The paper's log((N + 1) / (class's N + leaves)), scaled to a byte."""
    count = len(classes.sizes)
    labels = np.repeat(np.arange(count), classes.sizes)
    logs = np.empty((ferns, 2**depth, count), np.float32)
    for table, leaves in zip(logs, leaves_of(codes, ferns, depth), strict=True):
        seen = np.bincount(leaves * count + labels, minlength=table.size).reshape(table.shape)
        table[:] = np.log((seen + 1) / (classes.sizes + 2**depth))
    logs -= logs.min()
    logs *= 255 / logs.max()
    return Likelihoods(np.rint(logs).astype(np.uint8))


@kernel
def _likeliest(leaves: Integers, starts: np.ndarray, depth: int) -> np.ndarray:
    """For each leaf, the class that reaches it most. An unreached one asks those a test away."""
    named, claims = np.zeros(1 << depth, np.uint16), np.zeros(1 << depth, np.float32)
    tally = np.zeros(1 << depth, np.int32)
    for label in range(len(starts) - 1):
        own = leaves[starts[label] : starts[label + 1]]
        for leaf in own:
            tally[leaf] += 1
        for leaf in own:
            claim, tally[leaf] = tally[leaf] / np.sqrt(len(own)), 0
            if claim > claims[leaf]:
                claims[leaf], named[leaf] = claim, label
    for leaf in range(1 << depth):
        strongest = claims[leaf]
        for test in range(depth * (strongest == 0)):
            neighbour = leaf ^ (1 << test)
            if claims[neighbour] > strongest:
                strongest, named[leaf] = claims[neighbour], named[neighbour]
    return named
