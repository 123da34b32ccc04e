"""Evaluates the paper's texture ferns on every pixel."""

import numpy as np
from numpy.typing import NDArray

from fernc.cpu.colour_tests import ColourTests, Padded, leaf_row, leaves
from fernc.cpu.decision import Scale, Words, as_words, decide_row, scale_of
from fernc.cpu.fidelity import quantise_faithfully
from fernc.cpu.kernels import in_bands, kernel
from fernc.model.checks import Integers
from fernc.model.paper import IntegerPaperModel, TextureModel
from fernc_runtime.bundle import Pixels


def quantise(model: TextureModel, accept_loss: bool) -> tuple[IntegerPaperModel, float]:
    return quantise_faithfully(model, accept_loss=accept_loss)


def reached_leaves(model: IntegerPaperModel, image: Pixels) -> NDArray[np.bool_]:
    """For every leaf of every fern in turn, whether any pixel of the image reaches it."""
    reached = np.zeros(model.votes.shape[:2], bool)
    found = leaves(ColourTests(model.offsets, model.z, model.signs), image)
    np.put_along_axis(reached, found.reshape(len(reached), -1), True, axis=1)
    return reached.ravel()


def evaluate(model: IntegerPaperModel, image: Pixels) -> Pixels:
    padded = Padded(image, model.offsets)
    order = np.argsort(model.groups, kind="stable")
    tests = padded.planes, padded.pitch, padded.taps[order], model.z[order], model.signs[order]
    votes = np.ascontiguousarray(model.votes[order].transpose(0, 2, 1))
    ends_group = np.diff(model.groups[order], append=-1) != 0
    sums = votes, np.asarray(votes.any(axis=2)), ends_group, model.divisor, model.bias
    scale = scale_of(model.decision)
    result = np.empty((*image.shape[:2], 4), np.uint8)
    in_bands(len(image), lambda a, b: _result_rows(*tests, *sums, scale, a, b, as_words(result)))
    return result


@kernel
def _result_rows(
    planes: Pixels,
    pitch: int,
    taps: np.ndarray,
    z: Integers,
    signs: Integers,
    votes: NDArray[np.uint16],
    has_votes: NDArray[np.bool_],
    ends_group: NDArray[np.bool_],
    divisor: int,
    bias: Integers,
    scale: Scale,
    start: int,
    stop: int,
    result: Words,
) -> None:
    classes, width = len(bias), result.shape[1]
    leaf = np.empty(width, np.uint16)
    sums = np.zeros((classes, width), np.int32)
    scores, work = np.empty((classes, width), np.int32), np.empty((4, width), np.int32)
    for y in range(start, stop):
        for index in range(classes):
            scores[index] = bias[index]
        for fern in range(len(signs)):
            leaf_row(planes, y * pitch, taps[fern], z[fern], signs[fern], leaf)
            for index in range(classes):
                if has_votes[fern, index]:
                    for x in range(width):
                        sums[index, x] += votes[fern, index, leaf[x]]
                if ends_group[fern]:
                    for x in range(width):
                        scores[index, x] += sums[index, x] // divisor
                        sums[index, x] = 0
        decide_row(scores, scale, work, result[y])
