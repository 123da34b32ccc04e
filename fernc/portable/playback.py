"""What every player works out for itself, apart from its GL calls.

Each function follows the runtime's own `Texture`, `holds` or `Parameters`. A `layout` is a
texture's numbers as they lie in a pack, `conditions` are a draw's, and `values` has one number for
each of the pack's parameters. A frame's sides are at most 16384, so everything fits 32 bits.
"""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Bytes = NDArray[np.uint8]

# A layout has its width's side, its height's side, its layers, and whether it persists.
_SIDE_FIXED = 0
_SIDE_STRIDE = 1
_SIDE_SCALED_TO = 2
_SIDE_FIELDS = 3
LAYOUT_LAYERS = 2 * _SIDE_FIELDS
LAYOUT_FIELDS = LAYOUT_LAYERS + 2

# A condition has a parameter's place, and the least and the most that its value may be.
CONDITION_FIELDS = 3

# `last_frame` is the width and height of the frame that the next may continue, or else zeros.
LAST_FRAME_FIELDS = 2
# In place of a parameter that the pack does not have.
NO_PARAMETER = -1

_HEAVIEST_WEIGHT = 255


def layer_width(layout: Ints, frame_width: int, frame_height: int) -> int:
    """A texture's width for this frame."""
    return _side_cells(layout, 0, frame_width, frame_height)


def layer_height(layout: Ints, frame_width: int, frame_height: int) -> int:
    """The height of one of a texture's layers."""
    return _side_cells(layout, 1, frame_width, frame_height)


def whole_height(layout: Ints, frame_width: int, frame_height: int) -> int:
    """The height of all of a texture's layers."""
    return int(layout[LAYOUT_LAYERS]) * layer_height(layout, frame_width, frame_height)


def longest_side(layout: Ints, frame_width: int, frame_height: int) -> int:
    """The texture size that a device must allow for it."""
    width = layer_width(layout, frame_width, frame_height)
    height = whole_height(layout, frame_width, frame_height)
    if width > height:
        return width
    return height


def layout_is_sound(layout: Ints, texel_bytes: int) -> bool:
    """Whether a texture with layers has a size, and a table's texels are of its fixed size."""
    width = layer_width(layout, 1, 1)
    height = whole_height(layout, 1, 1)
    if texel_bytes == 0:
        return int(layout[LAYOUT_LAYERS]) == 0 or (width > 0 and height > 0)
    is_fixed = _side_is_fixed(layout, 0) and _side_is_fixed(layout, 1)
    return is_fixed and 4.0 * width * height == texel_bytes


def conditions_hold(conditions: Ints, count: int, values: Ints) -> bool:
    """Whether a draw with `count` conditions is made."""
    for index in range(count):
        at = CONDITION_FIELDS * index
        value = values[conditions[at]]
        if value < conditions[at + 1] or value > conditions[at + 2]:
            return False
    return True


def restart_frames(last_frame: Ints) -> None:
    """The next frame does not continue the last one."""
    last_frame[0] = 0
    last_frame[1] = 0


def set_parameter(values: Ints, last_frame: Ints, parameter: int, value: int) -> None:
    """Frames restart if the value goes to or from 0. With NO_PARAMETER, nothing happens."""
    if parameter == NO_PARAMETER:
        return
    if value != values[parameter] and (value == 0 or values[parameter] == 0):
        restart_frames(last_frame)
    values[parameter] = value


def begin_frame(
    values: Ints, last_frame: Ints, continues: int, long_side: int, width: int, height: int
) -> None:
    """Sets the player's own parameters, whose places are given, before the routine `frame`."""
    if long_side != NO_PARAMETER:
        values[long_side] = max(width, height)
    if continues != NO_PARAMETER:
        values[continues] = 0
        if width == last_frame[0] and height == last_frame[1]:
            values[continues] = 1
    last_frame[0] = width
    last_frame[1] = height


def smoothing_weight(amount: float) -> int:
    """The value of the parameter `smoothing`, for an amount from 0 to 1."""
    weight = int(256.0 * amount + 0.5)
    if weight > _HEAVIEST_WEIGHT:
        return _HEAVIEST_WEIGHT
    return weight


def quarter_turns(rotation: int) -> int:
    """How many clockwise turns make a rotation of 0, 90, 180 or 270. For any other, -1."""
    for turns in range(4):
        if rotation == 90 * turns:
            return turns
    return -1


def turned_side(side: int, other_side: int, turns: int) -> int:
    """What a picture's width or height becomes."""
    if turns % 2 == 0:
        return side
    return other_side


def copy_first_channel(rgba: Bytes, pixels: int, into: Bytes) -> None:
    """That channel is a result's label, and a matte's coverage."""
    for at in range(pixels):
        into[at] = rgba[4 * at]


def tile_golden(
    golden: Bytes, golden_width: int, golden_height: int, frame: Bytes, width: int, height: int
) -> None:
    """Fills an RGB frame that is to be timed. A stretched picture would flatter the GPU's cache."""
    golden_row = 3 * golden_width
    for y in range(height):
        start = golden_row * (y % golden_height)
        for at in range(3 * width):
            frame[3 * width * y + at] = golden[start + at % golden_row]


def _side_cells(layout: Ints, axis: int, frame_width: int, frame_height: int) -> int:
    side = _SIDE_FIELDS * axis
    cells = int(layout[side + _SIDE_FIXED])
    stride = int(layout[side + _SIDE_STRIDE])
    pixels = turned_side(frame_width, frame_height, axis)
    scaled_to = int(layout[side + _SIDE_SCALED_TO])
    long_side = max(frame_width, frame_height)
    if scaled_to > 0 and long_side > 0:
        pixels = max(1, (pixels * scaled_to + long_side // 2) // long_side)
    if stride > 0:
        cells += (pixels + stride - 1) // stride
    return cells


def _side_is_fixed(layout: Ints, axis: int) -> bool:
    return int(layout[_SIDE_FIELDS * axis + _SIDE_STRIDE]) == 0
