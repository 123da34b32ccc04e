"""Keypoints as users give them: OpenCV's objects, arrays or `.npy` files."""

import math
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from fernc.errors import FerncError, located
from fernc.files import PathName
from fernc.model.descriptor import SLOT_BYTES
from fernc.reference.keypoint_lists import encode_keypoints, first_unusable
from fernc_runtime.bundle import Pixels

GivenKeypoints = Sequence[cv2.KeyPoint] | ArrayLike | PathName
Rows = NDArray[np.float32]

MAX_KEYPOINTS = 2**20
# ORB's size is the side of a window. SIFT's, AKAZE's and FAST's is that of a blob within it.
BLOB_SCALE = 9.0
# ORB's sizes start at 31, and most of the others' are under 10.
_LEAST_WINDOW = 20
_FIELDS = "x, y, size and angle"


def as_rows(keypoints: GivenKeypoints) -> Rows:
    """Rows of x, y, size and angle, all finite."""
    if isinstance(keypoints, str | PathLike):
        with located(keypoints):
            return _checked(_read(Path(keypoints)))
    if objects := _objects_in(keypoints):
        rows = np.empty((len(objects), 4), np.float32)
        rows[:, :2] = cv2.KeyPoint.convert(objects)
        rows[:, 2], rows[:, 3] = [k.size for k in objects], [k.angle for k in objects]
        return _checked(rows)
    return _checked(keypoints)


def scale_for(keypoints: GivenKeypoints, rows: Rows) -> float:
    """What turns these keypoints' sizes into windows, told from the detector's traces in them."""
    # Blur leaves few small blobs, but some. A stray or two among ORB's keypoints must not count.
    small = np.count_nonzero((rows[:, 2] > 0) & (rows[:, 2] < _LEAST_WINDOW))
    has_blobs = small > min(len(rows) / 2, max(8, len(rows) / 50))
    objects = _objects_in(keypoints)
    is_marked = len(objects) > 0 and all(_is_marked_as_blob(objects[end]) for end in (0, -1))
    return BLOB_SCALE if has_blobs or is_marked else 1.0


def records_of(rows: Rows, scale: float = 1.0) -> Pixels:
    records = np.empty((len(rows), SLOT_BYTES), np.uint8)
    encode_keypoints(rows.reshape(-1), 0, len(rows), scale, records.reshape(-1))
    return records


def _objects_in(keypoints: GivenKeypoints) -> Sequence[cv2.KeyPoint]:
    """Empty unless they are OpenCV's."""
    listed: Any = keypoints if isinstance(keypoints, list | tuple | np.ndarray) else []
    first = listed[0] if getattr(listed, "ndim", 1) and len(listed) else None
    return list(listed) if isinstance(first, cv2.KeyPoint) else []


def _is_marked_as_blob(keypoint: cv2.KeyPoint) -> bool:
    """SIFT packs its layer above the octave, and AKAZE's class is the level that gives its size."""
    level = keypoint.class_id
    is_akaze = 0 <= level < 64 and math.isclose(keypoint.size, 4.8 * 2 ** (level / 4), rel_tol=1e-4)
    return keypoint.octave > 255 or is_akaze


def _read(path: Path) -> np.ndarray:
    try:
        return np.asarray(np.lib.format.open_memmap(path, "r"))
    except ValueError as error:
        raise FerncError(f"is not a .npy file of numbers: {error}") from None


def _checked(given: object) -> Rows:
    try:
        array = np.asarray(given)
    except ValueError:
        raise FerncError(f"the keypoints' rows differ in length, expected {_FIELDS}") from None
    if array.shape == (0,):
        array = np.empty((0, 4))
    if array.shape[1:] != (4,) or array.dtype.kind not in "fiu":
        raise FerncError(
            f"found keypoints of {array.dtype} with shape {array.shape}, "
            f"expected numbers with shape (count, 4): {_FIELDS}"
        )
    if len(array) > MAX_KEYPOINTS:
        raise FerncError(f"found {len(array):,} keypoints, and the limit is {MAX_KEYPOINTS:,}")
    with np.errstate(over="ignore"):
        rows = np.array(array, np.float32, order="C")
    if (row := first_unusable(rows.reshape(-1), len(rows))) >= 0:
        raise FerncError(f"keypoint {row}: found {rows[row].tolist()}, expected a finite {_FIELDS}")
    return rows
