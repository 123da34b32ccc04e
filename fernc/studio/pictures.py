"""What the page shows: photos at a screen's size, scribbles, predictions, and doubts."""

import io
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from fernc.model.decision import palette
from fernc.model.limits import MAX_CLASSES
from fernc.photos.images import read_photo, shrunk
from fernc.studio.photos import version_of
from fernc.train.labels.classes import UNLABELLED
from fernc.train.sizes import resized_mask
from fernc_runtime.bundle import Pixels

THUMBNAIL_SIDE = 320
PREVIEW_SIDE = 2000
# Up to this size, strokes are shown pixel for pixel as they are saved.
_MASK_SIDE = 4096
# Predictions are made on a copy of this size, which is larger than the default working size.
_FRAME_SIDE = 720
COLOURS = palette([""] * MAX_CLASSES)[:, :3]
# Doubt is averaged over this share of the photo's side, so that a region outweighs a thin border.
_DOUBT_SHARE = 0.12


class Doubt(NamedTuple):
    """Where a photo's prediction is least sure, as shares of its sides, and how unsure: 0 to 1."""

    x: float
    y: float
    amount: float


def preview(photo: Path, side: int) -> bytes:
    return as_jpeg(shrunk(read_photo(photo, side), side))


def as_jpeg(pixels: Pixels) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "JPEG", quality=88)
    return buffer.getvalue()


def frame_of(photo: Path) -> Pixels:
    """A small copy of the photo, for the quick model and for predictions."""
    return _frame(photo, version_of(photo))


@lru_cache(256)
def _frame(photo: Path, version: str) -> Pixels:
    return shrunk(read_photo(photo, _FRAME_SIDE), _FRAME_SIDE)


def tinted(labels: Pixels, classes: Sequence[str]) -> bytes:
    """A prediction in the colours of the bundle's own overlay, which may leave one class clear."""
    return coloured(np.where(palette(classes)[labels, 3], labels, np.uint8(UNLABELLED)))


def coloured(labels: Pixels) -> bytes:
    """A PNG that is clear where there is no label."""
    scale = min(1, _MASK_SIDE / max(labels.shape))
    width, height = (max(1, round(scale * side)) for side in labels.shape[::-1])
    buffer = io.BytesIO()
    picture = Image.fromarray(resized_mask(labels, (width, height)))
    picture.putpalette(np.resize(COLOURS, (256, 3)).tobytes())
    picture.save(buffer, "PNG", transparency=UNLABELLED, compress_level=1)
    return buffer.getvalue()


def doubt_in(confidence: Pixels, least: int, mask: Pixels | None) -> Doubt:
    """`least` is the confidence of a tie. Pixels that are already painted are ignored."""
    unsure = ((255 - confidence) / np.float32(max(255 - least, 1))) ** 2
    if mask is not None:
        unsure *= mask == UNLABELLED
    side = max(1, round(_DOUBT_SHARE * max(unsure.shape)))
    _, amount, _, (x, y) = cv2.minMaxLoc(
        cv2.blur(unsure, (side, side), borderType=cv2.BORDER_CONSTANT)
    )
    return Doubt((x + 0.5) / unsure.shape[1], (y + 0.5) / unsure.shape[0], amount)
