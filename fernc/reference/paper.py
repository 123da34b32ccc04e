"""The paper's texture ferns, which `model.paper` defines."""

import numpy as np

from fernc.model.checks import Integers
from fernc.model.paper import IntegerPaperModel
from fernc.reference.decision import decided
from fernc.reference.grids import Numbers, at, cells
from fernc_runtime.bundle import Pixels


def evaluate(model: IntegerPaperModel, image: Pixels) -> Pixels:
    scores = model.bias.astype(np.int64)
    for group in np.unique(model.groups):
        votes = np.zeros((*image.shape[:2], len(model.bias)), np.int64)
        for m in np.flatnonzero(model.groups == group):
            votes += model.votes[m][leaf(model.offsets[m], model.z[m], model.signs[m], image)]
        scores = scores + votes // model.divisor
    return decided(scores, model.decision)


def leaf(offsets: Integers, z: Integers, signs: Integers, image: Pixels) -> Numbers:
    """One fern's leaf at every pixel."""
    colours, (x, y) = image.astype(np.int64), cells(image)
    found = np.zeros(image.shape[:2], np.int64)
    for points, vector, sign in zip(offsets, z, signs, strict=True):
        first, second = (at(colours, x + dx, y + dy) for dx, dy in points)
        found = 2 * found + ((first + sign * second) @ vector > 0)
    return found
