"""The frame that a bundle is timed on when the user gives none."""

import numpy as np

from fernc import samples
from fernc.model.integer_file import read_integer_model
from fernc.model.keypoints import IntegerKeypointModel
from fernc.model.pictures import GREY_STEP, TINT_CELL, TINT_FLOOR, TINT_UNIT, Picture
from fernc.photos.images import read_photo, resized
from fernc_runtime.bundle import Bundle, Pixels
from fernc_runtime.manifest import Kind, Size

# The most of the frame's width and of its height that the target takes.
_SHARE = 0.6


def sample_frame(bundle: Bundle, size: Size) -> Pixels:
    """A photograph. A keypoint model's first target lies on it, since finding one takes time."""
    frame = resized(read_photo(samples.COLLAGE), size)
    model = read_integer_model(bundle) if bundle.manifest.model.kind is Kind.KEYPOINT else None
    if isinstance(model, IntegerKeypointModel) and model.pictures:
        target = in_colour(model.pictures[0])
        sides = np.array(target.shape[1::-1])
        width, height = np.ceil(sides * _SHARE * (size / sides).min()).astype(int).tolist()
        left, top = (size[0] - width) // 2, (size[1] - height) // 2
        frame[top : top + height, left : left + width] = resized(target, (width, height))
    return frame


def in_colour(picture: Picture) -> Pixels:
    luma = GREY_STEP * (picture.greys + 0.5)
    height, width = luma.shape
    tints = (picture.tints.repeat(TINT_CELL, 1).repeat(TINT_CELL, 2) - 128.0) / TINT_UNIT
    red, blue = luma + tints[:, :height, :width] * (luma + TINT_FLOOR)
    return np.dstack([red, 2 * luma - (red + blue) / 2, blue]).clip(0, 255).astype(np.uint8)
