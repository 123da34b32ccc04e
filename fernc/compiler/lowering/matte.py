"""Lowers the matte of one class."""

from fernc.compiler import ir
from fernc.compiler.program import Program
from fernc.compiler.ranges import BYTE
from fernc.compiler.sources import Field
from fernc_runtime.manifest import FRAME, FULL_FRAME, MATTE, Condition


def lower_matte(program: Program, result: Field, classes: int) -> None:
    chosen, when = program.parameter(MATTE, classes), (Condition(MATTE, 1, classes),)
    other = ir.positive(abs(ir.fetch(result, lanes=[0]) + 1 - chosen))
    coverage = (255 - 255 * other).named("coverage")
    matte = Field(MATTE, FULL_FRAME, (BYTE,) * 4)
    program.outputs[matte] = FRAME
    program.fill(matte, MATTE, "the coverage, four times", coverage.pick(0, 0, 0, 0), when)
