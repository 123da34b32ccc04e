"""Keypoint ferns, which name the target point that a patch shows, in whole numbers throughout.

Test t passes where the patch's sample `tests[t][0]` is darker than `tests[t][1]`. Of M ferns over T
tests, fern m's leaf is its `depth` tests from 8 * (m * T // 8 // M) on, cyclically, the first least
significant. A class is one point of one view, in one range of looks.

Codes       Each class has a code: how it usually passes the tests. A leaf names the first class
            whose own leaf is nearest, if that differs in at most one test, or in at most two
            where 4 * classes * depth < 5 * 2^depth. Each class that a fern names, in turn, scores
            SCORE_PER_TEST * (its reach - the tests that differ).
Shortlist   Each fern in turn names a class by its leaf, which scores bias + weights · tests.
Likelihoods As in the paper, every class is scored by the sum of its entries at the ferns' leaves.

Scores below 0 count as 0. The first class with the highest is the keypoint's, and a match if that
is above 0. The result has four texels for each slot of `corners`, in rows of RESULT_WIDTH, and they
are zero where there is no keypoint:

    frame x, y     16 bits each, high byte first, in sixteenths of the level's pixels
    target x, y    likewise, in 65536ths of the view's sides
    shape          128 + ([cos -sin; sin cos] * the class's shape) // 91, clamped, row by row
    score (16 bits), view, level + 4 * the class's exponent

A class's shape times 2^(exponent - EXPONENT_BIAS) takes a step on its view to a step in its patch,
with the view scaled to an area of VIEW_SIDE squared.

The routine `keypoints` lists the keypoints themselves, as two texels for each slot, in rows of
RESULT_WIDTH: frame x and y as above, then cosine + 64, sine + 64, the level, and 0.

With `Codes`, the host names the classes, so that the GPU needs no tables. The result then has eight
texels for each slot: those two, and the tests, eight to a byte with the first least significant.
"""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from fernc.base.errors import FerncError
from fernc.model import checks
from fernc.model.base import HEADER_KEYS, Model
from fernc.model.checks import Axis, Integers
from fernc.model.corners import PATCH_POINTS
from fernc.model.document import Document
from fernc.model.pictures import Picture, check_picture
from fernc_runtime.manifest import View

RESULT_WIDTH = 1024
RECORD_BYTES = 16
KEYPOINT_BYTES = 8
CODE_BYTES = 24
CODED_BYTES = KEYPOINT_BYTES + CODE_BYTES
SCORE_PER_TEST = 16
SHAPE_DIVISOR = 91
EXPONENT_BIAS = 32
VIEW_SIDE = 600

MAX_VIEWS = 256
MAX_POINTS = 2**16
MAX_CODED_POINTS = 2**20
MAX_FERNS = 64
MAX_DEPTH = 20
MAX_LEAVES = 2**24
MAX_SHORTLIST_TESTS = 256
MAX_TESTS = 1024
MAX_LIKELIHOOD_CLASSES = 1024
MAX_LIKELIHOOD_DEPTH = 12


class Codes(msgspec.Struct, frozen=True, tag="codes"):
    """`codes` is (classes, CODE_BYTES). The ferns' leaves are worked out when a model opens."""

    codes: NDArray[np.uint8]
    reaches: NDArray[np.uint8]
    ferns: int
    depth: int

    @property
    def size(self) -> tuple[int, int]:
        return self.ferns, self.depth


class Shortlist(msgspec.Struct, frozen=True, tag="shortlist"):
    """`leaves` is (ferns, 2^depth) and `weights` (classes, tests)."""

    leaves: NDArray[np.uint16]
    weights: NDArray[np.int8]
    bias: NDArray[np.int16]

    @property
    def size(self) -> tuple[int, int]:
        """The number of ferns, and their depth."""
        return len(self.leaves), self.leaves.shape[1].bit_length() - 1


class Likelihoods(msgspec.Struct, frozen=True, tag="likelihoods"):
    """`tables` is (ferns, 2^depth, classes)."""

    tables: NDArray[np.uint8]

    @property
    def size(self) -> tuple[int, int]:
        return len(self.tables), self.tables.shape[1].bit_length() - 1


Classifier = Codes | Shortlist | Likelihoods
# The most tests, and the most classes.
_LIMITS = {
    Codes: (8 * CODE_BYTES, MAX_CODED_POINTS),
    Shortlist: (MAX_SHORTLIST_TESTS, MAX_POINTS),
    Likelihoods: (MAX_TESTS, MAX_LIKELIHOOD_CLASSES),
}


class IntegerKeypointModel(msgspec.Struct, frozen=True, tag="keypoints", omit_defaults=True):
    """A row of `points` is a class's view, x, y, four numbers of shape, and exponent.

    There is a picture for each view, or none at all.
    """

    views: tuple[View, ...]
    tests: Integers
    points: Integers
    classifier: Classifier
    pictures: tuple[Picture, ...] = ()

    def checked(self, classes: Sequence[str]) -> "IntegerKeypointModel":
        return KeypointModel(name="", classes=classes, keypoints=self).keypoints


class KeypointModel(Model):
    """`classes` names the targets, and each view shows one."""

    PACKED = ("classifier", "pictures")

    def __init__(
        self, *, name: str, classes: Sequence[str], keypoints: IntegerKeypointModel
    ) -> None:
        checks.text("$.name", name)
        self.name = name
        self.classes = checks.names("$.classes", classes, Axis("targets", 1, MAX_VIEWS))
        checks.length("$.views", keypoints.views, Axis("views", 1, MAX_VIEWS))
        for index, view in enumerate(keypoints.views):
            checks.text(f"$.views[{index}].name", view.name)
            sides = sorted([view.width, view.height])
            if not 0 <= view.target < len(classes) or sides[0] < 1 or sides[1] >= 2**24:
                raise FerncError(f"$.views[{index}]: expected a size, and a target's index")
        if keypoints.pictures:
            each = Axis.exactly(len(keypoints.views), "pictures", "each view has one")
            checks.length("$.pictures", keypoints.pictures, each)
        for index, picture in enumerate(keypoints.pictures):
            check_picture(f"$.pictures[{index}]", picture, len(keypoints.views))

        most_tests, most_points = _LIMITS[type(keypoints.classifier)]
        least_tests = most_tests if isinstance(keypoints.classifier, Codes) else 32
        shape = Axis("tests", least_tests, most_tests), Axis.exactly(2, "samples")
        tests = checks.whole_numbers("$.tests", keypoints.tests, 0, len(PATCH_POINTS) - 1, *shape)
        if len(tests) % 8:
            raise FerncError(f"$.tests: found {len(tests)} tests, expected a multiple of 8")
        shape = Axis("points", 1, most_points), Axis.exactly(8, "numbers")
        points = checks.whole_numbers("$.points", keypoints.points, -127, 65535, *shape)
        lows, highs = (
            (0, 0, 0, *[-127] * 4, 0),
            (len(keypoints.views) - 1, 65535, 65535, *[127] * 4, 63),
        )
        checks.require(
            "$.points", points, (points >= lows) & (points <= highs), "a value in its range"
        )
        _check_classifier(keypoints.classifier, len(points), len(tests))
        self.keypoints = IntegerKeypointModel(
            tuple(keypoints.views), tests, points, keypoints.classifier, tuple(keypoints.pictures)
        )

    @classmethod
    def read(cls, document: Document) -> "KeypointModel":
        document.allow_only([*HEADER_KEYS, *IntegerKeypointModel.__struct_fields__])
        found = IntegerKeypointModel(
            views=document.whole("views", tuple[View, ...]),
            tests=document.array("tests", 2),
            points=document.get("points", list[list[float]], 16 * MAX_CODED_POINTS),
            classifier=document.get("classifier", Classifier),
            pictures=document.get("pictures", tuple[Picture, ...])
            if "pictures" in document
            else (),
        )
        name, classes = document.get("name", str), document.get("classes", list[str])
        return cls(name=name, classes=classes, keypoints=found)

    def fields(self) -> dict[str, Any]:
        fields = msgspec.structs.asdict(self.keypoints)
        return {key: value for key, value in fields.items() if key != "pictures" or value}

    def as_integers(self) -> IntegerKeypointModel:
        return self.keypoints

    def facts(self) -> dict[str, Any]:
        return {"views": self.keypoints.views}


def first_bytes(ferns: int, tests: int) -> Integers:
    """Each fern's first test, in eights."""
    return (np.arange(ferns) * (tests // 8) // ferns).astype(np.int32)


def _check_classifier(classifier: Classifier, points: int, tests: int) -> None:
    def check(key: str, kind: type, *shape: float) -> None:
        checks.packed(f"$.classifier.{key}", getattr(classifier, key), kind, shape)

    most_ferns, deepest = MAX_FERNS, MAX_DEPTH
    if isinstance(classifier, Codes):
        (ferns, depth), most_ferns = classifier.size, CODE_BYTES
        check("codes", np.uint8, points, CODE_BYTES)
        check("reaches", np.uint8, points)
    elif isinstance(classifier, Shortlist):
        ferns, depth = classifier.size if classifier.leaves.ndim > 1 else (0, 0)
        check("leaves", np.uint16, ferns, 2**depth)
        check("weights", np.int8, points, tests)
        check("bias", np.int16, points)
        leaves = classifier.leaves
        checks.require("$.classifier.leaves", leaves, leaves < points, f"one of {points} points")
    else:
        ferns, depth = classifier.size if classifier.tables.ndim > 1 else (0, 0)
        deepest = MAX_LIKELIHOOD_DEPTH
        check("tables", np.uint8, ferns, 2**depth, points)
    if not (1 <= ferns <= most_ferns and 1 <= depth <= deepest and ferns << depth <= MAX_LEAVES):
        raise FerncError(
            f"$.classifier: found {ferns} ferns of {depth} tests, expected at most "
            f"{most_ferns} of {deepest}, with {MAX_LEAVES} leaves in all"
        )
