"""Operations on arrays and records."""

from collections.abc import Sequence
from functools import partial, reduce

import numpy as np
from llvmlite import ir

from fernc.cpu.native.arithmetic import Arithmetic, is_natural
from fernc.cpu.native.kinds import BOOL, BYTE, INT64, Type, Unsupported
from fernc.cpu.native.loops import counting
from fernc.cpu.native.memory import Memory
from fernc.cpu.native.values import (
    ADDRESS,
    BIT,
    OCTET,
    VOID,
    WORD,
    Array,
    Node,
    Number,
    Value,
    declared,
    kind_of,
    moved,
    register_type,
)


class Arrays:
    def __init__(self, numbers: Arithmetic, memory: Memory) -> None:
        self.builder, self._numbers, self._memory = numbers.builder, numbers, memory
        # Sizes and addresses have 64 bits in every dialect.
        self._sizes = Arithmetic(self.builder)

    def constant(self, array: np.ndarray) -> Array:
        module, data = self.builder.module, bytearray(array.tobytes())
        stored = ir.GlobalVariable(
            module, ir.ArrayType(OCTET, len(data)), module.get_unique_name("table")
        )
        stored.initializer, stored.global_constant = stored.value_type(data), True
        stored.linkage, stored.align = "internal", 16
        return Array(self.builder.bitcast(stored, ADDRESS), array.dtype, array.shape)

    def empty(self, shape: tuple[Value, ...], dtype: Type) -> Array:
        sides = tuple(map(self._side, shape))
        size = self._node(self.product((*sides, dtype.itemsize)))
        return Array(self._memory.allocate(size), dtype, sides)

    def product(self, sides: Sequence[Value]) -> Value:
        return reduce(partial(self._sizes.binary, "mul"), sides) if sides else 1

    def reshaped(self, array: Array, shape: tuple[Value, ...]) -> Array:
        _check_dense(array)
        given = [side for side in shape if side != -1]
        rest = self._sizes.binary("floordiv", self.product(array.shape), self.product(given))
        sides = tuple(self._side(rest if side == -1 else side) for side in shape)
        return Array(array.address, array.dtype, sides)

    def viewed(self, array: Array, dtype: Type) -> Array:
        _check_dense(array)
        size = self.product((array.shape[-1], array.dtype.itemsize))
        last = self._sizes.binary("floordiv", size, dtype.itemsize)
        return Array(array.address, dtype, (*array.shape[:-1], last))

    def field(self, record: Array, name: str) -> Array:
        assert record.dtype.fields
        dtype, offset, *_ = record.dtype.fields[name]
        return Array(moved(self.builder, record.address, WORD(offset)), dtype.base, dtype.shape)

    def view(self, array: Array, indices: Sequence[Value]) -> Array:
        """With an index for every axis, it has no axes left, and `read` gives its number."""
        if len(indices) > len(array.shape):
            raise Unsupported(f"the array has only {len(array.shape)} axes")
        sizes, address, is_dense = self._sizes, array.address, array.strides is None
        shape: list[Value] = []
        strides: list[Value] = []
        for axis, side in enumerate(array.shape):
            index = indices[axis] if axis < len(indices) else None
            if index is None and is_dense:
                return Array(address, array.dtype, (*shape, *array.shape[axis:]))
            stride, index = self._stride(array, axis), slice(None) if index is None else index
            if isinstance(index, slice):
                start, length = self._span(index, side)
                is_dense = is_dense and not shape and index.step is None
                shape.append(length)
                strides.append(sizes.binary("mul", stride, index.step) if index.step else stride)
            else:
                start, is_dense = self._from_start(index, side), is_dense and not shape
            if type(stride) is int:
                address = moved(self.builder, address, self._node(start), stride)
            else:
                address = moved(self.builder, address, self._node(self.product((start, stride))))
        return Array(
            address, array.dtype, tuple(shape), None if is_dense or not shape else tuple(strides)
        )

    def read(self, view: Array) -> Value:
        """The view itself, unless it is a single number."""
        if view.shape or view.dtype.names:
            return view
        stored = BYTE if view.dtype == BOOL else view.dtype
        node = self.builder.load(view.address, typ=register_type(stored))
        number = Number(node, stored, stored.kind == "u")
        return self._numbers.loaded(self._numbers.cast(number, view.dtype))

    def write(self, view: Array, value: Value) -> None:
        """A number fills the view, and an array of the same shape is copied into it."""
        if isinstance(value, Array) and len(value.shape) != len(view.shape):
            raise Unsupported("the arrays have different numbers of axes")
        if not view.shape:
            number = self._numbers.cast(value, view.dtype)
            stored = self._numbers.cast(number, BYTE) if view.dtype == BOOL else number
            self.builder.store(stored.node, view.address)
            return
        if isinstance(value, Array) and kind_of(value) == kind_of(view) and view.strides is None:
            size = self._node(self.product((*view.shape, view.dtype.itemsize)))
            move = declared(
                self.builder.module, "llvm.memmove.p0.p0.i64", VOID, ADDRESS, ADDRESS, WORD, BIT
            )
            self.builder.call(move, [view.address, value.address, size, BIT(0)])
            return
        if not isinstance(value, Array) and view.strides is None and len(view.shape) > 1:
            view = Array(view.address, view.dtype, (self.product(view.shape),))
        with counting(self._sizes, 0, view.shape[0]) as (index, _):
            item = self.read(self.view(value, [index])) if isinstance(value, Array) else value
            self.write(self.view(view, [index]), item)

    def _stride(self, array: Array, axis: int) -> Value:
        if array.strides is not None:
            return array.strides[axis]
        return self.product((*array.shape[axis + 1 :], array.dtype.itemsize))

    def _span(self, span: slice, side: Value) -> tuple[Value, Value]:
        """A slice's first index and its length."""
        sizes = self._sizes
        if type(span.step) is int and span.step < 1:
            raise Unsupported("a slice's step must be positive")

        def clamped(end: Value) -> Value:
            within = sizes.least(self._from_start(end, side), side)
            return within if is_natural(end) else sizes.most(within, 0)

        start = 0 if span.start is None else clamped(span.start)
        length = side if span.stop is None else clamped(span.stop)
        if span.start is not None:
            length = sizes.most(sizes.binary("sub", length, start), 0)
        if span.step is not None:
            length = sizes.negated(sizes.binary("floordiv", sizes.negated(length), span.step))
        return start, self._side(length)

    def _from_start(self, index: Value, side: Value) -> Value:
        sizes = self._sizes
        if sizes.number(index).dtype.kind == "f":
            raise Unsupported("an index must be a whole number")
        if is_natural(index) or not self._numbers.indexes_from_end:
            return sizes.cast(index, INT64)
        wrapped = sizes.binary("add", index, side)
        return sizes.selected(sizes.compared("<", index, 0), wrapped, index)

    def _side(self, length: Value) -> Value:
        return length if type(length) is int else Number(self._node(length), INT64, True)

    def _node(self, value: Value) -> Node:
        return self._sizes.cast(value, INT64).node


def _check_dense(array: Array) -> None:
    if array.strides is not None:
        raise Unsupported("the array must be contiguous")
