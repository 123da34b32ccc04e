"""The glance, which `model.glances` defines."""

import numpy as np

from fernc.model.glances import (
    GLANCE_STRIDES,
    LARGEST_GLANCE_STRIDE,
    LUMAS_PER_TEXEL,
    UNTHINNED_SIDE,
)
from fernc.reference.grids import Numbers, at, cells
from fernc_runtime.bundle import Pixels


def glance(stride: int, model: object, image: Pixels) -> Pixels:
    """It is the same for every model."""
    x, y = cells(image, LUMAS_PER_TEXEL * stride)[0], cells(image, stride)[1]
    spacing = -(-max(image.shape[:2]) // UNTHINNED_SIDE) if stride == LARGEST_GLANCE_STRIDE else 1
    area = stride**2
    blocks = [
        block_sums(image, LUMAS_PER_TEXEL * x + i, y, stride, spacing)
        for i in range(LUMAS_PER_TEXEL)
    ]
    lumas = [(block @ (1, 2, 1) + 2 * area) // (4 * area) for block in blocks]
    red, _, blue = np.moveaxis(np.sum(blocks, axis=0) // (LUMAS_PER_TEXEL * area), -1, 0)
    return np.dstack([*lumas, np.where(y % 2, blue, red)]).astype(np.uint8)


def block_sums(image: Pixels, x: Numbers, y: Numbers, side: int, spacing: int) -> Numbers:
    """The colours' sums in these blocks of the thinned frame."""

    def thinned(i: Numbers) -> Numbers:
        return spacing * i + (spacing - i % 2) // 2

    pixels, steps = image.astype(np.int64), np.ndindex(side, side)
    block = [at(pixels, thinned(side * x + i), thinned(side * y + j)) for i, j in steps]
    return np.asarray(np.sum(block, axis=0))


def glance_test(image: Pixels, result: Pixels) -> Pixels:
    """What replaces the result."""
    (x, y), count = cells(result), len(GLANCE_STRIDES)
    glances = [glance(stride, None, image).astype(np.int64) for stride in GLANCE_STRIDES]
    texels = [at(each, x // count, y) for each in glances]
    return np.asarray(np.choose(x[..., None] % count, texels), np.uint8)
