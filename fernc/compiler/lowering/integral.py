"""Lowers the luma's integral image, modulo 2^24, and exact sums of boxes from it.

Each axis is a scan: totals of ever longer runs, then running sums from the longest back down. So a
pixel costs a few fetches, however large the frame is. A sum of such totals would be too large for
one value, so each is three digits of base 256, which are added apart.
"""

from collections.abc import Callable

from fernc.compiler import ir
from fernc.compiler.ir import Value
from fernc.compiler.lowering.planes import luma_of
from fernc.compiler.notes import heading
from fernc.compiler.program import Program
from fernc.compiler.sources import Field
from fernc_runtime.manifest import Grid, Side

# Their product is the largest side of a frame.
_RUNS = (4, 8, 16, 32)
_AXES = ("across", "down")


def lower_integral(program: Program) -> Field:
    """A cell holds the sum up to and including its own pixel, with the highest digit first."""
    return _scan(program, _scan(program, program.image, 0, 0), 1, 0)


def box_sum(integral: Field, corner: Value, side: Value) -> tuple[Value, Value]:
    """The sum // 256 and the sum % 256, over a box of up to 256 pixels a side."""
    before = (corner - 1).named("before", "The box's sum, from the integral at its four corners.")
    last = (before + side).named("last")
    # Nothing lies before the first row or column.
    has_left, has_top = ir.positive(corner).named("has_margin").lanes()

    def at(x: Value, y: Value) -> Value:
        return ir.gather(integral, ir.join(x.pick(0), y.pick(1)))

    lower = (at(last, last) - ir.select(has_left, at(before, last), 0)).named("lower")
    upper = (at(last, before) - ir.select(has_left, at(before, before), 0)).named("upper")
    high, middle, low = (
        (lower - ir.select(has_top, upper, 0))
        .named("sum_digits")
        .named_lanes("high", "middle", "low")
    )
    return ((256 * high + middle + low // 256) % 65536).named("sum_high"), low % 256


def _scan(program: Program, values: Field, axis: int, level: int) -> Field:
    run, name = _RUNS[level], f"{_AXES[axis]}{level}"

    def along(steps: Value | int, other: Value | int = 0) -> Value:
        return ir.join(*((other, steps) if axis else (steps, other)))

    def number(start: Value, step: int) -> Value:
        cell = ir.gather(values, start + along(step))
        return luma_of(cell) if values is program.image else cell

    def total_of(term: Callable[[int], Value]) -> Value:
        total = ir.constant(0)
        for step in range(run):
            total = (total + term(step)).named("total", heading("Cells {} of the run.", step, run))
        return total if total.width == 3 else ir.join(0, 0, total)

    earlier = None
    if level + 1 < len(_RUNS):
        sides = list(values.grid.sides)
        sides[axis] = Side(stride=run * (sides[axis].stride or 1))
        start = (ir.position(Grid(*sides)) * along(run, 1)).named("start")
        totals = _carried(total_of(lambda step: number(start, step)))
        purpose = f"the totals of runs of {run}, {_AXES[axis]}"
        runs = program.define(f"runs_{name}", purpose, totals, Grid(*sides))
        earlier = _scan(program, runs, axis, level + 1)

    cell = ir.position(values.grid).named("cell")
    place = (cell.pick(axis) % run).named("place")
    start = (cell - along(place)).named("start")
    sums = total_of(lambda step: ir.select(ir.positive(place + (1 - step)), number(start, step), 0))
    if earlier:
        previous = ir.gather(earlier, along(cell.pick(axis) // run - 1, cell.pick(1 - axis)))
        sums = (sums + ir.select(ir.positive(start.pick(axis)), previous, 0)).named(
            "sums", "Adds all that lies before the run."
        )
    purpose = f"running sums {_AXES[axis]}, in three digits"
    return program.define(f"sums_{name}", purpose, _carried(sums), values.grid)


def _carried(sums: Value) -> Value:
    high, middle, low = sums.lanes()
    middle = (middle + low // 256).named("middle", "Each digit carries into the next.")
    return ir.join(high + middle // 256, middle, low) % 256
