"""Describes keypoints as `model.descriptor` defines.

Narrow casts and unsigned indices only help LLVM to vectorise; they never change a value.
"""

import cv2
import numpy as np
from numpy import float32, int16, int32, uint32
from numpy.typing import NDArray

from fernc.cpu.corners import luma_of
from fernc.cpu.kernels import in_bands, kernel
from fernc.model.checks import Integers
from fernc.model.descriptor import (
    MAX_BOX,
    MIDDLE,
    SLOT_BYTES,
    IntegerDescriptorModel,
    probes,
)
from fernc_runtime.bundle import Pixels

Means = NDArray[np.int16]

# Keypoints whose tests are made side by side.
_BLOCK = 64
_LEAST_PER_THREAD = 4096


def evaluate(
    model: IntegerDescriptorModel, image: Pixels, keypoints: Pixels | None = None
) -> Pixels:
    records = probes() if keypoints is None else keypoints
    return describe(model, image, records).reshape(model.result_shape)


def reached_leaves(model: IntegerDescriptorModel, image: Pixels) -> NDArray[np.bool_]:
    """A test counts as a fern of two leaves."""
    codes = evaluate(IntegerDescriptorModel(model.boxes, model.tests), image).reshape(
        -1, len(model.tests) // 8
    )
    passed = np.unpackbits(codes, axis=1, bitorder="little")
    return np.column_stack([~passed.all(axis=0), passed.any(axis=0)]).ravel()


def describe(model: IntegerDescriptorModel, image: Pixels, records: Pixels) -> Pixels:
    """A row of bytes for each of any number of keypoints' records. The image is grey or RGB."""
    integral, keypoints, boxes = integral_of(image), numbers_in(records), _by_field(model.boxes)
    codes = np.empty((len(keypoints), len(model.tests) // 8), np.uint8)

    def fill(start: int, stop: int) -> None:
        _test(integral, keypoints[start:stop], boxes, model.tests, codes[start:stop])

    in_bands(len(codes), fill, _LEAST_PER_THREAD)
    if model.roots is not None:
        return _signed_roots(codes, model.roots)
    if (projection := model.projection) is not None:
        sums = _sums_of_fours(projection.weights)
        return _projected(codes, sums, projection.bias, projection.divisor)
    return codes


def box_means(integral: Integers, records: Pixels, boxes: Integers) -> Means:
    """With shape (boxes, keypoints)."""
    keypoints = numbers_in(records)
    means = np.empty((len(boxes), len(keypoints)), np.int16)
    _measure(integral, keypoints, _by_field(boxes), means)
    return means


def integral_of(image: Pixels) -> Integers:
    """It may wrap round, which leaves a box's sum right."""
    luma = image if image.ndim == 2 else luma_of(np.ascontiguousarray(image))
    return np.asarray(cv2.integral(luma, sdepth=cv2.CV_32S), np.int32)


def numbers_in(records: Pixels) -> Integers:
    """Rows of x, y, a, b, s and 0."""
    numbers = records.reshape(-1, SLOT_BYTES).view(">u2").astype(np.int32)
    numbers[:, 2:4] -= 2**15
    return numbers


def _by_field(boxes: Integers) -> Integers:
    return np.ascontiguousarray(boxes.T)


@kernel
def _measure(integral: Integers, keypoints: Integers, boxes: Integers, means: Means) -> None:
    flat, pitch, count = integral.reshape(-1), int32(integral.shape[1]), boxes.shape[1]
    width, height = int32(pitch - 1), int32(integral.shape[0] - 1)
    most = min(width, height, int32(MAX_BOX))
    us, vs, ws = boxes[0], boxes[1], boxes[2]
    sides, sums = np.empty(count, np.int32), np.empty(count, np.int32)
    corners, drops = np.empty(count, np.uint32), np.empty(count, np.uint32)
    for index in range(len(keypoints)):
        x = int32(64 * min(keypoints[index, 0], 4 * width - 4) + 256)
        y = int32(64 * min(keypoints[index, 1], 4 * height - 4) + 256)
        a, b, size = keypoints[index, 2], keypoints[index, 3], keypoints[index, 4]
        for box in range(count):
            side = min(max(int32(int32(size * ws[box] + 128) >> 8), int32(1)), most)
            left = int32(int32(x + a * us[box] - b * vs[box] - 128 * side) >> 8)
            top = int32(int32(y + b * us[box] + a * vs[box] - 128 * side) >> 8)
            left = max(min(left, int32(width - side)), int32(0))
            top = max(min(top, int32(height - side)), int32(0))
            sides[box], corners[box], drops[box] = side, top * pitch + left, side * pitch
        for box in range(count):
            first, step = corners[box], uint32(sides[box])
            below = first + drops[box]
            sums[box] = flat[below + step] - flat[below] - flat[first + step] + flat[first]
        # Below 2^24 a float's quotient rounds down rightly, and floats divide in vectors.
        for box in range(count):
            per_row = np.floor(float32(sums[box]) / float32(sides[box]))
            sums[box] = int32(float32(16) * per_row / float32(sides[box]))
        for box in range(count):
            means[box, index] = sums[box]


@kernel
def _test(
    integral: Integers, keypoints: Integers, boxes: Integers, tests: Integers, codes: Pixels
) -> None:
    means, byte = np.zeros((boxes.shape[1], _BLOCK), np.int16), np.empty(_BLOCK, np.int16)
    for start in range(0, len(keypoints), _BLOCK):
        block = codes[start : start + _BLOCK]
        _measure(integral, keypoints[start : start + _BLOCK], boxes, means)
        for column in range(codes.shape[1]):
            byte[:] = 0
            for test in range(8 * column, 8 * column + 8):
                first, second = uint32(tests[test, 0]), uint32(tests[test, 1])
                threshold, bit = int16(tests[test, 2]), int16(1 << test % 8)
                for i in range(len(byte)):
                    lead = int16(means[first, i] - means[second, i])
                    byte[i] |= bit if lead > threshold else int16(0)
            for i in range(len(block)):
                block[i, column] = byte[i]


@kernel
def _signed_roots(codes: Pixels, roots: Integers) -> Pixels:
    eights = np.empty((codes.shape[1], 256, 8), np.uint8)
    for column in range(len(eights)):
        for code in range(256):
            for bit in range(8):
                eights[column, code, bit] = MIDDLE + roots[8 * column + bit] * (
                    2 * (code >> bit & 1) - 1
                )
    words, rows = eights.reshape(-1).view(np.uint64), np.empty(codes.shape, np.uint64)
    for index in range(len(codes)):
        for column in range(codes.shape[1]):
            rows[index, column] = words[uint32(256 * column + codes[index, column])]
    return rows.view(np.uint8)


@kernel
def _sums_of_fours(weights: Integers) -> NDArray[np.int8]:
    """The sum of weights for every outcome of every four tests."""
    sums = np.zeros((4 * len(weights), weights.shape[1]), np.int8)
    for test in range(len(weights)):
        first, step = test // 4 * 16, 1 << test % 4
        for entry in range(first, first + step):
            for i in range(weights.shape[1]):
                sums[entry + step, i] = sums[entry, i] + weights[test, i]
    return sums


@kernel
def _projected(codes: Pixels, sums: NDArray[np.int8], bias: Integers, divisor: int) -> Pixels:
    rows, totals = np.empty((len(codes), len(bias)), np.uint8), np.empty(len(bias), np.int16)
    for index in range(len(codes)):
        totals[:] = 0
        for column in range(0, codes.shape[1], 2):
            first, second = codes[index, column], codes[index, column + 1]
            a, b = uint32(32 * column + (first & 15)), uint32(32 * column + 16 + (first >> 4))
            c, d = (
                uint32(32 * column + 32 + (second & 15)),
                uint32(32 * column + 48 + (second >> 4)),
            )
            for i in range(len(totals)):
                totals[i] += sums[a, i] + sums[b, i] + sums[c, i] + sums[d, i]
        for i in range(len(totals)):
            share = np.floor(float32(totals[i] + bias[i]) / float32(divisor))
            rows[index, i] = min(max(int(share) + MIDDLE, 0), 255)
    return rows
