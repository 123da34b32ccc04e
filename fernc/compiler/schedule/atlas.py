"""Packs tables of bytes into textures: a column for each entry, four values a texel.

             leaf 0        leaf 1
row 0     [a  b  c  d]  [a  b  c  d]  ...     two classes: four ferns a row
row 1     [e0 e1 f0 f1] [e0 e1 f0 f1] ...     three classes: two ferns a row
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from fernc.compiler.schedule.plan import Plan, Strip
from fernc.compiler.sources import Page, Table

# Every GPU that has highp floats has textures this large.
MAX_ROWS = 2048

_Place = tuple[int, tuple[int, ...]]


@dataclass(eq=False)
class _Sheet:
    """A page that is being filled with tables of one name and length."""

    name: str
    rows: list[np.ndarray] = field(default_factory=list)
    _free: dict[int, int] = field(default_factory=dict)
    _places: dict[bytes, _Place] = field(default_factory=dict)

    def place(self, values: np.ndarray) -> _Place:
        """The first row with room, and the channels in it. Twins share them."""
        if (key := values.tobytes()) not in self._places:
            entries, width = values.shape
            row = next((row for row, free in self._free.items() if free >= width), len(self.rows))
            if row == len(self.rows):
                self.rows.append(np.zeros((entries, 4), np.uint8))
            start = 4 - self._free.pop(row, 4)
            self.rows[row][:, start : start + width] = values
            if start + width < 4:
                self._free[row] = 4 - start - width
            self._places[key] = row, tuple(range(start, start + width))
        return self._places[key]


def place_tables(plan: Plan) -> None:
    """A step's tables of one name and length lie on one page, so they take one texture unit."""
    sheets: dict[tuple[str, int], list[_Sheet]] = {}
    places: dict[Table, tuple[_Sheet, _Place]] = {}

    def place_together(sources: Iterable[object]) -> None:
        tables = [each for each in sources if isinstance(each, Table) and each not in places]
        for name, length in dict.fromkeys((table.name, len(table.values)) for table in tables):
            alike = [t for t in tables if t.name == name and len(t.values) == length]
            family = sheets.setdefault((name, length), [])
            if not family or len(family[-1].rows) + len(alike) > MAX_ROWS:
                family.append(_Sheet(plan.program.unique(name)))
            places.update({table: (family[-1], family[-1].place(table.values)) for table in alike})

    for step in plan.steps:
        place_together(step.sources)
    # Tables that no step reads are kept too, so that `verify` can account for the whole model.
    for table in plan.program.tables:
        place_together([table])

    pages = {s: Page(s.name, np.stack(s.rows)) for family in sheets.values() for s in family}
    plan.program.pages += pages.values()
    plan.strips = {table: Strip(pages[sheet], *place) for table, (sheet, place) in places.items()}
