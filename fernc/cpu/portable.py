"""Runs the code of `fernc.portable` under numba, where a record is a numpy record."""

import inspect
import zlib
from collections.abc import Callable, Hashable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast, get_args

import numpy as np
from numba.extending import register_jitable

from fernc.cpu.kernels import kernel
from fernc.portable.subset import Record

Result = TypeVar("Result")

_SCALARS: dict[type, type] = {int: np.int32, float: np.float64, bool: np.bool_}


def new_record(record: type[Record]) -> np.void:
    """A record of zeros. Its fields are read by subscript, and are views of it."""
    return cast(np.void, np.zeros(1, _dtype(cast(Hashable, record)))[0])


def compiled(function: Callable[..., Result]) -> Callable[..., Result]:
    """It takes flat numpy arrays, and what `new_record` makes."""
    sources = _register(function)

    def entry(*arguments: Any) -> Result:
        # numba's cache is blind to other files, but it does compare what a closure holds.
        _ = sources
        return function(*arguments)

    entry.__qualname__ = function.__qualname__
    return kernel(entry)


@cache
def _register(function: FunctionType) -> int:
    """Lets numba call it and its callees. Returns a checksum of their source and constants."""
    register_jitable(error_model="numpy")(function)
    used = [function.__globals__.get(name) for name in function.__code__.co_names]
    callees = [_register(each) for each in used if isinstance(each, FunctionType)]
    constants = [each for each in used if isinstance(each, int | float)]
    source = Path(inspect.getfile(function)).read_bytes()
    return zlib.crc32(repr((callees, constants)).encode() + source)


@cache
def _dtype(annotation: Any) -> np.dtype[Any]:
    if annotation in _SCALARS:
        return np.dtype(_SCALARS[annotation])
    if parts := get_args(annotation):
        listed, *numbers, length = parts
        return np.dtype((numbers[0] if numbers else _dtype(*get_args(listed)), (length,)))
    fields = inspect.get_annotations(annotation).items()
    return np.dtype([(name, _dtype(kind)) for name, kind in fields], align=True)
