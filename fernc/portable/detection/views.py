"""A view is one picture of a target.

The fit works on the scaled view, whose area is always the same, so that one set of constants
suits pictures of every size. There (0, 0) is the picture's corner, not its first pixel's centre.
"""

import math

from fernc.model.keypoints import VIEW_SIDE
from fernc.portable.subset import Floats, Record


class View(Record):
    target: int
    width: int
    height: int
    # From its pixels to the scaled view.
    scale: float


def set_view(view: View, target: int, width: int, height: int) -> None:
    view.target = target
    view.width = width
    view.height = height
    view.scale = VIEW_SIDE / math.sqrt(float(width) * float(height))


def take_view_pixels(h: Floats, view: View) -> None:
    """Changes a homography of the scaled view into one of the view's own pixels."""
    for row in range(3):
        h[3 * row] *= view.scale
        h[3 * row + 1] *= view.scale
        h[3 * row + 2] += 0.5 * (h[3 * row] + h[3 * row + 1])
    # It ends in 1, unless that would change its sign.
    last = max(h[8], 0.01)
    for i in range(9):
        h[i] /= last
