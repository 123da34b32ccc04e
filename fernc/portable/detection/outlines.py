"""Where a homography of the scaled view puts its outline."""

from fernc.portable.detection.homographies import landing, row_product
from fernc.portable.detection.views import View, scaled_side
from fernc.portable.subset import Floats


def is_on_view(inverse: Floats, view: View, u: float, v: float) -> bool:
    """Whether a point of the frame lies within the outline."""
    nearness = row_product(inverse, 2, u, v)
    for axis in range(2):
        place = row_product(inverse, axis, u, v)
        if not (place > 0.0 and place < nearness * scaled_side(view, axis)):
            return False
    return True


def middle_place(h: Floats, view: View, axis: int) -> float:
    return landing(h, axis, 0.5 * scaled_side(view, 0), 0.5 * scaled_side(view, 1))


def outline_size(h: Floats, view: View) -> float:
    """How far the outline's diagonal runs, along the axis where it runs further."""
    size = 0.0
    for axis in range(2):
        size = max(size, abs(_corner_place(h, view, 3, axis) - _corner_place(h, view, 0, axis)))
    return size


def outline_gap(h: Floats, view: View, other: Floats, other_view: View) -> float:
    """How far apart two outlines' corners are at most, along either axis."""
    widest = 0.0
    for corner in range(4):
        for axis in range(2):
            place = _corner_place(h, view, corner, axis)
            widest = max(widest, abs(place - _corner_place(other, other_view, corner, axis)))
    return widest


def _corner_place(h: Floats, view: View, corner: int, axis: int) -> float:
    """Corners count in reading order here."""
    return landing(h, axis, corner % 2 * scaled_side(view, 0), corner // 2 * scaled_side(view, 1))
