"""Runs the detector on synthesised views, and carries what it finds back onto the target."""

from typing import NamedTuple

import numpy as np

from fernc.base.progress import Progress
from fernc.cpu.corners import Found, find_keypoints
from fernc.cpu.kernels import in_parallel
from fernc.cpu.keypoints import codes_of
from fernc.model.checks import Integers
from fernc.model.corners import GRIDS, UNIT
from fernc.train.targets.views import Target
from fernc_runtime.bundle import Pixels

REGIONS = 16
_MOST_TILT = 4.0
# Pixels a grid cell at each level, about as in a camera frame.
_PITCHES = np.array([13, 11, 10, 10])


class Sightings(NamedTuple):
    """A row for each keypoint of each view.

    `geometry` has its x and y on the target, a patch pixel's size there, and the matrix from its
    patch to the target. `groups` numbers each view's regions and levels.
    """

    codes: Pixels
    geometry: np.ndarray
    groups: Integers


def spread_keypoints(luma: Pixels, spacing: float = 1.0) -> Found:
    """With grids that follow the picture's size."""
    pitches = spacing * _PITCHES * 2 ** np.arange(len(GRIDS))
    height, width = luma.shape
    return find_keypoints(
        luma, [(max(1, int(width / p)), max(1, int(height / p))) for p in pitches]
    )


def sight(
    target: Target, tests: Integers, views: int, random: np.random.Generator, progress: Progress
) -> Sightings:
    def in_view(number: int, own: np.random.Generator) -> Sightings:
        shot = target.shoot(own, _MOST_TILT)
        found = spread_keypoints(shot.image, own.uniform(0.8, 1.2))
        back = np.linalg.inv(shot.linear)
        points = (found.positions - shot.shift) @ back.T
        inside = ((points > 0) & (points < target.size)).all(axis=1)
        points, levels = points[inside], found.levels[inside]
        strides = 1 << levels
        cos, sin = found.poses[inside, 2:].T * strides / UNIT
        axes = np.stack([cos, -sin, sin, cos], axis=1) @ np.kron(back, np.eye(2)).T
        geometry = np.column_stack([points, strides * np.linalg.det(back) ** 0.5, axes])
        region = (4 * points / target.size).astype(int) @ (1, 4)
        groups = (number * REGIONS + region) * len(GRIDS) + levels
        return Sightings(
            codes_of(found.patches[inside], tests),
            geometry.astype(np.float32),
            groups.astype(np.int32),
        )

    each = progress.over(
        in_parallel(in_view, range(views), random.spawn(views)), views, "synthesising views"
    )
    codes, geometry, groups = map(np.concatenate, zip(*each, strict=True))
    # Neighbours together, which keeps the clustering in the processor's caches.
    cells = (64 * geometry[:, :2] / target.size).astype(np.int16)
    order = np.argsort(64 * cells[:, 1] + cells[:, 0], kind="stable")
    return Sightings(codes[order], geometry[order], groups[order])
