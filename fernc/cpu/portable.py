"""Runs the code of `fernc.portable` as kernels, where a record is a numpy record."""

import inspect
from collections.abc import Callable, Hashable
from functools import cache
from types import FunctionType
from typing import Any, TypeVar, cast, get_args

import numpy as np

from fernc.cpu.native.calling import Dialect, native
from fernc.cpu.native.kinds import ArrayKind, Kind
from fernc.portable.subset import Record

Result = TypeVar("Result")

_NUMBERS = int, float, bool


def new_record(record: type[Record]) -> np.void:
    """A record of zeros. Its fields are read by subscript, and are views of it."""
    return cast(np.void, np.zeros(1, layout(cast(Hashable, record)))[0])


def compiled(function: Callable[..., Result]) -> Callable[..., Result]:
    """It takes flat numpy arrays, and what `new_record` makes."""
    return native(function, Dialect("fernc.cpu.native.portable:PortableArithmetic", _annotated))


@cache
def layout(annotation: Any) -> np.dtype[Any]:
    """How a field lies in memory. For an array of no stated length, it is one item."""
    if annotation in _NUMBERS:
        return np.dtype(np.int32 if annotation is int else annotation)
    if not (parts := get_args(annotation)):
        fields = inspect.get_annotations(annotation).items()
        return np.dtype([(name, layout(kind)) for name, kind in fields], align=True)
    if isinstance(parts[-1], int):
        item = parts[1] if len(parts) == 3 else layout(parts[0])
        return np.dtype((item, (parts[-1],)))
    return np.dtype(parts[1]) if len(parts) == 2 else layout(parts[0])


def _annotated(function: FunctionType, given: tuple[Kind, ...]) -> tuple[Kind, ...]:
    """The kinds that its annotations ask for, if it is given the like."""
    *annotations, _ = function.__annotations__.values()
    if len(given) != len(annotations) or not all(map(_suits, given, annotations)):
        raise TypeError(f"{function.__name__} cannot take {given}")
    return tuple(
        layout(each) if each in _NUMBERS else ArrayKind(layout(each), 1 if get_args(each) else 0)
        for each in annotations
    )


def _suits(found: Kind, annotation: Any) -> bool:
    if isinstance(found, ArrayKind):
        return annotation not in _NUMBERS and found.is_dense and found.dtype == layout(annotation)
    return annotation in _NUMBERS and isinstance(found, np.dtype)
