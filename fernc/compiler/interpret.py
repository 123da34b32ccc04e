"""Runs the IR with numpy, to say what each step should write.

It only locates a fault. Whether there is one is decided by the reference, which shares nothing with
the compiler.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fernc.compiler.ir import Op, Value
from fernc.compiler.program import Step
from fernc.compiler.sources import Field, cells_per_cell
from fernc_runtime.bundle import Pixels
from fernc_runtime.manifest import LONG_SIDE, Size, holds

# Of shape (lanes, height, width).
Lanes = NDArray[np.int32]

_RULES: dict[Op, Callable[..., Any]] = {
    Op.ADD: np.add,
    Op.SUBTRACT: np.subtract,
    Op.MULTIPLY: np.multiply,
    Op.MINIMUM: np.minimum,
    Op.MAXIMUM: np.maximum,
    Op.ABSOLUTE: np.abs,
    Op.DIVIDE: np.floor_divide,
    Op.REMAINDER: np.remainder,
    Op.SELECT: np.where,
    Op.DOT: lambda left, right: (left * right).sum(axis=0, keepdims=True, dtype=np.int32),
    Op.POSITIVE: lambda value: value > 0,
    Op.JOIN: lambda *parts: np.concatenate(parts),
    Op.WITHIN: lambda value: value,
    Op.NAMED: lambda value: value,
}


class Interpreter:
    """Keeps its fields from frame to frame. `watch` is shown every value as it is computed."""

    def __init__(
        self, image: Field, watch: Callable[[Value, Lanes], None] = lambda value, lanes: None
    ) -> None:
        self.fields: dict[Field, Lanes] = {}
        self._image, self._watch = image, watch
        self._frame: Size = (0, 0)

    def run(
        self, steps: Iterable[Step], image: Pixels, parameters: Mapping[str, int]
    ) -> Iterator[tuple[Step, Lanes]]:
        """Each step whose conditions hold, with what it writes."""
        if self._frame != (image.shape[1], image.shape[0]):
            self._frame, self.fields = (image.shape[1], image.shape[0]), {}
        self.fields[self._image] = image.transpose(2, 0, 1).astype(np.int32)
        parameters = {**parameters, LONG_SIDE: max(self._frame)}
        for step in steps:
            if holds(step.when, parameters):
                self.fields[step.field] = self._output(step, parameters)
                yield step, self.fields[step.field]

    def _output(self, step: Step, parameters: Mapping[str, int]) -> Lanes:
        width, height = step.field.grid.size(self._frame)
        uses = Counter(arg for value in step.values for arg in value.args)
        known: dict[Value, Lanes] = {}
        for value in step.values:
            lanes = self._lanes(step, value, [known[arg] for arg in value.args], parameters)
            known[value] = np.broadcast_to(
                np.asarray(lanes, np.int32), (value.width, height, width)
            )
            self._watch(value, known[value])
            for arg in value.args:
                uses[arg] -= 1
                if not uses[arg]:
                    del known[arg]
        return known[step.output]

    def _lanes(
        self, step: Step, value: Value, args: list[Lanes], parameters: Mapping[str, int]
    ) -> Any:
        size, detail = step.field.grid.size(self._frame), value.detail
        match value.op:
            case Op.CONSTANT:
                return np.reshape(detail, (-1, 1, 1))
            case Op.PARAMETER:
                return parameters.get(detail, 0)
            case Op.POSITION:
                return np.indices(size[::-1])[::-1]
            case Op.FETCH:
                field, lanes, dx, dy = detail
                ratios = cells_per_cell(step.field.grid, field.grid)
                columns, rows = map(_under, size, ratios, (dx, dy))
                cells = self._cells(field)[list(lanes)]
                return cells.take(rows, 1, mode="clip").take(columns, 2, mode="clip")
            case Op.GATHER:
                source = detail.source
                is_field = isinstance(source, Field)
                cells = self._cells(source) if is_field else source.values.transpose(2, 0, 1)
                x, y = (np.clip(args[0][axis], 0, cells.shape[2 - axis] - 1) for axis in (0, 1))
                return cells[:, y, x]
            case Op.LOOKUP:
                return detail.source.values.T[:, args[0][0]]
            case Op.SIZE:
                return np.reshape(detail.source.grid.size(self._frame), (2, 1, 1))
            case Op.OWN_SIZE:
                return np.reshape(size, (2, 1, 1))
            case Op.PICK:
                return args[0][list(detail)]
            case _:
                return _RULES[value.op](*args)

    def _cells(self, field: Field) -> Lanes:
        """A persistent field that no frame has filled yet may hold anything."""
        if field not in self.fields:
            return np.zeros((len(field.ranges), *field.grid.size(self._frame)[::-1]), np.int32)
        return self.fields[field]


def as_texels(lanes: Lanes) -> Pixels:
    """What a draw of these bytes leaves in its texture."""
    return np.pad(lanes.transpose(1, 2, 0), ((0, 0), (0, 0), (0, 4 - len(lanes)))).astype(np.uint8)


def _under(cells: int, ratio: float, offset: float) -> NDArray[np.int64]:
    """Along one axis, the cell that each cell fetches."""
    return np.floor(np.arange(cells) * ratio + min(ratio, 1) / 2 + offset).astype(np.int64)
