"""From grey pictures to a model's keypoints."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fernc.base.errors import FerncError, check_choice, check_range
from fernc.base.progress import Progress
from fernc.model import keypoints
from fernc.model.checks import Integers
from fernc.model.keypoints import Codes, IntegerKeypointModel, Likelihoods
from fernc.model.pictures import Picture
from fernc.train.targets.classes import COMPARED_TESTS, Classes, find_classes
from fernc.train.targets.classifiers import choose_tests, learn_codes, learn_likelihoods
from fernc.train.targets.pictures import with_lookalikes
from fernc.train.targets.sightings import sight
from fernc.train.targets.views import Target
from fernc_runtime.manifest import View

SHORTLIST, PAPER = METHODS = ("shortlist", "paper")
_LEAST_CLASSES = 20
# With its picture, a target then takes about 115 KB.
_CLASSES_PER_VIEW = 2600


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
        most_ferns = keypoints.MAX_FERNS if method == PAPER else keypoints.CODE_BYTES
        check_range("ferns", ferns, 1, most_ferns)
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
        usual = min(14 + views.bit_length(), 19)
        return cls(method, ferns or most_ferns, depth or usual, _CLASSES_PER_VIEW, shots)


def train_keypoints(
    targets: Sequence[Target],
    views: Sequence[View],
    pictures: Sequence[Picture],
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
            problem = (
                f"too few of its keypoints were found again in {settings.shots} synthesised views"
            )
            raise FerncError(
                f"{views[number].name}: {problem}",
                "use a picture with more sharp detail, or more views",
            )
        parts.append(classes)
        if settings.method == PAPER:
            codes.append(sightings.codes[np.argsort(labels, kind="stable")[(labels < 0).sum() :]])
        points.append(_points(number, targets[number], classes))

    classes = Classes(*map(np.concatenate, zip(*parts, strict=True)))
    size = settings.ferns, settings.depth
    classifier: Codes | Likelihoods
    if settings.method == PAPER:
        classifier = learn_likelihoods(classes, np.concatenate(codes), *size)
    else:
        tests = tests[: 8 * keypoints.CODE_BYTES]
        classifier = learn_codes(classes, tests, *size)
    every = np.concatenate(points)
    return IntegerKeypointModel(tuple(views), tests, every, classifier, with_lookalikes(pictures))


def _points(view: int, target: Target, classes: Classes) -> Integers:
    """Places and shapes are rounded more coarsely than they are stored, so that they gzip well."""
    places = 64 * np.rint(1024 * classes.geometry[:, :2] / target.size).clip(0, 1023)
    shapes = np.linalg.pinv(classes.geometry[:, 3:].reshape(-1, 2, 2).astype(float)).reshape(-1, 4)
    exponents = np.ceil(np.log2(np.abs(shapes).max(axis=1, keepdims=True) / 120))
    columns = (
        np.full_like(exponents, view),
        places,
        8 * np.rint(shapes / 2**exponents / 8),
        exponents + keypoints.EXPONENT_BIAS,
    )
    return np.hstack(columns).astype(np.int32)
