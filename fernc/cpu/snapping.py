"""The sources `snappedN`, which `model.planes` defines."""

import numpy as np
from numpy import float32, int16

from fernc.cpu.kernels import kernel
from fernc.model.planes import SNAP_REACH, SNAP_SOFTNESS, SNAP_WEIGHT
from fernc_runtime.bundle import Pixels


@kernel
def snapped(scores: Pixels, guide: Pixels) -> Pixels:
    """Floats hold these sums exactly, and divide in vectors."""
    channels, images, height, width = scores.shape
    found = np.empty_like(scores)
    colours, padded = (
        np.empty((3, height, width + 2 * SNAP_REACH), np.uint8),
        np.empty((channels, height, width + 2 * SNAP_REACH), np.uint8),
    )
    totals, weights = np.empty((channels + 1, width), float32), np.empty(width, float32)
    for image in range(images):
        _pad_sides(guide, image, colours)
        _pad_sides(scores, image, padded)
        for y in range(height):
            totals[:] = 0
            for dy in (-SNAP_REACH, 0, SNAP_REACH):
                row = min(max(y + dy, 0), height - 1)
                for left in (0, SNAP_REACH, 2 * SNAP_REACH):
                    _weigh(colours, y, row, left, weights, totals[channels])
                    for channel in range(channels):
                        total, line = totals[channel], padded[channel, row, left:]
                        for x in range(width):
                            total[x] += weights[x] * float32(line[x])
            for channel in range(channels):
                total, weight, line = totals[channel], totals[channels], found[channel, image, y]
                for x in range(width):
                    line[x] = np.int32((total[x] + float32(0.5)) / weight[x])
    return found


@kernel
def _pad_sides(source: Pixels, image: int, padded: Pixels) -> None:
    for channel in range(len(padded)):
        for y in range(padded.shape[1]):
            row, line = source[channel, image, y], padded[channel, y]
            for x in range(len(row)):
                line[x + SNAP_REACH] = row[x]
            for x in range(SNAP_REACH):
                line[x], line[len(row) + SNAP_REACH + x] = row[0], row[-1]


@kernel
def _weigh(
    colours: Pixels, y: int, row: int, left: int, weights: np.ndarray, sums: np.ndarray
) -> None:
    own0, own1, own2 = (
        colours[0, y, SNAP_REACH:],
        colours[1, y, SNAP_REACH:],
        colours[2, y, SNAP_REACH:],
    )
    other0, other1, other2 = colours[0, row, left:], colours[1, row, left:], colours[2, row, left:]
    most = float32(SNAP_WEIGHT * SNAP_SOFTNESS + 0.5)
    for x in range(len(weights)):
        apart = abs(int16(int16(own0[x]) - int16(other0[x]))) + abs(
            int16(int16(own1[x]) - int16(other1[x]))
        )
        distance = float32(int16(apart + abs(int16(int16(own2[x]) - int16(other2[x])))))
        weights[x] = np.floor(most / (float32(SNAP_SOFTNESS) + distance * distance))
        sums[x] += weights[x]
