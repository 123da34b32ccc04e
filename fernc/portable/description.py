"""From an app's keypoints to a describer's table, in batches, and from its result to rows."""

import math

from fernc.model.descriptor import MAX_SIZE, MIDDLE, MIN_SIZE, SLOT_BYTES
from fernc.model.descriptor import SLOTS as BATCH_SLOTS
from fernc.portable.keypoints import KEYPOINT_FIELDS, RADIANS_PER_DEGREE
from fernc.portable.subset import Bytes, Singles

TABLE_SIZE = SLOT_BYTES * BATCH_SLOTS
# ORB's size is the side of a window. SIFT's, AKAZE's and FAST's is that of a blob within it.
BLOB_SCALE = 9.0
# ORB's sizes start at 31, and most of the others' are under 10.
LEAST_WINDOW = 20.0
# In place of a scale, this lets each keypoint's own size say whether it is a blob's.
SCALE_BY_SIZE = 0.0

_LAST_PLACE = 65535.0
_NO_ANGLE = -1.0
# A cosine of 60 degrees lands on a tie, which its last bit, and so the platform, must not decide.
_OVER_HALF = 0.500001


def is_scale(scale: float) -> bool:
    """Whether an app may give this as what turns a size into a window's side."""
    return math.isfinite(scale) and scale > 0.0


def first_unusable(keypoints: Singles, count: int) -> int:
    """The first keypoint that holds a NaN or an infinity, or -1."""
    for at in range(KEYPOINT_FIELDS * count):
        if not math.isfinite(keypoints[at]):
            return at // KEYPOINT_FIELDS
    return -1


def reserved_rows(count: int) -> int:
    """The rows to keep room for: whole batches, since the count changes with each frame."""
    return (max(count - 1, 0) // BATCH_SLOTS + 1) * BATCH_SLOTS


def encode_batch(keypoints: Singles, first: int, count: int, scale: float, table: Bytes) -> int:
    """Fills the table from keypoint `first` of `count` on, and returns how many it took."""
    batch = min(count - first, BATCH_SLOTS)
    encode_keypoints(keypoints, first, batch, scale, table)
    for at in range(SLOT_BYTES * batch, TABLE_SIZE):
        table[at] = 0
    return batch


def encode_keypoints(
    keypoints: Singles, first: int, count: int, scale: float, slots: Bytes
) -> None:
    """Writes `count` keypoints from `first` on, with their sizes times `scale`."""
    for index in range(count):
        at = KEYPOINT_FIELDS * (first + index)
        slot = SLOT_BYTES * index
        # Places and sizes are in quarters of a pixel.
        for axis in range(2):
            place = min(max(4.0 * float(keypoints[at + axis]), 0.0), _LAST_PLACE)
            _put_word(slots, slot + 2 * axis, place)
        side = _window_side(float(keypoints[at + 2]), scale)
        size = 4.0 * min(max(side, float(MIN_SIZE)), float(MAX_SIZE))
        degrees = float(keypoints[at + 3])
        angle = 0.0 if degrees == _NO_ANGLE else RADIANS_PER_DEGREE * degrees
        _put_word(slots, slot + 4, 32768.0 + size * math.cos(angle))
        _put_word(slots, slot + 6, 32768.0 + size * math.sin(angle))
        _put_word(slots, slot + 8, size)
        _put_word(slots, slot + 10, 0.0)


def decode_floats(result: Bytes, count: int, floats: Singles, first: int) -> None:
    """Writes the floats that `count` bytes of a result stand for, from `first` on."""
    for at in range(count):
        floats[first + at] = float(result[at] - MIDDLE) / MIDDLE


def _window_side(size: float, scale: float) -> float:
    if scale != SCALE_BY_SIZE:
        return scale * size
    return BLOB_SCALE * size if size < LEAST_WINDOW else size


def _put_word(slots: Bytes, at: int, value: float) -> None:
    """Rounds to 16 bits, and writes the high byte first."""
    whole = int(value + _OVER_HALF)
    slots[at] = whole // 256
    slots[at + 1] = whole % 256
