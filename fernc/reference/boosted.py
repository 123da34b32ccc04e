"""Evaluates boosted ferns, for one frame or for a trainer's batch of crops."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fernc.model.boosted import EVEN_SCORE, BoostedModel, Stage, Stages
from fernc.model.checks import Integers
from fernc.model.planes import COLOUR, FINEST, GRADIENTS, IMAGE, Plane, Source, scores_of
from fernc.reference import planes
from fernc.reference.decision import decide_row
from fernc.reference.kernels import kernel
from fernc_runtime.bundle import Pixels


class Batch:
    """Images of one size, with the stages run so far. A source is computed when first read."""

    def __init__(self, images: Pixels) -> None:
        self.shape = images.shape[:3]
        self._sources = {Source(IMAGE, 1): planes.split(np.ascontiguousarray(images))}
        self._strides: list[int] = []

    def __getitem__(self, source: Source) -> Pixels:
        if source not in self._sources:
            self._sources[source] = self._compute(source)
        return self._sources[source]

    def cells(self, stride: int) -> tuple[int, int, int]:
        images, height, width = self.shape
        return images, -(-height // stride), -(-width // stride)

    def scores(self, stride: int, channels: int) -> Pixels:
        """What the next stage starts from."""
        if not self._strides:
            return np.full((channels, *self.cells(stride)), EVEN_SCORE, np.uint8)
        return self[scores_of(len(self._strides) - 1, stride)]

    def values(self, wanted: Sequence[Plane], stride: int) -> Pixels:
        """A row for each plane over all cells, and a last row of zeros for tests of one plane."""
        values = np.empty((len(wanted) + 1, *self.cells(stride)), np.uint8)
        values[-1] = 0
        for source, reads in _by_source(wanted).items():
            _read_cells(self[source], source.stride, stride, reads, values)
        return values.reshape(len(values), -1)

    def values_at(self, wanted: Sequence[Plane], stride: int, cells: np.ndarray) -> Pixels:
        """As `values`, for the cells listed as rows of image, y and x."""
        values = np.zeros((len(wanted) + 1, len(cells)), np.uint8)
        for source, reads in _by_source(wanted).items():
            _read_listed(self[source], source.stride, stride, reads, cells, values)
        return values

    def run(self, stage: Stage) -> None:
        start = self.scores(stage.stride, len(stage.bias))
        values = self.values(stage.planes, stage.stride)
        scores = apply_stage(
            values, stage.tests, stage.tables, stage.bias, start.reshape(len(start), -1)
        )
        self._sources[scores_of(len(self._strides), stage.stride)] = scores.reshape(start.shape)
        self._strides.append(stage.stride)

    def _compute(self, source: Source) -> Pixels:
        name, stride = source
        own = FINEST.get(name, 1) if source.stage is None else self._strides[source.stage]
        if name == IMAGE:
            return planes.halve(self[Source(IMAGE, stride // 2)], stride == 2)
        if stride > own:
            return planes.coarsen(self[Source(name, stride // 2)])
        if stride < own:
            return planes.refine(self[Source(name, own)], own // stride, *self.cells(stride)[1:])
        if name == COLOUR:
            return planes.colour(self[Source(IMAGE, 2)])
        luma_stride, side = GRADIENTS[name]
        return planes.gradients(self[Source(IMAGE, luma_stride)][3], side)


def quantise(model: BoostedModel, accept_loss: bool) -> tuple[Stages, float]:
    return Stages(model.stages), 1.0


def evaluate(model: Stages, image: Pixels) -> Pixels:
    """The result texture that every back end must give."""
    batch = Batch(image[None])
    for stage in model.stages:
        batch.run(stage)
    last, decision = model.stages[-1], model.decision
    scores = batch.scores(last.stride, len(last.bias))[:, 0]
    result = np.empty((*image.shape[:2], 4), np.uint8)
    _decide(scores, last.stride, model.lone_rival, decision.gain, decision.divisor, result)
    return result


def reached_leaves(model: Stages, image: Pixels) -> NDArray[np.bool_]:
    """For every leaf of every fern in turn, whether any cell of the image reaches it."""
    batch, reached = Batch(image[None]), []
    for stage in model.stages:
        values = batch.values(stage.planes, stage.stride)
        leaf = np.empty(values.shape[1], np.uint16)
        for tests in stage.tests:
            fern_leaves(values, tests, 0, leaf)
            reached.append(np.bincount(leaf, minlength=2 ** len(tests)) > 0)
        batch.run(stage)
    return np.concatenate(reached)


def _by_source(wanted: Sequence[Plane]) -> dict[Source, np.ndarray]:
    """For each source, rows of: the plane's index, its channel, dx and dy."""
    reads = defaultdict(list)
    for index, plane in enumerate(wanted):
        reads[plane.source].append((index, *plane[2:]))
    return {source: np.array(rows, np.int64) for source, rows in reads.items()}


@kernel
def _under(cells: int, stride: int, source_stride: int, offset: int, size: int) -> np.ndarray:
    """Along one axis, the source cell that each cell reads."""
    found = np.empty(cells, np.uint32)
    for cell in range(cells):
        found[cell] = min(max((cell * stride + stride // 2) // source_stride + offset, 0), size - 1)
    return found


@kernel
def _read_cells(source: Pixels, own: int, stride: int, reads: np.ndarray, values: Pixels) -> None:
    _, images, height, width = values.shape
    for read in range(len(reads)):
        plane, target = source[reads[read, 1]], values[reads[read, 0]]
        columns = _under(width, stride, own, reads[read, 2], source.shape[3])
        rows = _under(height, stride, own, reads[read, 3], source.shape[2])
        for image in range(images):
            for y in range(height):
                if y and rows[y] == rows[y - 1]:
                    above, here = target[image, y - 1], target[image, y]
                    for x in range(width):
                        here[x] = above[x]
                else:
                    for x in range(width):
                        target[image, y, x] = plane[image, rows[y], columns[x]]


@kernel
def _read_listed(
    source: Pixels, own: int, stride: int, reads: np.ndarray, cells: np.ndarray, values: Pixels
) -> None:
    extent = cells.max() + 1 if len(cells) else 0
    for read in range(len(reads)):
        plane, target = source[reads[read, 1]], values[reads[read, 0]]
        columns = _under(extent, stride, own, reads[read, 2], source.shape[3])
        rows = _under(extent, stride, own, reads[read, 3], source.shape[2])
        for i in range(len(cells)):
            target[i] = plane[cells[i, 0], rows[cells[i, 1]], columns[cells[i, 2]]]


@kernel
def fern_leaves(values: Pixels, tests: Integers, start: int, leaf: np.ndarray) -> None:
    """One fern's leaves for the cells from `start` on."""
    leaf[:] = 0
    for test in range(len(tests)):
        first, second = values[tests[test, 0], start:], values[tests[test, 1], start:]
        threshold = np.int16(tests[test, 2])
        for i in range(len(leaf)):
            leaf[i] = 2 * leaf[i] + (np.int16(np.int16(first[i]) - np.int16(second[i])) > threshold)


@kernel
def apply_stage(
    values: Pixels, tests: Integers, tables: NDArray[np.int8], bias: Integers, start: Pixels
) -> Pixels:
    """Works through the cells in runs that stay in the cache."""
    run = 2048
    scores = np.empty_like(start)
    leaves, votes = np.empty((len(tests), run), np.uint16), np.empty(run, np.int16)
    by_channel = np.ascontiguousarray(tables.transpose(2, 0, 1))
    for first in range(0, start.shape[1], run):
        count = min(run, start.shape[1] - first)
        for fern in range(len(tests)):
            fern_leaves(values, tests[fern], first, leaves[fern, :count])
        for channel in range(len(start)):
            votes[:] = bias[channel] + 2
            for fern in range(len(tests)):
                for i in range(count):
                    votes[i] += by_channel[channel, fern, leaves[fern, i]]
            before, after = start[channel, first:], scores[channel, first:]
            for i in range(count):
                after[i] = min(max(before[i] + (votes[i] >> 2), 0), 255)
    return scores


@kernel
def _decide(
    cells: Pixels, stride: int, rival: int, gain: int, divisor: int, result: Pixels
) -> None:
    height, width, _ = result.shape
    wide = [planes.widened(cells[channel], stride, width) for channel in range(len(cells))]
    first = 1 if len(cells) == 1 else 0
    scores = np.full((len(cells) + first, width), rival, np.int32)
    for y in range(height):
        for channel in range(len(cells)):
            planes.interpolate_row(wide[channel], stride, y, scores[first + channel])
        decide_row(scores, gain, divisor, result[y])
