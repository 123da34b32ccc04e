"""The sources `snappedN`, which `model.planes` defines."""

import numpy as np
from numpy import float32, int16, int32, uint16

from fernc.cpu.kernels import helper, kernel
from fernc.model.planes import SNAP_REACH, SNAP_SOFTNESS, SNAP_WEIGHT
from fernc_runtime.bundle import Pixels


@kernel
def snapped(scores: Pixels, guide: Pixels) -> Pixels:
    """A padded plane is one long row, and two opposite neighbours share their row of weights."""
    channels, images, height, width = scores.shape
    found, pitch = np.empty_like(scores), width + 2 * SNAP_REACH
    size, down = pitch * (height + 2 * SNAP_REACH), pitch * SNAP_REACH
    gaps, first = (SNAP_REACH, down - SNAP_REACH, down, down + SNAP_REACH), down + SNAP_REACH
    colours, weights = np.empty((3, size), np.uint8), np.empty((4, size), np.uint8)
    padded, means = np.empty(size, np.uint8), np.empty(size - 2 * first, np.uint8)
    sums, totals = np.empty(len(means), uint16), np.empty(len(means), int32)
    for image in range(images):
        for channel in range(3):
            _pad(guide[channel, image], colours[channel])
        sums[:] = SNAP_WEIGHT
        for way, gap in enumerate(gaps):
            _weigh(colours, gap, weights[way])
            ahead, behind = weights[way, first:], weights[way, first - gap :]
            for i in range(len(sums)):
                sums[i] += ahead[i] + behind[i]
        for channel in range(channels):
            _pad(scores[channel, image], padded)
            own = padded[first:]
            for i in range(len(totals)):
                totals[i] = SNAP_WEIGHT * own[i]
            for way, gap in enumerate(gaps):
                ahead, behind = weights[way, first:], weights[way, first - gap :]
                later, earlier = padded[first + gap :], padded[first - gap :]
                for i in range(len(totals)):
                    totals[i] += uint16(ahead[i] * later[i]) + uint16(behind[i] * earlier[i])
            # Floats hold these sums exactly, and divide in vectors.
            for i in range(len(means)):
                means[i] = int32((float32(totals[i]) + float32(0.5)) / float32(sums[i]))
            for y in range(height):
                for x in range(width):
                    found[channel, image, y, x] = means[np.uint64(y * pitch + x)]
    return found


@helper
def _pad(plane: Pixels, flat: Pixels) -> None:
    height, width = plane.shape
    padded = flat.reshape(height + 2 * SNAP_REACH, -1)
    for y in range(len(padded)):
        row = min(max(y - SNAP_REACH, 0), height - 1)
        for x in range(width):
            padded[y, x + SNAP_REACH] = plane[row, x]
        for x in range(SNAP_REACH):
            padded[y, x], padded[y, width + SNAP_REACH + x] = plane[row, 0], plane[row, -1]


@helper
def _weigh(colours: Pixels, gap: int, weights: Pixels) -> None:
    """The weight between each cell and the one `gap` further on."""
    own0, own1, own2 = colours[0], colours[1], colours[2]
    other0, other1, other2 = own0[gap:], own1[gap:], own2[gap:]
    most = float32(SNAP_WEIGHT * SNAP_SOFTNESS + 0.5)
    for i in range(len(other0)):
        apart = _apart(own0[i], other0[i]) + _apart(own1[i], other1[i])
        distance = float32(int16(apart + _apart(own2[i], other2[i])))
        weights[i] = int32(most / (float32(SNAP_SOFTNESS) + distance * distance))


@helper
def _apart(one: np.uint8, other: np.uint8) -> np.uint8:
    return np.uint8(max(one, other) - min(one, other))
