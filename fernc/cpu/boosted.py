"""Evaluates boosted ferns on a frame."""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from fernc.cpu.decision import Scale, Words, as_words, decide_row, scale_of
from fernc.cpu.kernels import in_bands, kernel
from fernc.cpu.mixing import Held, even_mixes, mix_row, new_held
from fernc.cpu.stages import Batch, Run, fern_leaves, runs_of
from fernc.cpu.working_size import score_mixes, working_image
from fernc.model.boosted import IntegerBoostedModel
from fernc.model.checks import Integers
from fernc.model.working_size import PARTS_OF_A_CELL
from fernc_runtime.bundle import Pixels

_PIXELS_PER_BAND = 400_000
# Laying a model out takes longer than a frame does.
_LAID_OUT: WeakKeyDictionary[IntegerBoostedModel, list[Run]] = WeakKeyDictionary()


def evaluate(model: IntegerBoostedModel, frame: Pixels) -> Pixels:
    batch = _batch(model, frame)
    for run in _runs(model):
        batch.run(run)
    last, size = model.stages[-1], model.working_size
    scores = np.ascontiguousarray(batch.scores(last.stride, len(last.bias))[:, 0])
    if size:
        rows, columns = score_mixes(frame, scores, last.stride, size)
        span = PARTS_OF_A_CELL
    else:
        rows, columns = (even_mixes(side, last.stride) for side in frame.shape[:2])
        span = 2 * last.stride
    result = np.empty((*frame.shape[:2], 4), np.uint8)
    settings = columns, span, model.lone_rival, scale_of(model.decision)

    def decide(start: int, stop: int) -> None:
        held = new_held(scores, len(columns))
        _decide(scores, rows[start:stop], *settings, held, as_words(result[start:stop]))

    in_bands(len(frame), decide, _PIXELS_PER_BAND // (frame.shape[1] * len(scores)) + 1)
    return result


def reached_leaves(model: IntegerBoostedModel, image: Pixels) -> NDArray[np.bool_]:
    """For every leaf of every fern in turn, whether any cell of the image reaches it."""
    batch, reached = _batch(model, image), []
    for run in _runs(model):
        values = batch.values(run)
        leaf = np.empty(values.shape[1], np.uint16)
        for tests in run.tests:
            fern_leaves(values, tests, 0, leaf)
            reached.append(np.bincount(leaf, minlength=2 ** len(tests)) > 0)
        batch.run(run)
    return np.concatenate(reached)


def _batch(model: IntegerBoostedModel, frame: Pixels) -> Batch:
    return Batch((working_image(frame, model.working_size) if model.working_size else frame)[None])


def _runs(model: IntegerBoostedModel) -> list[Run]:
    if model not in _LAID_OUT:
        _LAID_OUT[model] = runs_of(model.stages)
    return _LAID_OUT[model]


@kernel
def _decide(
    cells: Pixels,
    rows: Integers,
    columns: Integers,
    span: int,
    rival: int,
    scale: Scale,
    held: Held,
    result: Words,
) -> None:
    first, width = 1 if len(cells) == 1 else 0, len(columns)
    scores, work = np.empty((len(cells) + first, width), np.int32), np.empty((4, width), np.int32)
    for x in range(width):
        scores[0, x] = rival
    for y in range(len(rows)):
        mix_row(cells, rows[y], columns, span, held, scores[first:])
        decide_row(scores, scale, work, result[y])
