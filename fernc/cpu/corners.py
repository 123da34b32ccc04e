"""Finds and samples keypoints as `model.corners` defines.

Narrow casts and unsigned indices only help LLVM to vectorise; they never change a value.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy import int32, uint16, uint32
from numpy.typing import NDArray

from fernc.cpu.kernels import helper, kernel
from fernc.model.checks import Integers
from fernc.model.corners import (
    BLOCK,
    CENTROID_TAPS,
    CENTROID_WEIGHTS,
    GRIDS,
    MARGIN,
    MAX_CORNER,
    MAX_SIDE,
    MIN_CORNER,
    PATCH_POINTS,
    UNIT,
)
from fernc_runtime.bundle import Pixels

# A blurred level carries this much of its edge round it, which is more than a patch reaches.
_PAD = 16

Scores = NDArray[np.uint16]


class Found(NamedTuple):
    """A row for each keypoint. A pose is x, y, cosine and sine; a patch has 64 samples."""

    slots: Integers
    levels: Integers
    poses: Integers
    patches: Pixels

    @property
    def positions(self) -> np.ndarray:
        """In the frame's pixels."""
        return np.asarray((self.poses[:, :2] / 16 + 0.5) * (1 << self.levels[:, None]) - 0.5)


def find_keypoints(luma: Pixels, grids: Sequence[tuple[int, int]] = GRIDS) -> Found:
    return Found(*map(np.concatenate, zip(*_levels(luma, grids), strict=True)))


def _levels(luma: Pixels, grids: Sequence[tuple[int, int]]) -> Iterator[Found]:
    first_slot = 0
    for level, (columns, rows) in enumerate(grids):
        plane = _blurred(luma)
        scores = _corner_scores(plane)
        spots = _best_in_cells(scores, MAX_SIDE >> level, columns, rows)
        poses, patches = _sampled(plane, scores, spots)
        yield Found(first_slot + spots[:, 2], np.full(len(spots), level, np.int32), poses, patches)
        luma, first_slot = _halved(plane), first_slot + columns * rows


@kernel
def luma_of(image: Pixels) -> Pixels:
    flat, luma = image.reshape(-1), np.empty(image.size // 3, np.uint8)
    for i in range(len(luma)):
        luma[i] = (flat[3 * i] + 2 * flat[3 * i + 1] + flat[3 * i + 2]) >> 2
    return luma.reshape(image.shape[0], image.shape[1])


@kernel
def _blurred(luma: Pixels) -> Pixels:
    height, width = luma.shape
    plane = np.empty((height + 2 * _PAD, width + 2 * _PAD), np.uint8)
    row = np.empty(width + 4, np.uint8)
    for y in range(height):
        a, b, c = luma[max(y - 2, 0)], luma[max(y - 1, 0)], luma[y]
        d, e = luma[min(y + 1, height - 1)], luma[min(y + 2, height - 1)]
        for x in range(width):
            row[x + 2] = uint16(a[x] + e[x] + 4 * (b[x] + d[x]) + 6 * c[x] + 8) >> 4
        row[0] = row[1] = row[2]
        row[width + 2] = row[width + 3] = row[width + 1]
        line = plane[y + _PAD]
        for x in range(width):
            inner = 4 * (row[x + 1] + row[x + 3]) + 6 * row[x + 2]
            line[x + _PAD] = uint16(row[x] + row[x + 4] + inner + 8) >> 4
        for x in range(_PAD):
            line[x], line[width + _PAD + x] = line[_PAD], line[width + _PAD - 1]
    for y in range(_PAD):
        for x in range(width + 2 * _PAD):
            plane[y, x], plane[height + _PAD + y, x] = plane[_PAD, x], plane[height + _PAD - 1, x]
    return plane


@kernel
def _halved(plane: Pixels) -> Pixels:
    height, width = (plane.shape[0] + 1) // 2 - _PAD, (plane.shape[1] + 1) // 2 - _PAD
    luma = np.empty((height, width), np.uint8)
    for y in range(height):
        top, bottom, row = plane[_PAD + 2 * y, _PAD:], plane[_PAD + 2 * y + 1, _PAD:], luma[y]
        for x in range(width):
            row[x] = (top[2 * x] + top[2 * x + 1] + bottom[2 * x] + bottom[2 * x + 1] + 2) >> 2
    return luma


@kernel
def _corner_scores(plane: Pixels) -> Scores:
    height, width = plane.shape[0] - 2 * _PAD, plane.shape[1] - 2 * _PAD
    scores = np.empty((height, width), np.uint16)
    for y in range(height):
        up, mid = plane[y + _PAD - 2, _PAD - 2 :], plane[y + _PAD, _PAD - 2 :]
        down, row = plane[y + _PAD + 2, _PAD - 2 :], scores[y]
        for x in range(width):
            xx = int32(int32(mid[x]) + int32(mid[x + 4]) - 2 * int32(mid[x + 2]))
            yy = int32(int32(up[x + 2]) + int32(down[x + 2]) - 2 * int32(mid[x + 2]))
            xy = int32(int32(up[x]) + int32(down[x + 4]) - int32(up[x + 4]) - int32(down[x]))
            score = int32(int32(xx * yy) - int32(int32(xy * xy) >> 4))
            row[x] = min(max(score, int32(0)), int32(MAX_CORNER))
    return scores


@kernel
def _best_in_cells(scores: Scores, limit: int, columns: int, rows: int) -> Integers:
    """Rows of x, y and cell, for the cells that have a keypoint."""
    height, width = min(scores.shape[0], limit), min(scores.shape[1], limit)
    across, down = (width + BLOCK - 1) // BLOCK, (height + BLOCK - 1) // BLOCK
    spots, count = np.empty((columns * rows, 3), np.int32), 0
    best, best_y = np.empty(width, np.uint16), np.zeros(width, np.uint16)
    for row in range(rows):
        best[:] = 0
        top, bottom = BLOCK * (row * down // rows), BLOCK * ((row + 1) * down // rows)
        for y in range(max(top, MARGIN), min(bottom, height - MARGIN)):
            _keep_stronger(scores, y, width - 2 * MARGIN, best[MARGIN:], best_y[MARGIN:])
        for column in range(columns):
            left, right = column * across // columns, (column + 1) * across // columns
            strongest = chosen = 0
            for x in range(BLOCK * left, min(BLOCK * right, width)):
                key = best[uint32(x)] * 65536 + 65535 - best_y[uint32(x)]
                chosen = x if key > strongest else chosen
                strongest = max(strongest, key)
            if strongest >= MIN_CORNER * 65536:
                spots[count, 0], spots[count, 1] = chosen, best_y[chosen]
                spots[count, 2] = row * columns + column
                count += 1
    return spots[:count]


@helper
def _keep_stronger(scores: Scores, y: int, count: int, best: Scores, best_y: Scores) -> None:
    up, mid, down = (
        scores[y - 1, MARGIN - 1 :],
        scores[y, MARGIN - 1 :],
        scores[y + 1, MARGIN - 1 :],
    )
    for x in range(count):
        before = max(max(up[x], up[x + 1]), max(up[x + 2], mid[x]))
        after = max(max(down[x], down[x + 1]), max(down[x + 2], mid[x + 2]))
        score, old, old_y = mid[x + 1], best[x], best_y[x]
        wins = (score > before) & (score >= after) & (score > old)
        best[x] = score if wins else old
        best_y[x] = uint16(y) if wins else old_y


@kernel
def _sampled(plane: Pixels, scores: Scores, spots: Integers) -> tuple[Integers, Pixels]:
    poses, patches = np.empty((len(spots), 4), np.int32), np.empty((len(spots), 64), np.uint8)
    flat, pitch, addresses = plane.reshape(-1), plane.shape[1], np.empty(64, np.uint32)
    across, down = PATCH_POINTS[:, 0].copy(), PATCH_POINTS[:, 1].copy()
    for index in range(len(spots)):
        x, y = spots[index, 0], spots[index, 1]
        fine_x = 16 * x - 8 + _summit(scores[y, x - 1], scores[y, x], scores[y, x + 1])
        fine_y = 16 * y - 8 + _summit(scores[y - 1, x], scores[y, x], scores[y + 1, x])
        cos, sin = _direction(flat, (y + _PAD) * pitch + x + _PAD, pitch)
        poses[index, 0], poses[index, 1], poses[index, 2], poses[index, 3] = (
            fine_x,
            fine_y,
            cos,
            sin,
        )
        # In 256ths of a pixel, with the half that makes rounding down find the nearest.
        origin_x, origin_y = 16 * fine_x + 128 + 256 * _PAD, 16 * fine_y + 128 + 256 * _PAD
        for point in range(64):
            column = int32(origin_x + cos * across[point] - sin * down[point]) >> 8
            row = int32(origin_y + sin * across[point] + cos * down[point]) >> 8
            addresses[point] = row * pitch + column
        for point in range(64):
            patches[index, point] = flat[addresses[point]]
    return poses, patches


@helper
def _summit(before: int, centre: int, after: int) -> int:
    """Where the parabola peaks, from 0 (half a pixel before) to 16 (half a pixel after)."""
    rise, fall = int32(centre) - int32(before), int32(centre) - int32(after)
    return int((16 * rise + (rise + fall) // 2) // (rise + fall))


@helper
def _direction(flat: Pixels, centre: int, pitch: int) -> tuple[int, int]:
    moment_x = moment_y = 0
    for tap in range(len(CENTROID_TAPS)):
        offset = CENTROID_TAPS[tap, 1] * pitch + CENTROID_TAPS[tap, 0]
        difference = int32(flat[uint32(centre + offset)]) - int32(flat[uint32(centre - offset)])
        moment_x += difference * CENTROID_WEIGHTS[tap, 0]
        moment_y += difference * CENTROID_WEIGHTS[tap, 1]
    big, small = max(abs(moment_x), abs(moment_y)), min(abs(moment_x), abs(moment_y))
    if big == 0:
        return UNIT, 0
    # Two planes approximate the length within 2%. Shrinking keeps the quotients exact on a GPU.
    length = max(big + 5 * small // 32, (27 * big + 18 * small) // 32)
    shrink = 1 + length // 8192
    cos = UNIT * (abs(moment_x) // shrink) // (length // shrink)
    sin = UNIT * (abs(moment_y) // shrink) // (length // shrink)
    return cos if moment_x > 0 else -cos, sin if moment_y > 0 else -sin
