"""The glance is a small copy of the frame, in grey with a little colour, that the GPU writes."""

from typing import Annotated

from fernc.model.glances import GLANCE_SIDE, LARGEST_GLANCE_STRIDE, LUMAS_PER_TEXEL, UNTHINNED_SIDE
from fernc.portable.detection.pyramids import Pyramid, fill_pyramid, lay_out_pyramid
from fernc.portable.subset import Bytes, Record

# A pyramid is a third larger than its first level, and a little more where sides round up.
_LUMA_BYTES = GLANCE_SIDE * GLANCE_SIDE * 3 // 2
_COLOUR_COLUMNS = GLANCE_SIDE // LUMAS_PER_TEXEL + 1
_COLOUR_BYTES = _COLOUR_COLUMNS * GLANCE_SIDE


class Glance(Record):
    # How many of the frame's pixels one of its own spans.
    stride: int
    pyramid: Pyramid
    lumas: Annotated[Bytes, _LUMA_BYTES]
    # One for each texel: red in even rows, and blue in odd ones.
    colours: Annotated[Bytes, _COLOUR_BYTES]


def glance_stride(width: int, height: int) -> int:
    """A frame of this size is read from the output `glance1`, `glance2` or `glance4`."""
    for halvings in range(2):
        if max(width, height) <= GLANCE_SIDE << halvings:
            return 1 << halvings
    return LARGEST_GLANCE_STRIDE


def glance_spacing(width: int, height: int) -> int:
    """A very large frame is thinned by this much before its glance is taken."""
    return (max(width, height) - 1) // UNTHINNED_SIDE + 1


def take_glance(glance: Glance, texels: Bytes, width: int, height: int) -> None:
    """Unpacks the output that `glance_stride` chooses for a frame of this size."""
    row_bytes = 4 * ((width - 1) // (LUMAS_PER_TEXEL * glance_stride(width, height)) + 1)
    glance.stride = glance_stride(width, height) * glance_spacing(width, height)
    columns = (width - 1) // glance.stride + 1
    rows = (height - 1) // glance.stride + 1
    lay_out_pyramid(glance.pyramid, 0, columns, rows)

    # A row's last texel may spill into the next row, which is written later.
    lumas = glance.lumas
    colours = glance.colours
    for y in range(rows):
        for x in range((columns - 1) // LUMAS_PER_TEXEL + 1):
            texel = row_bytes * y + 4 * x
            at = columns * y + LUMAS_PER_TEXEL * x
            lumas[at] = texels[texel]
            lumas[at + 1] = texels[texel + 1]
            lumas[at + 2] = texels[texel + 2]
            colours[_COLOUR_COLUMNS * y + x] = texels[texel + 3]
    fill_pyramid(glance.pyramid, lumas)


def glance_colour(glance: Glance, channel: int, column: int, row: int) -> float:
    """How far red (0) or blue (1) lies above the luma, near one of its pixels."""
    level = glance.pyramid.levels[0]
    across = max(level.width // LUMAS_PER_TEXEL - 1, 0)
    x = min(column // LUMAS_PER_TEXEL, across)
    y = 2 * min(row // 2, level.height // 2 - 1) + channel
    luma = 0.0
    for i in range(LUMAS_PER_TEXEL):
        luma += glance.lumas[level.width * y + LUMAS_PER_TEXEL * x + i]
    return glance.colours[_COLOUR_COLUMNS * y + x] - luma / LUMAS_PER_TEXEL
