"""Keypoint ferns and their two lists, which `model.keypoints` defines."""

from collections.abc import Callable

import numpy as np

from fernc.model.corners import SLOTS, UNIT
from fernc.model.keypoints import (
    KEYPOINT_BYTES,
    RECORD_BYTES,
    RESULT_WIDTH,
    SHAPE_DIVISOR,
    IntegerKeypointModel,
    Shortlist,
)
from fernc.reference.corners import Keypoint, find_keypoints
from fernc.reference.grids import Numbers, high_and_low
from fernc_runtime.bundle import Pixels


def evaluate(model: IntegerKeypointModel, image: Pixels) -> Pixels:
    def record(keypoint: Keypoint) -> list[int]:
        point, score = classified(model, keypoint.patch)
        view, x, y, *shape, exponent = model.points[point].tolist()
        rotation = np.array([[keypoint.cos, -keypoint.sin], [keypoint.sin, keypoint.cos]])
        turned = np.clip(128 + rotation @ np.reshape(shape, (2, 2)) // SHAPE_DIVISOR, 0, 255)
        places = high_and_low(np.array([*keypoint.position, x, y]))
        return [*places, *turned.ravel(), *divmod(score, 256), view, keypoint.level + 4 * exponent]

    return _listed(image, record, RECORD_BYTES)


def keypoints(model: IntegerKeypointModel, image: Pixels) -> Pixels:
    """What the routine of this name writes."""

    def record(keypoint: Keypoint) -> list[int]:
        _, level, position, cos, sin, _ = keypoint
        return [*high_and_low(position), cos + UNIT, sin + UNIT, level, 0]

    return _listed(image, record, KEYPOINT_BYTES)


def classified(model: IntegerKeypointModel, patch: Numbers) -> tuple[int, int]:
    """The patch's class, and its score."""
    passed = (patch[model.tests[:, 0]] < patch[model.tests[:, 1]]).astype(np.int64)
    classifier, tests = model.classifier, len(model.tests)
    ferns, depth = classifier.size
    m, bit = np.arange(ferns), np.arange(depth)
    first_tests = 8 * (m * tests // 8 // ferns)
    leaves = passed[(first_tests[:, None] + bit) % tests] @ 2**bit

    if isinstance(classifier, Shortlist):
        classes = classifier.leaves[m, leaves]
        scores = np.maximum(classifier.bias[classes] + classifier.weights[classes] @ passed, 0)
    else:
        classes = np.arange(len(model.points))
        scores = classifier.tables[m, leaves].sum(axis=0)
    return int(classes[scores.argmax()]), int(scores.max())


def _listed(image: Pixels, record: Callable[[Keypoint], list[int]], length: int) -> Pixels:
    rows = -(-SLOTS * length // (4 * RESULT_WIDTH))
    records = np.zeros((rows * 4 * RESULT_WIDTH // length, length), np.uint8)
    for keypoint in find_keypoints(image):
        records[keypoint.slot] = record(keypoint)
    return records.reshape(rows, RESULT_WIDTH, 4)
