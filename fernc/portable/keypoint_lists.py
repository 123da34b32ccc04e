"""Between an app's keypoints, as x, y, size and angle, and the bytes of lists on the GPU.

Like `detection`, this is the one source for every player, in the subset of `hosts.portable`.
"""

import math

import numpy as np
from numpy.typing import NDArray

from fernc.cpu.kernels import kernel
from fernc.model.corners import SLOTS as DETECTOR_SLOTS
from fernc.model.corners import UNIT
from fernc.model.descriptor import MAX_SIZE, MIDDLE, MIN_SIZE, SLOT_BYTES
from fernc.model.descriptor import SLOTS as BATCH_SLOTS
from fernc.model.keypoints import KEYPOINT_BYTES

Singles = NDArray[np.float32]
Bytes = NDArray[np.uint8]

KEYPOINT_FIELDS = 4
TABLE_SIZE = SLOT_BYTES * BATCH_SLOTS
# ORB's size is the side of a window. SIFT's, AKAZE's and FAST's is that of a blob within it.
BLOB_SCALE = 9.0
# ORB's sizes start at 31, and most of the others' are under 10.
LEAST_WINDOW = 20.0
# In place of a scale, this lets each keypoint's own size say whether it is a blob's.
SCALE_BY_SIZE = 0.0

_LAST_PLACE = 65535.0
_LARGEST_SINGLE = 3.5e38
_NO_ANGLE = -1.0
_RADIANS_PER_DEGREE = math.pi / 180
# A cosine of 60 degrees lands on a tie, which its last bit, and so the platform, must not decide.
_OVER_HALF = 0.500001
# The side of the detector's patch at level 0, as ORB would give it.
_DETECTED_SIZE = 31.0


@kernel
def first_unusable(keypoints: Singles, count: int) -> int:
    """The first keypoint that holds a NaN or an infinity, or -1."""
    for at in range(KEYPOINT_FIELDS * count):
        if not abs(float(keypoints[at])) < _LARGEST_SINGLE:
            return at // KEYPOINT_FIELDS
    return -1


@kernel
def encode_keypoints(
    keypoints: Singles, first: int, count: int, scale: float, records: Bytes
) -> None:
    """Writes `count` keypoints from `first` on, with their sizes times `scale`."""
    for slot in range(count):
        at = KEYPOINT_FIELDS * (first + slot)
        record = SLOT_BYTES * slot
        for axis in range(2):
            place = min(max(4.0 * float(keypoints[at + axis]), 0.0), _LAST_PLACE)
            _put_word(records, record + 2 * axis, place)
        side = _window_side(float(keypoints[at + 2]), scale)
        size = 4.0 * min(max(side, float(MIN_SIZE)), float(MAX_SIZE))
        angle = _RADIANS_PER_DEGREE * float(keypoints[at + 3])
        if keypoints[at + 3] == _NO_ANGLE:
            angle = 0.0
        _put_word(records, record + 4, 32768.0 + size * math.cos(angle))
        _put_word(records, record + 6, 32768.0 + size * math.sin(angle))
        _put_word(records, record + 8, size)
        _put_word(records, record + 10, 0.0)


@kernel
def decode_floats(rows: Bytes, count: int, floats: Singles, first: int) -> None:
    """Writes the floats that `count` bytes of a result stand for, from `first` on."""
    for at in range(count):
        floats[first + at] = float(rows[at] - MIDDLE) / MIDDLE


@kernel
def decode_keypoints(records: Bytes, keypoints: Singles) -> int:
    """Writes the keypoints in a detector's list, and returns how many there are."""
    count = 0
    for slot in range(DETECTOR_SLOTS):
        record = KEYPOINT_BYTES * slot
        if records[record] + records[record + 1] == 0:
            continue
        at = KEYPOINT_FIELDS * count
        stride = 1.0
        for _ in range(records[record + 6]):
            stride *= 2.0
        for axis in range(2):
            sixteenths = 256 * records[record + 2 * axis] + records[record + 2 * axis + 1]
            keypoints[at + axis] = (sixteenths / 16.0 + 0.5) * stride - 0.5
        turn = math.atan2(float(records[record + 5] - UNIT), float(records[record + 4] - UNIT))
        if turn < 0.0:
            turn += 360.0 * _RADIANS_PER_DEGREE
        keypoints[at + 2] = _DETECTED_SIZE * stride
        keypoints[at + 3] = turn / _RADIANS_PER_DEGREE
        count += 1
    return count


@kernel
def _window_side(size: float, scale: float) -> float:
    if scale != SCALE_BY_SIZE:
        return scale * size
    if size < LEAST_WINDOW:
        return BLOB_SCALE * size
    return size


@kernel
def _put_word(records: Bytes, at: int, value: float) -> None:
    whole = int(value + _OVER_HALF)
    records[at] = whole // 256
    records[at + 1] = whole % 256
