"""Films a view's own small picture: it is absent, moves as if held in a hand, and then goes."""

from typing import NamedTuple

import cv2
import numpy as np

from fernc.cpu.fitter import UNIT_SQUARE
from fernc.jobs.sample_frame import in_colour
from fernc.model.pictures import Picture
from fernc_runtime.bundle import Pixels

# In pixels: the side of a square of the picture's area in the frame, and the room round it.
_SIDE = 300
_LONGEST_SIDE = 1600
_MARGIN = 50
_MOVING_FRAMES = 5
# How far each corner moves in a frame, in pixels. They differ, so the picture turns and tilts.
_STEPS = np.array([(3.1, 1.2), (2.2, 2.3), (1.4, 1.1), (2.5, 0.4)])


class Shot(NamedTuple):
    """`corners` are those of the picture's outer edge, or None if it is not there."""

    frame: Pixels
    corners: np.ndarray | None


def film(picture: Picture) -> list[Shot]:
    colours = in_colour(picture)
    sides = np.array(colours.shape[1::-1])
    shown = sides * min(_SIDE / np.sqrt(sides.prod()), _LONGEST_SIDE / sides.max())
    start = _MARGIN + UNIT_SQUARE * shown
    width, height = (round(side) + 2 * _MARGIN for side in shown)
    empty = Shot(np.full((height, width, 3), 96, np.uint8), None)

    def shot(corners: np.ndarray) -> Shot:
        own, placed = np.array([UNIT_SQUARE * sides - 0.5, corners], np.float32)
        frame, matrix = empty.frame.copy(), cv2.getPerspectiveTransform(own, placed)
        cv2.warpPerspective(
            colours, matrix, (width, height), frame, borderMode=cv2.BORDER_TRANSPARENT
        )
        return Shot(frame, corners)

    return [empty, *(shot(start + step * _STEPS) for step in range(_MOVING_FRAMES)), empty, empty]
