"""Scores to a result's four bytes, and a result to the overlay. `model.decision` defines both."""

from collections.abc import Sequence

import numpy as np
from numpy import float32, int32
from numpy.typing import NDArray

from fernc.cpu.kernels import helper, in_bands, kernel
from fernc.model.checks import Integers
from fernc.model.decision import (
    DIGEST_FACTOR,
    DIGEST_MODULUS,
    LEAST_TINT,
    TINT_PER_CONFIDENCE,
    Decision,
    palette,
)
from fernc_runtime.bundle import Pixels

# A decision's gain and divisor, and its calibration. A half of 0 stands for none.
Scale = tuple[int, int, int, int, int]
# Texels of a result, each as one little-endian number.
Words = NDArray[np.uint32]

# So many pixels stay in the nearest cache between two loops.
_LEAST_TINTED = 4096


def scale_of(decision: Decision) -> Scale:
    return decision.gain, decision.divisor, *(decision.calibration or (0, 0, 0))


def as_words(result: Pixels) -> Words:
    return result.view(np.uint32)[..., 0]


@helper
def decide_row(scores: Integers, scale: Scale, work: Integers, words: Words) -> None:
    """`scores` has a row for each class, `work` four rows, and `words` a texel for each column."""
    best, second, label, digest = work[0], work[1], work[2], work[3]
    first = scores[0]
    # Limiting the margin first keeps its product with the gain exact in a float.
    certain = int32(-(-255 * scale[1] // scale[0]))
    if len(scores) == 2:
        for x in range(len(words)):
            lead = int32(scores[1, x] - first[x])
            words[x] = _packed(int32(lead > 0), min(int32(abs(lead)), certain), lead, scale)
        return
    for x in range(len(words)):
        best[x], second[x], label[x], digest[x] = first[x], -(2**30), 0, 0
    for index in range(1, len(scores)):
        row, number = scores[index], int32(index)
        for x in range(len(words)):
            score, old, old_label = row[x], best[x], label[x]
            label[x] = number if score > old else old_label
            digest[x] = DIGEST_FACTOR * digest[x] + score - first[x]
        for x in range(len(words)):
            score, old = row[x], best[x]
            second[x], best[x] = max(second[x], min(old, score)), max(old, score)
    for x in range(len(words)):
        margin = min(int32(best[x] - second[x]), certain)
        words[x] = _packed(label[x], margin, digest[x], scale)


@helper
def _packed(label: int32, margin: int32, digest: int32, scale: Scale) -> int32:
    """The four bytes as a little-endian word. Floats divide in vectors, and the half is exact."""
    gain, divisor, least, rise, half = scale
    quotient = (float32(margin) * float32(gain) + float32(0.5)) / float32(divisor)
    confidence, kept = int32(min(quotient, float32(255))), digest & (DIGEST_MODULUS - 1)
    if half:
        linear = float32(confidence)
        chance = (float32(rise) * linear + float32(0.5)) / (linear + float32(half))
        confidence = min(int32(int32(least) + int32(chance)), int32(255))
    return int32(label | confidence << 8 | kept >> 8 << 16 | (kept & 255) << 24)


def overlay(image: Pixels, result: Pixels, classes: Sequence[str]) -> Pixels:
    """The image as RGBA, tinted by each pixel's class, more strongly where confidence is high."""
    picture = np.empty(result.shape, np.uint8)
    pixels, colours = image.ravel(), palette(classes).ravel().view("<u4")
    pixels.flags.writeable = False  # numba would compile again for an image that is read-only
    decided, tinted = result.ravel().view("<u4"), picture.ravel().view("<u4")

    def tint(start: int, stop: int) -> None:
        _tint(pixels[3 * start : 3 * stop], decided[start:stop], colours, tinted[start:stop])

    in_bands(len(tinted), tint, least=_LEAST_TINTED)
    return picture


@kernel
def _tint(pixels: Pixels, decided: np.ndarray, colours: np.ndarray, tinted: np.ndarray) -> None:
    """A texel is one word. The paints go first, so that the second loop is made of vectors."""
    for first in range(0, len(tinted), _LEAST_TINTED):
        paints = tinted[first : first + _LEAST_TINTED]
        words, under = decided[first:], pixels[3 * first :]
        for i in range(len(paints)):
            paints[i] = colours[words[i] & 255]
        for i in range(len(paints)):
            paint, confidence = paints[i], np.uint16(words[i] >> 8 & 255)
            tint = np.uint16(
                (paint >> 24) * (LEAST_TINT + confidence // np.uint16(TINT_PER_CONFIDENCE))
            )
            word = np.uint32(255 << 24)
            for channel in range(3):
                mixed = under[3 * i + channel] * (255 - tint) + (paint >> 8 * channel & 255) * tint
                word = np.uint32(word | np.uint16(mixed) // np.uint16(255) << 8 * channel)
            paints[i] = word
