"""Compares the colours of a view's picture with the frame's.

A tint is how far red or blue lies above the luma, relative to the luma. Light of another colour
adds the same to every tint, and a camera or a printer may weaken them all.
"""

from typing import Annotated

from fernc.model.pictures import TINT_CELL, TINT_FLOOR, TINT_UNIT
from fernc.portable.detection.catalogue import tint_cells
from fernc.portable.detection.glances import Glance, glance_colour
from fernc.portable.detection.homographies import landing
from fernc.portable.detection.sightings import PAIR_FIELDS, Sighting
from fernc.portable.detection.views import View, scaled_side
from fernc.portable.subset import Bytes, Floats, Record

# Lights differ much more from warm to cool than from green to magenta.
_MOST_WARMTH = 0.25
_MOST_GREENNESS = 0.05
_MOST_STRENGTH = 1.6
# Printers and cameras bend strong colours the most.
_MOST_MISS = 0.015
_MOST_RELATIVE_MISS = 0.2
# Tints that vary less than this are grey. A print that lacks the picture's colours must be grey.
_GREY_SPREAD = 0.005
_LEAST_STRENGTH = 0.15


class Moments(Record):
    """Sums over one channel's tints, in the picture (own) and in the frame (seen)."""

    count: float
    own: float
    seen: float
    own_own: float
    own_seen: float
    seen_seen: float


class Tints(Record):
    # Red, and blue.
    channels: Annotated[list[Moments], 2]
    # Working space: one cell's tints in the frame.
    seen: Annotated[Floats, 2]


def measure_tints(tints: Tints, h: Floats, view: View, store: Bytes, glance: Glance) -> None:
    """Over the picture's cells that lie in the frame, apart from those along its edge."""
    for channel in range(2):
        _clear(tints.channels[channel])
    picture = view.picture.levels[0]
    for row in range(tint_cells(picture.height)):
        for column in range(tint_cells(picture.width)):
            _measure_cell(tints, h, view, store, glance, column, row)


def measure_bare_tints(
    tints: Tints, sighting: Sighting, view: View, store: Bytes, glance: Glance
) -> None:
    """Only where the sighting's inliers show that nothing covers the target."""
    for channel in range(2):
        _clear(tints.channels[channel])
    cells = float(view.picture.levels[0].width) / view.width / TINT_CELL
    for inlier in range(sighting.inliers):
        column = int(cells * (sighting.pairs[PAIR_FIELDS * inlier] + 0.5))
        row = int(cells * (sighting.pairs[PAIR_FIELDS * inlier + 1] + 0.5))
        _measure_cell(tints, sighting.homography, view, store, glance, column, row)


def _measure_cell(
    tints: Tints, h: Floats, view: View, store: Bytes, glance: Glance, column: int, row: int
) -> None:
    picture = view.picture.levels[0]
    columns = tint_cells(picture.width)
    rows = tint_cells(picture.height)
    if column < 1 or row < 1 or column > columns - 2 or row > rows - 2:
        return
    side = TINT_CELL * scaled_side(view, 0) / picture.width
    if _see_tints(tints.seen, glance, h, side * column, side * row, side):
        for channel in range(2):
            stored = store[view.tints_at + (channel * rows + row) * columns + column]
            _add(tints.channels[channel], (stored - 128.0) / TINT_UNIT, tints.seen[channel])


def tint_miss(tints: Tints) -> float:
    """Ranks lookalikes by colour, so faded colours or a colour cast count as a small miss."""
    return _unexplained(tints, 0.7, 0.3)


def _unexplained(tints: Tints, least_strength: float, cast_cost: float) -> float:
    """The mean squared miss that no strength from the least up, and no likely cast, explains."""
    red = tints.channels[0]
    blue = tints.channels[1]
    spread = _covariance(red, False) + _covariance(blue, False)
    shared = _covariance(red, True) + _covariance(blue, True)
    strength = min(max(shared / (spread + 1e-4), least_strength), _MOST_STRENGTH)
    red_cast = _cast(red, strength)
    blue_cast = _cast(blue, strength)
    warmth = _cast_miss(0.5 * (red_cast - blue_cast), _MOST_WARMTH, cast_cost)
    greenness = _cast_miss(0.5 * (red_cast + blue_cast), _MOST_GREENNESS, cast_cost)
    return _scatter(red, strength) + _scatter(blue, strength) + 2.0 * (warmth + greenness)


def are_its_colours(tints: Tints) -> bool:
    """A print in grey is still the target, but one in other colours is not."""
    spread = _covariance(tints.channels[0], False) + _covariance(tints.channels[1], False)
    shared = _covariance(tints.channels[0], True) + _covariance(tints.channels[1], True)
    miss = _unexplained(tints, 0.0, 0.0)
    if spread > _GREY_SPREAD and shared < _LEAST_STRENGTH * spread:
        return miss < _GREY_SPREAD
    return miss < _MOST_MISS + _MOST_RELATIVE_MISS * spread


def _covariance(sums: Moments, with_seen: bool) -> float:
    if with_seen:
        return (sums.own_seen - sums.own * sums.seen / sums.count) / sums.count
    return (sums.own_own - sums.own * sums.own / sums.count) / sums.count


def _cast(sums: Moments, strength: float) -> float:
    return (sums.seen - strength * sums.own) / sums.count


def _scatter(sums: Moments, strength: float) -> float:
    squares = sums.seen_seen - 2.0 * strength * sums.own_seen + strength * strength * sums.own_own
    return squares / sums.count - _cast(sums, strength) * _cast(sums, strength)


def _cast_miss(cast: float, most: float, cost: float) -> float:
    likely = min(abs(cast), most)
    beyond = abs(cast) - likely
    return beyond * beyond + cost * likely * likely


def _clear(sums: Moments) -> None:
    sums.count = 1e-9
    sums.own = 0.0
    sums.seen = 0.0
    sums.own_own = 0.0
    sums.own_seen = 0.0
    sums.seen_seen = 0.0


def _add(sums: Moments, own: float, seen: float) -> None:
    sums.count += 1.0
    sums.own += own
    sums.seen += seen
    sums.own_own += own * own
    sums.own_seen += own * seen
    sums.seen_seen += seen * seen


def _see_tints(seen: Floats, glance: Glance, h: Floats, x: float, y: float, side: float) -> bool:
    """Over a square of the scaled view. Says whether that lies in the frame."""
    level = glance.pyramid.levels[0]
    red = 0.0
    blue = 0.0
    luma = 0.0
    for tap in range(4):
        tap_x = x + side * (0.25 + 0.5 * (tap % 2))
        tap_y = y + side * (0.25 + 0.5 * (tap // 2))
        u = landing(h, 0, tap_x, tap_y) / glance.stride
        v = landing(h, 1, tap_x, tap_y) / glance.stride
        if not (u >= 0.0 and v >= 0.0 and u < level.width and v < level.height):
            return False
        red += glance_colour(glance, 0, int(u), int(v))
        blue += glance_colour(glance, 1, int(u), int(v))
        luma += glance.lumas[level.width * int(v) + int(u)] + TINT_FLOOR
    seen[0] = red / luma
    seen[1] = blue / luma
    return True
