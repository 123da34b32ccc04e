"""The integer IR. This docstring is its specification.

A `Value` is some whole numbers (its lanes) computed for one cell of a grid. Every lane has a
`Range` that holds for all inputs, by which a printer proves that its language holds it exactly.

    CONSTANT   the lanes in `detail`
    PARAMETER  the number that the app gave the parameter named in `detail`
    POSITION   this cell's x and y
    FETCH      a field's cell under this one, moved as a `Tap` is, and clamped to the edge
    GATHER     the cell args[0] of a field or a page, clamped to the edge
    LOOKUP     the entry args[0] of a table
    SIZE       the width and the height of a field
    OWN_SIZE   those of the grid that this cell is in
    PICK       the lanes of args[0] that `detail` lists
    JOIN       the lanes of all args, in order
    ADD, SUBTRACT, MULTIPLY, MINIMUM, MAXIMUM, ABSOLUTE
               lane by lane; a single lane is repeated to match the other side
    DOT        the sum of the lanes' products
    POSITIVE   1 where args[0] > 0, else 0
    SELECT     args[1] where args[0] is 1, and args[2] where it is 0
    DIVIDE     args[0] / args[1], rounded down; args[1] is positive
    REMAINDER  what DIVIDE leaves over
    WITHIN     args[0], which its author knows to lie in a narrower range
    NAMED      args[0], as a statement with a name

The `detail` of FETCH, GATHER, LOOKUP and SIZE is a `Read`. Statements are printed in the order in
which they were made.
"""

import itertools
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from typing import Any, NamedTuple, TypeAlias

from fernc.compiler import ranges
from fernc.compiler.ranges import Range
from fernc.compiler.sources import Field, Page, Source, Table
from fernc_runtime.manifest import LARGEST_SIDE, Grid

Op = Enum(
    "Op",
    "CONSTANT PARAMETER POSITION FETCH GATHER LOOKUP SIZE OWN_SIZE PICK JOIN ADD SUBTRACT "
    "MULTIPLY MINIMUM MAXIMUM ABSOLUTE DOT POSITIVE SELECT DIVIDE REMAINDER WITHIN NAMED",
)


class Read(NamedTuple):
    source: Any
    lanes: tuple[int, ...]
    dx: float = 0
    dy: float = 0


class Label(NamedTuple):
    name: str
    note: str


Operand: TypeAlias = "Value | int"
_serials = itertools.count()


class Value:
    __slots__ = ("args", "detail", "op", "ranges", "serial")

    def __init__(
        self, op: Op, args: Sequence["Value"], spans: Iterable[Range], detail: Any = None
    ) -> None:
        self.op = op
        self.args = tuple(args)
        self.ranges = tuple(spans)
        self.detail = detail
        self.serial = next(_serials)

    @property
    def width(self) -> int:
        return len(self.ranges)

    @property
    def range(self) -> Range:
        """The range of all lanes together."""
        return self.ranges[0] if self.width == 1 else ranges.of_either(*self.ranges)

    @property
    def source(self) -> Source | None:
        """What this operation itself reads, or asks the size of."""
        return self.detail.source if isinstance(self.detail, Read) else None

    def is_constant(self, number: int) -> bool:
        return self.op is Op.CONSTANT and all(lane == number for lane in self.detail)

    def named(self, name: str, note: str = "") -> "Value":
        """A later value may take the same name, and is then printed as an assignment."""
        if self.op is Op.CONSTANT:
            return self
        return Value(Op.NAMED, [self], self.ranges, Label(name, note))

    def pick(self, *lanes: int) -> "Value":
        if lanes == tuple(range(self.width)):
            return self
        if self.op is Op.CONSTANT:
            return constant(*(self.detail[lane] for lane in lanes))
        if self.op is Op.PICK:
            return self.args[0].pick(*(self.detail[lane] for lane in lanes))
        if self.op is Op.JOIN:
            owners = [(part, lane) for part in self.args for lane in range(part.width)]
            return join(*(owners[lane][0].pick(owners[lane][1]) for lane in lanes))
        return Value(Op.PICK, [self], (self.ranges[lane] for lane in lanes), lanes)

    def lanes(self) -> list["Value"]:
        return [self.pick(lane) for lane in range(self.width)]

    def named_lanes(self, *names: str) -> list["Value"]:
        """The first lanes, each as a statement, where a letter would not say what it is."""
        return [self.pick(lane).named(name) for lane, name in enumerate(names)]

    def __add__(self, other: Operand) -> "Value":
        right = _value(other)
        if right.is_constant(0) and right.width <= self.width:
            return self
        if self.is_constant(0) and self.width <= right.width:
            return right
        if right.op is Op.CONSTANT and right.range.high < 0:
            return self - constant(*(-lane for lane in right.detail))
        return _lane_by_lane(Op.ADD, ranges.of_sum, self, right)

    def __sub__(self, other: Operand) -> "Value":
        right = _value(other)
        if right.is_constant(0) and right.width <= self.width:
            return self
        if right.op is Op.CONSTANT and right.range.high < 0:
            return self + constant(*(-lane for lane in right.detail))
        return _lane_by_lane(Op.SUBTRACT, ranges.of_difference, self, right)

    def __mul__(self, other: Operand) -> "Value":
        right = _value(other)
        for factor, rest in ((self, right), (right, self)):
            if factor.is_constant(1) and factor.width <= rest.width:
                return rest
        return _lane_by_lane(Op.MULTIPLY, ranges.of_product, self, right)

    def __floordiv__(self, other: Operand) -> "Value":
        divisor = _divisor(other)
        if divisor.is_constant(1):
            return self
        return _lane_by_lane(Op.DIVIDE, ranges.of_quotient, self, divisor)

    def __mod__(self, modulus: int) -> "Value":
        if self.range.low >= 0 and self.range.high < modulus:
            return self
        if self.op is Op.CONSTANT:
            return constant(*(lane % modulus for lane in self.detail))
        spans = [Range(0, modulus - 1)] * self.width
        return _folded(Value(Op.REMAINDER, [self, _divisor(modulus)], spans))

    def __radd__(self, other: int) -> "Value":
        return constant(other) + self

    def __rsub__(self, other: int) -> "Value":
        return constant(other) - self

    def __rmul__(self, other: int) -> "Value":
        return constant(other) * self

    def __abs__(self) -> "Value":
        spans = (Range(max(0, r.low, -r.high), r.magnitude) for r in self.ranges)
        return _folded(Value(Op.ABSOLUTE, [self], spans))


def constant(*lanes: int) -> Value:
    lanes = tuple(int(lane) for lane in lanes)
    return Value(Op.CONSTANT, [], (Range(lane, lane) for lane in lanes), lanes)


def position(grid: Grid) -> Value:
    lasts = (cells - 1 for cells in grid.size((LARGEST_SIDE, LARGEST_SIDE)))
    return _folded(Value(Op.POSITION, [], (Range(0, last) for last in lasts)))


def fetch(field: Field, dx: float = 0, dy: float = 0, lanes: Sequence[int] = ()) -> Value:
    """All the field's lanes, unless some are named."""
    read = Read(field, tuple(lanes or range(len(field.ranges))), dx, dy)
    return _folded(Value(Op.FETCH, [], (field.ranges[lane] for lane in read.lanes), read))


def gather(source: Field | Page, cell: Value) -> Value:
    return _whole_read(Op.GATHER, source, cell)


def lookup(table: Table, index: Value) -> Value:
    if index.width != 1 or index.range.low < 0 or index.range.high >= len(table.values):
        raise IndexError(f"an index of {index.ranges} can leave {table.name}")
    return _whole_read(Op.LOOKUP, table, index)


def size(field: Field) -> Value:
    return _folded(Value(Op.SIZE, [], _size_ranges(field.grid), Read(field, (0,))))


def own_size(grid: Grid) -> Value:
    return _folded(Value(Op.OWN_SIZE, [], _size_ranges(grid)))


def join(*parts: Operand) -> Value:
    values = [_value(part) for part in parts]
    if len(values) == 1:
        return values[0]
    if all(value.op is Op.PICK and value.args == values[0].args for value in values):
        return values[0].args[0].pick(*(lane for value in values for lane in value.detail))
    return _folded(Value(Op.JOIN, values, (r for value in values for r in value.ranges)))


def minimum(left: Value, right: Operand) -> Value:
    other = _value(right)
    if left.range.high <= other.range.low and other.width <= left.width:
        return left
    if other.range.high <= left.range.low and left.width <= other.width:
        return other
    return _lane_by_lane(Op.MINIMUM, ranges.of_minimum, left, other)


def maximum(left: Value, right: Operand) -> Value:
    other = _value(right)
    if left.range.low >= other.range.high and other.width <= left.width:
        return left
    if other.range.low >= left.range.high and left.width <= other.width:
        return other
    return _lane_by_lane(Op.MAXIMUM, ranges.of_maximum, left, other)


def clamp(value: Value, low: int, high: int) -> Value:
    return minimum(maximum(value, low), high)


def dot(left: Value, right: Value) -> Value:
    if left.width == right.width == 1:
        return left * right
    products = lane_ranges(ranges.of_product, left, right)
    total = Range(sum(r.low for r in products), sum(r.high for r in products))
    return _folded(Value(Op.DOT, [left, right], [total]))


def positive(value: Value) -> Value:
    spans = (Range(int(r.low > 0), int(r.high > 0)) for r in value.ranges)
    return _folded(Value(Op.POSITIVE, [value], spans))


def select(condition: Value, chosen: Operand, otherwise: Operand) -> Value:
    if condition.range.low < 0 or condition.range.high > 1:
        raise ValueError(f"a condition of {condition.ranges} is not always 0 or 1")
    options = _value(otherwise), _value(chosen)
    widest = max(each.width for each in (condition, *options))
    if condition.range.is_constant and options[condition.range.low].width == widest:
        return options[condition.range.low]

    def rule(test: Range, yes: Range, no: Range) -> Range:
        return (yes if test.low else no) if test.is_constant else ranges.of_either(yes, no)

    return _lane_by_lane(Op.SELECT, rule, condition, options[1], options[0])


def choose(index: Value, options: Iterable[Value], name: str) -> Value:
    """`options[index]`, as statements of this name."""
    remaining = iter(options)
    chosen = next(remaining).named(name)
    for before, option in enumerate(remaining):
        chosen = select(positive(index - before), option, chosen).named(name)
    return chosen


def within(value: Value, *known: Range) -> Value:
    """A range that the operations hide, as for a mean of bytes: one for all lanes, or one each."""
    claims = known * value.width if len(known) == 1 else known
    spans = tuple(
        Range(max(own.low, claim.low), min(own.high, claim.high))
        for own, claim in zip(value.ranges, claims, strict=True)
    )
    return value if spans == value.ranges else _folded(Value(Op.WITHIN, [value], spans))


def lane_ranges(rule: Callable[..., Range], *args: Value) -> list[Range]:
    width = max(arg.width for arg in args)
    spread = (arg.ranges * width if arg.width == 1 else arg.ranges for arg in args)
    return [rule(*spans) for spans in zip(*spread, strict=True)]


def _size_ranges(grid: Grid) -> list[Range]:
    return [
        Range(side.cells(1, LARGEST_SIDE), side.cells(LARGEST_SIDE, LARGEST_SIDE))
        for side in grid.sides
    ]


def _value(operand: Operand) -> Value:
    return operand if isinstance(operand, Value) else constant(operand)


def _divisor(operand: Operand) -> Value:
    divisor = _value(operand)
    if divisor.range.low < 1:
        raise ZeroDivisionError(f"a divisor of {divisor.ranges} is not always positive")
    return divisor


def _whole_read(op: Op, source: Source, place: Value) -> Value:
    spans = source.ranges
    return _folded(Value(op, [place], spans, Read(source, tuple(range(len(spans))))))


def _lane_by_lane(op: Op, rule: Callable[..., Range], *args: Value) -> Value:
    return _folded(Value(op, args, lane_ranges(rule, *args)))


def _folded(value: Value) -> Value:
    """A value whose every lane can be only one number is a constant."""
    if all(r.is_constant for r in value.ranges):
        return constant(*(r.low for r in value.ranges))
    return value
