"""Bilinear interpolation, a row at a time.

A mix is two cells along one axis, and the second one's weight, which is a part of some `span`.
Reading the cells is the slow part, so a cell's channels travel as the four 16-bit lanes of a word.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fernc.cpu.kernels import helper
from fernc.model.checks import Integers
from fernc_runtime.bundle import Pixels

LANES = 4

Words = NDArray[np.uint64]


class Held(NamedTuple):
    """An even and an odd row of cells that have been mixed across, and room for mixing another."""

    wide: NDArray[np.uint16]
    which: Integers
    words: Words
    mixed: Words


@lru_cache(256)
def even_mixes(count: int, factor: int) -> Integers:
    """For `count` cells that are `factor` times as fine. The span is 2 * factor."""
    cell, weight = np.divmod(2 * np.arange(count) + 1 - factor, 2 * factor)
    pair = np.clip([cell, cell + 1], 0, (count - 1) // factor)
    return np.column_stack([*pair, weight]).astype(np.int32)


def new_held(cells: Pixels, width: int) -> Held:
    words, mixed = np.empty(cells.shape[2], np.uint64), np.empty(width, np.uint64)
    return Held(np.empty((2, len(cells), width), np.uint16), np.full(2, -1, np.int32), words, mixed)


@helper
def mix_row(
    cells: Pixels, mix: Integers, columns: Integers, span: int, held: Held, found: Integers
) -> None:
    """One row of every channel, multiplied by the square of `span`."""
    wide, which = held.wide, held.which
    for end in range(2):
        y = mix[end]
        if which[y % 2] != y:
            which[y % 2] = y
            _widen(cells, y, columns, span, held)
    upper, lower = np.uint16(span - mix[2]), np.uint16(mix[2])
    for channel in range(len(cells)):
        above, below, row = wide[mix[0] % 2, channel], wide[mix[1] % 2, channel], found[channel]
        for x in range(len(row)):
            row[x] = above[x] * upper + below[x] * lower


@helper
def mix_across(cells: Words, columns: Integers, span: int, mixed: Words) -> None:
    for x in range(len(mixed)):
        left, right = cells[np.uint32(columns[x, 0])], cells[np.uint32(columns[x, 1])]
        mixed[x] = span * left + columns[x, 2] * (right - left)


@helper
def _widen(cells: Pixels, y: int, columns: Integers, span: int, held: Held) -> None:
    wide, words, mixed = held.wide[y % 2], held.words, held.mixed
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
