"""The result's four bytes and the overlay, which `model.decision` defines."""

from collections.abc import Sequence

import numpy as np

from fernc.model.decision import (
    DIGEST_FACTOR,
    DIGEST_MODULUS,
    LEAST_TINT,
    TINT_PER_CONFIDENCE,
    Decision,
    palette,
)
from fernc.reference.grids import Numbers
from fernc_runtime.bundle import Pixels


def decided(scores: Numbers, decision: Decision) -> Pixels:
    """`scores` has a channel for each class."""
    label, ranked = scores.argmax(axis=2), np.sort(scores, axis=2)
    margin = ranked[..., -1] - ranked[..., -2]
    confidence = np.minimum(255, margin * decision.gain // decision.divisor)
    if decision.calibration:
        least, rise, half = decision.calibration
        confidence = np.minimum(255, least + rise * confidence // (confidence + half))
    digest = np.zeros_like(label)
    for c in range(1, scores.shape[2]):
        digest = (DIGEST_FACTOR * digest + scores[..., c] - scores[..., 0]) % DIGEST_MODULUS
    return np.dstack([label, confidence, digest // 256, digest % 256]).astype(np.uint8)


def tinted(image: Pixels, result: Pixels, classes: Sequence[str]) -> Pixels:
    label, confidence = result[..., 0], result[..., 1:2].astype(int)
    colour, is_tinted = np.split(palette(classes)[label], [3], axis=2)
    tint = np.where(is_tinted, LEAST_TINT + confidence // TINT_PER_CONFIDENCE, 0)
    return opaque((image * (255 - tint) + colour * tint) // 255)


def opaque(image: np.ndarray) -> Pixels:
    return np.dstack([image, np.full(image.shape[:2], 255)]).astype(np.uint8)
