"""The matte of one class, as `model.matte` defines it."""

from functools import partial

import numpy as np
from numpy import int32, uint32

from fernc.cpu.kernels import helper, in_bands, kernel
from fernc.model.base import working_size_of
from fernc.model.checks import Integers
from fernc.model.decision import least_confidence
from fernc.model.kinds import IntegerModel
from fernc.model.matte import (
    APART_GAIN,
    APART_START,
    AXIS_LENGTH,
    FIRMEST_HOLD,
    GUIDE_STRIDE,
    LEAN_DIVISOR,
    LEAST_LEAN,
    LEAST_SPREAD,
    PULLS,
    SAMPLE_STRIDE,
    STAND_IN_GREEN,
    guide_one,
)
from fernc_runtime.bundle import Pixels
from fernc_runtime.manifest import Grid

_PIXELS_PER_BAND = 400_000
# A cell of the guide: the axis's three numbers, then these.
_START, _WIDTH, _HOLD = 3, 4, 5


def matte(model: IntegerModel, image: Pixels, result: Pixels, label: int) -> Pixels:
    """The matte texture of a frame, from its result after any smoothing."""
    least, size, sides = least_confidence(model), working_size_of(model), image.shape[1::-1]
    sure = 255 * np.maximum(np.arange(256) - least, 0) // max(255 - least, 1)
    leans = (LEAST_LEAN + (sure * sure // 256) ** 2 // LEAN_DIVISOR).astype(int32)
    frame = np.ascontiguousarray(image), np.ascontiguousarray(result), label, leans
    counts = Grid.every(SAMPLE_STRIDE, scaled_to=size).size(sides)
    (columns, across), (rows, down) = (
        _places(p, n, size) for p, n in zip(sides, counts, strict=True)
    )

    samples = _samples(*frame, columns, rows)
    means = _pooled(_pooled(_pooled(samples, 4), 2), 2)
    _replace_with_offsets(samples, means)
    near = _pooled(_pooled(samples, 4), 2)
    guide = np.zeros((-(-len(rows) // 2), -(-len(columns) // 2), _HOLD + 1), int32)
    _fill_guide(means, _pooled(near, 2), near, guide)

    words, band = np.empty(image.shape[:2], uint32), _PIXELS_PER_BAND // sides[0] + 1
    in_bands(len(words), partial(_cover, *frame, guide, across, down, words), band)
    return words.view(np.uint8).reshape(*words.shape, 4)


def matte_test(model: IntegerModel, image: Pixels, label: int) -> Pixels:
    """The result while the parameter `matte_test` is 1."""
    result = np.zeros((*image.shape[:2], 4), np.uint8)
    result[..., 0], result[..., 1] = image[..., 1] > STAND_IN_GREEN, 255 - image[..., 2] // 2
    result[..., 0], result[..., 1] = 0, matte(model, image, result, label)[..., 0]
    return result


def _places(pixels: int, samples: int, working_size: int | None) -> tuple[Integers, Integers]:
    """Along one side of the frame: each sample's pixel, and each pixel's cell of the guide."""
    sample, pixel = np.arange(samples), np.arange(pixels)
    if not working_size:
        return (SAMPLE_STRIDE * sample).astype(int32), (pixel // GUIDE_STRIDE).astype(int32)
    cells, one = -(-samples // 2), guide_one(working_size)
    from_middle = (2 * pixel + 1 - pixels) * ((cells * one + pixels // 2) // pixels)
    cell = np.clip((cells * one + from_middle) // (2 * one), 0, cells - 1)
    return ((sample * pixels + pixels // 2) // samples).astype(int32), cell.astype(int32)


@kernel
def _samples(
    image: Pixels, result: Pixels, label: int, leans: Integers, columns: Integers, rows: Integers
) -> Pixels:
    """Like the pooled cells, they are a colour and a weight, for the inside and for the outside."""
    samples = np.zeros((2, len(rows), len(columns), 4), np.uint8)
    for y in range(len(rows)):
        colours, decided = image[rows[y]], result[rows[y]]
        for x in range(len(columns)):
            at = uint32(columns[x])
            side = uint32(decided[at, 0] != label)
            for channel in range(3):
                samples[side, y, x, channel] = colours[at, channel]
            samples[side, y, x, 3] = 2 * leans[decided[at, 1]]
    return samples


@kernel
def _pooled(finer: Pixels, factor: int) -> Pixels:
    _, height, width, _ = finer.shape
    pooled = np.zeros((2, -(-height // factor), -(-width // factor), 4), np.uint8)
    first = factor // 2 - 2
    for side, y, x in np.ndindex(pooled.shape[:3]):
        red = green = blue = total = 0
        for j in range(4):
            row = finer[side, min(max(factor * y + first + j, 0), height - 1)]
            for i in range(4):
                at = uint32(min(max(factor * x + first + i, 0), width - 1))
                weight = int(row[at, 3])
                red += weight * row[at, 0]
                green += weight * row[at, 1]
                blue += weight * row[at, 2]
                total += weight
        if total:
            cell, half = pooled[side, y, x], total >> 1
            cell[0], cell[1] = (red + half) // total, (green + half) // total
            cell[2], cell[3] = (blue + half) // total, (total + 15) >> 4
    return pooled


@helper
def _axis(red: int, green: int, blue: int) -> tuple[int, int, int]:
    length = abs(red) + abs(green) + abs(blue) + 1
    return AXIS_LENGTH * red // length, AXIS_LENGTH * green // length, AXIS_LENGTH * blue // length


@kernel
def _replace_with_offsets(samples: Pixels, means: Pixels) -> None:
    """In place of each sample's red, how far it lies from its side's mean."""
    for top, left in np.ndindex(means.shape[1:3]):
        inside, outside = means[0, top, left], means[1, top, left]
        red, green, blue = int32(inside[0]), int32(inside[1]), int32(inside[2])
        r, g, b = _axis(red - outside[0], green - outside[1], blue - outside[2])
        for side in range(2):
            mean = means[side, top, left]
            centre = r * mean[0] + g * mean[1] + b * mean[2]
            for row in samples[side, 16 * top : 16 * top + 16 * min(mean[3], 1)]:
                for x in range(16 * left, min(16 * left + 16, len(row))):
                    row[x, 0] = abs(r * row[x, 0] + g * row[x, 1] + b * row[x, 2] - centre) >> 7


@helper
def _interpolated(cells: Pixels, channel: int, most: int, bits: int, x: int, y: int) -> int:
    """For a grid 2^bits times as fine. No cell counts for more than `most`."""
    span, total = 2 << bits, 0
    column, row = 2 * x + 1 - span // 2, 2 * y + 1 - span // 2
    for j in range(2):
        line = cells[min(max((row >> bits + 1) + j, 0), len(cells) - 1)]
        down = row & span - 1 if j else span - (row & span - 1)
        for i in range(2):
            value = line[min(max((column >> bits + 1) + i, 0), len(line) - 1), channel]
            across = column & span - 1 if i else span - (column & span - 1)
            total += down * across * min(value, most)
    return total


@helper
def _side(means: Pixels, spreads: Pixels, x: int, y: int) -> tuple[int, int, int, int]:
    weight = max(_interpolated(means, 3, 1, 3, x, y), 1)
    return (
        _interpolated(means, 0, 255, 3, x, y) // weight,
        _interpolated(means, 1, 255, 3, x, y) // weight,
        _interpolated(means, 2, 255, 3, x, y) // weight,
        _interpolated(spreads, 0, 255, 3, x, y) // weight + LEAST_SPREAD,
    )


@kernel
def _fill_guide(means: Pixels, spreads: Pixels, near: Pixels, guide: Integers) -> None:
    """Where only one side is near there is no trust, and only the hold matters."""
    for y, x in np.ndindex(guide.shape[:2]):
        guide[y, x, _HOLD] = FIRMEST_HOLD
        nears = _interpolated(near[0], 3, 255, 2, x, y), _interpolated(near[1], 3, 255, 2, x, y)
        if min(nears) < 4:
            continue
        inside = _side(means[0], spreads[0], x, y)
        outside = _side(means[1], spreads[1], x, y)
        change = inside[0] - outside[0], inside[1] - outside[1], inside[2] - outside[2]
        r, g, b = _axis(*change)
        gap = (r * change[0] + g * change[1] + b * change[2]) >> 7
        both, lesser = inside[3] + outside[3], min(inside[3], outside[3])
        slack = min(3 * both // 2, gap // 2)
        apart = min(max(APART_GAIN * gap // (6 * lesser + both) - APART_START, 0), 255)
        trust = apart * min(min(nears) >> 2, 256) >> 8
        cell = guide[y, x]
        cell[0], cell[1], cell[2] = r, g, b
        cell[_START] = r * outside[0] + g * outside[1] + b * outside[2]
        cell[_START] += 128 * (slack * outside[3] // both)
        cell[_WIDTH], cell[_HOLD] = gap - slack + 1, FIRMEST_HOLD // (8 * trust + 1)


@kernel
def _cover(
    image: Pixels,
    result: Pixels,
    label: int,
    leans: Integers,
    guide: Integers,
    columns: Integers,
    rows: Integers,
    words: np.ndarray,
    start: int,
    stop: int,
) -> None:
    for y in range(start, stop):
        cells, colours, decided, line = guide[rows[y]], image[y], result[y], words[y]
        for x in range(len(line)):
            at, is_inside = uint32(columns[x]), decided[x, 0] == label
            coverage = 255 * is_inside
            if cells[at, _HOLD] != FIRMEST_HOLD:
                along = -cells[at, _START]
                for channel in range(3):
                    along += cells[at, channel] * colours[x, channel]
                pull = min(max(int32(2 * along) // cells[at, _WIDTH], PULLS[0]), PULLS[1])
                lean = leans[decided[x, 1]] * (2 * is_inside - 1)
                coverage = min(max(pull + (lean * cells[at, _HOLD] >> 5), 0), 255)
            line[x] = 0x01010101 * coverage
