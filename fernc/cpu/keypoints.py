"""Classifies a frame's keypoints as `model.keypoints` defines."""

from functools import partial

import numpy as np
from numpy import int32, uint32
from numpy.typing import NDArray

from fernc.cpu.corners import Found, find_keypoints, luma_of
from fernc.cpu.glances import glance, thinned
from fernc.cpu.kernels import helper, kernel
from fernc.model.checks import Integers
from fernc.model.corners import SLOTS, UNIT
from fernc.model.glances import GLANCE_STRIDES, LUMAS_PER_TEXEL
from fernc.model.keypoints import (
    CODED_BYTES,
    KEYPOINT_BYTES,
    RECORD_BYTES,
    RESULT_WIDTH,
    SHAPE_DIVISOR,
    Codes,
    IntegerKeypointModel,
    Shortlist,
    first_bytes,
)
from fernc.portable.detection.results import search_stride
from fernc_runtime.bundle import Pixels

# Each byte's eight bits, the least significant first, as eight bytes.
_BITS = (
    np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], 1, bitorder="little")
    .view(np.uint64)
    .ravel()
)


glance1, glance2, glance4 = (partial(glance, stride) for stride in GLANCE_STRIDES)


def evaluate(model: IntegerKeypointModel, image: Pixels) -> Pixels:
    found = _found_in(model, image)
    codes, classifier = codes_of(found.patches, model.tests), model.classifier
    if isinstance(classifier, Codes):
        return _listed(found, CODED_BYTES, codes)
    leaves = leaves_of(codes, *classifier.size)
    if isinstance(classifier, Shortlist):
        matches = _best_of_shortlist(
            codes, leaves, classifier.leaves, classifier.weights, classifier.bias
        )
    else:
        matches = _best_of_all(leaves, classifier.tables)
    result = empty_list(RECORD_BYTES)
    records = result.reshape(-1, RECORD_BYTES)
    _write(found.slots, found.levels, found.poses, matches, model.points, records)
    return result


def keypoints(model: IntegerKeypointModel, image: Pixels) -> Pixels:
    """What the routine of this name writes."""
    return _listed(_found_in(model, image), KEYPOINT_BYTES)


def _found_in(model: IntegerKeypointModel, image: Pixels) -> Found:
    height, width = image.shape[:2]
    if (stride := search_stride(width, height, bool(model.pictures))) == 1:
        return find_keypoints(luma_of(np.ascontiguousarray(image)))
    texels = glance(2, model, thinned(image, stride // 2))
    lumas = texels[: -(-height // stride), :, :LUMAS_PER_TEXEL]
    return find_keypoints(
        np.ascontiguousarray(lumas.reshape(len(lumas), -1)[:, : -(-width // stride)])
    )


def _listed(found: Found, record_bytes: int, *further: Pixels) -> Pixels:
    places, texture = found.poses[:, :2].astype(">u2").view(np.uint8), empty_list(record_bytes)
    rest = np.column_stack([found.poses[:, 2:] + UNIT, found.levels, 0 * found.levels])
    records = np.hstack([places, rest.astype(np.uint8), *further])
    texture.reshape(-1, record_bytes)[found.slots] = records
    return texture


def empty_list(record_bytes: int) -> Pixels:
    return np.zeros((-(-record_bytes // 4 * SLOTS // RESULT_WIDTH), RESULT_WIDTH, 4), np.uint8)


def reached_leaves(model: IntegerKeypointModel, image: Pixels) -> NDArray[np.bool_]:
    """For every leaf of every fern in turn, whether any keypoint of the image reaches it."""
    ferns, depth = model.classifier.size
    reached = np.zeros((ferns, 2**depth), bool)
    codes = codes_of(_found_in(model, image).patches, model.tests)
    np.put_along_axis(reached, leaves_of(codes, ferns, depth), True, axis=1)
    return reached.ravel()


def codes_of(patches: Pixels, tests: Integers) -> Pixels:
    """Each patch's tests, eight to a byte."""
    return np.ascontiguousarray(_packed_tests(np.ascontiguousarray(patches.T), tests).T)


def leaves_of(codes: Pixels, ferns: int, depth: int) -> Integers:
    """With shape (ferns, patches)."""
    return _leaves(codes, first_bytes(ferns, 8 * codes.shape[1]), (1 << depth) - 1)


@helper
def unpack_code(code: Pixels, words: NDArray[np.uint64]) -> None:
    """Viewed as bytes, `words` then holds a 0 or a 1 for each test."""
    for index in range(len(code)):
        words[index] = _BITS[code[index]]


@kernel
def _packed_tests(samples: Pixels, tests: Integers) -> Pixels:
    codes = np.zeros((len(tests) // 8, samples.shape[1]), np.uint8)
    for test in range(len(tests)):
        first, second = samples[tests[test, 0]], samples[tests[test, 1]]
        row, bit = codes[test // 8], np.uint8(1 << test % 8)
        for i in range(len(row)):
            row[i] |= bit if first[i] < second[i] else np.uint8(0)
    return codes


@kernel
def _leaves(codes: Pixels, starts: Integers, mask: int) -> Integers:
    leaves, size = np.empty((len(starts), len(codes)), np.int32), codes.shape[1]
    for fern in range(len(starts)):
        low, middle, high = starts[fern], (starts[fern] + 1) % size, (starts[fern] + 2) % size
        for i in range(len(codes)):
            leaves[fern, i] = (
                codes[i, low] + 256 * codes[i, middle] + 65536 * codes[i, high]
            ) & mask
    return leaves


@kernel
def _best_of_shortlist(
    codes: Pixels, leaves: Integers, named: np.ndarray, weights: np.ndarray, bias: np.ndarray
) -> Integers:
    """Rows of class and score."""
    shortlist = np.empty((len(codes), len(leaves)), np.uint32)
    for fern in range(len(leaves)):
        for i in range(len(codes)):
            shortlist[i, fern] = named[fern, uint32(leaves[fern, i])]
    matches, words = np.zeros((len(codes), 2), np.int32), np.empty(codes.shape[1], np.uint64)
    passed = words.view(np.uint8)
    for i in range(len(codes)):
        unpack_code(codes[i], words)
        matches[i, 0] = shortlist[i, 0]
        for fern in range(len(leaves)):
            point, total = shortlist[i, fern], int32(0)
            for test in range(len(passed)):
                total = int32(total + int32(weights[point, test]) * int32(passed[test]))
            if total + bias[point] > matches[i, 1]:
                matches[i, 0], matches[i, 1] = point, total + bias[point]
    return matches


@kernel
def _best_of_all(leaves: Integers, tables: Pixels) -> Integers:
    matches, totals = np.zeros((leaves.shape[1], 2), np.int32), np.empty(tables.shape[2], np.uint16)
    for i in range(len(matches)):
        totals[:] = 0
        for fern in range(len(tables)):
            row = tables[fern, leaves[fern, i]]
            for point in range(len(totals)):
                totals[point] += row[point]
        for point in range(len(totals)):
            if totals[point] > matches[i, 1]:
                matches[i, 0], matches[i, 1] = point, totals[point]
    return matches


@kernel
def _write(
    slots: Integers,
    levels: Integers,
    poses: Integers,
    matches: Integers,
    points: Integers,
    records: Pixels,
) -> None:
    for i in range(len(slots)):
        record, point = records[slots[i]], points[matches[i, 0]]
        cos, sin = poses[i, 2], poses[i, 3]
        for axis in range(2):
            record[2 * axis], record[2 * axis + 1] = divmod(poses[i, axis], 256)
            record[4 + 2 * axis], record[5 + 2 * axis] = divmod(point[1 + axis], 256)
            upper, lower = point[3 + axis], point[5 + axis]
            record[8 + axis] = min(max(128 + (cos * upper - sin * lower) // SHAPE_DIVISOR, 0), 255)
            record[10 + axis] = min(max(128 + (sin * upper + cos * lower) // SHAPE_DIVISOR, 0), 255)
        record[12], record[13] = divmod(matches[i, 1], 256)
        record[14], record[15] = point[0], levels[i] + 4 * point[7]


def keypoint_positions(records: Pixels) -> np.ndarray:
    """Where in the frame those of a result's records lie that hold a keypoint."""
    filled = records[records[:, :2].any(axis=1)].astype(int)
    sixteenths = 256 * filled[:, 0:4:2] + filled[:, 1:4:2]
    return np.asarray((sixteenths / 16 + 0.5) * 2 ** (filled[:, 15:] % 4) - 0.5)
