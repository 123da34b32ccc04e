"""Evaluates boosted ferns on a frame."""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from fernc.cpu import planes
from fernc.cpu.decision import decide_row
from fernc.cpu.kernels import in_bands, kernel
from fernc.cpu.stages import Batch, Run, fern_leaves, runs_of
from fernc.model.boosted import IntegerBoostedModel
from fernc_runtime.bundle import Pixels

_PIXELS_PER_BAND = 400_000
# Laying a model out takes longer than a frame does.
_LAID_OUT: WeakKeyDictionary[IntegerBoostedModel, list[Run]] = WeakKeyDictionary()


def evaluate(model: IntegerBoostedModel, image: Pixels) -> Pixels:
    batch = Batch(image[None])
    for run in _runs(model):
        batch.run(run)
    last, decision = model.stages[-1], model.decision
    scores = batch.scores(last.stride, len(last.bias))[:, 0]
    wide = planes.widened(np.ascontiguousarray(scores), last.stride, image.shape[1])
    result = np.empty((*image.shape[:2], 4), np.uint8)
    settings = last.stride, model.lone_rival, decision.gain, decision.divisor
    least = _PIXELS_PER_BAND // (image.shape[1] * len(wide)) + 1
    in_bands(len(image), lambda start, stop: _decide(wide, *settings, start, stop, result), least)
    return result


def reached_leaves(model: IntegerBoostedModel, image: Pixels) -> NDArray[np.bool_]:
    """For every leaf of every fern in turn, whether any cell of the image reaches it."""
    batch, reached = Batch(image[None]), []
    for run in _runs(model):
        values = batch.values(run)
        leaf = np.empty(values.shape[1], np.uint16)
        for tests in run.tests:
            fern_leaves(values, tests, 0, leaf)
            reached.append(np.bincount(leaf, minlength=2 ** len(tests)) > 0)
        batch.run(run)
    return np.concatenate(reached)


def _runs(model: IntegerBoostedModel) -> list[Run]:
    if model not in _LAID_OUT:
        _LAID_OUT[model] = runs_of(model.stages)
    return _LAID_OUT[model]


@kernel
def _decide(
    wide: NDArray[np.uint16],
    stride: int,
    rival: int,
    gain: int,
    divisor: int,
    start: int,
    stop: int,
    result: Pixels,
) -> None:
    first = 1 if len(wide) == 1 else 0
    scores = np.full((len(wide) + first, result.shape[1]), rival, np.int32)
    work = np.empty((4, result.shape[1]), np.int32)
    for y in range(start, stop):
        for channel in range(len(wide)):
            planes.interpolate_row(wide[channel], stride, y, scores[first + channel])
        decide_row(scores, gain, divisor, work, result[y])
