"""A view is one picture of a target.

The fit works on the scaled view, whose area is always the same, so that one set of constants
suits pictures of every size. There (0, 0) is the picture's corner, not its first pixel's centre.
"""

from fernc.portable.detection.pyramids import Pyramid
from fernc.portable.subset import Floats, Record


class View(Record):
    target: int
    width: int
    height: int
    # From its pixels to the scaled view.
    scale: float
    # How wide it is in the world.
    metres: float
    # Its small picture, and where its other parts lie in the store. fernc 0.1 stored none.
    has_picture: bool
    picture: Pyramid
    is_two_toned: bool
    tints_at: int
    lookalikes_at: int
    lookalike_count: int


def scaled_side(view: View, axis: int) -> float:
    """The scaled view's width or height."""
    return view.scale * (view.width if axis == 0 else view.height)


def take_view_pixels(h: Floats, view: View) -> None:
    """Changes a homography of the scaled view into one of the view's own pixels."""
    for row in range(3):
        h[3 * row] *= view.scale
        h[3 * row + 1] *= view.scale
        h[3 * row + 2] += 0.5 * (h[3 * row] + h[3 * row + 1])
    # It is scaled to end in 1, unless that would change its sign.
    last = max(h[8], 0.01)
    for i in range(9):
        h[i] /= last
