"""Finds and samples keypoints, as `model.corners` defines."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fernc.model.corners import (
    BLOCK,
    CENTROID_TAPS,
    CENTROID_WEIGHTS,
    FULL_SIZE_SIDE,
    GRIDS,
    MARGIN,
    MAX_CORNER,
    MAX_SIDE,
    MIN_CORNER,
    PATCH_POINTS,
    UNIT,
)
from fernc.reference.glances import block_sums
from fernc.reference.grids import Numbers, at, cells, halved, luma
from fernc_runtime.bundle import Pixels


class Keypoint(NamedTuple):
    """`position` is x and y, in sixteenths of the level's pixels."""

    slot: int
    level: int
    position: Numbers
    cos: int
    sin: int
    patch: Numbers


def find_keypoints(image: Pixels, may_reduce: bool) -> Iterator[Keypoint]:
    is_reduced = may_reduce and max(image.shape[:2]) > FULL_SIZE_SIDE
    plane, first_slot = blurred(reduced_luma(image) if is_reduced else luma(image)), 0
    for level, (columns, rows) in enumerate(GRIDS):
        scores = corner_scores(plane)
        searched = scores[: MAX_SIDE >> level, : MAX_SIDE >> level]
        for cell, (x, y) in strongest_corners(searched, columns, rows).items():
            summits = summit(*scores[y, x - 1 : x + 2]), summit(*scores[y - 1 : y + 2, x])
            position = 16 * np.array([x, y]) - 8 + summits
            cos, sin = direction(plane, x, y)
            turned = PATCH_POINTS @ np.array([[cos, sin], [-sin, cos]])
            patch = at(plane, *((16 * position + turned + 128) // 256).T)
            yield Keypoint(first_slot + cell, level, position, cos, sin, patch)
        plane, first_slot = blurred(halved(plane)), first_slot + columns * rows


def reduced_luma(image: Pixels) -> Numbers:
    spacing = -(-max(image.shape[:2]) // (2 * FULL_SIZE_SIDE))
    return np.asarray(
        (block_sums(image, *cells(image, 2 * spacing), 2, spacing) @ (1, 2, 1) + 8) // 16
    )


def blurred(plane: Numbers) -> Numbers:
    x, y = cells(plane)
    for dx, dy in ((0, 1), (1, 0)):
        a, b, c, d, e = (at(plane, x + step * dx, y + step * dy) for step in range(-2, 3))
        plane = (a + 4 * b + 6 * c + 4 * d + e + 8) // 16
    return plane


def corner_scores(plane: Numbers) -> Numbers:
    x, y = cells(plane)

    def near(dx: int, dy: int) -> Numbers:
        return at(plane, x + dx, y + dy)

    xx = near(-2, 0) + near(2, 0) - 2 * plane
    yy = near(0, -2) + near(0, 2) - 2 * plane
    xy = near(-2, -2) + near(2, 2) - near(2, -2) - near(-2, 2)
    return np.asarray(np.clip(xx * yy - xy * xy // 16, 0, MAX_CORNER))


def strongest_corners(scores: Numbers, columns: int, rows: int) -> dict[int, tuple[int, int]]:
    """The x and y of each cell's keypoint, by the cell's place in reading order."""
    (height, width), (xs, ys) = scores.shape, cells(scores)
    ring = [at(scores, xs + dx, ys + dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
    is_peak = (scores > np.max(ring[:4], axis=0)) & (scores >= np.max(ring[5:], axis=0))
    is_inside = (xs >= MARGIN) & (xs < width - MARGIN) & (ys >= MARGIN) & (ys < height - MARGIN)

    column, row = _cell_of_each_pixel(width, columns), _cell_of_each_pixel(height, rows)
    best: dict[int, tuple[int, int]] = {}
    for y, x in np.argwhere(is_peak & is_inside & (scores >= MIN_CORNER)).tolist():
        cell = row[y] * columns + column[x]
        best_x, best_y = best.setdefault(cell, (x, y))
        if scores[y, x] > scores[best_y, best_x]:
            best[cell] = x, y
    return best


def _cell_of_each_pixel(pixels: int, n: int) -> list[int]:
    blocks = -(-pixels // BLOCK)
    widths = (BLOCK * ((i + 1) * blocks // n - i * blocks // n) for i in range(n))
    return [cell for cell, width in enumerate(widths) for _ in range(width)]


def summit(before: int, centre: int, after: int) -> int:
    rise, fall = centre - before, centre - after
    return (16 * rise + (rise + fall) // 2) // (rise + fall)


def direction(plane: Numbers, x: int, y: int) -> tuple[int, int]:
    dx, dy = CENTROID_TAPS.T
    moment = (at(plane, x + dx, y + dy) - at(plane, x - dx, y - dy)) @ CENTROID_WEIGHTS
    small, big = sorted(abs(moment))
    if big == 0:
        return UNIT, 0
    length = max(big + 5 * small // 32, (27 * big + 18 * small) // 32)
    shrink = 1 + length // 8192
    cos, sin = np.sign(moment) * (UNIT * (abs(moment) // shrink) // (length // shrink))
    return cos, sin
