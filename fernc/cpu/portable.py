"""Runs the code of `fernc.portable` as numba kernels, where a record is a numpy record."""

import inspect
import pkgutil
import zlib
from collections.abc import Callable, Hashable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numpy as np
from numba import from_dtype, types
from numba.extending import intrinsic

from fernc.cpu import portable_ir
from fernc.cpu.kernels import kernel
from fernc.cpu.portable_ir import ADDRESS, defined, layout
from fernc.portable.subset import Record

Result = TypeVar("Result")

_NUMBERS = {int: types.int32, float: types.float64, bool: types.boolean, None: types.none}


def new_record(record: type[Record]) -> np.void:
    """A record of zeros. Its fields are read by subscript, and are views of it."""
    return cast(np.void, np.zeros(1, layout(cast(Hashable, record)))[0])


def compiled(function: Callable[..., Result]) -> Callable[..., Result]:
    """It takes flat numpy arrays, and what `new_record` makes."""
    name = f"{function.__module__}:{function.__name__}"
    sources = _checksum(function), _file_checksum(portable_ir.__file__)

    def entry(*arguments: Any) -> Any:
        # numba's cache is blind to other files, but it does compare what a closure holds.
        _ = sources
        return _call(name, arguments)

    entry.__qualname__ = function.__qualname__
    return kernel(entry)


def _typed_call(_: Any, name: Any, given: Any) -> Any:
    function = pkgutil.resolve_name(name.literal_value)
    *kinds, returned = function.__annotations__.values()
    if len(given) != len(kinds) or not all(map(_suits, given, kinds)):
        raise TypeError(f"{function.__name__} cannot take {given}")

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        arguments = []
        for number, (found, kind) in enumerate(zip(given, kinds, strict=True)):
            value = builder.extract_value(values[1], number)
            if kind in _NUMBERS:
                arguments.append(context.cast(builder, value, found, _NUMBERS[kind]))
                continue
            if isinstance(found, types.Array):
                value = context.make_array(found)(context, builder, value).data
            arguments.append(builder.bitcast(value, ADDRESS))
        result = builder.call(defined(builder.module, function), arguments)
        return result if returned else context.get_dummy_value()

    return _NUMBERS[returned](name, given), generate


_call: Any = intrinsic(prefer_literal=True)(_typed_call)


def _suits(found: Any, kind: Any) -> bool:
    if kind in _NUMBERS:
        return isinstance(found, types.Number | types.Boolean)
    if isinstance(found, types.Array):
        return bool(found.layout == "C" and found.dtype == from_dtype(layout(kind)))
    return bool(found == from_dtype(layout(kind)))


@cache
def _checksum(function: FunctionType) -> int:
    """Of its source and constants, and those of its callees."""
    used = [function.__globals__.get(name) for name in function.__code__.co_names]
    callees = [_checksum(each) for each in used if isinstance(each, FunctionType)]
    constants = [each for each in used if isinstance(each, int | float)]
    source = _file_checksum(inspect.getfile(function))
    return zlib.crc32(repr((callees, constants, source)).encode())


@cache
def _file_checksum(path: str) -> int:
    return zlib.crc32(Path(path).read_bytes())
