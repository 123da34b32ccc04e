"""Brings frames to a model's working size, as `model.working_size` defines."""

from functools import lru_cache

import numpy as np
from numpy import uint16, uint32

from fernc.cpu.kernels import in_bands, kernel
from fernc.cpu.mixing import LANES, mix_across
from fernc.model.checks import Integers
from fernc.model.working_size import PARTS_OF_A_CELL, fixed_one, reducing_factors, reductions
from fernc_runtime.bundle import Pixels
from fernc_runtime.manifest import Grid

_PIXELS_PER_BAND = 400_000


def working_image(frame: Pixels, working_size: int) -> Pixels:
    long_side = max(frame.shape[:2])
    image, count = frame, reductions(long_side, working_size)
    for factor in reducing_factors(count):
        image = _reduced(np.ascontiguousarray(image), factor)
    width, height = Grid.every(1, scaled_to=working_size).size(frame.shape[1::-1])
    if long_side == working_size << count:
        return image[:height, :width]
    one, working = fixed_one(2 * working_size), np.empty((height, width, 3), np.uint8)
    scale = working_size, long_side * one >> count, one
    rows, columns = (
        _mixes(side, cells, *scale, by_area=True)
        for side, cells in zip((height, width), image.shape[:2], strict=True)
    )
    _resample(np.ascontiguousarray(image).reshape(len(image), -1), columns, rows, working)
    return working


def score_mixes(frame: Pixels, scores: Pixels, stride: int, working_size: int) -> list[Integers]:
    """How the frame's rows mix those of the scores, and how its columns do."""
    one = fixed_one(working_size)
    return [
        _mixes(side, cells, max(frame.shape[:2]), working_size * one, one, stride)
        for side, cells in zip(frame.shape[:2], scores.shape[-2:], strict=True)
    ]


@lru_cache(64)
def _mixes(
    side: int, cells: int, n: int, length: int, one: int, stride: int = 1, *, by_area: bool = False
) -> Integers:
    """For each cell of a side, the two of `cells` that it mixes, and the second one's weight.

    `length` is the definition's m * one.
    """
    step = (length + n // 2) // n
    places = (length + (2 * np.arange(side) + 1 - n) * step) // (one * stride // 16) - 16
    first, weight = np.divmod(places, PARTS_OF_A_CELL)
    if by_area:
        weight = 16 + (weight - 16) * one // max(step, one)
    pair = np.clip([first, first + 1], 0, cells - 1)
    return np.column_stack([*pair, weight]).astype(np.int32)


def _reduced(image: Pixels, factor: int) -> Pixels:
    height, width = (-(-side // factor) for side in image.shape[:2])
    rows, reduced = image.reshape(len(image), -1), np.empty((height, width, 3), np.uint8)
    least = _PIXELS_PER_BAND // (factor * image.shape[1]) + 1
    in_bands(height, lambda start, stop: _reduce(rows, factor, start, stop, reduced), least)
    return reduced


@kernel
def _reduce(rows: Pixels, factor: int, start: int, stop: int, reduced: Pixels) -> None:
    """Sums down, then across for every pixel, and keeps one in `factor`: the sums are vectors."""
    length, padded = rows.shape[1], 3 * factor * reduced.shape[1]
    down, means = np.empty(padded + 9, uint16), np.empty(padded, np.uint8)
    second, third, fourth = down[3:], down[6:], down[9:]
    for y in range(start, stop):
        down[:] = 0
        for step in range(factor):
            row = rows[min(factor * y + step, len(rows) - 1)]
            for i in range(length):
                down[i] += row[i]
        for i in range(length, padded):
            down[i] = down[i - 3]
        if factor == 2:
            for i in range(padded):
                means[i] = uint16(down[i] + second[i] + 2) >> 2
        else:
            for i in range(padded):
                means[i] = uint16(down[i] + second[i] + third[i] + fourth[i] + 8) >> 4
        line = reduced[y]
        for x in range(len(line)):
            for channel in range(3):
                line[x, channel] = means[uint32(3 * factor * x + channel)]


@kernel
def _resample(image: Pixels, columns: Integers, rows: Integers, working: Pixels) -> None:
    """A row of the image is mixed across once, and then held while later rows need it."""
    width, held = len(columns), np.empty(2, np.int32)
    held[0] = held[1] = -1
    cells, wide = np.empty(image.shape[1] // 3, np.uint64), np.empty((2, width), np.uint64)
    lanes, mixed = wide.view(uint16), np.empty(LANES * width, np.uint8)
    for y in range(len(rows)):
        for row in rows[y, :2]:
            if held[row % 2] != row:
                held[row % 2], line = row, image[row]
                for x in range(len(cells)):
                    cells[x] = line[3 * x] | line[3 * x + 1] << 16 | line[3 * x + 2] << 32
                mix_across(cells, columns, PARTS_OF_A_CELL, wide[row % 2])
        upper, lower, weight = lanes[rows[y, 0] % 2], lanes[rows[y, 1] % 2], uint16(rows[y, 2])
        rest = uint16(PARTS_OF_A_CELL - weight)
        for i in range(len(mixed)):
            mixed[i] = uint32(rest * upper[i] + weight * lower[i] + 512) >> 10
        line = working[y].reshape(-1)
        for x in range(width):
            for channel in range(3):
                line[3 * x + channel] = mixed[LANES * x + channel]
