"""After installing, a second process compiles the kernels that training needs last.

numba compiles on one core, and both processes share its cache on disk.
"""

import gc
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np
from numba.core import event

from fernc.cpu import boosted, decision, planes, snapping
from fernc.cpu.kernels import thread_count
from fernc.model.boosted import BoostedModel, Stage
from fernc.model.planes import IMAGE, Plane

# It imports from the same folders as this process.
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as m; m.use_late_kernels()"


@contextmanager
def head_start() -> Iterator[None]:
    """Starts that process only if a kernel is missing from the cache. Nothing depends on it."""
    starter = _Starter()
    try:
        with event.install_listener("numba:compile", starter):
            yield
    finally:
        if starter.process:
            starter.process.kill()  # numba writes each file under another name, and then renames it
            starter.process.wait()


def use_late_kernels() -> None:
    gc.set_threshold(50_000)  # numba makes many objects and little garbage
    image, cells = np.zeros((8, 8, 3), np.uint8), np.zeros((4, 1, 8, 8), np.uint8)
    planes.refine(cells, 2, 16, 16)
    tests, tables = np.array([[[0, 1, 0]]]), np.zeros((1, 2, 1), np.int8)
    read = Plane(IMAGE, 2, 0, 0, 0), Plane(IMAGE, 2, 1, 0, 0)
    stage = Stage(2, read, tests, tables, bias=np.zeros(1, np.int32))
    model = BoostedModel(name="sample", classes=["this", "that"], stages=[stage])
    result = boosted.evaluate(model.as_integers(), image)
    snapping.snapped(cells, cells)
    decision.overlay(image, result, model.classes)


class _Starter(event.Listener):
    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None

    def on_start(self, _: object) -> None:
        if self.process is None and thread_count() > 1 and sys.executable:
            command = [sys.executable, "-c", _PROGRAM, *sys.path]
            with suppress(OSError):
                self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL)

    def on_end(self, _: object) -> None:
        pass
