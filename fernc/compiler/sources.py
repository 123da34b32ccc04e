"""What a value can read: fields, tables and pages. They hold whole numbers of any size."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fernc.compiler.ranges import Range
from fernc_runtime.manifest import Grid


@dataclass(frozen=True, eq=False)
class Field:
    """Some numbers, its lanes, for every cell of a grid."""

    name: str
    grid: Grid
    ranges: tuple[Range, ...]


@dataclass(frozen=True, eq=False)
class Table:
    """Constants of shape (entries, lanes), read by an index."""

    name: str
    values: np.ndarray

    @property
    def ranges(self) -> tuple[Range, ...]:
        return tuple(map(Range, self.values.min(axis=0).tolist(), self.values.max(axis=0).tolist()))


@dataclass(frozen=True, eq=False)
class Page:
    """Constants of shape (rows, columns, lanes), at most 32 bits a cell. Apps may replace them."""

    name: str
    values: np.ndarray

    @property
    def ranges(self) -> tuple[Range, ...]:
        limits = np.iinfo(self.values.dtype)
        return (Range(limits.min, limits.max),) * len(self.values[0, 0])


Source = Field | Table | Page


class Tap(NamedTuple):
    """Counts in the field's cells, from the first of those that lie under the cell being computed.

    On a coarser field it may be a half, which moves this cell's centre before the cell is chosen.
    """

    field: Field
    dx: float = 0
    dy: float = 0


def cells_per_cell(reader: Grid, read: Grid) -> tuple[float, float]:
    """How many cells of `read` lie under one of `reader`, across and down."""
    across, down = (
        (own.stride or 1) / (other.stride or 1)
        for own, other in zip(reader.sides, read.sides, strict=True)
    )
    return across, down
