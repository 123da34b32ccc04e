"""Turns the slots that a kernel has filled into Python's numbers and numpy's arrays."""

import ctypes
import struct
from collections.abc import Iterator
from itertools import islice
from types import SimpleNamespace
from typing import Any

import numpy as np

from fernc.cpu.native.kinds import ArrayKind, Kind, flattened


class Results:
    def __init__(self, kind: Kind) -> None:
        self._kind, leaves = kind, flattened(kind)
        codes = [
            "P" + "q" * leaf.axes * (1 if leaf.is_dense else 2)
            if isinstance(leaf, ArrayKind)
            else f"{leaf.char.replace('?', 'B')}{8 - leaf.itemsize}x"
            for leaf in leaves
        ]
        self._layout = struct.Struct("".join(["P", *codes]))
        self.slots = ctypes.c_int64 * (self._layout.size // 8)

    def read(self, slots: Any, arguments: tuple[Any, ...]) -> Any:
        if isinstance(self._kind, tuple) and not self._kind:
            return None
        parts = iter(self._layout.unpack(slots))
        first_block = next(parts)
        # An array that lies in no block of the kernel's own is a view of an argument.
        return _value(self._kind, parts, _Blocks(first_block) if first_block else arguments)


class _Blocks:
    """Frees a list of `memory`'s when the last array in it has gone."""

    # As attributes, they outlast the module at the program's end.
    _free = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("PyMem_RawFree", ctypes.pythonapi))
    _pointer_at = ctypes.c_void_p.from_address

    def __init__(self, first: int) -> None:
        self._first = first

    def __del__(self) -> None:
        block: int | None = self._first
        while block:
            done, block = block, self._pointer_at(block).value
            self._free(done)


def _value(kind: Kind, parts: Iterator[Any], owner: object) -> Any:
    if isinstance(kind, tuple):
        return tuple([_value(each, parts, owner) for each in kind])
    if not isinstance(kind, ArrayKind):
        # LLVM leaves a truth value's other seven bits unspecified.
        return bool(next(parts) & 1) if kind.kind == "b" else next(parts)
    interface = {
        "data": (next(parts), False),
        "shape": tuple(islice(parts, kind.axes)),
        "strides": None if kind.is_dense else tuple(islice(parts, kind.axes)),
        "typestr": kind.dtype.str,
        "version": 3,
    }
    return np.asarray(SimpleNamespace(__array_interface__=interface, owner=owner))
