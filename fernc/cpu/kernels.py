"""Compiles inner loops, and spreads rows over the processor's cores."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar, cast

import numpy as np

from fernc.base.errors import FerncError
from fernc.cpu.native.calling import Dialect, native

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")

_THREAD_NAME = "fernc-worker"


def kernel(function: Function) -> Function:
    """`fernc.cpu.native` says what a kernel may use. Kernels release the interpreter lock."""
    return cast(Function, native(function, Dialect("fernc.cpu.native.arithmetic:Arithmetic")))


@kernel
def largest(values: np.ndarray) -> int:
    """`np.argmax`, for kernels."""
    found = 0
    for index in range(1, len(values)):
        if values[index] > values[found]:
            found = index
    return found


@cache
def thread_count() -> int:
    """The cores this process may use, or FERNC_THREADS."""
    for name in "FERNC_THREADS", "NUMBA_NUM_THREADS":
        if given := os.environ.get(name):
            if not given.isdecimal() or int(given) < 1:
                raise FerncError(f"{name} is {given!r}, but must be a whole number above 0")
            return int(given)
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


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
