"""Lowers the search for keypoints that `model.corners` defines."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

from fernc.compiler import ir
from fernc.compiler.ir import Surface, Tap, Value
from fernc.compiler.lists import ListGrid, Pacer, high_and_low, position_in, word
from fernc.compiler.planes import luma_of
from fernc.compiler.program import Program
from fernc.model.corners import BLOCK, GRIDS, MARGIN, MAX_CORNER, MAX_SIDE, MIN_CORNER
from fernc_runtime.manifest import LARGEST_SIDE, Grid

_BLUR = {-2: 1, -1: 4, 0: 6, 1: 4, 2: 1}


@dataclass(frozen=True)
class Level:
    """`spots` has each grid cell's keypoint as x and y in two bytes each, or zeros."""

    plane: Surface
    scores: Surface
    spots: Surface


def lower_levels(program: Program) -> list[Level]:
    levels: list[Level] = []
    for number in range(len(GRIDS)):
        plane = _plane(program, number, levels[-1].plane if levels else program.image)
        scores = _scores(program, number, plane)
        blocks = _best_in_blocks(program, number, scores)
        across = _best_across(program, number, blocks)
        levels.append(Level(plane, scores, _best_down(program, number, across, blocks)))
    return levels


def _plane(program: Program, number: int, finer: Surface) -> Surface:
    def luma(dy: int) -> Value:
        if number == 0:
            return luma_of(ir.fetch(Tap(finer, 0, dy)))
        # Past the edge it is this level's last row that repeats, which is two of the finer one's.
        row = ir.minimum(ir.maximum(y + dy, 0), last_row)
        corner = (2 * ir.join(x, row)).named("corner")
        cells = (ir.gather(finer, corner + ir.constant(i, j)) for j in (0, 1) for i in (0, 1))
        return reduce(Value.__add__, cells, ir.constant(2)) // 4

    def blurred(read: Callable[[int], Value]) -> Value:
        total = ir.constant(8)
        for offset, weight in _BLUR.items():
            total = (total + weight * read(offset)).named("total")
        return total // 16

    x, y = ir.position().named("cell").lanes()
    last_row = ((ir.size(finer).pick(1) - 1) // 2).named("last_row")
    grid = Grid((2**number, 2**number))
    tall = program.draw(f"tall{number}", f"level {number}, blurred down", blurred(luma), grid)
    across = blurred(lambda dx: ir.fetch(Tap(tall, dx, 0)))
    return program.draw(f"level{number}", f"level {number}, blurred both ways", across, grid)


def _scores(program: Program, number: int, plane: Surface) -> Surface:
    def at(dx: int, dy: int) -> Value:
        return ir.fetch(Tap(plane, 2 * dx, 2 * dy))

    centre = at(0, 0).named("centre")
    xx = (at(-1, 0) + at(1, 0) - 2 * centre).named("xx")
    yy = (at(0, -1) + at(0, 1) - 2 * centre).named("yy")
    xy = (at(-1, -1) + at(1, 1) - at(1, -1) - at(-1, 1)).named("xy")
    score = ir.clamp(xx * yy - xy * xy // 16, 0, MAX_CORNER).named("score")
    purpose = "the determinant of the Hessian, in two bytes"
    return program.draw(f"corners{number}", purpose, ir.join(*high_and_low(score)), plane.grid)


def _best_in_blocks(program: Program, number: int, scores: Surface) -> Surface:
    corner = (BLOCK * ir.position()).named("corner")
    searched = ir.minimum(ir.size(scores), MAX_SIDE >> number)
    inside = [
        (
            ir.positive(corner + step + 1 - MARGIN) * ir.positive(searched - MARGIN - corner - step)
        ).named(f"inside{step}")
        for step in range(BLOCK)
    ]
    known: dict[tuple[int, int], Value] = {}

    def at(x: int, y: int) -> Value:
        if (x, y) not in known:
            known[x, y] = word(ir.fetch(Tap(scores, x, y))).named(f"score{x + 1}{y + 1}")
        return known[x, y]

    # One number ranks a corner by its score, and then by how early it comes.
    best = ir.constant(0)
    for y in range(BLOCK):
        for x in range(BLOCK):
            ring = [at(x + dx, y + dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
            rival = ir.maximum(reduce(ir.maximum, ring[:4]), reduce(ir.maximum, ring[5:]) - 1)
            is_corner = ir.positive(ring[4] - rival) * inside[x].pick(0) * inside[y].pick(1)
            best = ir.maximum(best, is_corner * (16 * ring[4] + (15 - BLOCK * y - x))).named("best")
    output = ir.join(*high_and_low((best // 16).named("score")), best % 16)
    purpose = "each 4x4 block's best corner: its score, and 15 less its place"
    return program.draw(f"blocks{number}", purpose, output, Grid((BLOCK << number,) * 2))


def _strongest(
    program: Program,
    source: Surface,
    axis: int,
    cells: int,
    number: int,
    rank: Callable[[Value], Value],
) -> tuple[Value, Value, Value]:
    """Along an axis: this cell's first block, its best block's texel, and how far on that lies."""
    most = MAX_SIDE // BLOCK >> number
    blocks = ir.minimum(ir.size(source).pick(axis), most).named("blocks")
    here = list(position_in(*[(cells, LARGEST_SIDE), (LARGEST_SIDE, cells)][axis]))
    first = (here[axis] * blocks // cells).named("first")
    count = ((here[axis] + 1) * blocks // cells - first).named("count")

    def block(step: Value | int) -> Value:
        return ir.join(*(first + step if i == axis else here[i] for i in (0, 1)))

    pacer, best, steps = Pacer(program), ir.constant(0), -(-most // cells)
    for step in range(steps):
        texel = pacer.gather(source, block(step)).named("block")
        best = ir.maximum(best, ir.positive(count - step) * (32 * rank(texel) + (31 - step))).named(
            "best"
        )
        pacer.after(best)
    chosen = (31 - best % 32).named("chosen")
    return first, (ir.positive(count) * ir.gather(source, block(chosen))).named("winner"), chosen


def _best_across(program: Program, number: int, blocks: Surface) -> Surface:
    columns = GRIDS[number][0]
    _, winner, chosen = _strongest(
        program, blocks, 0, columns, number, lambda texel: 4 * word(texel) + texel.pick(2) // BLOCK
    )
    place = (15 - winner.pick(2)).named("place")
    output = ir.join(winner.pick(0, 1), place // BLOCK, BLOCK * chosen + place % BLOCK)
    purpose = "the best corner in each column of the grid: its score, its row and its offset"
    grid = Grid((LARGEST_SIDE, BLOCK << number), (columns - 1, 0))
    return program.draw(f"across{number}", purpose, output, grid)


def _best_down(program: Program, number: int, across: Surface, blocks: Surface) -> Surface:
    columns, rows = GRIDS[number]
    top, winner, chosen = _strongest(program, across, 1, rows, number, word)
    width = ir.minimum(ir.size(blocks).pick(0), MAX_SIDE // BLOCK >> number)
    left = position_in(columns, rows)[0] * width // columns
    found = ir.positive(word(winner) - (MIN_CORNER - 1)).named("found")
    x = (found * (BLOCK * left + winner.pick(3))).named("x")
    y = (found * (BLOCK * (top + chosen) + winner.pick(2))).named("y")
    output = ir.join(*high_and_low(x), *high_and_low(y))
    grid = ListGrid(columns * rows, 1, columns).grid
    return program.draw(f"spots{number}", "each grid cell's keypoint, as x and y", output, grid)
