"""How keypoints are found and sampled. This docstring defines it; `//` rounds down.

Level 0 is the luma (R + 2G + B) // 4, and each further level the (sum of 2x2 + 2) // 4 of the one
before, once blurred. Blurring weighs by [1 4 6 4 1] down and then across, each (sum + 8) // 16.
Odd sides round up, and reading outside a level gives its edge.

A model that has pictures reduces a frame whose longer side L is over FULL_SIZE_SIDE. The frame is
thinned, as `model.glances` defines, with a spacing of L / (2 * FULL_SIZE_SIDE), rounded up. Level 0
is then each (sum of R + 2G + B over 2x2 + 8) // 16, so its pixel spans twice that spacing.

A pixel's corner score is the determinant of the Hessian, xx * yy - xy^2 // 16, from taps two pixels
apart, clamped to 0..MAX_CORNER. A corner scores more than its four neighbours that come before it
in reading order, no less than the other four, and lies MARGIN pixels inside the searched part of
the level. That is its first MAX_SIDE >> level columns and rows.

Each level has a fixed grid over that part's blocks of 4x4 pixels: cell i of n takes the blocks from
i * blocks // n up to (i + 1) * blocks // n. A cell's keypoint is its first strongest corner, if it
scores MIN_CORNER. The cells, level by level and in reading order, are the SLOTS of a list, so
keypoints are evenly spread, whatever the frame's size.

A keypoint's position is refined to sixteenths of a pixel by a parabola along each axis. Where its
score leads the pixel before by `rise`, and the one after by `fall`:

    position = 16 * pixel - 8 + (16 * rise + (rise + fall) // 2) // (rise + fall)

Its direction is a cosine and a sine out of 64, and is 64 and 0 where the moment is zero. `big` and
`small` are the larger and the smaller of the moment's two absolute values:

    moment   = the sum over CENTROID_TAPS of weight * (level[pixel + tap] - level[pixel - tap])
    length   = max(big + 5 * small // 32, (27 * big + 18 * small) // 32), which is within 2%
    shrink   = 1 + length // 8192
    cos, sin = sign(moment) * (64 * (|moment| // shrink) // (length // shrink))

Its patch is the 64 PATCH_POINTS, each turned by that direction and read from the nearest pixel:

    (16 * position + (cos * x - sin * y, sin * x + cos * y) + 128) // 256
"""

import numpy as np

GRIDS = ((56, 42), (36, 27), (20, 15), (10, 8))
SLOTS = sum(columns * rows for columns, rows in GRIDS)
BLOCK = 4
MARGIN = 4
MIN_CORNER = 8
MAX_CORNER = 32767
# A position has 16 bits, so a model without pictures searches only this much of a larger frame.
MAX_SIDE = 4096
FULL_SIZE_SIDE = 2560
UNIT = 64


def _rings(*rings: tuple[float, int]) -> np.ndarray:
    """Rings of a radius and a count, every other one turned half a step."""
    points = [
        radius * np.exp(2j * np.pi * (step + number % 2 / 2) / count)
        for number, (radius, count) in enumerate(rings)
        for step in range(count)
    ]
    return np.stack([np.real(points), np.imag(points)], axis=1)


def _whole(points: np.ndarray) -> np.ndarray:
    # Some points lie on a half, where the last bit of a sine must not decide.
    return np.asarray(np.rint(points.round(6)), np.int32)


# In quarters of a pixel.
PATCH_POINTS = _whole(4 * _rings((0, 1), (2.5, 6), (5, 11), (7.5, 14), (10.5, 16), (14, 16)))
# In pixels, each standing for itself and its opposite. A weight is its direction, out of 8.
_QUADRANT = np.array([(3, 3, 1, 5, 5, 3, 1, 8, 8, 6, 5, 2), (0, 1, 3, 1, 3, 5, 5, 0, 2, 5, 6, 8)]).T
CENTROID_TAPS = _whole(np.concatenate([_QUADRANT, _QUADRANT[:, ::-1] * (-1, 1)]))
CENTROID_WEIGHTS = _whole(8 * CENTROID_TAPS / np.hypot(*CENTROID_TAPS.T)[:, None])
