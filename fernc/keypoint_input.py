"""Keypoints as users give them: OpenCV's objects, arrays or `.npy` files."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from fernc.errors import FerncError, located
from fernc.files import PathName
from fernc.model.descriptor import SLOT_BYTES
from fernc.reference.keypoint_lists import encode_keypoints, first_unusable
from fernc_runtime.bundle import Pixels

Keypoints = Sequence[cv2.KeyPoint] | ArrayLike | PathName
Rows = NDArray[np.float32]

MAX_KEYPOINTS = 2**20
# ORB's size is the side of a window. SIFT's, AKAZE's and FAST's is that of a blob within it.
BLOB_SCALE = 6.0
# ORB's sizes start at 31, and most of the others' are under 10.
_LEAST_WINDOW = 20
_FIELDS = "x, y, size and angle"


def as_rows(keypoints: Keypoints) -> Rows:
    """Rows of x, y, size and angle, all finite."""
    if isinstance(keypoints, str | PathLike):
        with located(keypoints):
            return _checked(_read(Path(keypoints)))
    if _are_opencv_s(keypoints):
        objects: Sequence[cv2.KeyPoint] = keypoints  # type: ignore[assignment]
        rows = np.empty((len(objects), 4), np.float32)
        rows[:, :2] = cv2.KeyPoint.convert(objects)
        rows[:, 2], rows[:, 3] = [k.size for k in objects], [k.angle for k in objects]
        return _checked(rows)
    return _checked(keypoints)


def scale_for(keypoints: Keypoints, rows: Rows) -> float:
    """What turns these keypoints' sizes into windows, told from the detector's traces in them."""
    if not len(rows):
        return 1.0
    first = keypoints[0] if _are_opencv_s(keypoints) else None  # type: ignore[index]
    # SIFT packs its layer above the octave, and so is known however large its keypoints are.
    is_sift = isinstance(first, cv2.KeyPoint) and first.octave > 255
    mostly_small = 2 * np.count_nonzero((rows[:, 2] > 0) & (rows[:, 2] < _LEAST_WINDOW)) > len(rows)
    return BLOB_SCALE if is_sift or mostly_small else 1.0


def records_of(rows: Rows, scale: float = 1.0) -> Pixels:
    records = np.empty((len(rows), SLOT_BYTES), np.uint8)
    encode_keypoints(rows.reshape(-1), 0, len(rows), scale, records.reshape(-1))
    return records


def _are_opencv_s(keypoints: Keypoints) -> bool:
    listed = isinstance(keypoints, list | tuple) and keypoints
    return isinstance(listed, list | tuple) and bool(listed) and isinstance(listed[0], cv2.KeyPoint)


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
