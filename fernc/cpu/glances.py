"""The glance, as `model.glances` defines."""

import numpy as np
from numpy import uint32
from numpy.typing import NDArray

from fernc.cpu.kernels import helper, kernel
from fernc.model.glances import GLANCE_STRIDES, LARGEST_GLANCE_STRIDE, LUMAS_PER_TEXEL
from fernc.portable.detection.glances import glance_spacing
from fernc_runtime.bundle import Pixels


def glance(stride: int, model: object, image: Pixels) -> Pixels:
    """It is the same for every model."""
    height, width = image.shape[:2]
    texels = np.empty((-(-height // stride), -(-width // (LUMAS_PER_TEXEL * stride)), 4), np.uint8)
    if stride == LARGEST_GLANCE_STRIDE:
        image = thinned(image, glance_spacing(width, height))
    _glance(np.ascontiguousarray(image).reshape(len(image), -1), stride, texels)
    return texels


def thinned(image: Pixels, spacing: int) -> Pixels:
    """It ends with the frame's own edge, so that repeating its edge is the same."""
    if spacing > 1:
        for axis in range(2):
            steps = np.arange(-(-image.shape[axis] // spacing) + 1)
            image = image.take(spacing * steps + (spacing - steps % 2) // 2, axis, mode="clip")
    return image


def glance_test(image: Pixels, result: Pixels) -> Pixels:
    """What replaces the result."""
    replaced = np.empty_like(result)
    for place, stride in enumerate(GLANCE_STRIDES):
        own = replaced[:, place :: len(GLANCE_STRIDES)]
        rows = glance(stride, None, image).take(np.arange(len(own)), axis=0, mode="clip")
        own[:] = rows.take(np.arange(own.shape[1]), axis=1, mode="clip")
    return replaced


@kernel
def _glance(rows: Pixels, stride: int, texels: Pixels) -> None:
    sums = np.empty(3 * LUMAS_PER_TEXEL * stride * texels.shape[1], np.uint16)
    height, length = len(rows), min(rows.shape[1], len(sums))
    pairs, fours = np.empty(len(sums) // 2, np.uint16), np.empty(len(sums) // 4, np.uint16)
    blocks, shift = fours if stride > 2 else pairs if stride > 1 else sums, stride // 2 * 2
    for y in range(len(texels)):
        sums[:] = 0
        for down in range(stride):
            row = rows[min(stride * y + down, height - 1)]
            for i in range(length):
                sums[i] += row[i]
        for i in range(length, len(sums)):
            sums[i] = sums[i - 3]
        if stride > 1:
            _add_neighbours(sums, pairs)
        if stride > 2:
            _add_neighbours(pairs, fours)
        line, colours = texels[y].reshape(-1), blocks[2 * (y % 2) :]
        for x in range(texels.shape[1]):
            for place in range(LUMAS_PER_TEXEL):
                at = 9 * x + 3 * place
                luma = blocks[at] + 2 * blocks[at + 1] + blocks[at + 2] + (2 << shift)
                line[4 * x + place] = luma >> (shift + 2)
            colour = uint32(colours[9 * x] + colours[9 * x + 3] + colours[9 * x + 6])
            line[4 * x + 3] = colour // uint32(LUMAS_PER_TEXEL) >> shift


@helper
def _add_neighbours(pixels: NDArray[np.uint16], halved: NDArray[np.uint16]) -> None:
    for pair in range(len(halved) // 3):
        for channel in range(3):
            halved[3 * pair + channel] = pixels[6 * pair + channel] + pixels[6 * pair + 3 + channel]
