"""Lowers the luma's integral image, modulo 2^24, and exact sums of boxes from it.

Each axis is a scan: totals of ever longer runs, then running sums from the longest back down. So a
pixel costs a few fetches, however large the frame is.
"""

from collections.abc import Callable

from fernc.compiler import ir
from fernc.compiler.ir import Surface, Value
from fernc.compiler.lists import Pacer
from fernc.compiler.planes import luma_of
from fernc.compiler.program import Program
from fernc_runtime.manifest import Grid

# Their product is the largest side of a frame.
_RUNS = (4, 8, 16, 32)
_AXES = ("across", "down")


def lower_integral(program: Program) -> Surface:
    """A cell holds the sum up to and including its own pixel, as three bytes, high byte first."""
    return _scan(program, _scan(program, program.image, 0, 0), 1, 0)


def box_sum(integral: Surface, corner: Value, side: Value) -> tuple[Value, Value]:
    """The sum // 256 and the sum % 256, over a box of up to 256 pixels a side."""
    before = (corner - 1).named("before")
    last = (before + side).named("last")
    # Nothing lies before the first row or column.
    has_left, has_top = ir.positive(corner).named("has_margin").lanes()

    def at(x: Value, y: Value) -> Value:
        return ir.gather(integral, ir.join(x.pick(0), y.pick(1)))

    lower = (at(last, last) - has_left * at(before, last)).named("lower")
    upper = (at(last, before) - has_left * at(before, before)).named("upper")
    high, middle, low = (lower - has_top * upper).named("sum_bytes").lanes()
    return ((256 * high + middle + low // 256) % 65536).named("sum_high"), low % 256


def _scan(program: Program, values: Surface, axis: int, level: int) -> Surface:
    run, name, stride = _RUNS[level], f"{_AXES[axis]}{level}", values.grid.stride

    def along(steps: Value | int, other: Value | int = 0) -> Value:
        return ir.join(*((other, steps) if axis else (steps, other)))

    def number(texel: Value) -> Value:
        is_colour = values is program.image
        return luma_of(texel) if is_colour else texel

    def total_of(term: Callable[[Pacer, int], Value]) -> Value:
        pacer, total = Pacer(program), ir.constant(0)
        for step in range(run):
            total = (total + term(pacer, step)).named("total")
            pacer.after(total)
        return total if total.width == 3 else ir.join(0, 0, total)

    earlier = None
    if level + 1 < len(_RUNS):
        coarse = Grid((stride[0], stride[1] * run) if axis else (stride[0] * run, stride[1]))
        start = (ir.position() * along(run, 1)).named("start")
        totals = total_of(lambda pacer, step: number(pacer.gather(values, start + along(step))))
        purpose = f"the totals of runs of {run}, {_AXES[axis]}"
        runs = program.draw(f"runs_{name}", purpose, _carried(totals), coarse)
        earlier = _scan(program, runs, axis, level + 1)

    cell = ir.position().named("cell")
    place = (cell.pick(axis) % run).named("place")
    start = (cell - along(place)).named("start")
    sums = total_of(
        lambda pacer, step: (
            ir.positive(place + (1 - step)) * number(pacer.gather(values, start + along(step)))
        )
    )
    if earlier:
        previous = ir.gather(earlier, along(cell.pick(axis) // run - 1, cell.pick(1 - axis)))
        sums = (sums + ir.positive(start.pick(axis)) * previous).named("total")
    purpose = f"running sums {_AXES[axis]}, in three bytes"
    return program.draw(f"sums_{name}", purpose, _carried(sums), Grid(stride))


def _carried(sums: Value) -> Value:
    high, middle, low = sums.lanes()
    middle = (middle + low // 256).named("middle")
    return ir.join(high + middle // 256, middle, low) % 256
