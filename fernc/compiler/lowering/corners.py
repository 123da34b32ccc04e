"""Lowers the search for keypoints that `model.corners` defines."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

from fernc.compiler import ir
from fernc.compiler.ir import Value
from fernc.compiler.lowering.planes import luma_of
from fernc.compiler.notes import heading
from fernc.compiler.program import Program
from fernc.compiler.sources import Field
from fernc.model.corners import BLOCK, GRIDS, MARGIN, MAX_CORNER, MAX_SIDE, MIN_CORNER
from fernc_runtime.manifest import Grid, Side

_BLUR = {-2: 1, -1: 4, 0: 6, 1: 4, 2: 1}


@dataclass(frozen=True)
class Level:
    """`spots` has each grid cell's keypoint as x and y, or zeros."""

    plane: Field
    scores: Field
    spots: Field


def lower_levels(program: Program) -> list[Level]:
    levels: list[Level] = []
    for number in range(len(GRIDS)):
        plane = _plane(program, number, levels[-1].plane if levels else program.image)
        scores = _scores(program, number, plane)
        blocks = _best_in_blocks(program, number, scores)
        across = _best_across(program, number, blocks)
        levels.append(Level(plane, scores, _best_down(program, number, across, blocks)))
    return levels


def _plane(program: Program, number: int, finer: Field) -> Field:
    def luma(dy: int) -> Value:
        if number == 0:
            return luma_of(ir.fetch(finer, 0, dy))
        # Past the edge it is this level's last row that repeats, which is two of the finer one's.
        row = ir.minimum(ir.maximum(y + dy, 0), last_row)
        corner = (2 * ir.join(x, row)).named(
            "corner", f"The mean of 2x2 finer pixels, at row {dy:+}."
        )
        cells = (ir.gather(finer, corner + ir.constant(i, j)) for j in (0, 1) for i in (0, 1))
        return reduce(Value.__add__, cells, ir.constant(2)).named("four") // 4

    def blurred(read: Callable[[int], Value]) -> Value:
        total = ir.constant(8)
        for offset, weight in _BLUR.items():
            total = (total + weight * read(offset)).named("total")
        return total // 16

    grid = Grid.every(2**number)
    x, y = ir.position(grid).named("cell").lanes()
    last_row = ((ir.size(finer).pick(1) - 1) // 2).named("last_row")
    tall = program.define(f"tall{number}", f"level {number}, blurred down", blurred(luma), grid)
    across = blurred(lambda dx: ir.fetch(tall, dx, 0))
    return program.define(f"level{number}", f"level {number}, blurred both ways", across, grid)


def _scores(program: Program, number: int, plane: Field) -> Field:
    def at(dx: int, dy: int) -> Value:
        return ir.fetch(plane, 2 * dx, 2 * dy)

    centre = at(0, 0).named("centre")
    xx = (at(-1, 0) + at(1, 0) - 2 * centre).named("xx")
    yy = (at(0, -1) + at(0, 1) - 2 * centre).named("yy")
    xy = (at(-1, -1) + at(1, 1) - at(1, -1) - at(-1, 1)).named("xy")
    score = ir.clamp(xx * yy - xy * xy // 16, 0, MAX_CORNER).named("score")
    return program.define(f"corners{number}", "the determinant of the Hessian", score, plane.grid)


def _best_in_blocks(program: Program, number: int, scores: Field) -> Field:
    grid = Grid.every(BLOCK << number)
    corner = (BLOCK * ir.position(grid)).named("corner")
    searched = ir.minimum(ir.size(scores), MAX_SIDE >> number).named("searched")
    inside = [
        (
            ir.positive(corner + (step + 1 - MARGIN))
            * ir.positive(searched - corner - (MARGIN + step))
        ).named(f"inside{step}", "" if step else "Which columns and rows are clear of the margin.")
        for step in range(BLOCK)
    ]
    known: dict[tuple[int, int], Value] = {}

    def at(x: int, y: int) -> Value:
        if (x, y) not in known:
            known[x, y] = ir.fetch(scores, x, y).named(f"score{x + 1}{y + 1}")
        return known[x, y]

    # One number ranks a corner by its score, and then by how early it comes.
    best = ir.constant(0)
    for y in range(BLOCK):
        for x in range(BLOCK):
            ring = [at(x + dx, y + dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
            before = reduce(ir.maximum, ring[:4]).named("before", f"The pixel at {x}, {y}.")
            after = reduce(ir.maximum, ring[5:]).named("after")
            is_peak = ir.positive(ring[4] - ir.maximum(before, after - 1))
            is_corner = (is_peak * inside[x].pick(0) * inside[y].pick(1)).named("is_corner")
            rank = 16 * ring[4] + (15 - BLOCK * y - x)
            best = ir.maximum(best, ir.select(is_corner, rank, 0)).named("best")
    output = ir.join((best // 16).named("score"), best % 16)
    purpose = "each 4x4 block's best corner: its score, and 15 less its place"
    return program.define(f"blocks{number}", purpose, output, grid)


def _strongest(
    source: Field, grid: Grid, axis: int, number: int, rank: Callable[[Value], Value]
) -> tuple[Value, Value, Value]:
    """Along an axis: this cell's first block, its best block's lanes, and how far on that lies."""
    most, cells = MAX_SIDE // BLOCK >> number, grid.sides[axis].fixed
    blocks = ir.minimum(ir.size(source).pick(axis), most).named("blocks")
    here = ir.position(grid).named("cell").lanes()
    first = (here[axis] * blocks // cells).named("first")
    count = ((here[axis] + 1) * blocks // cells - first).named("count")

    def block(step: Value | int) -> Value:
        return ir.gather(source, ir.join(*(first + step if i == axis else here[i] for i in (0, 1))))

    best, steps = ir.constant(0), -(-most // cells)
    for step in range(steps):
        note = heading("Blocks {}, if the cell has them. The earlier wins a tie.", step, steps)
        ranked = 32 * rank(block(step).named("block", note)) + (31 - step)
        best = ir.maximum(best, ir.select(ir.positive(count - step), ranked, 0)).named("best")
    chosen = (31 - best % 32).named("chosen", "The best block is read again.")
    return first, ir.select(ir.positive(count), block(chosen), 0).named("winner"), chosen


def _best_across(program: Program, number: int, blocks: Field) -> Field:
    grid = Grid(Side(GRIDS[number][0]), blocks.grid.height)
    _, winner, chosen = _strongest(
        blocks, grid, 0, number, lambda block: 4 * block.pick(0) + block.pick(1) // BLOCK
    )
    place = (15 - winner.pick(1)).named("place")
    output = ir.join(winner.pick(0), place // BLOCK, BLOCK * chosen + place % BLOCK)
    purpose = "the best corner in each column of the grid: its score, its row and its offset"
    return program.define(f"across{number}", purpose, output, grid)


def _best_down(program: Program, number: int, across: Field, blocks: Field) -> Field:
    grid = Grid.fixed(*GRIDS[number])
    top, winner, chosen = _strongest(across, grid, 1, number, lambda block: block.pick(0))
    score, row, offset = winner.named_lanes("score", "row", "offset")
    width = ir.minimum(ir.size(blocks).pick(0), MAX_SIDE // BLOCK >> number).named("width")
    left = (ir.position(grid).pick(0) * width // GRIDS[number][0]).named("left")
    spot = ir.join(BLOCK * left + offset, BLOCK * (top + chosen) + row).named("spot")
    found = ir.select(ir.positive(score - (MIN_CORNER - 1)), spot, 0).named("spot")
    return program.define(f"spots{number}", "each grid cell's keypoint, as x and y", found, grid)
