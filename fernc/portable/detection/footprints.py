"""The part of the frame that a view covers, and the levels of the glance that suit it."""

import math
from typing import Annotated

from fernc.portable.detection.glances import Glance
from fernc.portable.detection.homographies import invert_homography, landing, row_product
from fernc.portable.detection.outlines import is_on_view
from fernc.portable.detection.pyramids import PYRAMID_LEVELS
from fernc.portable.detection.tiles import TILE_PIXELS
from fernc.portable.detection.views import View, scaled_side
from fernc.portable.subset import Floats, Record

_SURVEY_SIDE = 16
# How many tiles' worth of area the finest level may have, and the coarsest must.
_MOST_WHOLE_TILES = 400.0
_LEAST_WHOLE_TILES = 6.0


class Footprint(Record):
    # From the frame to the scaled view.
    inverse: Annotated[Floats, 9]
    # The least u and v, and the most, in the frame's pixels.
    low: Annotated[Floats, 2]
    high: Annotated[Floats, 2]
    area: float
    # The share of the view that lies in the frame.
    shown: float
    finest: int
    coarsest: int


def survey(footprint: Footprint, h: Floats, view: View, glance: Glance) -> bool:
    """Says whether enough of the view's front is in the frame."""
    determinant = invert_homography(h, footprint.inverse)
    if not determinant > 0.0:
        return False
    for axis in range(2):
        _bound(footprint, h, view, glance, axis)
    across = (footprint.high[0] - footprint.low[0]) / _SURVEY_SIDE
    down = (footprint.high[1] - footprint.low[1]) / _SURVEY_SIDE
    if not (across > 0.0 and down > 0.0):
        return False

    # The inverse enlarges an area by its determinant over the cube of its last row's product.
    inside = 0
    covered = 0.0
    for cell in range(_SURVEY_SIDE * _SURVEY_SIDE):
        u = footprint.low[0] + across * (cell % _SURVEY_SIDE + 0.5)
        v = footprint.low[1] + down * (cell // _SURVEY_SIDE + 0.5)
        if is_on_view(footprint.inverse, view, u, v):
            nearness = row_product(footprint.inverse, 2, u, v)
            inside += 1
            covered += 1.0 / (nearness * nearness * nearness)
    footprint.area = inside * across * down
    if footprint.area < _LEAST_WHOLE_TILES * TILE_PIXELS * glance.stride * glance.stride:
        return False
    scale = math.sqrt(inside * determinant / covered)
    footprint.shown = footprint.area / (scale * scale * scaled_side(view, 0) * scaled_side(view, 1))
    _choose_levels(footprint, scale * scaled_side(view, 0) / view.picture.levels[0].width, glance)
    return True


def _bound(footprint: Footprint, h: Floats, view: View, glance: Glance, axis: int) -> None:
    level = glance.pyramid.levels[0]
    side = float(glance.stride * (level.width if axis == 0 else level.height))
    low = side
    high = 0.0
    for corner in range(4):
        x = corner % 2 * scaled_side(view, 0)
        y = corner // 2 * scaled_side(view, 1)
        is_in_front = row_product(h, 2, x, y) > 0.0
        low = min(low, landing(h, axis, x, y) if is_in_front else 0.0)
        high = max(high, landing(h, axis, x, y) if is_in_front else side)
    footprint.low[axis] = max(low, 0.0)
    footprint.high[axis] = min(high, side)


def _choose_levels(footprint: Footprint, picture_pixel: float, glance: Glance) -> None:
    """A level much finer than the picture's pixels, as they lie in the frame, would add nothing."""
    footprint.finest = 0
    footprint.coarsest = 0
    for number in range(1, PYRAMID_LEVELS):
        stride = float(glance.stride << number)
        tiles = footprint.area / (TILE_PIXELS * stride * stride)
        if tiles >= _LEAST_WHOLE_TILES:
            footprint.coarsest = number
            if 4.0 * tiles > _MOST_WHOLE_TILES or stride < 1.3 * picture_pixel:
                footprint.finest = number
