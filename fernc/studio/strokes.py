"""A stroke as the page sends it, and as it lands on a mask."""

from typing import Annotated

import cv2
import msgspec
import numpy as np

from fernc.train.labels.classes import UNLABELLED
from fernc_runtime.bundle import Pixels

_SUBPIXEL_BITS = 4

Coordinate = Annotated[float, msgspec.Meta(ge=-4, le=5)]


class Stroke(msgspec.Struct, frozen=True):
    """Points are shares of the photo's sides, and the radius a share of its longer one.

    A label of UNLABELLED erases. The page chooses `id`, so that sending one twice does no harm.
    """

    id: Annotated[str, msgspec.Meta(pattern=r"\A[\w-]{1,40}\Z")]
    photo: str
    label: Annotated[int, msgspec.Meta(ge=0, le=UNLABELLED)]
    radius: Annotated[float, msgspec.Meta(gt=0, le=0.5)]
    points: Annotated[
        list[tuple[Coordinate, Coordinate]], msgspec.Meta(min_length=1, max_length=2**16)
    ]


def with_stroke(mask: Pixels, stroke: Stroke) -> Pixels:
    painted = mask.copy()
    # The first point is doubled, so that a lone one makes a dot.
    points = np.array([stroke.points[0], *stroke.points]) * mask.shape[::-1] - 0.5
    line = [np.rint(points * 2**_SUBPIXEL_BITS).astype(np.int32)]
    thickness = max(1, round(2 * stroke.radius * max(mask.shape)))
    cv2.polylines(painted, line, False, stroke.label, thickness, cv2.LINE_8, _SUBPIXEL_BITS)
    return painted
