"""A tile is a small square of the frame, with what a view's picture would look like there.

Each tile is compared by its own brightness and contrast, so shadows and glare do not matter, and a
hand spoils only the tiles that it covers.
"""

import math
from typing import Annotated

from fernc.portable.detection.homographies import landing, row_product
from fernc.portable.detection.pyramids import PYRAMID_LEVELS, Level, interpolated, mixed
from fernc.portable.detection.views import View, scaled_side
from fernc.portable.subset import Bytes, Floats, Ints, Record

TILE_SIDE = 8
TILE_PIXELS = TILE_SIDE * TILE_SIDE
# A tile is drawn with a ring round it, for its slopes.
_DRAWN_SIDE = TILE_SIDE + 2
_DRAWN_PIXELS = _DRAWN_SIDE * _DRAWN_SIDE
_LEAST_TILE_PIXELS = 20
_MOST_TAPS = 8


class Tile(Record):
    # Its first pixel in a level of the glance, and how many of its columns and rows fit there.
    column: int
    row: int
    columns: int
    rows: int
    # The point of the scaled view that it was drawn round.
    x: float
    y: float
    # Its pixels that lie on the target: how far each is from the first, its value and its slopes.
    # The values and the slopes have a mean of 0, and the slopes are uncorrelated with the values.
    count: int
    offsets: Annotated[Ints, TILE_PIXELS]
    values: Annotated[Floats, TILE_PIXELS]
    across: Annotated[Floats, TILE_PIXELS]
    down: Annotated[Floats, TILE_PIXELS]
    # The values' standard deviation, and the means of the slopes' products.
    detail: float
    across_across: float
    across_down: float
    down_down: float
    # What `compare_tile` found. The tile lay at u, v in the frame's pixels.
    is_seen: bool
    u: float
    v: float
    contrast: float
    likeness: float
    # The slopes' products times the shift that would align it, in the level's pixels.
    pull_across: float
    pull_down: float


class Easel(Record):
    """Working space for drawing a tile."""

    # The tile's middle, in the picture's pixels.
    x: float
    y: float
    # A step across and a step down the tile, each as x and y in the picture's pixels.
    steps: Annotated[Floats, 4]
    pixels: Annotated[Floats, _DRAWN_PIXELS]


def draw_tile(
    tile: Tile, easel: Easel, view: View, store: Bytes, inverse: Floats, level: Level, stride: float
) -> bool:
    """Says whether enough of it lies on the target. Its pixels span `stride` of the frame's."""
    u = stride * (tile.column + 0.5 * TILE_SIDE) - 0.5
    v = stride * (tile.row + 0.5 * TILE_SIDE) - 0.5
    nearness = row_product(inverse, 2, u, v)
    if nearness < 1e-6:
        return False
    tile.x = row_product(inverse, 0, u, v) / nearness
    tile.y = row_product(inverse, 1, u, v) / nearness
    picture = view.picture.levels[0]
    wide = picture.width / scaled_side(view, 0)
    tall = picture.height / scaled_side(view, 1)
    for axis in range(2):
        slope = inverse[6 + axis]
        easel.steps[2 * axis] = wide * stride * (inverse[axis] - tile.x * slope) / nearness
        easel.steps[2 * axis + 1] = tall * stride * (inverse[3 + axis] - tile.y * slope) / nearness

    easel.x = wide * tile.x
    easel.y = tall * tile.y
    _list_pixels(tile, easel, picture, level)
    if tile.count < _LEAST_TILE_PIXELS:
        return False
    _paint(easel, view, store)
    _take_values(tile, easel.pixels, level)
    _separate_slopes(tile)
    return True


def _list_pixels(tile: Tile, easel: Easel, picture: Level, level: Level) -> None:
    """Lists those clear of the picture's edge, by their places on the easel for now."""
    steps = easel.steps
    tile.columns = min(TILE_SIDE, level.width - 2 - tile.column)
    tile.rows = min(TILE_SIDE, level.height - 2 - tile.row)
    half_width = 0.5 * picture.width
    half_height = 0.5 * picture.height
    reach_x = half_width - abs(steps[0]) - abs(steps[2])
    reach_y = half_height - abs(steps[1]) - abs(steps[3])
    count = 0
    for row in range(tile.rows):
        down = row - 0.5 * (TILE_SIDE - 1)
        for column in range(tile.columns):
            across = column - 0.5 * (TILE_SIDE - 1)
            from_middle_x = easel.x + across * steps[0] + down * steps[2] - half_width
            from_middle_y = easel.y + across * steps[1] + down * steps[3] - half_height
            if abs(from_middle_x) < reach_x and abs(from_middle_y) < reach_y:
                tile.offsets[count] = _DRAWN_SIDE * (row + 1) + column + 1
                count += 1
    tile.count = count


def _paint(easel: Easel, view: View, store: Bytes) -> None:
    """A pixel covers an ellipse. Its width picks the picture's level, and taps span its length."""
    steps = easel.steps
    xx = steps[0] * steps[0] + steps[2] * steps[2]
    xy = steps[0] * steps[1] + steps[2] * steps[3]
    yy = steps[1] * steps[1] + steps[3] * steps[3]
    stretch = math.sqrt((xx - yy) * (xx - yy) + 4.0 * xy * xy)
    width = math.sqrt(max(0.5 * (xx + yy - stretch), 0.0))
    length = 1.9 * math.sqrt(stretch)
    number = 0
    for coarser in range(1, PYRAMID_LEVELS):
        if 1 << coarser <= max(1.2 * width, 0.5 * length / _MOST_TAPS):
            number = coarser
    level = view.picture.levels[number]
    shrink = 1.0 / (1 << number)
    taps = 1 + int(min(0.6 * shrink * length, _MOST_TAPS - 1.0))
    turn = 0.5 * math.atan2(2.0 * xy, xx - yy) if taps > 1 else 0.0

    pixels = easel.pixels
    for i in range(_DRAWN_PIXELS):
        pixels[i] = 0.0
    reach = 0.5 * (_DRAWN_SIDE - 1)
    across_x = shrink * steps[0]
    across_y = shrink * steps[1]
    for tap in range(taps):
        along = length * ((tap + 0.5) / taps - 0.5)
        first_x = easel.x + along * math.cos(turn) - reach * (steps[0] + steps[2])
        first_y = easel.y + along * math.sin(turn) - reach * (steps[1] + steps[3])
        share = 1.0 / taps
        for row in range(_DRAWN_SIDE):
            row_x = shrink * (first_x + row * steps[2]) - 0.5
            row_y = shrink * (first_y + row * steps[3]) - 0.5
            for column in range(_DRAWN_SIDE):
                grey = interpolated(
                    store, level, row_x + column * across_x, row_y + column * across_y
                )
                pixels[_DRAWN_SIDE * row + column] += share * grey


def _take_values(tile: Tile, pixels: Floats, level: Level) -> None:
    total = 0.0
    for i in range(tile.count):
        at = int(tile.offsets[i])
        tile.values[i] = pixels[at]
        tile.across[i] = 0.5 * (pixels[at + 1] - pixels[at - 1])
        tile.down[i] = 0.5 * (pixels[at + _DRAWN_SIDE] - pixels[at - _DRAWN_SIDE])
        tile.offsets[i] = level.width * (at // _DRAWN_SIDE - 1) + at % _DRAWN_SIDE - 1
        total += pixels[at]
    mean = total / tile.count
    squares = 0.0
    for i in range(tile.count):
        tile.values[i] -= mean
        squares += tile.values[i] * tile.values[i]
    tile.detail = math.sqrt(squares / tile.count + 0.01)


def _separate_slopes(tile: Tile) -> None:
    """Takes from the slopes whatever a change of brightness or contrast could also explain."""
    values = tile.values
    across = tile.across
    down = tile.down
    share = 1.0 / tile.count
    mean_across = 0.0
    mean_down = 0.0
    like_across = 0.0
    like_down = 0.0
    for i in range(tile.count):
        mean_across += share * across[i]
        mean_down += share * down[i]
        like_across += across[i] * values[i]
        like_down += down[i] * values[i]
    like_across *= share / (tile.detail * tile.detail)
    like_down *= share / (tile.detail * tile.detail)

    across_across = 0.0
    across_down = 0.0
    down_down = 0.0
    for i in range(tile.count):
        across[i] -= mean_across + like_across * values[i]
        down[i] -= mean_down + like_down * values[i]
        across_across += across[i] * across[i]
        across_down += across[i] * down[i]
        down_down += down[i] * down[i]
    tile.across_across = share * across_across
    tile.across_down = share * across_down
    tile.down_down = share * down_down


def compare_tile(tile: Tile, h: Floats, lumas: Bytes, level: Level, stride: float) -> None:
    """Compares it with the frame where the homography puts it. `likeness` is their correlation."""
    tile.u = landing(h, 0, tile.x, tile.y)
    tile.v = landing(h, 1, tile.x, tile.y)
    left = (tile.u + 0.5) / stride - 0.5 * TILE_SIDE
    top = (tile.v + 0.5) / stride - 0.5 * TILE_SIDE
    has_room = left + tile.columns < level.width and top + tile.rows < level.height
    tile.is_seen = left >= 0.0 and top >= 0.0 and has_room
    if not tile.is_seen:
        return

    first = level.start + level.width * int(top) + int(left)
    across = left - int(left)
    down = top - int(top)
    total = 0.0
    squares = 0.0
    like_values = 0.0
    like_across = 0.0
    like_down = 0.0
    for i in range(tile.count):
        grey = mixed(lumas, first + tile.offsets[i], level.width, across, down)
        total += grey
        squares += grey * grey
        like_values += grey * tile.values[i]
        like_across += grey * tile.across[i]
        like_down += grey * tile.down[i]
    mean = total / tile.count
    tile.contrast = math.sqrt(squares / tile.count - mean * mean + 0.01)
    tile.likeness = like_values / (tile.count * tile.contrast * tile.detail)
    to_picture = tile.detail / (tile.count * tile.contrast)
    tile.pull_across = -like_across * to_picture
    tile.pull_down = -like_down * to_picture
