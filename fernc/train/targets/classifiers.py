"""Chooses the tests, and learns either classifier from the classes' sightings."""

from functools import cache

import numpy as np

from fernc.cpu.keypoints import codes_of, leaves_of
from fernc.model.checks import Integers
from fernc.model.corners import PATCH_POINTS
from fernc.model.keypoints import Codes, Likelihoods
from fernc.train.targets.classes import Classes
from fernc.train.targets.sightings import spread_keypoints
from fernc.train.targets.views import clutter
from fernc_runtime.bundle import Pixels

# A match must lie this many standard deviations nearer than clutter does, give or take some tests.
_DEVIATIONS = 2.0
_LEEWAY = -8


@cache
def _clutter_patches() -> Pixels:
    return spread_keypoints(clutter(), 0.9).patches


def choose_tests(count: int) -> Integers:
    """Tests that pass half of the time and correlate little, especially within one fern."""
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


def learn_codes(classes: Classes, tests: Integers, ferns: int, depth: int) -> Codes:
    """A class that resembles clutter gets a short reach, so that it attracts few false matches."""
    usual = classes.passes[:, : len(tests)] > classes.sizes[:, None] // 2
    others = np.unpackbits(codes_of(_clutter_patches(), tests), axis=1, bitorder="little")
    signs = np.where(usual, np.float32(-1), np.float32(1))
    apart = usual.sum(axis=1) + signs @ others.mean(axis=0)
    spread = np.sqrt(((signs @ np.cov(others.T)) * signs).sum(axis=1))
    reaches = np.rint(apart - _DEVIATIONS * spread + _LEEWAY).clip(0, 255).astype(np.uint8)
    return Codes(np.packbits(usual, axis=1, bitorder="little"), reaches, ferns, depth)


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
