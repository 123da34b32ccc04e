"""`eval` for descriptors: matching and verification of ORB's keypoints in sequences."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from fernc.base.errors import FerncError
from fernc.base.files import PathName
from fernc.base.wording import counted
from fernc.bundles.opening import OpenModel, open_model
from fernc.cpu.fitter import projected
from fernc.cpu.keypoint_input import as_rows
from fernc.inference.descriptor import Descriptor
from fernc.model.descriptor import DescriptorModel
from fernc.model.kinds import Model
from fernc.scoring.sequences import sequences_in
from fernc.train.descriptor.scenes import NEAR, Poses, corresponding
from fernc_runtime.bundle import Pixels
from fernc_runtime.manifest import Kind

MEASURE = "mAP"
KEYPOINTS = 2000
_FALSE_PAIRS = 50_000
_FALSE_RATES = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3)


@dataclass(frozen=True)
class PairScore:
    """`queries` counts the keypoints of img1 that the frame also has, to within 3 pixels."""

    sequence: str
    frame: int
    queries: int
    average_precision: float


@dataclass(frozen=True)
class Roc:
    """How well a threshold on the distance tells true pairs from false ones.

    `points` lists shares of false pairs accepted, each with the share of true pairs then accepted.
    """

    area: float
    false_at_95: float
    points: list[tuple[float, float]]


@dataclass(frozen=True)
class DescriptorScores:
    """Shares from 0 to 1. `verification` is None if no two keypoints agree in size and angle."""

    mean_average_precision: float
    verification: Roc | None
    pairs: list[PairScore]


class Described(NamedTuple):
    rows: np.ndarray
    descriptors: np.ndarray


def evaluate_descriptor(model: Model | PathName, folder: PathName) -> DescriptorScores:
    """Scores the sequences in or below `folder`. docs/descriptors.md has the protocol."""
    return score(open_model(model), folder)


def score(model: OpenModel, folder: PathName, errors: PathName | None = None) -> DescriptorScores:
    tests = DescriptorModel(name=model.name, tests=model.integer_of(Kind.DESCRIPTOR))
    if errors is not None:
        raise FerncError(f"{model.place}: a descriptor has no pictures of errors")
    descriptor = Descriptor(tests, detector=cv2.ORB.create(KEYPOINTS))

    def described(photo: Pixels) -> Described:
        keypoints, descriptors = descriptor.detectAndCompute(grey_of(photo))
        return Described(as_rows(keypoints), descriptors)

    random, scores = np.random.default_rng(0), []
    true, false = [], []
    for sequence in sequences_in(folder):
        first = described(sequence.first())
        for number, photo, truth in sequence.frames():
            second = described(photo)
            near, distances = compared(first, second, truth)
            if queries := int(near.any(axis=1).sum()):
                scores.append(PairScore(sequence.name, number, queries, precision(near, distances)))
                poses = _carried(first.rows, truth), Poses.of(second.rows)
                true.append(distances[corresponding(*poses, NEAR)])
                drawn = random.integers(near.size, size=_FALSE_PAIRS)
                false.append(distances.flat[drawn[~near.flat[drawn]]])
    if not scores:
        raise FerncError(f"{folder}: no keypoint of an img1 is found again in a later frame")
    mean = float(np.mean([each.average_precision for each in scores]))
    return DescriptorScores(mean, _verification(*map(np.concatenate, (true, false))), scores)


def share(scores: DescriptorScores) -> float | None:
    return scores.mean_average_precision


def table(scores: DescriptorScores) -> Iterator[str]:
    pairs = counted(len(scores.pairs), "pair")
    yield f"matching: mAP {scores.mean_average_precision:.1%} over {pairs} of frames"
    if roc := scores.verification:
        yield (
            f"verification: {roc.area:.2%} of the area is under the ROC; accepting 95% of true "
            f"pairs accepts {roc.false_at_95:.2%} of false ones"
        )
        yield "\n   false    true  pairs accepted"
        for false, true in roc.points:
            yield f"{false:8.2%}{true:8.1%}  {'#' * round(40 * true)}"
    yield "\n      AP  queries  frame"
    for pair in scores.pairs:
        yield f"{pair.average_precision:8.1%}{pair.queries:>9}  {pair.sequence} {pair.frame}"


def grey_of(photo: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY), np.uint8)


def compared(
    first: Described, second: Described, truth: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For every two keypoints: whether they are at one place, and their squared distance."""
    landed = projected(first.rows[:, :2], truth) @ (1, 1j)
    near = abs(landed[:, None] - Poses.of(second.rows).places) < NEAR
    a, b = (
        np.unpackbits(each, axis=1).astype(np.float32) if each.dtype == np.uint8 else each
        for each in (first.descriptors, second.descriptors)
    )
    return near, (a * a).sum(axis=1)[:, None] + (b * b).sum(axis=1) - 2 * a @ b.T


def precision(near: np.ndarray, distances: np.ndarray) -> float:
    """The average precision of the queries' nearest neighbours, ranked by distance."""
    queries = np.flatnonzero(near.any(axis=1))
    nearest = distances[queries].argmin(axis=1)
    hits = near[queries, nearest][np.argsort(distances[queries, nearest], kind="stable")]
    return float((hits * hits.cumsum() / np.arange(1, len(hits) + 1)).mean())


def _carried(rows: np.ndarray, truth: np.ndarray) -> Poses:
    """The keypoints as they would lie in the other frame."""
    here = Poses.of(rows)
    start, end = (
        projected(np.c_[points.real, points.imag], truth) @ (1, 1j)
        for points in (here.places, here.places + here.steps / 32)
    )
    return Poses(start, 32 * (end - start))


def _verification(true: np.ndarray, false: np.ndarray) -> Roc | None:
    if not (len(true) and len(false)):
        return None
    false.sort()
    roc = [(rate, float((true < false[int(rate * len(false))]).mean())) for rate in _FALSE_RATES]
    nearer = (np.searchsorted(false, true) + np.searchsorted(false, true, "right")) / 2
    false_at_95 = float((false <= np.quantile(true, 0.95)).mean())
    return Roc(float(1 - nearer.mean() / len(false)), false_at_95, roc)
