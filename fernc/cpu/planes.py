"""The planes that `model.planes` defines, for a batch of images of one size.

A source's array has shape (channels, images, height, width).
"""

import numpy as np

from fernc.cpu.kernels import helper, in_bands, kernel
from fernc.cpu.mixing import Held, even_mixes, mix_row, new_held
from fernc.model.checks import Integers
from fernc.model.planes import SHARE_LIMIT
from fernc_runtime.bundle import Pixels

_PIXELS_PER_BAND = 500_000


def luma_and_half(images: Pixels) -> tuple[Pixels, Pixels]:
    """From (images, height, width, 3): the luma, and the image's source at stride 2.

    Most models need no more of the full size, and a large frame's planes would not fit the cache.
    """
    count, height, width, _ = images.shape
    luma = np.empty((count, height, width), np.uint8)
    half = np.empty((4, count, (height + 1) // 2, (width + 1) // 2), np.uint8)
    least = _PIXELS_PER_BAND // (2 * width * count) + 1
    in_bands(
        half.shape[2], lambda start, stop: _first_halving(images, start, stop, luma, half), least
    )
    return luma, half


def split(images: Pixels) -> Pixels:
    """From (images, height, width, 3) to planes of R, G and B."""
    planes = np.empty((3, *images.shape[:3]), np.uint8)
    _split(images.reshape(-1), *planes.reshape(3, -1))
    return planes


@kernel
def _split(flat: Pixels, red: Pixels, green: Pixels, blue: Pixels) -> None:
    for i in range(len(red)):
        red[i], green[i], blue[i] = flat[3 * i], flat[3 * i + 1], flat[3 * i + 2]


@kernel
def _first_halving(images: Pixels, start: int, stop: int, luma: Pixels, half: Pixels) -> None:
    count, height, width, _ = images.shape
    rows, sums = np.empty((3, 2, width), np.uint8), np.empty((3, half.shape[3]), np.int16)
    for image in range(count):
        for y in range(start, stop):
            for step in range(2):
                row = min(2 * y + step, height - 1)
                red, green, blue, grey = (
                    rows[0, step],
                    rows[1, step],
                    rows[2, step],
                    luma[image, row],
                )
                _split(images[image, row].reshape(-1), red, green, blue)
                for x in range(width):
                    grey[x] = (red[x] + 2 * green[x] + blue[x]) >> 2
            for channel in range(3):
                _block_sums(rows[channel], 0, sums[channel])
                for x in range(half.shape[3]):
                    half[channel, image, y, x] = (sums[channel, x] + 2) >> 2
            for x in range(half.shape[3]):
                half[3, image, y, x] = (sums[0, x] + 2 * sums[1, x] + sums[2, x] + 8) >> 4


@kernel
def halve(source: Pixels) -> Pixels:
    channels, images, height, width = source.shape
    halved = np.empty((channels, images, (height + 1) // 2, (width + 1) // 2), np.uint8)
    sums = np.empty(halved.shape[3], np.int16)
    for channel in range(channels):
        for image in range(images):
            for y in range(halved.shape[2]):
                _block_sums(source[channel, image], y, sums)
                for x in range(len(sums)):
                    halved[channel, image, y, x] = (sums[x] + 2) >> 2
    return halved


@kernel
def colour(source: Pixels) -> Pixels:
    _, images, height, width = source.shape
    columns = (width + 1) // 2
    found = np.empty((4, images, (height + 1) // 2, columns), np.uint8)
    sums, spread = np.empty((3, columns), np.int16), np.empty(columns, np.int16)
    low, high = np.empty(width + 1, np.int16), np.empty(width + 1, np.int16)
    for image in range(images):
        red, green = source[0, image], source[1, image]
        for y in range(found.shape[2]):
            top, bottom = 2 * y, min(2 * y + 1, height - 1)
            for x in range(width):
                upper = np.int16(red[top, x]) - np.int16(green[top, x])
                lower = np.int16(red[bottom, x]) - np.int16(green[bottom, x])
                low[x], high[x] = min(upper, lower), max(upper, lower)
            low[width], high[width] = low[width - 1], high[width - 1]
            for x in range(columns):
                spread[x] = max(high[2 * x], high[2 * x + 1]) - min(low[2 * x], low[2 * x + 1])
            for channel in range(3):
                _block_sums(source[channel, image], y, sums[channel])
            for x in range(columns):
                r, g, b = sums[0, x], sums[1, x], sums[2, x]
                found[0, image, y, x] = (r + 2 * g + b) >> 4
                found[1, image, y, x] = _byte(128 + _floor(384 * (r - g), r + g + 64))
                yellow = _floor(256 * (r + g - 2 * b), r + g + 2 * b + 128)
                found[2, image, y, x] = _byte(128 + yellow)
                found[3, image, y, x] = share(32 * spread[x], ((r + 2 * g + b) >> 3) + 16)
    return found


def gradients(luma: Pixels, side: int) -> Pixels:
    """`luma` has shape (images, height, width)."""
    images, height, width = luma.shape
    found = np.empty((4, images, (height + 3) // 4, (width + 3) // 4), np.uint8)
    least = _PIXELS_PER_BAND // (side * width * images) + 1
    in_bands(found.shape[2], lambda start, stop: _gradients(luma, side, start, stop, found), least)
    return found


@kernel
def _gradients(luma: Pixels, side: int, start: int, stop: int, found: Pixels) -> None:
    images, height, _ = luma.shape
    columns, first = found.shape[3], (4 - side) // 2
    rows = np.empty((side + 2, 4 * columns + 2), np.int16)
    terms, sums = np.empty((6, 4 * columns), np.int16), np.empty((6, columns), np.int32)
    rim = 1 - first
    for image in range(images):
        for y in range(start, stop):
            for row in range(side + 2):
                pad_row(luma[image, min(max(4 * y + first + row - 1, 0), height - 1)], rows[row])
            terms[:] = 0
            for row in range(side):
                _add_gradient_terms(rows[row], rows[row + 1], rows[row + 2], terms)
            for kind in range(6):
                term = terms[kind]
                for x in range(columns):
                    inner, outer = term[4 * x + 1] + term[4 * x + 2], term[4 * x] + term[4 * x + 3]
                    sums[kind, x] = inner + rim * outer
            for x in range(columns):
                edges = sums[0, x] + sums[1, x]
                found[0, image, y, x] = share(edges, _floor(sums[5, x] + 8 * side * side, 5))
                found[1, image, y, x] = share(sums[0, x] + 2, sums[1, x] + 2)
                found[2, image, y, x] = share(sums[2, x] + 2, sums[3, x] + 2)
                found[3, image, y, x] = share(sums[4, x] + 2, 2 * edges + 2)


@kernel
def coarsen(source: Pixels) -> Pixels:
    channels, images, height, width = source.shape
    found = np.empty((channels, images, (height + 1) // 2, (width + 1) // 2), np.uint8)
    mixed = np.empty(width + 3, np.int16)
    for channel in range(channels):
        for image in range(images):
            plane = source[channel, image]
            for y in range(found.shape[2]):
                a, b = max(2 * y - 1, 0), 2 * y
                c, d = min(2 * y + 1, height - 1), min(2 * y + 2, height - 1)
                for x in range(width):
                    mixed[x + 1] = plane[a, x] + plane[d, x] + 3 * (plane[b, x] + plane[c, x])
                mixed[0], mixed[width + 1], mixed[width + 2] = mixed[1], mixed[width], mixed[width]
                for x in range(found.shape[3]):
                    inner = mixed[2 * x + 1] + mixed[2 * x + 2]
                    found[channel, image, y, x] = (
                        mixed[2 * x] + mixed[2 * x + 3] + 3 * inner + 32
                    ) >> 6
    return found


def refine(source: Pixels, factor: int, height: int, width: int) -> Pixels:
    found = np.empty((*source.shape[:2], height, width), np.uint8)
    cells = source.reshape(len(source), -1, source.shape[3])
    mixes = even_mixes(height, factor), even_mixes(width, factor)
    _refine(cells, *mixes, int(factor).bit_length(), new_held(cells, width), found)
    return found


@kernel
def _refine(
    cells: Pixels, rows: Integers, columns: Integers, bits: int, held: Held, found: Pixels
) -> None:
    """In `cells`, each image lies below the one before. The span is 2^bits."""
    channels, images, height, width = found.shape
    mix, sums = np.empty(3, np.int32), np.empty((channels, width), np.int32)
    half, shift = 1 << 2 * bits - 1, 2 * bits
    for image in range(images):
        top = image * (cells.shape[1] // images)
        for y in range(height):
            mix[0], mix[1], mix[2] = top + rows[y, 0], top + rows[y, 1], rows[y, 2]
            mix_row(cells, mix, columns, 1 << bits, held, sums)
            for channel in range(channels):
                for x in range(width):
                    found[channel, image, y, x] = np.uint32(sums[channel, x] + half) >> shift


@helper
def _block_sums(plane: Pixels, y: int, sums: np.ndarray) -> None:
    top, bottom = plane[2 * y], plane[min(2 * y + 1, len(plane) - 1)]
    for x in range(len(top) // 2):
        sums[x] = top[2 * x] + top[2 * x + 1] + bottom[2 * x] + bottom[2 * x + 1]
    if len(top) % 2:
        sums[-1] = 2 * (top[-1] + bottom[-1])


@helper
def pad_row(row: Pixels, padded: np.ndarray) -> None:
    for x in range(len(row)):
        padded[x + 1] = row[x]
    padded[0] = row[0]
    for x in range(len(row) + 1, len(padded)):
        padded[x] = row[-1]


@helper
def _add_gradient_terms(
    up: np.ndarray, mid: np.ndarray, down: np.ndarray, sums: np.ndarray
) -> None:
    """Three loops, as LLVM will not vectorise one that writes six arrays."""
    width = sums.shape[1]
    for x in range(width):
        sums[0, x] += abs(np.int16(mid[x + 2] - mid[x]))
        sums[1, x] += abs(np.int16(down[x + 1] - up[x + 1]))
    for x in range(width):
        sums[2, x] += abs(np.int16(down[x + 2] - up[x]))
        sums[3, x] += abs(np.int16(down[x] - up[x + 2]))
    for x in range(width):
        sums[4, x] += abs(np.int16(4 * mid[x + 1] - mid[x] - mid[x + 2] - up[x + 1] - down[x + 1]))
        sums[5, x] += mid[x + 1]


@helper
def _floor(value: int, divisor: int) -> int:
    """`value // divisor` below 2^20. Floats divide in vectors, and the half keeps them exact."""
    top, bottom = np.float32(np.int32(value)), np.float32(np.int32(divisor))
    return int(np.int32(np.floor((top + np.float32(0.5)) / bottom)))


@helper
def share(part: int, rest: int) -> int:
    limited = int(min(np.int32(part), np.int32(SHARE_LIMIT)))
    return _floor(255 * limited, limited + rest + 1)


@helper
def _byte(value: int) -> int:
    return int(min(max(np.int32(value), np.int32(0)), np.int32(255)))
