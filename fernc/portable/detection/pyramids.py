"""A grey picture at its own size, and at each half of that. Its pixels lie in an array of bytes."""

from typing import Annotated

from fernc.portable.subset import Bytes, Record

PYRAMID_LEVELS = 7


class Level(Record):
    # Where its first row lies in the array.
    start: int
    width: int
    height: int


class Pyramid(Record):
    levels: Annotated[list[Level], PYRAMID_LEVELS]


def pyramid_size(width: int, height: int) -> int:
    """How many bytes all of its levels take."""
    size = 0
    for number in range(PYRAMID_LEVELS):
        size += _side_at(width, number) * _side_at(height, number)
    return size


def lay_out_pyramid(pyramid: Pyramid, start: int, width: int, height: int) -> None:
    at = start
    for number in range(PYRAMID_LEVELS):
        level = pyramid.levels[number]
        level.start = at
        level.width = _side_at(width, number)
        level.height = _side_at(height, number)
        at += level.width * level.height


def fill_pyramid(pyramid: Pyramid, pixels: Bytes) -> None:
    """Works out every level from the first."""
    for number in range(1, PYRAMID_LEVELS):
        _halve(pixels, pyramid.levels[number - 1], pyramid.levels[number])


def interpolated(pixels: Bytes, level: Level, x: float, y: float) -> float:
    """Pixel centres are at whole numbers, and a point outside takes the edge's value."""
    inner_x = min(max(x, 0.0), level.width - 1.001)
    inner_y = min(max(y, 0.0), level.height - 1.001)
    column = int(inner_x)
    row = int(inner_y)
    at = level.start + level.width * row + column
    return mixed(pixels, at, level.width, inner_x - column, inner_y - row)


def mixed(pixels: Bytes, at: int, width: int, across: float, down: float) -> float:
    """A point between four pixels, of which the top left is given."""
    upper = float(pixels[at])
    lower = float(pixels[at + width])
    upper += across * (pixels[at + 1] - upper)
    lower += across * (pixels[at + width + 1] - lower)
    return upper + down * (lower - upper)


def _side_at(side: int, number: int) -> int:
    """Interpolating needs two pixels."""
    return max(2, ((side - 1) >> number) + 1)


def _halve(pixels: Bytes, finer: Level, level: Level) -> None:
    """Weighs by [1 3 3 1] both ways."""
    # The loops read no record, because a compiler must assume that any store could change one.
    last = finer.width - 1
    width = level.width
    inner = last >> 1
    for y in range(level.height):
        a = finer.start + finer.width * max(2 * y - 1, 0)
        b = finer.start + finer.width * min(2 * y, finer.height - 1)
        c = finer.start + finer.width * min(2 * y + 1, finer.height - 1)
        d = finer.start + finer.width * min(2 * y + 2, finer.height - 1)
        into = level.start + width * y
        second = _weighed(pixels, a, b, c, d, 0)
        first = second
        for x in range(inner):
            third = _weighed(pixels, a, b, c, d, 2 * x + 1)
            fourth = _weighed(pixels, a, b, c, d, 2 * x + 2)
            pixels[into + x] = (first + 3 * (second + third) + fourth + 32) >> 6
            first = third
            second = fourth

        # The edge has a loop of its own, so that the one above can be vectorised.
        edge = _weighed(pixels, a, b, c, d, last)
        for x in range(inner, width):
            pixels[into + x] = (first + 3 * second + 4 * edge + 32) >> 6
            first = edge
            second = edge


def _weighed(pixels: Bytes, a: int, b: int, c: int, d: int, x: int) -> int:
    """One column of the four rows that start at a, b, c and d."""
    return int(3 * (pixels[b + x] + pixels[c + x]) + pixels[a + x] + pixels[d + x])
