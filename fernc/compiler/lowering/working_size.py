"""Lowers the way to a model's working size and back, which `model.working_size` defines."""

from collections.abc import Iterator, Sequence

from fernc.compiler import ir
from fernc.compiler.ir import Value
from fernc.compiler.lowering.planes import bilinear, mixed
from fernc.compiler.program import Program
from fernc.compiler.ranges import Range
from fernc.compiler.sources import Field
from fernc.model.working_size import PARTS_OF_A_CELL, fixed_one, most_reductions, reducing_factors
from fernc_runtime.manifest import FULL_FRAME, LARGEST_SIDE, LONG_SIDE, Condition, Grid, Side


def lower_working_image(program: Program, working_size: int) -> Field:
    """The frame's size decides which steps are taken."""
    program.parameter(LONG_SIDE, LARGEST_SIDE)
    working = Field("working", Grid.every(1, scaled_to=working_size), program.image.ranges)

    def sides(least: int, most: int) -> tuple[Condition, ...]:
        return (Condition(LONG_SIDE, least, min(most, LARGEST_SIDE)),)

    def fill(name: str, source: Field, when: tuple[Condition, ...]) -> None:
        output = _resampled(source, working.grid, working_size)
        program.fill(working, name, f"{source.name}, at the working size", output, when)

    fill("enlarged", program.image, sides(1, working_size - 1))
    same = sides(working_size, working_size)
    program.fill(working, "copied", "the image, which has the size", ir.fetch(program.image), same)
    fill("shrunk", program.image, sides(working_size + 1, 2 * working_size - 1))
    reduced = program.image
    for count in range(1, most_reductions(working_size) + 1):
        least, factor = working_size << count, reducing_factors(count)[-1]
        means = _reduced(reduced if count > 2 else program.image, factor)
        purpose = f"the mean of every {factor}x{factor} cells"
        needed = sides(least, 2 * least - 1 if count == 1 else LARGEST_SIDE)
        reduced = program.define(f"reduced{2**count}", purpose, means, Grid.every(2**count), needed)
        fill(f"shrunk{2**count}", reduced, sides(least, 2 * least - 1))
    return working


def at_frame_size(
    program: Program, scores: Sequence[Field], working: Field, working_size: int
) -> Iterator[Value]:
    """Each field's scores for the frame's pixel, with weights that add up to 1024."""
    stride, one = scores[0].grid.width.stride or 1, fixed_one(working_size)

    def places(axis: int, name: str, grid: Grid) -> Field:
        n, m = (ir.size(each).pick(axis) for each in (program.image, working))
        i = ir.position(grid).pick(axis)
        first, weight, _ = _cell_and_weight(i, n.named("pixels"), m.named("working"), one, stride)
        second = ir.clamp(first + 1, 0, -(-working_size // stride))
        purpose = f"for each of the frame's {name}, the second cell of scores, and its weight"
        return program.define(name, purpose, ir.join(second, weight), grid)

    columns = places(0, "columns", Grid(FULL_FRAME.width, Side(1)))
    rows = places(1, "rows", Grid(Side(1), FULL_FRAME.height))
    if len(scores[0].ranges) > 1:
        column, row = ir.fetch(columns).named("column"), ir.fetch(rows).named("row")
        first = (ir.join(column.pick(0), row.pick(0)) - 1).named("first")
        weights = ir.join(column.pick(1), row.pick(1)).named("weights")
        return (_mixed_at(field, first, weights) for field in scores)

    # With one score, mixing across is done once for each row of cells, and not for each pixel.
    between = Grid(FULL_FRAME.width, Side(1, stride, working_size))
    right, across = ir.fetch(columns).named("column").lanes()
    first = (ir.join(right, ir.position(between).pick(1)) - 1).named("first")
    corners = _corners(scores[0], first)
    pair = ir.join(*(mixed(corners[n], corners[n + 1], across, PARTS_OF_A_CELL) for n in (0, 2)))
    purpose = "the scores above and below, mixed across at each of the frame's columns"
    pairs = program.define("score_rows", purpose, pair.named("pair"), between)
    below, down = ir.fetch(rows).named("row").lanes()
    both = ir.gather(pairs, ir.join(ir.position(FULL_FRAME).pick(0), below)).named("both")
    return iter([mixed(both.pick(0), both.pick(1), down, PARTS_OF_A_CELL).named("score")])


def _reduced(finer: Field, factor: int) -> Value:
    total = ir.constant(factor**2 // 2)
    for dy in range(factor):
        for dx in range(factor):
            total = (total + ir.fetch(finer, dx, dy)).named("total")
    return total // factor**2


def _resampled(source: Field, grid: Grid, working_size: int) -> Value:
    one = fixed_one(2 * working_size)
    m = ir.within(ir.size(source), Range(1, 2 * working_size)).named("source_pixels")
    n = ir.own_size(grid).named("pixels")
    first, weights, step = _cell_and_weight(ir.position(grid), n, m, one, 1)
    by_area = 16 + (weights - 16) * one // ir.maximum(step, one)
    weights = by_area.named("weights", "A smaller pixel counts by the area that it shares.")
    return (_mixed_at(source, first, weights) + 512) // 1024


def _cell_and_weight(i: Value, n: Value, m: Value, one: int, stride: int) -> tuple[Value, ...]:
    """The first of the two cells that cell i mixes, the second one's weight, and the step."""
    step = ((m * one + n // 2) // n).named("pace", "Where this cell lies, in 32nds of the other's.")
    reach = m.range.high * one + LARGEST_SIDE // 2
    from_middle = ir.within((2 * i + 1 - n) * step, Range(-reach, reach))
    place = ((m * one + from_middle) // (one * stride // 16) - 16).named("place")
    first = (place // PARTS_OF_A_CELL).named("first")
    weight = ir.within(place - PARTS_OF_A_CELL * first, Range(0, PARTS_OF_A_CELL - 1))
    return first, weight.named("weights"), step


def _corners(field: Field, first: Value) -> list[Value]:
    return [
        ir.gather(field, first + ir.constant(dx, dy)).named(f"corner{dx}{dy}")
        for dy in (0, 1)
        for dx in (0, 1)
    ]


def _mixed_at(field: Field, first: Value, weights: Value) -> Value:
    return bilinear(_corners(field, first), weights, PARTS_OF_A_CELL)
