"""The values of a kernel that is being translated, and the parts in which LLVM holds them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import ir

from fernc.cpu.native.kinds import INT64, ArrayKind, Kind, Type, Unsupported

Node = Any  # llvmlite has no annotations
# A Number, an Array, a tuple of values, or any Python object that is known while translating.
Value = Any

ADDRESS, BIT, OCTET, WORD = ir.PointerType(), ir.IntType(1), ir.IntType(8), ir.IntType(64)

VOID = ir.VoidType()

_REALS = {4: ir.FloatType(), 8: ir.DoubleType()}


@dataclass(frozen=True)
class Number:
    """One that is known to be natural needs no test for an index that counts from the end."""

    node: Node
    dtype: Type
    is_natural: bool = False


@dataclass(frozen=True)
class Array:
    """`strides` are in bytes, and a dense array has none."""

    address: Node
    dtype: Type
    shape: tuple[Value, ...]
    strides: tuple[Value, ...] | None = None


def register_type(dtype: Type) -> Node:
    if dtype.kind not in "biuf" or not dtype.isnative or dtype == np.float16:
        raise Unsupported(f"kernels have no numbers of type {dtype}")
    if dtype.kind == "f":
        return _REALS[dtype.itemsize]
    return BIT if dtype.kind == "b" else ir.IntType(8 * dtype.itemsize)


def kind_of(value: Value) -> Kind:
    if isinstance(value, tuple):
        return tuple(map(kind_of, value))
    if isinstance(value, Array):
        return ArrayKind(value.dtype, len(value.shape), value.strides is None)
    dtype: Type = value.dtype
    return dtype


def part_types(kind: Kind) -> list[Node]:
    if isinstance(kind, tuple):
        return [part for each in kind for part in part_types(each)]
    if isinstance(kind, ArrayKind):
        return [ADDRESS, *[WORD] * kind.axes * (1 if kind.is_dense else 2)]
    return [register_type(kind)]


def parts_of(value: Value) -> list[Node]:
    if isinstance(value, tuple):
        return [part for each in value for part in parts_of(each)]
    if isinstance(value, Array):
        return [value.address, *parts_of(value.shape), *parts_of(value.strides or ())]
    return [value.node if isinstance(value, Number) else WORD(value)]


def from_parts(kind: Kind, parts: Iterator[Node]) -> Value:
    if isinstance(kind, tuple):
        return tuple(from_parts(each, parts) for each in kind)
    if not isinstance(kind, ArrayKind):
        return Number(next(parts), kind, kind.kind in "bu")
    address = next(parts)
    shape = tuple(Number(next(parts), INT64, True) for _ in range(kind.axes))
    strides = None if kind.is_dense else from_parts((INT64,) * kind.axes, parts)
    return Array(address, kind.dtype, shape, strides)


def variable(builder: Node, type_: Node) -> Node:
    """Its address. LLVM keeps it in a register only if it is made in the entry block."""
    entry = ir.IRBuilder(builder.function.entry_basic_block)
    entry.position_before(entry.block.terminator)
    address = entry.alloca(type_)
    address.type = ADDRESS  # earlier llvmlites would print `ptr*`, which LLVM refuses
    return address


def moved(builder: Node, address: Node, count: Node, size: int = 1) -> Node:
    """The address that lies `count` items of `size` bytes further on."""
    return builder.gep(address, [count], inbounds=True, source_etype=ir.ArrayType(OCTET, size))


def declared(module: Node, name: str, returned: Node, *given: Node) -> Node:
    """A function of the C library, of Python's, or of LLVM's own."""
    return module.globals.get(name) or ir.Function(module, ir.FunctionType(returned, given), name)
