"""How much of a view's picture agrees with the frame, once its tiles are aligned."""

from fernc.portable.detection.sightings import Sighting, add_inlier
from fernc.portable.detection.tiles import TILE_PIXELS, Tile
from fernc.portable.detection.views import View

AGREEING_LIKENESS = 0.75
# Standard deviations of grey. A tile with less than the first is plain, and says nothing for the
# target. One counts in full from the second.
PLAIN_DETAIL = 3.0
_FULL_DETAIL = 12.0
# A sensor's noise could explain this much contrast.
_NOISE = 4.0
_MOST_MISFIT = 0.11
_MOST_HALF_FITTING = 0.03


def judge_tiles(tiles: list[Tile], count: int, view: View, sighting: Sighting) -> None:
    """Sets the sighting's share, merit, closeness and inliers."""
    sighting.inliers = 0
    agreeing = 0.0
    liked = 0.0
    total = 1e-9
    contrast = 0.0
    detail = 1e-9
    for index in range(count):
        tile = tiles[index]
        if tile.is_seen and tile.detail >= PLAIN_DETAIL:
            worth = min(tile.detail / _FULL_DETAIL, 1.0) * tile.count / TILE_PIXELS
            total += worth
            liked += worth * max(tile.likeness, 0.0)
            if tile.likeness >= AGREEING_LIKENESS:
                agreeing += worth
                contrast += tile.contrast
                detail += tile.detail
                add_inlier(sighting, view, tile.x, tile.y, tile.u, tile.v)

    # Detail in the frame where the picture has none speaks against it.
    busy = _FULL_DETAIL * contrast / detail + _NOISE
    for index in range(count):
        tile = tiles[index]
        if tile.is_seen and tile.detail < PLAIN_DETAIL and tile.contrast > busy:
            total += float(tile.count) / TILE_PIXELS
    sighting.evidence.share = agreeing / total
    sighting.evidence.merit = liked / total
    _judge_closeness(tiles, count, contrast / detail, sighting)


def _judge_closeness(tiles: list[Tile], count: int, gain: float, sighting: Sighting) -> None:
    """Tells a two-toned picture from its siblings, by the way in which the tiles miss.

    Another QR code of a series fits perfectly in most tiles, and half fits in the rest. Another
    page of text nearly fits in all of them. A hand does not fit at all in the tiles that it covers.
    """
    misfit = _misfit_of(tiles, count)
    detailed = 0
    half_fitting = 0
    bare = 0
    missed = 0.0
    for index in range(count):
        tile = tiles[index]
        if tile.is_seen and tile.detail >= _FULL_DETAIL:
            detailed += 1
            strength = tile.contrast / (gain * tile.detail + 1e-9)
            if tile.likeness > 0.2 and strength > 0.75 and strength < 1.33:
                bare += 1
                missed += 1.0 - tile.likeness
                if tile.likeness < min(0.9, 1.0 - 5.0 * misfit):
                    half_fitting += 1
    sighting.evidence.tile_miss = missed / max(bare, 1)
    has_few_half_fitting = half_fitting <= 1.0 + _MOST_HALF_FITTING * detailed
    sighting.evidence.is_close = misfit < _MOST_MISFIT and has_few_half_fitting


def _misfit_of(tiles: list[Tile], count: int) -> float:
    """The mean, over the detailed tiles that agree."""
    agreeing = 0
    misfit = 0.0
    for index in range(count):
        tile = tiles[index]
        if tile.is_seen and tile.detail >= _FULL_DETAIL and tile.likeness >= AGREEING_LIKENESS:
            agreeing += 1
            misfit += 1.0 - tile.likeness
    return misfit / max(agreeing, 1)
