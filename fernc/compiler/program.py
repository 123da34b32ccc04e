"""A program says what is computed: a list of steps, each of which fills a field."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fernc.compiler.ferns import Fern, vote_ranges
from fernc.compiler.graph import reachable
from fernc.compiler.ir import Op, Value
from fernc.compiler.ranges import BYTE, Range
from fernc.compiler.sources import Field, Page, Source, Table
from fernc_runtime.manifest import FRAME, FULL_FRAME, IMAGE, Condition, Grid, Parameter

# What a lowering divides by a power of two has at most this many bits, so that floats are exact.
MOST_SHIFTED_BITS = 22


@dataclass(frozen=True, eq=False)
class Step:
    """Fills every cell of a field, in frames for which its conditions hold."""

    name: str
    purpose: str
    field: Field
    output: Value
    routine: str = FRAME
    when: tuple[Condition, ...] = ()

    @cached_property
    def values(self) -> list[Value]:
        return reachable([self.output])

    @cached_property
    def reads(self) -> list[Value]:
        return [value for value in self.values if value.source]

    @cached_property
    def sources(self) -> list[Source]:
        return list(dict.fromkeys(read.detail.source for read in self.reads))

    def reads_in_place(self, read: Value) -> bool:
        """Whether it fetches the very cell that is being filled, from a field on the same grid."""
        source, _, dx, dy = read.detail
        return read.op is Op.FETCH and not dx and not dy and source.grid == self.field.grid


@dataclass(frozen=True)
class Tally:
    """Fills a field with the bias plus the ferns' votes. A schedule turns it into steps."""

    field: Field
    ferns: Sequence[Fern]
    bias: Sequence[int]


class Program:
    def __init__(self) -> None:
        self.image = Field(IMAGE, FULL_FRAME, (BYTE,) * 3)
        self.steps: list[Step | Tally] = []
        self.parameters: dict[str, Parameter] = {}
        self.tables: list[Table] = []
        self.pages: list[Page] = []
        # The fields that an app may use, with the routine that fills each.
        self.outputs: dict[Field, str] = {}
        # The fields that keep their numbers for the next frame.
        self.persistent: list[Field] = []
        # Fields of bytes that are parts of one thing, such as the scores of many classes.
        self.wholes: list[list[Field]] = []
        # Further routines that a frame draws first, while their conditions hold.
        self.preludes: dict[str, tuple[Condition, ...]] = {}
        self._names: set[str] = set()

    def define(
        self,
        name: str,
        purpose: str,
        output: Value,
        grid: Grid = FULL_FRAME,
        when: tuple[Condition, ...] = (),
    ) -> Field:
        """A new field, and the step that fills it."""
        field = Field(self.unique(name), grid, output.ranges)
        self.steps.append(Step(field.name, purpose, field, output, when=when))
        return field

    def tally(self, name: str, ferns: Sequence[Fern], bias: Sequence[int], grid: Grid) -> Field:
        field = Field(self.unique(name), grid, vote_ranges(ferns, bias))
        self.steps.append(Tally(field, ferns, bias))
        return field

    def output(
        self, name: str, purpose: str, output: Value, grid: Grid = FULL_FRAME, routine: str = FRAME
    ) -> Field:
        """A field of up to four bytes a cell. Later steps may `fill` it again."""
        field = Field(name, grid, (BYTE,) * output.width)
        self.outputs[field] = routine
        self.fill(field, name, purpose, output)
        return field

    def state(self, name: str, grid: Grid, ranges: Sequence[Range]) -> Field:
        """A persistent field. In a frame that continues no other, it may hold anything."""
        self.persistent.append(Field(name, grid, tuple(ranges)))
        return self.persistent[-1]

    def fill(
        self, field: Field, name: str, purpose: str, output: Value, when: tuple[Condition, ...] = ()
    ) -> None:
        for found, allowed in zip(output.ranges, field.ranges, strict=True):
            if found.low < allowed.low or found.high > allowed.high:
                raise OverflowError(f"{name} writes {output.ranges} to {field}")
        step = Step(self.unique(name), purpose, field, output, self.outputs.get(field, FRAME), when)
        if field in step.sources:
            raise ValueError(f"{name} reads the field that it fills, which no GPU allows")
        self.steps.append(step)

    def parameter(self, name: str, most: int) -> Value:
        self.parameters[name] = Parameter(most)
        return Value(Op.PARAMETER, [], [Range(0, most)], name)

    def table(self, values: np.ndarray, name: str = "atlas") -> Table:
        """Tables of one name share textures."""
        self.tables.append(Table(name, values))
        return self.tables[-1]

    def page(self, name: str, values: np.ndarray) -> Page:
        self.pages.append(Page(name, values))
        return self.pages[-1]

    def unique(self, name: str) -> str:
        numbered = (f"{name}_{number}" for number in itertools.count(2))
        free = next(each for each in itertools.chain([name], numbered) if each not in self._names)
        self._names.add(free)
        return free
