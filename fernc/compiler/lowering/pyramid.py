"""Lowers the blurred levels in which `model.corners` looks for keypoints.

A cell holds a quad of 2x2 pixels in reading order, which quarters both the fragments and the
fetches. Cell i has the pixels 2i - 1 and 2i along each axis, so that the 10x10 pixels on which a
block's corners depend are exactly 5x5 cells. Pixels beyond a level's edge repeat that edge.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import starmap

from fernc.compiler import ir
from fernc.compiler.ir import Value
from fernc.compiler.lowering.glances import spacing_for, thinned_pixels
from fernc.compiler.program import Program
from fernc.compiler.ranges import BYTE, Range
from fernc.compiler.sources import Field
from fernc.model.corners import FULL_SIZE_SIDE
from fernc_runtime.manifest import Condition, Grid

When = tuple[Condition, ...]

_QUAD = ((0, 0), (1, 0), (0, 1), (1, 1))
_TRANSPOSED = (0, 2, 1, 3)
_LUMA = ir.constant(1, 2, 1)


class Pyramid:
    """Level n spans 2^n of the frame's pixels, or more if a very large frame has been reduced."""

    def __init__(self, program: Program, may_reduce: bool) -> None:
        self._program, self._may_reduce = program, may_reduce
        self.planes: dict[int, Field] = {}
        self._lumas: dict[int, Field] = {}

    def size(self, number: int) -> Value:
        """A level's width and height in pixels."""
        image = self._program.image
        spacing = spacing_for(image, 2 * FULL_SIZE_SIDE) if self._may_reduce and number else 1
        return ((ir.size(image) - 1) // (spacing * (1 << number)) + 1).named("size")

    def fill_from_frame(self, when: When) -> None:
        """Level 0."""
        sums = (ir.dot(ir.fetch(self._program.image, x - 3, y - 3), _LUMA) for x, y in _QUAD)
        self._fill(0, "luma0", "the frame's luma", ir.join(*sums) // 4, when)

    def fill_from_reduced_frame(self, when: When) -> None:
        """Level 1, where the search of a large frame starts."""
        spacing = spacing_for(self._program.image, 2 * FULL_SIZE_SIDE)

        def mean(pixel: Value) -> Value:
            taps = starmap(thinned_pixels(self._program.image, spacing, 2 * pixel), _QUAD)
            return (ir.dot(reduce(Value.__add__, taps), _LUMA) + 8) // 16

        self._fill(1, "reduced", "the reduced frame's luma", self._each_pixel(1, mean), when)

    def fill_from_finer(self, number: int, when: When) -> None:
        def mean(pixel: Value) -> Value:
            """Each of the four finer pixels is in a cell of its own, in the opposite corner."""
            finer = self.planes[number - 1]
            taps = (ir.gather(finer, pixel + ir.constant(*_QUAD[i])).pick(3 - i) for i in range(4))
            return reduce(Value.__add__, taps, ir.constant(2)) // 4

        purpose = f"the means of 2x2 pixels of level {number - 1}"
        self._fill(number, f"luma{number}", purpose, self._each_pixel(number, mean), when)

    def blur(self, number: int, when: When) -> None:
        grid, last = _padded_grid(number), (self.size(number) - 1).named("last")
        cell = ir.position(grid).named("cell")
        at = ir.minimum(cell, (last + 1) // 2).named("at")

        def blurred_down(x: int) -> Value:
            quads = [
                ir.gather(self._lumas[number], at + ir.constant(x, y)).named(name)
                for y, name in enumerate(("above", "middle", "below"))
            ]
            return _blurred(quads).named(f"column{x}")

        columns = [blurred_down(x).pick(*_TRANSPOSED) for x in range(3)]
        quad = _blurred(columns).named("across").pick(*_TRANSPOSED)

        # For each axis, whether the cell's first pixel, and its second, take the quad's second.
        is_past_odd_side = ir.positive(2 * cell - 1 - last) * (1 - last % 2)
        first = ir.maximum(ir.positive(1 - cell), is_past_odd_side)
        first = first.named("first", "Beyond the edge, a pixel takes the edge's value.")
        second = ir.maximum(first, ir.positive(last + 1 - 2 * cell)).named("second")
        takes = ir.join(first, second).named("takes")
        quad = ir.select(takes.pick(0, 2, 0, 2), quad.pick(1, 1, 3, 3), quad.pick(0, 0, 2, 2))
        quad = quad.named("quad")
        quad = ir.select(takes.pick(1, 1, 3, 3), quad.pick(2, 3, 2, 3), quad.pick(0, 1, 0, 1))
        purpose = f"level {number}, blurred, as 2x2 pixels a cell"
        self.planes[number] = self._program.define(f"level{number}", purpose, quad, grid, when)

    def _each_pixel(self, number: int, value_at: Callable[[Value], Value]) -> Value:
        last = (self.size(number) - 1).named("last")
        first = (2 * ir.position(_padded_grid(number)) - 3).named("first")
        ends = [
            ir.minimum(ir.maximum(first + step, 0), last).named(name)
            for step, name in enumerate(("top_left", "bottom_right"))
        ]
        pixels = (ir.join(ends[x].pick(0), ends[y].pick(1)).named("pixel") for x, y in _QUAD)
        return ir.join(*(value_at(pixel).named(f"mean{i}") for i, pixel in enumerate(pixels)))

    def _fill(self, number: int, name: str, purpose: str, quad: Value, when: When) -> None:
        field = Field(f"luma{number}", _padded_grid(number), (BYTE,) * 4)
        self._program.fill(self._lumas.setdefault(number, field), name, purpose, quad, when)


class Pixel:
    """Reads a pixel, or one at a fixed offset from it, from any level."""

    def __init__(self, place: Value) -> None:
        self._cell = ((place + 1) // 2).named("at")
        self._is_second = ir.within(place + 1 - 2 * self._cell, Range(0, 1)).named("is_second")
        sides = ir.join(1 - self._is_second, self._is_second).named("sides")
        self._own_lane = (sides.pick(0, 2, 0, 2) * sides.pick(1, 1, 3, 3)).named("own_lane")

    def read(self, plane: Field, dx: int = 0, dy: int = 0) -> Value:
        cell = self._cell + ir.constant(dx // 2, dy // 2)
        if dx % 2 or dy % 2:
            cell += self._is_second * ir.constant(dx % 2, dy % 2)
        lane = self._own_lane.pick(*(i ^ (dx % 2 + dy % 2 * 2) for i in range(4)))
        return ir.within(ir.dot(ir.gather(plane, cell), lane), BYTE)


def _padded_grid(number: int) -> Grid:
    """The blur needs three further cells. A fourth keeps tiny frames' sides from being powers of
    two, for each pattern of which llvmpipe would compile the shaders again."""
    return Grid.every(2 << number, (4, 4))


def _blurred(column: Sequence[Value]) -> Value:
    """The middle one of three quads, blurred down."""
    above, middle, below = column
    row_above = ir.join(above.pick(2, 3), middle.pick(0, 1))
    row_below = ir.join(middle.pick(2, 3), below.pick(0, 1))
    return (above + below + 4 * (row_above + row_below) + 6 * middle + 8) // 16
