"""Marks places on a copy of a photo, for people."""

from collections.abc import Sequence

import cv2
import numpy as np

from fernc_runtime.bundle import Pixels

_SUBPIXEL_BITS = 2


def with_points(photo: Pixels, points: np.ndarray, colour: Sequence[int] = (0, 255, 120)) -> Pixels:
    picture, radius = photo.copy(), max(2, max(photo.shape) // 400) << _SUBPIXEL_BITS
    for centre in _fixed(points).tolist():
        cv2.circle(picture, centre, radius, colour, cv2.FILLED, cv2.LINE_AA, _SUBPIXEL_BITS)
    return picture


def with_ring(photo: Pixels, centre: np.ndarray, colour: Sequence[int]) -> Pixels:
    """Large enough to be found in a thumbnail."""
    picture, unit = photo.copy(), max(1, max(photo.shape) // 128)
    place, radius = _fixed(centre).tolist(), 6 * unit << _SUBPIXEL_BITS
    cv2.circle(picture, place, radius, colour, unit, cv2.LINE_AA, _SUBPIXEL_BITS)
    return picture


def with_outline(photo: Pixels, corners: np.ndarray, colour: Sequence[int]) -> Pixels:
    picture, thickness = photo.copy(), max(2, max(photo.shape) // 300)
    cv2.polylines(picture, [_fixed(corners)], True, colour, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)
    return picture


def _fixed(points: np.ndarray) -> np.ndarray:
    return np.asarray(np.rint(points.clip(-1e6, 1e6) * 2**_SUBPIXEL_BITS), np.int32)
