"""Grids of whole numbers, indexed by row, then column, then any channel."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers = NDArray[np.int64]


def at(grid: Numbers, x: ArrayLike, y: ArrayLike) -> Numbers:
    """Reading outside a grid gives its edge."""
    height, width = grid.shape[:2]
    return np.asarray(grid[np.clip(y, 0, height - 1), np.clip(x, 0, width - 1)])


def cells(grid: np.ndarray, stride: int = 1) -> tuple[Numbers, Numbers]:
    """The x and the y of every cell of a grid that is `stride` times as coarse."""
    height, width = grid.shape[:2]
    return np.arange(-(-width // stride))[None, :], np.arange(-(-height // stride))[:, None]


def two_by_two(grid: Numbers) -> Numbers:
    """The four cells under each cell of a grid half as fine, along a new first axis."""
    x, y = cells(grid, 2)
    return np.stack([at(grid, 2 * x + i, 2 * y + j) for j in (0, 1) for i in (0, 1)])


def halved(grid: Numbers) -> Numbers:
    return np.asarray((two_by_two(grid).sum(axis=0) + 2) // 4)


def mixed(
    grid: Numbers, left: Numbers, top: Numbers, across: Numbers, down: Numbers, span: int
) -> Numbers:
    """Four neighbouring cells, of which the right and the lower have these weights of `span`."""

    def mix(first: Numbers, second: Numbers, weight: Numbers) -> Numbers:
        return np.asarray((span - weight[..., None]) * first + weight[..., None] * second)

    upper = mix(at(grid, left, top), at(grid, left + 1, top), across)
    lower = mix(at(grid, left, top + 1), at(grid, left + 1, top + 1), across)
    return mix(upper, lower, down)


def luma(image: np.ndarray) -> Numbers:
    return np.asarray(image @ (1, 2, 1) // 4)


def high_and_low(numbers: Numbers) -> Numbers:
    """Two bytes in place of each number of a list."""
    return np.column_stack([numbers // 256, numbers % 256]).ravel()
