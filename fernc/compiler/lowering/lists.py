"""Fields and pages that hold a list, whose size does not follow the frame's."""

from dataclasses import dataclass

import numpy as np

from fernc.compiler import ir
from fernc.compiler.ir import Value
from fernc.compiler.program import Program
from fernc.compiler.sources import Field, Page
from fernc_runtime.manifest import Grid

_PAGE_WIDTH = 2048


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
        return Grid.fixed(self.width, self.rows)

    def here(self) -> tuple[Value, Value]:
        """The item and the part that the cell being computed holds."""
        x, y = ir.position(self.grid).named("cell").lanes()
        item = (self.width // self.parts * y + x // self.parts).named("item")
        return item, (x % self.parts).named("part")

    def start(self, item: Value, name: str) -> Value:
        """The cell of an item's first part."""
        per_row = self.width // self.parts
        return ir.join(self.parts * (item % per_row), item // per_row).named(f"{name}_at")


Listed = tuple[Field, ListGrid]


def add_list(
    program: Program, name: str, items: np.ndarray, width: int = _PAGE_WIDTH
) -> tuple[Page, ListGrid]:
    """A page of items, each padded to a power of two of cells. A cell has 32 bits of numbers."""
    lanes = min(items.shape[1], 4 // items.itemsize)
    parts = power_of_two(-(-items.shape[1] // lanes))
    layout = ListGrid(len(items), parts, min(width, power_of_two(len(items) * parts)))
    shape = layout.rows * layout.width // parts, lanes * parts
    cells = np.full(shape, np.iinfo(items.dtype).min, items.dtype)
    cells[: len(items), : items.shape[1]] = items
    return program.page(name, cells.reshape(layout.rows, layout.width, lanes)), layout


def onward(cell: Value, step: Value | int) -> Value:
    return cell + ir.join(step, 0)


def power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()
