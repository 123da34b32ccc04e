"""Perspective is the noisiest part of a homography, and its true value changes slowly.

So a track keeps most of the last frame's perspective, unless that moves a corner more than noise.
"""

from typing import Annotated

from fernc.portable.detection.homographies import (
    copy_homography,
    multiply_homographies,
    row_product,
)
from fernc.portable.detection.outlines import outline_gap
from fernc.portable.detection.sightings import Sighting, inlier_middle, inlier_place
from fernc.portable.detection.views import View
from fernc.portable.subset import Floats, Record

_MOST_KEPT = 0.75
# Nothing is kept that would move a corner by this many pixels.
_NOISE_PIXELS = 0.4


class Bender(Record):
    """Working space."""

    bend: Annotated[Floats, 9]
    bent: Annotated[Floats, 9]


def calm_perspective(bender: Bender, sighting: Sighting, before: Floats, view: View) -> None:
    _bend(bender, sighting, before, view, 1.0)
    moved = outline_gap(bender.bent, view, sighting.homography, view) / _NOISE_PIXELS
    if moved < 1.0:
        _bend(bender, sighting, before, view, _MOST_KEPT * (1.0 - moved * moved))
        copy_homography(bender.bent, sighting.homography)


def _bend(bender: Bender, sighting: Sighting, before: Floats, view: View, kept: float) -> None:
    """Takes this share of the earlier perspective, and leaves the inliers' mean where it was."""
    h = sighting.homography
    x = inlier_middle(sighting, view, 0)
    y = inlier_middle(sighting, view, 1)
    depth = max(row_product(h, 2, x, y), 1e-9)
    depth_before = max(row_product(before, 2, x, y), 1e-9)
    bend = bender.bend
    for axis in range(2):
        bend[6 + axis] = kept * (before[6 + axis] / depth_before - h[6 + axis] / depth)
    bend[8] = 1.0 - bend[6] * x - bend[7] * y

    for axis in range(2):
        middle = x if axis == 0 else y
        landed = middle
        for inlier in range(sighting.inliers):
            across = inlier_place(sighting, view, inlier, 0) - x
            down = inlier_place(sighting, view, inlier, 1) - y
            deeper = bend[6] * across + bend[7] * down
            landed += deeper * (across if axis == 0 else down) / sighting.inliers
        for column in range(3):
            bend[3 * axis + column] = landed * bend[6 + column]
        bend[4 * axis] += 1.0
        bend[3 * axis + 2] -= middle
    multiply_homographies(h, bend, bender.bent)
