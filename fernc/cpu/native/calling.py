"""Calls a kernel from Python, and compiles it when it first meets such arguments."""

import ctypes
import pkgutil
import threading
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from fernc.cpu.native import store
from fernc.cpu.native.kinds import INT64, ArrayKind, Kind, Unsupported, flattened
from fernc.cpu.native.results import Results
from fernc.cpu.native.sources import digest, digest_of, file_digest

Arguments = tuple[Any, ...]

_COMPILING = threading.Lock()


class Dialect(NamedTuple):
    """`arithmetic` names a class, so that only compiling imports it.

    `accepted` is given the kinds of a call's arguments, and returns those to compile for.
    """

    arithmetic: str
    accepted: Callable[[FunctionType, tuple[Kind, ...]], tuple[Kind, ...]] = lambda _, kinds: kinds


def native(function: Any, dialect: Dialect) -> Callable[..., Any]:
    entries: dict[Arguments, Callable[[Arguments], Any]] = {}

    @wraps(function)
    def call(*arguments: Any) -> Any:
        key = _key(arguments)
        if (entry := entries.get(key)) is None:
            kinds = dialect.accepted(function, tuple(map(_kind_of, arguments)))
            with _COMPILING:
                loaded = _loaded(function, kinds, dialect.arithmetic)
            is_flat = not any(isinstance(each, tuple | np.void | np.bool_) for each in arguments)
            entry = entries[key] = loaded if is_flat else lambda given: loaded(_flat(given))
        return entry(arguments)

    return call


def _key(arguments: Arguments) -> Arguments:
    """Arguments of one key have the same kinds, and it is quicker to make than they are."""
    return tuple(
        [
            (each.dtype, each.ndim, each.flags.c_contiguous)
            if isinstance(each, np.ndarray)
            else _key(each)
            if isinstance(each, tuple)
            else each.dtype
            if type(each) is np.void
            else type(each)
            for each in arguments
        ]
    )


def _kind_of(argument: Any) -> Kind:
    if isinstance(argument, tuple):
        return tuple(map(_kind_of, argument))
    if isinstance(argument, np.ndarray | np.void):
        return ArrayKind(argument.dtype, argument.ndim, argument.flags.c_contiguous)
    if isinstance(argument, bool | np.bool_ | float | np.floating):
        return np.asarray(argument).dtype
    if isinstance(argument, int | np.integer):
        return INT64
    raise Unsupported(f"a kernel cannot take a {type(argument).__name__}")


def _flat(arguments: Arguments) -> Arguments:
    flat: list[Any] = []
    for each in arguments:
        if isinstance(each, tuple):
            flat += _flat(each)
        elif isinstance(each, np.void):
            flat.append(np.asarray(each))
        else:
            flat.append(bool(each) if isinstance(each, np.bool_) else each)
    return tuple(flat)


@cache
def _loaded(
    function: FunctionType, kinds: tuple[Kind, ...], arithmetic: str
) -> Callable[[Arguments], Any]:
    from fernc.cpu.native import machine

    name = f"{function.__name__}-{digest(function.__module__, kinds, machine.description())}.kernel"
    version = digest(digest_of(function), arithmetic, _compiler_digest())
    if (compiled := store.fetch(name, version)) is None:
        from fernc.cpu.native.entry import module_for

        text, result = module_for(function, kinds, pkgutil.resolve_name(arithmetic))
        compiled = store.Compiled(machine.object_code(text), result)
        store.keep(name, version, compiled)
    given = (
        ctypes.py_object
        if isinstance(kind, ArrayKind)
        else ctypes.c_double
        if kind.kind == "f"
        else ctypes.c_int64
        for kind in flattened(kinds)
    )
    # ctypes releases the interpreter lock for the call.
    prototype = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, *given)
    run, results = prototype(machine.entry_address(compiled.code)), Results(compiled.result)

    def entry(arguments: Arguments) -> Any:
        slots = results.slots()
        if run(slots, *arguments):
            raise MemoryError
        return results.read(slots, arguments)

    return entry


@cache
def _compiler_digest() -> str:
    return digest(*(file_digest(str(path)) for path in sorted(Path(__file__).parent.glob("*.py"))))
