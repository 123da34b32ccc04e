"""Cuts a target out of a photo by its four corners, and shows it head on."""

from pathlib import Path
from typing import Annotated

import cv2
import msgspec
import numpy as np
from PIL.ExifTags import IFD, Base

from fernc.base.errors import FerncError
from fernc.photos.images import as_artwork, opened, shrunk
from fernc_runtime.bundle import Pixels

_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
_Corner = tuple[_Share, _Share]
_Length = Annotated[float, msgspec.Meta(ge=1e-3, le=1e6)]

_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
_LARGEST_SIDE = 2000
_LEAST_TURN = 1e-4
_FILM_DIAGONAL_MM = 43.27
# Focal lengths over the photo's longer side: a typical phone's, and the plausible range.
_USUAL_FOCAL, _FOCAL_RANGE = 0.8, (0.4, 3.0)


class Crop(msgspec.Struct, frozen=True, omit_defaults=True):
    """`corners` are in shares of the photo's sides, clockwise from the target's top left.

    `shape` is its width and height in any unit, if the user knows them.
    """

    corners: tuple[_Corner, _Corner, _Corner, _Corner]
    shape: tuple[_Length, _Length] | None = None


def check_crop(crop: Crop) -> None:
    edges = np.roll(crop.corners, -1, axis=0) - np.array(crop.corners)
    following = np.roll(edges, -1, axis=0)
    if (edges[:, 0] * following[:, 1] - edges[:, 1] * following[:, 0]).min() < _LEAST_TURN:
        raise FerncError(
            "the outline crosses itself or has a dent", "put one handle on each corner"
        )


def artwork(picture: Path, crop: Crop | None) -> Pixels:
    """The picture as the trainer learns it."""
    photo = as_artwork(picture)
    if crop is None:
        return photo
    # Warping samples single points, so a large photo is first made smaller by averaging.
    photo = shrunk(photo, round(_LARGEST_SIDE / np.ptp(crop.corners, axis=0).max()))
    size = np.array(photo.shape[1::-1])
    points = (np.array(crop.corners) * size).astype(np.float32)
    aspect = crop.shape[0] / crop.shape[1] if crop.shape else _aspect(points, size, _focal(picture))
    sides = np.sqrt(cv2.contourArea(points) * np.array([aspect, 1 / aspect]))
    sides = (sides * min(1, _LARGEST_SIDE / sides.max())).round().clip(1)
    warp = cv2.getPerspectiveTransform(points - 0.5, (_SQUARE * sides - 0.5).astype(np.float32))
    straight = cv2.warpPerspective(
        photo, warp, sides.astype(int).tolist(), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE
    )
    return np.asarray(straight, np.uint8)


def _focal(picture: Path) -> float | None:
    """The focal length in the EXIF data, over the photo's longer side."""
    with opened(picture) as image:
        millimetres = image.getexif().get_ifd(IFD.Exif).get(Base.FocalLengthIn35mmFilm)
        diagonal = float(np.hypot(*image.size)) / max(image.size)
    return millimetres * diagonal / _FILM_DIAGONAL_MM if isinstance(millimetres, int) else None


def _aspect(points: np.ndarray, size: np.ndarray, focal: float | None) -> float:
    """The width over the height of the rectangle that a camera would show with these corners."""
    centred = ((points - size / 2) / size.max()).astype(np.float32)
    across, down, _ = cv2.getPerspectiveTransform(_SQUARE, centred).T
    # Its edges meet at a right angle, which tells the focal length if both of them recede.
    depths = across[2] * down[2]
    square = -(across[:2] @ down[:2]) / depths if abs(depths) > 1e-3 else 0
    low, high = _FOCAL_RANGE
    focal = focal or (np.sqrt(square) if low**2 <= square <= high**2 else _USUAL_FOCAL)
    width, height = (np.linalg.norm(edge * (1, 1, focal)) for edge in (across, down))
    return float(width / height)
