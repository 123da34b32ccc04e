"""Box descriptors, which `model.descriptor` defines."""

import numpy as np

from fernc.model.descriptor import MAX_BOX, MIDDLE, SLOT_BYTES, IntegerDescriptorModel, probes
from fernc.reference.grids import Numbers, luma
from fernc_runtime.bundle import Pixels


def evaluate(
    model: IntegerDescriptorModel, image: Pixels, keypoints: Pixels | None = None
) -> Pixels:
    records = probes() if keypoints is None else keypoints
    return describe(model, image, records).reshape(model.result_shape)


def describe(model: IntegerDescriptorModel, image: Pixels, records: Pixels) -> Pixels:
    """A row of bytes for each of any number of keypoints' records."""
    means = box_means(model, luma(image), records)
    first, second, threshold = model.tests.T
    passed = threshold < (means[first] - means[second]).T
    if model.roots is not None:
        rows = MIDDLE + np.where(passed, model.roots, -model.roots)
    elif model.projection is not None:
        sums = model.projection.bias + np.einsum("kt,tn->kn", passed, model.projection.weights)
        rows = np.clip(MIDDLE + sums // model.projection.divisor, 0, 255)
    else:
        rows = np.packbits(passed, axis=1, bitorder="little")
    return np.ascontiguousarray(rows, np.uint8)


def box_means(model: IntegerDescriptorModel, grey: Numbers, records: Pixels) -> Numbers:
    """A row for each box, and a column for each keypoint."""
    height, width = grey.shape
    x, y, a, b, s, _ = (records.reshape(-1, SLOT_BYTES // 2, 2) @ (256, 1)).T
    x, y = np.minimum(x, 4 * (width - 1)), np.minimum(y, 4 * (height - 1))
    a, b = a - 32768, b - 32768
    # The sum of all that lies above a row and to the left of a column.
    before = np.pad(grey, (1, 0)).cumsum(axis=0).cumsum(axis=1)

    def mean(u: int, v: int, w: int) -> Numbers:
        side = np.clip((s * w + 128) // 256, 1, min(MAX_BOX, width, height))
        left = np.clip((64 * x + a * u - b * v - 128 * side) // 256 + 1, 0, width - side)
        top = np.clip((64 * y + b * u + a * v - 128 * side) // 256 + 1, 0, height - side)
        right, bottom = left + side, top + side
        total = (
            before[bottom, right] - before[bottom, left] - before[top, right] + before[top, left]
        )
        return np.asarray(16 * (total // side) // side)

    return np.stack([mean(*box) for box in model.boxes])
