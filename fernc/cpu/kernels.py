"""Compiles inner loops with numba, and spreads rows over the processor's cores."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")

_THREAD_NAME = "fernc-worker"
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Kernels release the interpreter lock. Plain threads start faster than numba's own."""
    with suppress(RuntimeError):  # numba can write to no folder, so each process compiles afresh
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    return cast(Function, numba.njit(**_OPTIONS)(function))


def helper(function: Function) -> Function:
    """For a function that only kernels call, and that makes no arrays. It compiles much sooner.

    It needs no wrapper for Python, no reference counts, and no copy for each constant argument.
    """
    if "ndarray" in str(function.__annotations__["return"]).lower():
        raise TypeError(f"{function.__name__} returns an array, which would be freed twice")
    return register_jitable(_nrt=False, **_OPTIONS)(function)


@helper
def largest(values: np.ndarray) -> int:
    """`np.argmax`, which numba is slow to compile."""
    found = 0
    for index in range(1, len(values)):
        if values[index] > values[found]:
            found = index
    return found


def thread_count() -> int:
    """The cores this process may use, or NUMBA_NUM_THREADS."""
    return int(numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]


def in_parallel(work: Callable[..., Result], *arguments: Iterable[Any]) -> Iterator[Result]:
    """Like `map`. Work that is already on one of the threads stays there, and cannot deadlock."""
    is_worker = threading.current_thread().name.startswith(_THREAD_NAME)
    # Python shuts every pool when the main thread ends, though the program's other threads go on.
    if is_worker or not threading.main_thread().is_alive():
        return map(work, *arguments)
    return _workers(os.getpid()).map(work, *arguments)


def in_bands(rows: int, work: Callable[[int, int], None], least: int = 8) -> None:
    """Calls `work(start, stop)` for bands of at least `least` rows that together cover them all."""
    band = max(least, -(-rows // (2 * thread_count())))
    if rows <= band or thread_count() == 1:
        work(0, rows)
    else:
        list(in_parallel(lambda start: work(start, min(start + band, rows)), range(0, rows, band)))


@cache
def _workers(process: int) -> ThreadPoolExecutor:
    """A pool for each process, since a forked child inherits none of its parent's threads."""
    return ThreadPoolExecutor(thread_count(), _THREAD_NAME)
