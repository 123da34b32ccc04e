"""Surfaces that hold a list, whose size does not follow the frame's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fernc.compiler import ir
from fernc.compiler.ir import Page, Surface, Value
from fernc.compiler.leaves import FETCHES_PER_FENCE
from fernc.compiler.program import Program
from fernc_runtime.manifest import LARGEST_SIDE, Grid

_TABLE_WIDTH = 2048


@dataclass(frozen=True)
class ListGrid:
    """`count` items of `parts` cells each, in rows of `width`, which `parts` divides."""

    count: int
    parts: int
    width: int

    @property
    def rows(self) -> int:
        return -(-self.count * self.parts // self.width)

    @property
    def grid(self) -> Grid:
        return Grid((LARGEST_SIDE, LARGEST_SIDE), (self.width - 1, self.rows - 1))

    def here(self) -> tuple[Value, Value]:
        """The item and the part that the cell being drawn holds."""
        x, y = position_in(self.width, self.rows)
        item = (self.width // self.parts * y + x // self.parts).named("item")
        return item, (x % self.parts).named("part")

    def start(self, item: Value, name: str) -> Value:
        """The cell of an item's first part."""
        per_row = self.width // self.parts
        return ir.join(self.parts * (item % per_row), item // per_row).named(f"{name}_at")


Listed = tuple[Surface, ListGrid]


def add_table(
    program: Program, name: str, items: np.ndarray, width: int = _TABLE_WIDTH
) -> tuple[Page, ListGrid]:
    """Items of any number of bytes, padded to a power of two of texels."""
    parts = power_of_two(-(-items.shape[1] // 4))
    layout = ListGrid(len(items), parts, min(width, power_of_two(len(items) * parts)))
    texels = np.zeros((layout.rows * layout.width // parts, 4 * parts), np.uint8)
    texels[: len(items), : items.shape[1]] = items
    return program.atlas.add_page(name, texels.reshape(layout.rows, layout.width, 4)), layout


def two_bytes(values: np.ndarray) -> np.ndarray:
    return values.astype(">u2").reshape(len(values), -1).view(np.uint8)


def onward(cell: Value, step: Value | int) -> Value:
    return cell + ir.join(step, 0)


def lane_of(texel: Value, index: Value) -> Value:
    """A shader cannot index a vector by a variable."""
    chosen = 1 - ir.positive(abs(ir.constant(*range(texel.width)) - index))
    return ir.within(ir.dot(texel, chosen), texel.range)


def one_of(texels: Sequence[Value], index: Value) -> Value:
    chosen = ir.constant(0)
    for number, texel in enumerate(texels):
        chosen = (chosen + (1 - ir.positive(abs(index - number))) * texel).named("chosen")
    return ir.within(chosen, ir.BYTE)


def position_in(width: int, height: int) -> tuple[Value, Value]:
    x, y = ir.position().named("cell").lanes()
    return ir.within(x, ir.Range(0, width - 1)), ir.within(y, ir.Range(0, height - 1))


def power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()


def high_and_low(value: Value) -> list[Value]:
    return [value // 256, value % 256]


def word(texel: Value, first: int = 0) -> Value:
    """The number in two of a texel's bytes."""
    return ir.dot(texel.pick(first, first + 1), ir.constant(256, 1))


def words(texel: Value) -> Value:
    """Both of a texel's two-byte numbers."""
    return ir.join(word(texel), word(texel, 2))


class Pacer:
    """Makes a long run of gathers wait for earlier results, on a profile that counts registers."""

    def __init__(self, program: Program) -> None:
        self._fenced = program.profile.registers is not None
        self._fence = ir.constant(0)
        self._count = 0

    def gather(self, source: Surface | Page, cell: Value) -> Value:
        self._count += 1
        return ir.gather(source, cell + self._fence)

    def after(self, *results: Value) -> None:
        if self._fenced and self._count >= FETCHES_PER_FENCE:
            lanes = [lane for result in results for lane in result.lanes()]
            self._fence, self._count = ir.fence(lanes).named("fence"), 0
