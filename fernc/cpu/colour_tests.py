"""Evaluates the paper's colour tests on every pixel."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fernc.cpu.kernels import helper, in_bands, kernel
from fernc.model.checks import Integers
from fernc_runtime.bundle import Pixels

Leaves = NDArray[np.uint16]


class ColourTests(NamedTuple):
    """As in a model file. `leaves` is exact where `z` holds whole numbers."""

    offsets: Integers
    z: NDArray[Any]
    signs: Integers


class Padded:
    """An image as three flat planes with its edges repeated, and each tap as a distance in them."""

    def __init__(self, image: Pixels, offsets: Integers) -> None:
        reach = int(np.abs(offsets).max())
        planes = np.pad(image.transpose(2, 0, 1), ((0, 0), (reach, reach), (reach, reach)), "edge")
        self.pitch = planes.shape[2]
        self.planes = np.ascontiguousarray(planes).reshape(3, -1)
        moved = offsets.astype(np.int64) + reach
        self.taps = np.ascontiguousarray(moved[..., 1] * self.pitch + moved[..., 0])


def leaves(tests: ColourTests, image: Pixels) -> Leaves:
    """Each fern's leaf at each pixel, with shape (ferns, height, width)."""
    padded = Padded(image, tests.offsets)
    found = np.empty((len(tests.signs), *image.shape[:2]), np.uint16)
    z, signs = np.ascontiguousarray(tests.z), np.ascontiguousarray(tests.signs)
    arguments = padded.planes, padded.pitch, padded.taps, z, signs
    in_bands(len(image), lambda start, stop: _leaf_rows(*arguments, start, stop, found))
    return found


@helper
def leaf_row(
    planes: Pixels, start: int, taps: np.ndarray, z: np.ndarray, signs: Integers, leaf: Leaves
) -> None:
    """One fern along one row. Narrow types and unsigned indices let LLVM vectorise the loop."""
    number = z.dtype.type
    red, green, blue = planes[0], planes[1], planes[2]
    leaf[:] = 0
    for test in range(len(signs)):
        first, second = np.uint64(start + taps[test, 0]), np.uint64(start + taps[test, 1])
        sign, z_red, z_green, z_blue = signs[test], z[test, 0], z[test, 1], z[test, 2]
        for column in range(len(leaf)):
            a, b = first + np.uint64(column), second + np.uint64(column)
            projection = number(
                z_red * np.int16(red[a] + sign * red[b])
                + z_green * np.int16(green[a] + sign * green[b])
                + z_blue * np.int16(blue[a] + sign * blue[b])
            )
            leaf[column] = 2 * leaf[column] + (projection > 0)


@kernel
def _leaf_rows(
    planes: Pixels,
    pitch: int,
    taps: np.ndarray,
    z: np.ndarray,
    signs: Integers,
    start: int,
    stop: int,
    found: Leaves,
) -> None:
    for y in range(start, stop):
        for fern in range(len(signs)):
            leaf_row(planes, y * pitch, taps[fern], z[fern], signs[fern], found[fern, y])
