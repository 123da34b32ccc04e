"""From grey pictures to a model's keypoints."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fernc.base.errors import FerncError, check_choice, check_range
from fernc.base.progress import Progress
from fernc.model import keypoints
from fernc.model.checks import Integers
from fernc.model.keypoints import IntegerKeypointModel
from fernc.train.targets.classes import COMPARED_TESTS, Classes, find_classes
from fernc.train.targets.classifiers import choose_tests, learn_likelihoods, learn_shortlist
from fernc.train.targets.sightings import sight
from fernc.train.targets.views import Target
from fernc_runtime.manifest import View

SHORTLIST, PAPER = METHODS = ("shortlist", "paper")
_LEAST_CLASSES = 20


@dataclass(frozen=True)
class Settings:
    method: str
    ferns: int
    depth: int
    classes_per_view: int
    shots: int

    @classmethod
    def chosen(
        cls, method: str, views: int, ferns: int | None, depth: int | None, shots: int
    ) -> "Settings":
        check_choice("method", method, METHODS)
        deepest = keypoints.MAX_LIKELIHOOD_DEPTH if method == PAPER else keypoints.MAX_DEPTH
        check_range("ferns", ferns, 1, keypoints.MAX_FERNS)
        check_range("bits", depth, 1, deepest)
        check_range("views", shots, 1, 10_000)
        if method == PAPER:
            return cls(
                method,
                ferns or 30,
                depth or 11,
                min(400, keypoints.MAX_LIKELIHOOD_CLASSES // views),
                shots,
            )
        # The leaves grow with the classes, so that they do not become crowded.
        usual = min(14 + views.bit_length(), 18)
        return cls(
            method, ferns or 32, depth or usual, min(6500, keypoints.MAX_POINTS // views), shots
        )


def train_keypoints(
    targets: Sequence[Target],
    views: Sequence[View],
    settings: Settings,
    random: np.random.Generator,
    progress: Progress,
) -> IntegerKeypointModel:
    # The paper's ferns share no tests.
    own_tests = 16 * settings.ferns if settings.method == PAPER else 0
    tests = choose_tests(max(COMPARED_TESTS, own_tests))
    parts, codes, points = [], [], []
    for number, stretch in enumerate(progress.split([1] * len(targets))):
        sightings = sight(targets[number], tests, settings.shots, random, stretch)
        classes, labels = find_classes(sightings, settings.classes_per_view)
        if len(classes.sizes) < min(_LEAST_CLASSES, settings.classes_per_view):
            problem = f"too few of its keypoints recur in {settings.shots} synthesised views"
            raise FerncError(f"{views[number].name}: {problem}")
        parts.append(classes)
        codes.append(sightings.codes[np.argsort(labels, kind="stable")[(labels < 0).sum() :]])
        points.append(_points(number, targets[number], classes))

    classes = Classes(*map(np.concatenate, zip(*parts, strict=True)))
    size = settings.ferns, settings.depth
    classifier = (
        learn_likelihoods(classes, np.concatenate(codes), *size)
        if settings.method == PAPER
        else learn_shortlist(classes, np.concatenate(codes), tests, *size)
    )
    return IntegerKeypointModel(tuple(views), tests, np.concatenate(points), classifier)


def _points(view: int, target: Target, classes: Classes) -> Integers:
    places = (65536 * classes.geometry[:, :2] / target.size).clip(0, 65535)
    shapes = np.linalg.pinv(classes.geometry[:, 3:].reshape(-1, 2, 2).astype(float)).reshape(-1, 4)
    exponents = np.ceil(np.log2(np.abs(shapes).max(axis=1, keepdims=True) / 127))
    columns = (
        np.full_like(exponents, view),
        places,
        np.rint(shapes / 2**exponents),
        exponents + keypoints.EXPONENT_BIAS,
    )
    return np.hstack(columns).astype(np.int32)
