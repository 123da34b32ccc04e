"""Runs boosted stages on a batch of images: one frame, or a trainer's crops."""

from collections import defaultdict
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy import int16, uint32, uint64
from numpy.typing import NDArray

from fernc.cpu import planes
from fernc.cpu.kernels import helper, in_bands, kernel
from fernc.cpu.shapes import shapes
from fernc.cpu.snapping import snapped
from fernc.model.boosted import EVEN_SCORE, NO_PLANE, Stage
from fernc.model.checks import Integers
from fernc.model.planes import (
    COLOUR,
    FINEST,
    GRADIENTS,
    IMAGE,
    SHAPES,
    Plane,
    Source,
    guide_at,
    scores_of,
)
from fernc_runtime.bundle import Pixels

# Cells are worked through in strips that stay in the cache.
_STRIP = 2048
# Waking a thread takes as long as some 100,000 lookups.
_LOOKUPS_PER_BAND = 1_000_000
# One 64-bit word holds the votes for four scores, each lifted by _LIFT to be positive.
_LANES = 4
_LIFT = 128

# For each source, rows of: a plane's index, its channel, dx and dy, in order of channel.
Reads = dict[Source, np.ndarray]


class Run(NamedTuple):
    """Stages of one stride and depth, none of which tests another's scores, laid out to run as one.

    `tests` index `planes`. `votes` is (words, ferns, leaves), and `ends` has each stage's last fern
    plus one.
    """

    stages: tuple[Stage, ...]
    planes: tuple[Plane, ...]
    reads: Reads
    tests: Integers
    votes: NDArray[np.uint64]
    ends: Integers
    offsets: Integers

    @property
    def stride(self) -> int:
        return self.stages[0].stride

    @classmethod
    def of(cls, stages: Sequence[Stage]) -> "Run":
        used = tuple(dict.fromkeys(plane for stage in stages for plane in stage.planes))
        tests = []
        for stage in stages:
            places = np.array([*map(used.index, stage.planes), NO_PLANE])
            tests.append(np.dstack([places[stage.tests[..., :2]], stage.tests[..., 2]]))
        tables = np.concatenate([stage.tables for stage in stages]).astype(np.int16) + _LIFT
        lanes = np.pad(tables, ((0, 0), (0, 0), (0, -tables.shape[2] % _LANES)))
        votes = lanes.astype("<u2").view("<u8").transpose(2, 0, 1)
        ferns = np.array([len(stage.tests) for stage in stages])
        offsets = np.array([stage.bias for stage in stages]) + 2 - _LIFT * ferns[:, None]
        arrays = np.concatenate(tests), ferns.cumsum(), offsets
        tested, ends, starts = (np.ascontiguousarray(each, np.int32) for each in arrays)
        return cls(tuple(stages), used, reads_of(used), tested, votes.copy(), ends, starts)


def runs_of(stages: Sequence[Stage]) -> list[Run]:
    tested = {plane.source.stage for stage in stages for plane in stage.planes}
    groups: list[list[Stage]] = []
    for number, stage in enumerate(stages):
        if not groups or number - 1 in tested or _shape(stage) != _shape(groups[-1][0]):
            groups.append([])
        groups[-1].append(stage)
    return list(map(Run.of, groups))


def reads_of(wanted: Sequence[Plane]) -> Reads:
    reads = defaultdict(list)
    for index, plane in enumerate(wanted):
        reads[plane.source].append((index, *plane[2:]))
    return {
        source: np.array(sorted(rows, key=itemgetter(1)), np.int64)
        for source, rows in reads.items()
    }


class Batch:
    """Images of one size, with the stages run so far. A source is computed when first read."""

    def __init__(self, images: Pixels) -> None:
        self.shape = images.shape[:3]
        self._images = np.ascontiguousarray(images)
        self._luma, half = planes.luma_and_half(self._images)
        self._sources = {Source(IMAGE, 2): half}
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

    def values(self, run: Run) -> Pixels:
        """A row for each plane over all cells, and a last row of zeros for tests of one plane."""
        values = np.empty((len(run.planes) + 1, *self.cells(run.stride)), np.uint8)
        values[-1] = 0
        for source, reads in run.reads.items():
            _read_cells(self[source], source.stride, run.stride, reads, values)
        return values.reshape(len(values), -1)

    def values_at(self, wanted: Sequence[Plane], stride: int, cells: np.ndarray) -> Pixels:
        """As `values`, for the cells listed as rows of image, y and x."""
        values = np.zeros((len(wanted) + 1, len(cells)), np.uint8)
        for source, reads in reads_of(wanted).items():
            _read_listed(self[source], source.stride, stride, reads, cells, values)
        return values

    def run(self, run: Run) -> None:
        values, start = self.values(run), self.scores(run.stride, run.offsets.shape[1])
        scores = start.reshape(len(start), -1).copy()

        def apply(first: int, stop: int) -> None:
            _apply(values, run.tests, run.votes, run.ends, run.offsets, first, stop, scores)

        lookups = run.votes.shape[0] * run.votes.shape[1]
        in_bands(scores.shape[1], apply, _LOOKUPS_PER_BAND // lookups + 1)
        self._strides += [run.stride] * len(run.stages)
        self._sources[scores_of(len(self._strides) - 1, run.stride)] = scores.reshape(start.shape)

    def forget_earlier_scores(self) -> None:
        """Frees them, where the next stages read only the last one's."""
        last = None, len(self._strides) - 1
        self._sources = {each: cells for each, cells in self._sources.items() if each.stage in last}

    def _compute(self, source: Source) -> Pixels:
        name, stride = source
        own = FINEST.get(name, 1) if source.stage is None else self._strides[source.stage]
        if name == IMAGE:
            return (
                planes.split(self._images) if stride == 1 else planes.halve(self[Source(IMAGE, 2)])
            )
        if source.is_snapped:
            scores, guide = self[source.unsnapped(own)], self[guide_at(stride)]
            if own > stride:
                rows, columns = (np.arange(side) // 2 for side in guide.shape[2:])
                scores = scores.take(columns, 3).take(rows, 2)
            return snapped(scores, guide)
        if stride > own:
            return planes.coarsen(self[Source(name, stride // 2)])
        if stride < own:
            return planes.refine(self[Source(name, own)], own // stride, *self.cells(stride)[1:])
        if name == COLOUR:
            return planes.colour(self[Source(IMAGE, 2)])
        if name in SHAPES:
            return shapes(self[Source(IMAGE, SHAPES[name])])
        luma_stride, side = GRADIENTS[name]
        luma = self._luma if luma_stride == 1 else self[Source(IMAGE, luma_stride)][3]
        return planes.gradients(luma, side)


def _shape(stage: Stage) -> tuple[int, int]:
    return stage.stride, stage.tests.shape[1]


@helper
def _under(stride: int, source_stride: int, offset: int, size: int, found: np.ndarray) -> None:
    """Along one axis, the source cell that each cell reads."""
    for cell in range(len(found)):
        found[cell] = min(max((cell * stride + stride // 2) // source_stride + offset, 0), size - 1)


@kernel
def _read_cells(source: Pixels, own: int, stride: int, reads: np.ndarray, values: Pixels) -> None:
    """A source that is no finer is resampled once a channel, and each read is then only a shift."""
    _, images, height, width = values.shape
    resampled, step = np.empty((height, width), np.uint8), own // stride
    rows, columns = np.empty(height, uint32), np.empty(width, uint32)
    for image in range(images):
        held = -1
        for index, channel, dx, dy in reads:
            plane, into = source[channel, image], values[index, image]
            if step == 0 or (step > 1 and channel != held):
                _under(stride, own, 0 if step else dx, plane.shape[1], columns)
                _under(stride, own, 0 if step else dy, plane.shape[0], rows)
                _resample(plane, rows, columns, resampled if step else into)
                held = channel
            if step:
                _shift(plane if step == 1 else resampled, step * dx, step * dy, into)


@helper
def _resample(plane: Pixels, rows: np.ndarray, columns: np.ndarray, into: Pixels) -> None:
    height, width = into.shape
    for y in range(height):
        if y and rows[y] == rows[y - 1]:
            _copy(into, (y - 1) * width, into, y * width, width)
        else:
            for x in range(width):
                into[y, x] = plane[rows[y], columns[x]]


@helper
def _shift(plane: Pixels, dx: int, dy: int, into: Pixels) -> None:
    """One long copy is right but for the edges, which are then repeated."""
    height, width = into.shape
    dx, dy = min(max(dx, 1 - width), width - 1), min(max(dy, 1 - height), height - 1)
    top, bottom = max(-dy, 0), min(height - dy, height)
    left, right = max(-dx, 0), min(width - dx, width)
    first, stop = top * width + left, (bottom - 1) * width + right
    _copy(plane, first + dy * width + dx, into, first, stop - first)
    edge = uint32(left if dx < 0 else right - 1)
    for x in range(0 if dx < 0 else right, left if dx < 0 else width):
        for y in range(top, bottom):
            into[uint32(y), uint32(x)] = into[uint32(y), edge]
    nearest = top if dy < 0 else bottom - 1
    for y in range(0 if dy < 0 else bottom, top if dy < 0 else height):
        _copy(into, nearest * width, into, y * width, width)


@helper
def _copy(source: Pixels, start: int, into: Pixels, place: int, count: int) -> None:
    for i in range(count):
        into.flat[uint64(place) + uint64(i)] = source.flat[uint64(start) + uint64(i)]


@kernel
def _read_listed(
    source: Pixels, own: int, stride: int, reads: np.ndarray, cells: np.ndarray, values: Pixels
) -> None:
    extent = 0
    for _, y, x in cells:
        extent = max(extent, y + 1, x + 1)
    rows, columns = np.empty(extent, uint32), np.empty(extent, uint32)
    for read in range(len(reads)):
        plane, into = source[reads[read, 1]], values[reads[read, 0]]
        _under(stride, own, reads[read, 2], source.shape[3], columns)
        _under(stride, own, reads[read, 3], source.shape[2], rows)
        for i in range(len(cells)):
            into[i] = plane[cells[i, 0], rows[cells[i, 1]], columns[cells[i, 2]]]


@kernel
def fern_leaves(values: Pixels, tests: Integers, start: int, leaf: np.ndarray) -> None:
    """One fern's leaves for the cells from `start` on."""
    leaf[:] = 0
    for test in range(len(tests)):
        first, second = values[tests[test, 0], start:], values[tests[test, 1], start:]
        threshold = int16(tests[test, 2])
        for i in range(len(leaf)):
            leaf[i] = 2 * leaf[i] + (int16(int16(first[i]) - int16(second[i])) > threshold)


@kernel
def _apply(
    values: Pixels,
    tests: Integers,
    votes: NDArray[np.uint64],
    ends: Integers,
    offsets: Integers,
    start: int,
    stop: int,
    scores: Pixels,
) -> None:
    leaves, sums = np.empty((2, _STRIP), np.uint16), np.empty((len(votes), _STRIP), np.uint64)
    for first in range(start, stop, _STRIP):
        count, fern = min(_STRIP, stop - first), 0
        one, other = leaves[0, :count], leaves[1, :count]
        for stage in range(len(ends)):
            sums[:] = 0
            # Two ferns at a time halves the stores.
            while fern < ends[stage]:
                has_twin = fern + 1 < ends[stage]
                fern_leaves(values, tests[fern], first, one)
                if has_twin:
                    fern_leaves(values, tests[fern + 1], first, other)
                for word in range(len(votes)):
                    total, table = sums[word], votes[word, fern]
                    if has_twin:
                        twin = votes[word, fern + 1]
                        for i in range(count):
                            total[i] += table[one[i]] + twin[other[i]]
                    else:
                        for i in range(count):
                            total[i] += table[one[i]]
                fern += 1 + has_twin
            for channel in range(len(scores)):
                total, shift = sums[channel // _LANES], np.uint64(16 * (channel % _LANES))
                row, offset = scores[channel, first:], offsets[stage, channel]
                for i in range(count):
                    vote = np.int32(np.int32(np.uint16(total[i] >> shift)) + offset)
                    row[i] = min(max(row[i] + (vote >> 2), 0), 255)
