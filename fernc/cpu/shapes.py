"""The sources `spots` and `blobs`, which `model.planes` defines."""

import numpy as np
from numpy import int16

from fernc.cpu.kernels import helper, kernel
from fernc.cpu.planes import pad_row, share
from fernc_runtime.bundle import Pixels


@kernel
def shapes(source: Pixels) -> Pixels:
    """Works down the columns of each row of blocks, in vectors, and then across each block."""
    _, images, height, width = source.shape
    found = np.empty((4, images, (height + 3) // 4, (width + 3) // 4), np.uint8)
    span = 4 * found.shape[3]
    # numba does not know that the parts of an unpacked array are contiguous, and uses no vectors.
    greys, tints = np.empty((6, span + 2), int16), np.empty((6, span + 2), int16)
    blue, extremes = np.empty(span + 2, int16), np.empty((3, span + 2), int16)
    terms = np.empty((4, span), int16)
    for image in range(images):
        for y in range(found.shape[2]):
            for row in range(6):
                line = min(max(4 * y + row - 1, 0), height - 1)
                pad_row(source[3, image, line], greys[row])
                pad_row(source[0, image, line], tints[row])
                pad_row(source[2, image, line], blue)
                for x in range(span + 2):
                    tints[row, x] -= blue[x]
            _column_extremes(greys, extremes[0], extremes[1], extremes[2])
            terms[:] = 0
            for row in range(4):
                _add_edges(greys[row], greys[row + 1], greys[row + 2], terms[0], terms[1], terms[2])
                _add_tint_edges(tints[row], tints[row + 1], tints[row + 2], terms[3])
            for x in range(found.shape[3]):
                low, high, total = 255, 0, 0
                for i in range(4 * x, 4 * x + 6):
                    low, high = min(low, extremes[0, i]), max(high, extremes[1, i])
                    total += extremes[2, i]
                edges = upright = diagonal = tinted = 0
                for i in range(4 * x, 4 * x + 4):
                    edges, upright = edges + terms[0, i], upright + terms[1, i]
                    diagonal, tinted = diagonal + terms[2, i], tinted + terms[3, i]
                above, below = (36 * high - total) >> 2, (total - 36 * low) >> 2
                leaning = 2 * abs(upright) + (3 * abs(diagonal) >> 1)
                found[0, image, y, x] = share(above + 16, below + 16)
                found[1, image, y, x] = share(8 * (high - low), edges + 32)
                found[2, image, y, x] = share(leaning, edges + 64)
                found[3, image, y, x] = share(tinted, (edges >> 1) + 48)
    return found


@helper
def _column_extremes(rows: np.ndarray, low: np.ndarray, high: np.ndarray, sums: np.ndarray) -> None:
    low[:], high[:], sums[:] = 255, 0, 0
    for y in range(len(rows)):
        row = rows[y]
        for x in range(len(row)):
            low[x], high[x], sums[x] = min(low[x], row[x]), max(high[x], row[x]), sums[x] + row[x]


@helper
def _add_edges(
    up: np.ndarray,
    mid: np.ndarray,
    down: np.ndarray,
    edges: np.ndarray,
    upright: np.ndarray,
    diagonal: np.ndarray,
) -> None:
    for x in range(len(edges)):
        across, below = int16(mid[x + 2] - mid[x]), int16(down[x + 1] - up[x + 1])
        edges[x] += abs(across) + abs(below)
        upright[x] += abs(across) - abs(below)
        diagonal[x] += abs(int16(across + below)) - abs(int16(across - below))


@helper
def _add_tint_edges(up: np.ndarray, mid: np.ndarray, down: np.ndarray, sums: np.ndarray) -> None:
    for x in range(len(sums)):
        sums[x] += abs(int16(mid[x + 2] - mid[x])) + abs(int16(down[x + 1] - up[x + 1]))
