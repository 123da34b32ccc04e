"""Where a homography of a view's pixels puts the view's corners."""

from fernc.portable.detection.homographies import row_product
from fernc.portable.detection.views import View
from fernc.portable.subset import Floats


def project_corners(h: Floats, view: View, corners: Floats) -> None:
    """Fills `corners` with the view's, as x and y, clockwise from its top left."""
    for corner in range(4):
        # Pixel centres are whole numbers, so a view's edges lie half a pixel outside them.
        x = float((corner + 1) // 2 % 2 * view.width) - 0.5
        y = float(corner // 2 * view.height) - 0.5
        depth = row_product(h, 2, x, y)
        for axis in range(2):
            corners[2 * corner + axis] = row_product(h, axis, x, y) / depth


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
    """Corners count in reading order here. One that is behind the camera lands far away."""
    x = float(corner % 2 * view.width)
    y = float(corner // 2 * view.height)
    return row_product(h, axis, x, y) / max(row_product(h, 2, x, y), 1e-6)
