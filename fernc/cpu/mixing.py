"""Bilinear interpolation, a row at a time.

A mix is two cells along one axis, and the second one's weight, which is a part of some `span`.
Reading the cells is the slow part, so a cell's channels travel as the four 16-bit lanes of a word.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fernc.cpu.kernels import kernel
from fernc.model.checks import Integers
from fernc_runtime.bundle import Pixels

LANES = 4

Words = NDArray[np.uint64]
# Two rows of cells, an even and an odd one, that have been mixed across; and which rows they are.
Held = tuple[NDArray[np.uint16], Integers]


@lru_cache(256)
def even_mixes(count: int, factor: int) -> Integers:
    """For `count` cells that are `factor` times as fine. The span is 2 * factor."""
    cell, weight = np.divmod(2 * np.arange(count) + 1 - factor, 2 * factor)
    pair = np.clip([cell, cell + 1], 0, (count - 1) // factor)
    return np.column_stack([*pair, weight]).astype(np.int32)


@kernel
def new_held(channels: int, width: int) -> Held:
    return np.empty((2, channels, width), np.uint16), np.full(2, -1, np.int32)


@kernel
def mix_row(
    cells: Pixels, mix: Integers, columns: Integers, span: int, held: Held, found: Integers
) -> None:
    """One row of every channel, multiplied by the square of `span`."""
    wide, which = held
    for y in mix[:2]:
        if which[y % 2] != y:
            which[y % 2] = y
            _widen(cells, y, columns, span, wide[y % 2])
    upper, lower = np.uint16(span - mix[2]), np.uint16(mix[2])
    for channel in range(len(cells)):
        above, below, row = wide[mix[0] % 2, channel], wide[mix[1] % 2, channel], found[channel]
        for x in range(len(row)):
            row[x] = above[x] * upper + below[x] * lower


@kernel
def mix_across(cells: Words, columns: Integers, span: int, mixed: Words) -> None:
    for x in range(len(mixed)):
        left, right = cells[np.uint32(columns[x, 0])], cells[np.uint32(columns[x, 1])]
        mixed[x] = span * left + columns[x, 2] * (right - left)


@kernel
def _widen(cells: Pixels, y: int, columns: Integers, span: int, wide: NDArray[np.uint16]) -> None:
    words, mixed = np.empty(cells.shape[2], np.uint64), np.empty(len(columns), np.uint64)
    for first in range(0, len(cells), LANES):
        lanes = min(LANES, len(cells) - first)
        words[:] = 0
        for lane in range(lanes):
            row = cells[first + lane, y]
            for x in range(len(words)):
                words[x] |= row[x] << 16 * lane
        mix_across(words, columns, span, mixed)
        for lane in range(lanes):
            line = wide[first + lane]
            for x in range(len(mixed)):
                line[x] = mixed[x] >> 16 * lane
