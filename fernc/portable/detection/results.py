"""Reads the numbers in the lists that the GPU writes."""

import math

from fernc.model.corners import FULL_SIZE_SIDE, SLOTS, UNIT
from fernc.model.keypoints import KEYPOINT_BYTES
from fernc.portable.keypoints import KEYPOINT_FIELDS, RADIANS_PER_DEGREE
from fernc.portable.subset import Bytes, Singles

# The most numbers that `decode_keypoints` writes.
KEYPOINTS_SIZE = KEYPOINT_FIELDS * SLOTS

# Where each part lies among a keypoint's bytes, after its x and y.
COSINE_AT = 4
SINE_AT = 5
LEVEL_AT = 6
# The side of the detector's patch at level 0, as ORB would give it.
_DETECTED_SIZE = 31.0


def word_at(listed: Bytes, at: int) -> int:
    """A number of 16 bits, whose high byte is first."""
    return int(256 * listed[at] + listed[at + 1])


def triple_at(listed: Bytes, at: int) -> int:
    """Likewise, of 24 bits."""
    return int(256 * word_at(listed, at) + listed[at + 2])


def power_of_two(exponent: int) -> float:
    """For exponents up to 63, which no one shift reaches."""
    root = float(1 << (exponent >> 2))
    return root * root * root * root * (1 << (exponent & 3))


def search_stride(width: int, height: int, has_pictures: bool) -> int:
    """How many of the frame's pixels a pixel of level 0 spans. Large frames are reduced."""
    if not has_pictures or max(width, height) <= FULL_SIZE_SIDE:
        return 1
    return 2 * ((max(width, height) - 1) // (2 * FULL_SIZE_SIDE) + 1)


def frame_place(listed: Bytes, at: int, stride: float) -> float:
    """An x or y in the frame's pixels, from one in sixteenths of a level's."""
    return (word_at(listed, at) / 16.0 + 0.5) * stride - 0.5


def decode_keypoints(listed: Bytes, first_stride: int, keypoints: Singles) -> int:
    """Writes the keypoints that the routine `keypoints` listed, and returns how many there are."""
    count = 0
    for slot in range(SLOTS):
        at = KEYPOINT_BYTES * slot
        if word_at(listed, at) == 0:
            continue
        stride = first_stride * power_of_two(listed[at + LEVEL_AT])
        sine = float(listed[at + SINE_AT] - UNIT)
        cosine = float(listed[at + COSINE_AT] - UNIT)
        turn = math.atan2(sine, cosine)
        if turn < 0.0:
            turn += 360.0 * RADIANS_PER_DEGREE
        first = KEYPOINT_FIELDS * count
        keypoints[first] = frame_place(listed, at, stride)
        keypoints[first + 1] = frame_place(listed, at + 2, stride)
        keypoints[first + 2] = _DETECTED_SIZE * stride
        keypoints[first + 3] = turn / RADIANS_PER_DEGREE
        count += 1
    return count
