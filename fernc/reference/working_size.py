"""Frames at a model's working size, which `model.working_size` defines."""

from collections.abc import Sequence

import numpy as np

from fernc.model.working_size import PARTS_OF_A_CELL, fixed_one, reducing_factors, reductions
from fernc.reference.grids import Numbers, at, cells, mixed
from fernc_runtime.bundle import Pixels
from fernc_runtime.manifest import Grid


def working_image(frame: Pixels, working_size: int) -> Numbers:
    image = frame.astype(np.int64)
    for factor in reducing_factors(reductions(max(frame.shape[:2]), working_size)):
        x, y = cells(image, factor)
        block = (at(image, factor * x + i, factor * y + j) for i, j in np.ndindex(factor, factor))
        image = (np.sum(list(block), axis=0) + factor**2 // 2) // factor**2

    def cells_and_weights(n: int, m: int) -> tuple[Numbers, Numbers]:
        one = fixed_one(2 * working_size)
        first, weight = np.divmod(_places(n, m, one), PARTS_OF_A_CELL)
        return first, 16 + (weight - 16) * one // max(_step(n, m, one), one)

    size = Grid.every(1, scaled_to=working_size).size(frame.shape[1::-1])
    (left, across), (top, down) = map(cells_and_weights, size, image.shape[1::-1])
    return (mixed(image, left, top[:, None], across, down[:, None], PARTS_OF_A_CELL) + 512) // 1024


def at_frame_size(scores: Numbers, stride: int, frame: Sequence[int], working_size: int) -> Numbers:
    """With weights that add up to 1024."""
    (left, across), (top, down) = (
        np.divmod(_places(n, m, fixed_one(working_size), stride), PARTS_OF_A_CELL)
        for n, m in zip(frame, Grid.every(1, scaled_to=working_size).size(frame), strict=True)
    )
    return mixed(scores, left, top[:, None], across, down[:, None], PARTS_OF_A_CELL)


def _step(n: int, m: int, one: int) -> int:
    return (m * one + n // 2) // n


def _places(n: int, m: int, one: int, stride: int = 1) -> Numbers:
    return (m * one + (2 * np.arange(n) + 1 - n) * _step(n, m, one)) // (one * stride // 16) - 16
