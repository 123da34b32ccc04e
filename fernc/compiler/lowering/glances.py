"""Lowers the glance that `model.glances` defines."""

from collections.abc import Callable
from functools import cache, partial, reduce

from fernc.compiler import ir
from fernc.compiler.ir import Value
from fernc.compiler.program import Program
from fernc.compiler.sources import Field
from fernc.model.glances import GLANCES, LARGEST_GLANCE_STRIDE, LUMAS_PER_TEXEL, UNTHINNED_SIDE
from fernc_runtime.manifest import GLANCE_TEST, Condition, Grid, Side


def lower_glances(program: Program, result: Field) -> None:
    glances = []
    for name, stride in GLANCES.items():
        grid = Grid(Side(stride=LUMAS_PER_TEXEL * stride), Side(stride=stride))
        purpose = f"the frame at a stride of {stride}: three lumas side by side, and red or blue"
        glances.append(program.output(name, purpose, _texel(program, grid, stride), grid, name))
    _lower_test(program, glances, result)


def spacing_for(image: Field, most: int) -> Value:
    """The spacing that thins the frame to a longer side of at most this."""
    long_side = ir.maximum(*ir.size(image).named("frame").lanes())
    return ((long_side - 1) // most + 1).named("spacing")


def thinned_pixels(image: Field, spacing: Value, first: Value) -> Callable[[int, int], Value]:
    """Reads the thinned frame at offsets from the pixel `first`, whose x and y must be even."""
    corner = (spacing * first).named("corner")

    @cache
    def offset(i: int) -> Value:
        return (spacing * i + (spacing - i % 2) // 2).named(f"offset{i}")

    return lambda dx, dy: ir.gather(image, corner + ir.join(offset(dx), offset(dy)))


def _lower_test(program: Program, glances: list[Field], result: Field) -> None:
    """The self-test runs the glances' own shaders, so that it finds any fault in those."""
    program.parameter(GLANCE_TEST, 1)
    when = (Condition(GLANCE_TEST, 1, 1),)
    program.preludes |= dict.fromkeys(GLANCES, when)
    x, y = ir.position(result.grid).named("cell").lanes()
    at = ir.join(x // len(glances), y).named("at")
    texels = (ir.gather(glance, at) for glance in glances)
    output = ir.choose((x % len(glances)).named("which"), texels, "texel")
    program.fill(result, GLANCE_TEST, "the glances' texels in turn, for a self-test", output, when)


def _texel(program: Program, grid: Grid, stride: int) -> Value:
    area = stride**2
    pixel: Callable[[int, int], Value] = partial(ir.fetch, program.image)
    if stride == LARGEST_GLANCE_STRIDE:
        first = ir.position(grid) * ir.constant(LUMAS_PER_TEXEL * stride, stride)
        pixel = thinned_pixels(program.image, spacing_for(program.image, UNTHINNED_SIDE), first)

    def block_sums(place: int) -> Value:
        total = ir.constant(0)
        for down in range(stride):
            pixels = (pixel(stride * place + i, down) for i in range(stride))
            total = reduce(Value.__add__, pixels, total).named(f"block{place}")
        return total

    blocks = [block_sums(place) for place in range(LUMAS_PER_TEXEL)]
    sums = ir.join(*(ir.dot(block, ir.constant(1, 2, 1)) for block in blocks))
    lumas = ((sums + 2 * area) // (4 * area)).named("lumas")
    colours = reduce(Value.__add__, blocks).named("colours")
    is_odd = (ir.position(grid).pick(1) % 2).named("is_odd")
    colour = ir.select(is_odd, colours.pick(2), colours.pick(0)) // (LUMAS_PER_TEXEL * area)
    return ir.join(lumas, colour.named("colour"))
