"""The module for one call from Python: a kernel, and the function that ctypes enters it by.

That function takes the address of some eight-byte slots and then the arguments, of which an array
is numpy's own object. The first slot gets the list of memory that is kept, and the rest the result.
"""

from collections.abc import Iterator
from types import FunctionType

from llvmlite import ir

from fernc.cpu.native.arithmetic import Arithmetic
from fernc.cpu.native.kinds import FLOAT64, INT64, ArrayKind, Kind, Type, flattened
from fernc.cpu.native.machine import ENTRY
from fernc.cpu.native.statements import Program
from fernc.cpu.native.values import ADDRESS, WORD, Node, Number, moved, register_type

# In words after the object's header, as numpy's `PyArrayObject` has them.
_DATA, _SHAPE, _STRIDES = 0, 2, 3


def module_for(
    function: FunctionType, kinds: tuple[Kind, ...], dialect: type[Arithmetic]
) -> tuple[str, Kind]:
    """Its text, and the kind of the kernel's result."""
    program, leaves = Program(dialect), flattened(kinds)
    kernel = program.translated(function, kinds)
    # LLVM knows that what a function allocates is apart from its arguments, but not from loads.
    kernel.node.attributes.add("noinline")
    types = [ADDRESS if isinstance(k, ArrayKind) else register_type(_passed_as(k)) for k in leaves]
    entry = ir.Function(program.module, ir.FunctionType(WORD, [ADDRESS, *types]), ENTRY)
    builder, (slots, *given) = ir.IRBuilder(entry.append_basic_block()), entry.args
    parts = [part for pair in zip(leaves, given, strict=True) for part in _parts(builder, *pair)]
    has_failed = builder.call(kernel.node, [slots, moved(builder, slots, WORD(8)), *parts])
    builder.ret(builder.zext(has_failed, WORD))
    return str(program.module), kernel.result


def _passed_as(dtype: Type) -> Type:
    return FLOAT64 if dtype.kind == "f" else INT64


def _parts(builder: Node, kind: Type | ArrayKind, given: Node) -> Iterator[Node]:
    def word(address: Node, index: int, type_: Node) -> Node:
        return builder.load(moved(builder, address, WORD(index), 8), typ=type_)

    if not isinstance(kind, ArrayKind):
        yield Arithmetic(builder).cast(Number(given, _passed_as(kind)), kind).node
        return
    fields = moved(builder, given, WORD(object.__basicsize__))
    yield word(fields, _DATA, ADDRESS)
    for field in [_SHAPE] if kind.is_dense else [_SHAPE, _STRIDES]:
        yield from (word(word(fields, field, ADDRESS), axis, WORD) for axis in range(kind.axes))
