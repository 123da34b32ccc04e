"""Keypoint ferns and their two lists, which `model.keypoints` defines."""

from collections.abc import Callable
from functools import partial

import numpy as np

from fernc.model.corners import SLOTS, UNIT
from fernc.model.glances import GLANCE_STRIDES
from fernc.model.keypoints import (
    CODED_BYTES,
    KEYPOINT_BYTES,
    RECORD_BYTES,
    RESULT_WIDTH,
    SCORE_PER_TEST,
    SHAPE_DIVISOR,
    Codes,
    IntegerKeypointModel,
    Shortlist,
)
from fernc.reference.corners import Keypoint, find_keypoints
from fernc.reference.glances import glance
from fernc.reference.grids import Numbers, high_and_low
from fernc_runtime.bundle import Pixels

glance1, glance2, glance4 = (partial(glance, stride) for stride in GLANCE_STRIDES)


def evaluate(model: IntegerKeypointModel, image: Pixels) -> Pixels:
    def record(keypoint: Keypoint) -> list[int]:
        code = np.packbits(_passed(model, keypoint.patch), bitorder="little")
        return [*_keypoint_record(keypoint), *code]

    if isinstance(model.classifier, Codes):
        return _listed(model, image, record, CODED_BYTES)
    return matches(model, image)


def matches(model: IntegerKeypointModel, image: Pixels) -> Pixels:
    """The result, or what a host makes of a result of codes."""

    def record(keypoint: Keypoint) -> list[int]:
        point, score = classified(model, keypoint.patch)
        view, x, y, *shape, exponent = model.points[point].tolist()
        rotation = np.array([[keypoint.cos, -keypoint.sin], [keypoint.sin, keypoint.cos]])
        turned = np.clip(128 + rotation @ np.reshape(shape, (2, 2)) // SHAPE_DIVISOR, 0, 255)
        places = high_and_low(np.array([*keypoint.position, x, y]))
        return [*places, *turned.ravel(), *divmod(score, 256), view, keypoint.level + 4 * exponent]

    return _listed(model, image, record, RECORD_BYTES)


def keypoints(model: IntegerKeypointModel, image: Pixels) -> Pixels:
    """What the routine of this name writes."""
    return _listed(model, image, _keypoint_record, KEYPOINT_BYTES)


def _keypoint_record(keypoint: Keypoint) -> list[int]:
    _, level, position, cos, sin, _ = keypoint
    return [*high_and_low(position), cos + UNIT, sin + UNIT, level, 0]


def _passed(model: IntegerKeypointModel, patch: Numbers) -> Numbers:
    return (patch[model.tests[:, 0]] < patch[model.tests[:, 1]]).astype(np.int64)


def classified(model: IntegerKeypointModel, patch: Numbers) -> tuple[int, int]:
    """The patch's class, and its score."""
    passed, classifier, tests = _passed(model, patch), model.classifier, len(model.tests)
    ferns, depth = classifier.size
    m, bit = np.arange(ferns), np.arange(depth)
    first_tests = 8 * (m * tests // 8 // ferns)
    own_tests = (first_tests[:, None] + bit) % tests
    leaves = passed[own_tests] @ 2**bit

    if isinstance(classifier, Codes):
        differs = np.unpackbits(classifier.codes, axis=1, bitorder="little") != passed
        apart = differs[:, own_tests].sum(axis=2)
        is_claimed = apart.min(axis=0) <= (2 if 4 * len(differs) * depth < 5 * 2**depth else 1)
        classes = apart.argmin(axis=0)
        spare = classifier.reaches[classes] - differs[classes].sum(axis=1)
        scores = SCORE_PER_TEST * np.maximum(spare, 0) * is_claimed
    elif isinstance(classifier, Shortlist):
        classes = classifier.leaves[m, leaves]
        scores = np.maximum(classifier.bias[classes] + classifier.weights[classes] @ passed, 0)
    else:
        classes = np.arange(len(model.points))
        scores = classifier.tables[m, leaves].sum(axis=0)
    return int(classes[scores.argmax()]), int(scores.max())


def _listed(
    model: IntegerKeypointModel, image: Pixels, record: Callable[[Keypoint], list[int]], length: int
) -> Pixels:
    rows = -(-SLOTS * length // (4 * RESULT_WIDTH))
    records = np.zeros((rows * 4 * RESULT_WIDTH // length, length), np.uint8)
    for keypoint in find_keypoints(image, may_reduce=bool(model.pictures)):
        records[keypoint.slot] = record(keypoint)
    return records.reshape(rows, RESULT_WIDTH, 4)
