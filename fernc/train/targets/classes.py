"""Groups sightings into classes, and keeps those that are found again most often.

One point of the target looks different from afar or from the side, so it may give several classes.
"""

import heapq
from typing import NamedTuple

import numpy as np
from numpy import int32, uint64

from fernc.cpu.kernels import helper, kernel
from fernc.cpu.keypoints import unpack_code
from fernc.model.checks import Integers
from fernc.train.targets.sightings import Sightings
from fernc_runtime.bundle import Pixels

COMPARED_TESTS = 256
# A sighting joins a class within this many patch pixels, and this many differing tests.
_RADIUS = 2.0
# The second limit differs between the first round of grouping, the middle ones and the last.
_FOUNDING, _SETTLING, _JOINING = 64, 56, 68
# Coarse levels place a target less precisely.
_LEVEL_WORTH = (1.0, 0.6, 0.3, 0.1)
_BUCKETS = 2**20


class Classes(NamedTuple):
    """For each class: its sightings, how many passed each test, and their mean geometry."""

    sizes: Integers
    passes: np.ndarray
    geometry: np.ndarray


def find_classes(sightings: Sightings, budget: int) -> tuple[Classes, Integers]:
    """The classes, and each sighting's class or -1."""
    codes, geometry = (
        np.ascontiguousarray(sightings.codes[:, : COMPARED_TESTS // 8]),
        sightings.geometry,
    )
    words = codes.view(np.uint64)

    def regrouped(labels: Integers, distance: int) -> Integers:
        classes = _summary(codes, geometry, labels)
        usual = np.packbits(classes.passes > classes.sizes[:, None] // 2, axis=1, bitorder="little")
        return _assign(words, geometry, usual.view(np.uint64), classes.geometry, distance, False)

    labels = _assign(words, geometry, words[:0], geometry[:0], _FOUNDING, True)
    for least in (3, 4):
        labels = regrouped(_only_common(labels, least), _SETTLING)
    order = np.argsort(labels, kind="stable")
    starts = np.searchsorted(labels[order], np.arange(labels.max(initial=-1) + 2))
    worth = np.resize(_LEVEL_WORTH, sightings.groups.max(initial=0) + 1)
    chosen = _cover(starts, sightings.groups[order], worth, budget)
    labels = _only_common(regrouped(_only(labels, chosen), _JOINING), 3)
    return _summary(codes, geometry, labels), labels


def _only(labels: Integers, kept: np.ndarray) -> Integers:
    numbers = np.full(labels.max(initial=-1) + 2, -1, np.int32)
    numbers[kept] = np.arange(len(kept))
    return numbers[labels]


def _only_common(labels: Integers, least: int) -> Integers:
    return _only(labels, np.flatnonzero(np.bincount(labels + 1)[1:] >= least))


def _summary(codes: Pixels, geometry: np.ndarray, labels: Integers) -> Classes:
    count = labels.max(initial=-1) + 1
    empty = (
        np.zeros(count, np.int32),
        np.zeros((count, COMPARED_TESTS), np.uint16),
        np.zeros((count, 7), np.float32),
    )
    _accumulate(codes, geometry, labels, *empty)
    return Classes(*empty)


@kernel
def _accumulate(
    codes: Pixels,
    geometry: np.ndarray,
    labels: Integers,
    sizes: Integers,
    passes: np.ndarray,
    means: np.ndarray,
) -> None:
    words = np.empty(codes.shape[1], np.uint64)
    passed = words.view(np.uint8)
    for i in range(len(codes)):
        label = labels[i]
        if label >= 0:
            sizes[label] += 1
            for field in range(geometry.shape[1]):
                means[label, field] += (geometry[i, field] - means[label, field]) / sizes[label]
            unpack_code(codes[i], words)
            row = passes[label]
            for test in range(len(row)):
                row[test] += passed[test]


@helper
def _ones(word: np.uint64) -> int:
    """LLVM turns this loop into one instruction."""
    count = 0
    while word:
        word &= word - uint64(1)
        count += 1
    return count


@helper
def _bucket(octave: int, column: int, row: int) -> int:
    return (7919 * octave + 1021 * row + column) % _BUCKETS


@helper
def _cell_size(octave: int) -> float:
    """Sightings are filed by the octave of their size, in cells a few times their reach."""
    return float(_RADIUS * 2.0 ** (octave - 2))


@kernel
def _assign(
    codes: np.ndarray,
    geometry: np.ndarray,
    known: np.ndarray,
    known_at: np.ndarray,
    distance: int,
    may_found: bool,
) -> Integers:
    """The most similar class near each sighting. If there is none, it starts a class or gets -1."""
    count, filed, links = len(known), 0, 0
    room = count + len(codes) * may_found
    usual, places = np.empty((room, 4), np.uint64), np.empty((room, 3), np.float32)
    for label in range(count):
        for i in range(4):
            usual[label, i] = known[label, i]
        for i in range(3):
            places[label, i] = known_at[label, i]
    # A class is filed in at most 2 octaves and 4 cells of each, as linked lists.
    head, following, member = (
        np.full(_BUCKETS, -1, int32),
        np.empty(8 * room, int32),
        np.empty(8 * room, int32),
    )
    labels = np.full(len(codes), -1, int32)
    for sighting in range(len(codes)):
        for label in range(filed, count):
            x, y, size = places[label, 0], places[label, 1], places[label, 2]
            for octave in range(int(np.log2(size) + 3.51), int(np.log2(size) + 4.49) + 1):
                cell = _cell_size(octave)
                reach = min(_RADIUS * size, 0.499 * cell)
                for row in range(int((y - reach) / cell), int((y + reach) / cell) + 1):
                    for column in range(int((x - reach) / cell), int((x + reach) / cell) + 1):
                        bucket = _bucket(octave, column, row)
                        following[links], member[links], head[bucket] = head[bucket], label, links
                        links += 1
        filed = count

        x, y, size = geometry[sighting, 0], geometry[sighting, 1], geometry[sighting, 2]
        octave = int(np.log2(size) + 4)
        link, least = (
            head[_bucket(octave, int(x / _cell_size(octave)), int(y / _cell_size(octave)))],
            distance + 1,
        )
        while link >= 0:
            label, differing = member[link], 0
            for i in range(4):
                differing += _ones(codes[sighting, i] ^ usual[label, i])
            apart = (x - places[label, 0]) ** 2 + (y - places[label, 1]) ** 2
            if differing < least and apart < (_RADIUS * size) ** 2:
                least, labels[sighting] = differing, label
            link = following[link]
        if labels[sighting] < 0 and may_found:
            for i in range(4):
                usual[count, i] = codes[sighting, i]
            places[count, 0], places[count, 1], places[count, 2] = x, y, size
            labels[sighting] = count
            count += 1
    return labels


def _cover(starts: np.ndarray, groups: Integers, worth: np.ndarray, budget: int) -> np.ndarray:
    """Greedily maximises the sum over groups of worth * sqrt(keypoints).

    So every part of the target gets keypoints from every viewpoint, and not only the easy ones.
    """
    hits, chosen = np.zeros(len(worth)), list[int]()
    totals = np.concatenate([[0], np.cumsum(worth[groups])])
    heap = list(zip((-np.diff(totals[starts])).tolist(), range(len(starts) - 1), strict=True))
    heapq.heapify(heap)
    while heap and len(chosen) < budget:
        # Gains only fall, so a class whose fresh gain still leads is the best.
        label = heapq.heappop(heap)[1]
        own = groups[starts[label] : starts[label + 1]]
        gain = _gain(own, worth, hits)
        if heap and gain < -heap[0][0]:
            heapq.heappush(heap, (-gain, label))
        else:
            chosen.append(label)
            np.add.at(hits, own, 1)
    return np.array(chosen, np.int64)


@kernel
def _gain(groups: Integers, worth: np.ndarray, hits: np.ndarray) -> float:
    gain = 0.0
    for group in groups:
        gain += worth[group] * (np.sqrt(hits[group] + 1) - np.sqrt(hits[group]))
    return gain
