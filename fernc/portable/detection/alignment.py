"""Moves a homography until a view's picture lies on the frame, from coarse levels to fine ones."""

import math
from typing import Annotated

from fernc.portable.detection.equations import (
    RIGHT_SIDE,
    UNKNOWNS,
    Equations,
    add_observed,
    clear_equations,
    damp_unknown,
    solve_equations,
)
from fernc.portable.detection.footprints import Footprint, survey
from fernc.portable.detection.glances import Glance
from fernc.portable.detection.homographies import (
    copy_homography,
    multiply_homographies,
    shift_homography,
)
from fernc.portable.detection.judging import judge_tiles
from fernc.portable.detection.sightings import Sighting, copy_sighting
from fernc.portable.detection.tiles import TILE_SIDE, Easel, Tile, compare_tile, draw_tile
from fernc.portable.detection.views import View
from fernc.portable.subset import Bytes, Floats, Record

_MOST_TILES = 640
_MOST_STEPS = 6
# A level is done once a step is this small, in its own pixels.
_ROUGHLY_STILL = 0.2
_STILL = 0.02
# A finer level is too blurred or noisy to use if it keeps less than this of the coarser share.
_BLURRED = 0.75
_HOPELESS_SHARE = 0.08
# These keep a few tiles from bending the shape, or inventing a perspective.
_SHAPE_DAMPING = 10.0
_PERSPECTIVE_DAMPING = 40.0


class Alignment(Record):
    footprint: Footprint
    tile_count: int
    tiles: Annotated[list[Tile], _MOST_TILES]
    # Working space.
    easel: Easel
    equations: Equations
    finer: Sighting
    change: Annotated[Floats, 9]
    before: Annotated[Floats, 9]


def align(
    alignment: Alignment, sighting: Sighting, view: View, store: Bytes, glance: Glance, reach: int
) -> None:
    """Starts `reach` levels above the finest. The sighting's share is 0 if it comes to nothing."""
    footprint = alignment.footprint
    finer = alignment.finer
    sighting.evidence.share = 0.0
    sighting.inliers = 0
    if not survey(footprint, sighting.homography, view, glance):
        return
    finest = footprint.finest
    first = min(finest + reach, footprint.coarsest)
    copy_sighting(sighting, finer)
    for step in range(first - finest + 1):
        number = first - step
        if step > 0 and not survey(footprint, finer.homography, view, glance):
            return
        _draw_tiles(alignment, view, store, glance, number)
        _settle(alignment, finer.homography, glance, number, number == finest)
        judge_tiles(alignment.tiles, alignment.tile_count, view, finer)
        finer.evidence.area = footprint.area
        finer.evidence.shown = footprint.shown
        if finer.evidence.share < _BLURRED * sighting.evidence.share:
            return
        copy_sighting(finer, sighting)
        if sighting.evidence.share < _HOPELESS_SHARE:
            return


def _draw_tiles(
    alignment: Alignment, view: View, store: Bytes, glance: Glance, number: int
) -> None:
    """Tiles lie on a fixed grid of the level, so the same pixels count from frame to frame."""
    footprint = alignment.footprint
    level = glance.pyramid.levels[number]
    stride = float(glance.stride << number)
    span = stride * TILE_SIDE
    alignment.tile_count = 0
    for row in range(int(footprint.low[1] / span), int(footprint.high[1] / span) + 1):
        for column in range(int(footprint.low[0] / span), int(footprint.high[0] / span) + 1):
            if alignment.tile_count < _MOST_TILES:
                tile = alignment.tiles[alignment.tile_count]
                tile.column = TILE_SIDE * column + 1
                tile.row = TILE_SIDE * row + 1
                if draw_tile(tile, alignment.easel, view, store, footprint.inverse, level, stride):
                    alignment.tile_count += 1


def _settle(alignment: Alignment, h: Floats, glance: Glance, number: int, is_last: bool) -> None:
    """Gauss-Newton steps. The unknowns are a homography about the footprint's middle."""
    footprint = alignment.footprint
    equations = alignment.equations
    stride = float(glance.stride << number)
    middle_u = 0.5 * (footprint.low[0] + footprint.high[0])
    middle_v = 0.5 * (footprint.low[1] + footprint.high[1])
    radius = 0.5 * math.sqrt(footprint.area)
    for _ in range(_MOST_STEPS):
        clear_equations(equations)
        for index in range(alignment.tile_count):
            tile = alignment.tiles[index]
            compare_tile(tile, h, glance.lumas, glance.pyramid.levels[number], stride)
            if tile.is_seen and tile.likeness > 0.0:
                _observe(
                    equations, tile, (tile.u - middle_u) / radius, (tile.v - middle_v) / radius
                )
        _damp(equations)
        if not solve_equations(equations):
            return

        shift_homography(h, -middle_u, -middle_v)
        moved = _take_change(alignment.change, equations.solution, stride, radius)
        copy_homography(h, alignment.before)
        multiply_homographies(alignment.change, alignment.before, h)
        shift_homography(h, middle_u, middle_v)
        if moved < (_STILL if is_last else _ROUGHLY_STILL):
            return


def _damp(equations: Equations) -> None:
    for unknown in range(UNKNOWNS):
        damping = _SHAPE_DAMPING if unknown < 6 else _PERSPECTIVE_DAMPING
        damp_unknown(equations, unknown, 1.0 if unknown == 2 or unknown == 5 else damping)


def _observe(equations: Equations, tile: Tile, u: float, v: float) -> None:
    """A tile shows movement only across its edges. Its slopes' Cholesky factor gives those axes."""
    first = math.sqrt(tile.across_across + 0.001)
    shared = tile.across_down / first
    second = math.sqrt(tile.down_down - shared * shared + 0.001)
    _write_equation(equations.observed[0].terms, first, shared, u, v, tile.pull_across / first)
    rest = (tile.pull_down - shared * tile.pull_across / first) / second
    _write_equation(equations.observed[1].terms, 0.0, second, u, v, rest)

    # The less that a tile leaves unexplained, the more it weighs.
    explained = tile.likeness * tile.likeness
    unexplained = tile.detail * tile.detail * (1.02 - explained)
    add_observed(equations, tile.count * explained / unexplained)


def _write_equation(
    terms: Floats, across: float, down: float, u: float, v: float, pull: float
) -> None:
    """Writes the equation that this mix of the shifts across and down, at u and v, is `pull`."""
    terms[0] = across * u
    terms[1] = across * v
    terms[2] = across
    terms[3] = down * u
    terms[4] = down * v
    terms[5] = down
    terms[6] = -u * (across * u + down * v)
    terms[7] = -v * (across * u + down * v)
    terms[RIGHT_SIDE] = pull


def _take_change(change: Floats, solution: Floats, stride: float, radius: float) -> float:
    """Writes the step as a homography of the frame, and returns its size in the level's pixels."""
    moved = 0.0
    for i in range(UNKNOWNS):
        moved = max(moved, abs(solution[i]))
        change[i] = stride * solution[i] / (1.0 if i % 3 == 2 else radius)
    change[0] += 1.0
    change[4] += 1.0
    change[6] /= radius
    change[7] /= radius
    change[8] = 1.0
    return moved
