"""The matte of one class."""

import numpy as np

from fernc.model.kinds import IntegerModel
from fernc_runtime.bundle import Pixels


def matte(model: IntegerModel, image: Pixels, result: Pixels, label: int) -> Pixels:
    """The matte texture of a frame, from its result after any smoothing."""
    return np.dstack([np.uint8(255) * (result[..., 0] == label)] * 4)
