"""Lowers the search for corners that `model.corners` defines."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial, reduce
from itertools import product

from fernc.compiler import ir
from fernc.compiler.ir import Value
from fernc.compiler.lowering.pyramid import Pyramid, When
from fernc.compiler.notes import heading
from fernc.compiler.program import Program
from fernc.compiler.ranges import Range
from fernc.compiler.sources import Field
from fernc.model.corners import (
    BLOCK,
    FULL_SIZE_SIDE,
    GRIDS,
    MARGIN,
    MAX_CORNER,
    MAX_SIDE,
    MIN_CORNER,
)
from fernc_runtime.manifest import LARGEST_SIDE, LONG_SIDE, Condition, Grid, Side

# Two pixels share one float as left + _PAIRED * right, and so do their second differences.
_PAIRED = 1024
_DIFFERENCE = Range(-510, 510)
# In this order, few scores are held at once.
_PIXELS_BY_QUAD = [(2 * i + x, 2 * j + y) for j, i, y, x in product(range(2), repeat=4)]

# Gives what lies at an x and a y.
ByPlace = Callable[[int, int], Value]


@dataclass(frozen=True)
class Level:
    """`across` has the best corner in each row of blocks, for each of the grid's columns."""

    plane: Field
    across: Field
    grid: tuple[int, int]
    block_counts: Callable[[], Value]


@dataclass(frozen=True)
class Search:
    """The levels for frames of some sizes. `suffix` ends the names of its own draws."""

    levels: list[Level]
    when: When
    suffix: str


def lower_searches(program: Program, may_reduce: bool) -> list[Search]:
    """A reduced frame starts one level higher in the same pyramid, and shares three levels."""
    small: When = ()
    large = (Condition(LONG_SIDE, FULL_SIZE_SIDE + 1, LARGEST_SIDE),)
    pyramid, count = Pyramid(program, may_reduce), len(GRIDS)
    if may_reduce:
        program.parameter(LONG_SIDE, LARGEST_SIDE)
        small = (Condition(LONG_SIDE, 1, FULL_SIZE_SIDE),)

    def searched(number: int) -> Value:
        size = pyramid.size(number)
        return size if may_reduce else ir.minimum(size, MAX_SIDE >> number).named("size")

    blocks = []
    for number in range(count + may_reduce):
        when = {0: small, count: large}.get(number, ())
        if number == 0:
            pyramid.fill_from_frame(small)
        else:
            pyramid.fill_from_finer(number, small if number == 1 else when)
        if number == 1 and may_reduce:
            pyramid.fill_from_reduced_frame(large)
        pyramid.blur(number, when)
        grid = Grid.every(BLOCK << number)
        output = _best_in_block(pyramid.planes[number], grid, searched(number))
        purpose = "each 4x4 block's best corner: its score, and 15 less its place"
        blocks.append(program.define(f"blocks{number}", purpose, output, grid, when))

    def search(first: int, when: When, suffix: str) -> Search:
        levels = []
        for number, cells in enumerate(GRIDS, first):
            most = (FULL_SIZE_SIDE if may_reduce else MAX_SIDE) >> (number - first)
            counts = partial(_block_counts, partial(searched, number), most)
            grid = Grid(Side(cells[0]), blocks[number].grid.height)
            output = _best_across(blocks[number], grid, counts().pick(0))
            purpose = "the best corner in each column of the grid: its score, row and offset"
            across = program.define(f"across{number}{suffix}", purpose, output, grid, when)
            levels.append(Level(pyramid.planes[number], across, cells, counts))
        return Search(levels, when, suffix)

    return [search(0, small, ""), *([search(1, large, "_large")] if may_reduce else [])]


def scores_from(quad_at: ByPlace) -> ByPlace:
    """From a level's cells to its pixels' scores. Pixel 0 is the second one of cell 0.

    Taps two pixels apart are in one lane of neighbouring cells. Two measures keep a phone from
    running out of registers: a cell's left and right pixels share a float until they are
    multiplied, and a third row of scores reads its cells afresh.
    """

    @cache
    def pairs(x: int, y: int, is_for_third_row: bool) -> Value:
        quad, note = quad_at(x, y), "Each row of a cell is held as one number." * (x == y == -1)
        paired = quad.pick(0, 2) + _PAIRED * quad.pick(1, 3)
        return paired.named(f"pairs{x + 1}{y + 1}", note)

    def unpaired(both: Value, name: str, note: str = "") -> Value:
        both = both.named("both", note)
        right = ((both + _PAIRED // 2) // _PAIRED).named("right")
        return ir.join(ir.within(both - _PAIRED * right, _DIFFERENCE), right).named(name)

    @cache
    def scores(x: int, y: int) -> Value:
        note = f"The scores of the four pixels in cell {x}, {y}."
        tap = {(i, j): pairs(x + i, y + j, y == 2) for i, j in product((-1, 0, 1), repeat=2)}
        xy = unpaired(tap[-1, -1] + tap[1, 1] - tap[-1, 1] - tap[1, -1], "xy", note)
        xx = unpaired(tap[-1, 0] + tap[1, 0] - 2 * tap[0, 0], "xx")
        yy = unpaired(tap[0, -1] + tap[0, 1] - 2 * tap[0, 0], "yy")
        return ir.clamp(xx * yy - xy * xy // 16, 0, MAX_CORNER).named(f"scores{x}{y}")

    return lambda x, y: scores((x + 1) // 2, (y + 1) // 2).pick((x + 1) % 2 * 2 + (y + 1) % 2)


def best_in_cell(level: Level, column: Value, row: Value) -> Value:
    """The x and y of a grid cell's keypoint, or zeros."""
    counts, (columns, rows) = level.block_counts(), level.grid

    def block(y: Value) -> Value:
        return ir.gather(level.across, ir.join(column, y))

    top, winner, chosen = _strongest(block, lambda each: each.pick(0), row, rows, counts.pick(1))
    score, inner_row, offset = winner.named_lanes("score", "inner_row", "offset")
    left = (column * counts.pick(0) // columns).named("left")
    spot = ir.join(BLOCK * left + offset, BLOCK * (top + chosen) + inner_row).named("found")
    return ir.select(ir.positive(score - (MIN_CORNER - 1)), spot, 0)


def _block_counts(searched: Callable[[], Value], most: int) -> Value:
    return ((ir.minimum(searched(), most) + (BLOCK - 1)) // BLOCK).named("blocks")


def _best_in_block(plane: Field, grid: Grid, searched: Value) -> Value:
    corner = (BLOCK * ir.position(grid)).named("corner")
    room = (searched - MARGIN - corner) * ir.positive(corner + (1 - MARGIN))
    room = room.named("room", "How many columns and rows are clear of the margin.")

    # One number ranks a corner by its score, and then by how early it comes.
    score_at, best = scores_from(lambda x, y: ir.fetch(plane, x, y).named("quad")), ir.constant(0)
    for x, y in _PIXELS_BY_QUAD:
        ring = [score_at(x + dx, y + dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
        before = reduce(ir.maximum, ring[:4]).named("before", f"The pixel at {x}, {y}.")
        lead = ring[4] - ir.maximum(before, reduce(ir.maximum, ring[5:]).named("after") - 1)
        clearance = ir.minimum(room.pick(0) - x, room.pick(1) - y)
        is_corner = ir.positive(ir.minimum(lead, clearance)).named("is_corner")
        best = ir.maximum(best, is_corner * (16 * ring[4] + (15 - BLOCK * y - x))).named("best")
    return ir.join((best // 16).named("score"), best % 16)


def _strongest(
    block: Callable[[Value], Value],
    rank: Callable[[Value], Value],
    cell: Value,
    cells: int,
    blocks: Value,
) -> tuple[Value, Value, Value]:
    """Along an axis: a cell's first block, its best block's lanes, and how far on that lies."""
    first = (cell * blocks // cells).named("first")
    count = ((cell + 1) * blocks // cells - first).named("count")
    best, steps = ir.constant(0), -(-blocks.range.high // cells)
    for step in range(steps):
        note = heading("Blocks {}, if the cell has them. The earlier wins a tie.", step, steps)
        ranked = 32 * rank(block(first + step).named("block", note)) + (31 - step)
        best = ir.maximum(best, ir.select(ir.positive(count - step), ranked, 0)).named("best")
    chosen = (31 - best % 32).named("chosen", "The best block is read again.")
    return first, ir.select(ir.positive(count), block(first + chosen), 0).named("winner"), chosen


def _best_across(blocks: Field, grid: Grid, count: Value) -> Value:
    column, y = ir.position(grid).named("cell").lanes()
    _, winner, chosen = _strongest(
        lambda x: ir.gather(blocks, ir.join(x, y)),
        lambda block: BLOCK * block.pick(0) + block.pick(1) // BLOCK,
        column,
        grid.width.fixed,
        count,
    )
    place = (15 - winner.pick(1)).named("place")
    return ir.join(winner.pick(0), place // BLOCK, BLOCK * chosen + place % BLOCK)
