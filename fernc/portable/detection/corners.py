"""The four corners that an app is given.

A corner that is behind the camera has no place in the frame. It is replaced by a point of the view
that is just in front of the camera, and so far outside the frame. That point is chosen so that
joining the four still outlines the part of the target that the frame shows.
"""

from typing import Annotated

from fernc.portable.detection.cameras import Camera
from fernc.portable.detection.homographies import invert_homography, row_product
from fernc.portable.detection.outlines import is_on_view
from fernc.portable.detection.views import View, scaled_side
from fernc.portable.subset import Floats, Record

# Just in front of the camera, as a share of the depth of the furthest corner.
_NEAREST = 0.005
_BLENDS = 16
_POINTS_PER_EDGE = 64


class Clipper(Record):
    """Working space."""

    # Each corner's product with the homography: u and v times its depth, and that depth.
    products: Annotated[Floats, 12]
    nearest: float
    inverse: Annotated[Floats, 9]


def place_corners(clipper: Clipper, h: Floats, view: View, camera: Camera, corners: Floats) -> None:
    """From a homography of the scaled view: x and y, clockwise from the top left."""
    _project_corners(clipper, h, view)
    products = clipper.products
    for corner in range(4):
        before = (corner + 3) % 4
        after = (corner + 1) % 4
        if _is_in_front(clipper, corner):
            for axis in range(2):
                corners[2 * corner + axis] = products[3 * corner + axis] / products[3 * corner + 2]
        elif _is_in_front(clipper, before):
            _move_forward(clipper, corner, before, before, 0.0, corners)
        else:
            towards = after if _is_in_front(clipper, after) else (corner + 2) % 4
            _move_forward(clipper, corner, towards, towards, 0.0, corners)

    for corner in range(4):
        is_between = _is_in_front(clipper, (corner + 3) % 4) and _is_in_front(
            clipper, (corner + 1) % 4
        )
        if is_between and not _is_in_front(clipper, corner):
            invert_homography(h, clipper.inverse)
            _place_lone_corner(clipper, corner, view, camera, corners)


def _project_corners(clipper: Clipper, h: Floats, view: View) -> None:
    clipper.nearest = 0.0
    for corner in range(4):
        x = (corner + 1) // 2 % 2 * scaled_side(view, 0)
        y = corner // 2 * scaled_side(view, 1)
        for row in range(3):
            clipper.products[3 * corner + row] = row_product(h, row, x, y)
        clipper.nearest = max(clipper.nearest, _NEAREST * clipper.products[3 * corner + 2])


def _is_in_front(clipper: Clipper, corner: int) -> bool:
    return clipper.products[3 * corner + 2] >= clipper.nearest


def _move_forward(
    clipper: Clipper, corner: int, first: int, second: int, blend: float, corners: Floats
) -> None:
    """Moves it towards a blend of two other corners, until it is in front of the camera."""
    products = clipper.products
    for axis in range(2):
        start = _crossing(products, corner, first, axis, clipper.nearest)
        end = _crossing(products, corner, second, axis, clipper.nearest)
        corners[2 * corner + axis] = start + blend * (end - start)


def _crossing(products: Floats, corner: int, other: int, axis: int, depth: float) -> float:
    """The u or v of the point between two corners that has this depth."""
    own = 3 * corner
    share = (depth - products[own + 2]) / (products[3 * other + 2] - products[own + 2])
    return (
        products[own + axis] + share * (products[3 * other + axis] - products[own + axis])
    ) / depth


def _place_lone_corner(
    clipper: Clipper, corner: int, view: View, camera: Camera, corners: Floats
) -> None:
    """Two of the view's edges lead to it, and one point cannot lie on both.

    A usual lens shows at most one of them, so some point between the two cuts nothing off.
    """
    before = (corner + 3) % 4
    after = (corner + 1) % 4
    best = 0.0
    fewest = 4 * _POINTS_PER_EDGE + 1
    for step in range(_BLENDS + 1):
        # The two ends are tried first, since each follows an edge exactly.
        blend = float((step + _BLENDS) % (_BLENDS + 1)) / _BLENDS
        _move_forward(clipper, corner, before, after, blend, corners)
        count = _count_cut_off(clipper, corner, view, camera, corners)
        if count < fewest:
            best = blend
            fewest = count
    _move_forward(clipper, corner, before, after, best, corners)


def _count_cut_off(
    clipper: Clipper, corner: int, view: View, camera: Camera, corners: Floats
) -> int:
    """How many points around the frame's edge lie on the view, but outside the outline."""
    count = 0
    for point in range(4 * _POINTS_PER_EDGE):
        edge = point // _POINTS_PER_EDGE
        along = (point % _POINTS_PER_EDGE + 0.5) / _POINTS_PER_EDGE
        u = camera.width * (along if edge < 2 else edge - 2.0)
        v = camera.height * (float(edge) if edge < 2 else along)
        is_cut_off = _is_outside(corners, (corner + 3) % 4, u, v) or _is_outside(
            corners, corner, u, v
        )
        if is_cut_off and is_on_view(clipper.inverse, view, u, v):
            count += 1
    return count


def _is_outside(corners: Floats, corner: int, u: float, v: float) -> bool:
    """Whether the point is to the left of the side from this corner to the next."""
    start = 2 * corner
    end = (start + 2) % 8
    across = corners[end] - corners[start]
    down = corners[end + 1] - corners[start + 1]
    return across * (v - corners[start + 1]) < down * (u - corners[start])
