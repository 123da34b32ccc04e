"""Boosted ferns: stages of threshold tests on byte planes. They are integers from the start.

Scores are bytes, 128 + 16 * logit, with one channel for two classes and otherwise one a class. A
stage starts from the previous stage's scores at its own stride (from 128 if it is the first):

    bit    = planes[first] - planes[second] > threshold      (no second plane if that is -1)
    leaf   = a fern's bits, the first most significant
    score  = start + (bias + sum over ferns of table[leaf] + 2) // 4, clamped to a byte

A pixel's scores are the last stage's, interpolated as `planes` defines, but never divided by the
weights. With two classes that is class 1's score, and class 0's is 127.5 on the same scale.

A model with a `working_size` looks at the frame at that size, as that module defines.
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
from fernc.model.decision import Calibration, Decision
from fernc.model.document import Document
from fernc.model.limits import MAX_CLASSES, MAX_FERNS, MAX_OFFSET, MAX_TESTS, TABLE_SLACK
from fernc.model.planes import STRIDES, Plane, feature_sources
from fernc.model.working_size import MAX_WORKING_SIZE, MIN_WORKING_SIZE, PARTS_OF_A_CELL

EVEN_SCORE = 128
SCORES_PER_LOGIT = 16
VOTES_PER_SCORE = 4
MAX_VOTE = 127
NO_PLANE = -1

MAX_STAGES = 256
# A stage is one pass on any GPU: beside these it reads the atlas and the scores so far.
STAGE_TEXTURES = 6
STAGE_FERNS = 32
MAX_STAGE_STRIDE = 32
_CERTAIN_LOGIT = 4
_MOST_VALUES = MAX_FERNS * 2**MAX_TESTS * MAX_CLASSES + TABLE_SLACK


class Stage(msgspec.Struct, frozen=True):
    """A test is first, second and threshold. `tables` has shape (ferns, leaves, scores)."""

    stride: int
    planes: tuple[Plane, ...]
    tests: Integers
    tables: NDArray[np.int8]
    bias: Integers

    @classmethod
    def read(cls, document: Document) -> "Stage":
        document.allow_only(cls.__struct_fields__)
        return cls(
            stride=document.get("stride", float),
            planes=document.get("planes", list[tuple[str, float, float, float, float]]),
            tests=document.array("tests", 3),
            tables=document.array("tables", 3, _MOST_VALUES),
            bias=document.array("bias", 1),
        )


class IntegerBoostedModel(msgspec.Struct, frozen=True, tag="boosted", eq=False, weakref=True):
    """What the reference evaluates and the compiler lowers."""

    stages: tuple[Stage, ...]
    working_size: int | None = None
    calibration: Calibration | None = None

    @property
    def pixel_weight(self) -> int:
        """What the four weights of the last interpolation add up to."""
        return (PARTS_OF_A_CELL if self.working_size else 2 * self.stages[-1].stride) ** 2

    @property
    def decision(self) -> Decision:
        linear = Decision.certain_at(_CERTAIN_LOGIT * SCORES_PER_LOGIT * self.pixel_weight)
        return msgspec.structs.replace(linear, calibration=self.calibration)

    @property
    def lone_rival(self) -> int:
        """With two classes, class 0's score: 127.5 on the scale of the interpolation."""
        return (2 * EVEN_SCORE - 1) * self.pixel_weight // 2

    def checked(self, classes: Sequence[str]) -> "IntegerBoostedModel":
        return BoostedModel(name="", classes=classes, **msgspec.structs.asdict(self)).as_integers()


class BoostedModel(Model):
    """A texture model made of stages."""

    MARK = "stages"

    def __init__(
        self,
        *,
        name: str,
        classes: Sequence[str],
        stages: Sequence[Stage],
        working_size: int | None = None,
        calibration: Sequence[int] | None = None,
    ) -> None:
        checks.text("$.name", name)
        self.name = name
        self.classes = checks.names("$.classes", classes, Axis("classes", 2, MAX_CLASSES))
        checks.length("$.stages", stages, Axis("stages", 1, MAX_STAGES))
        channels = score_channels(len(classes))
        self.stages = tuple(_checked(stage, n, channels) for n, stage in enumerate(stages))
        self.working_size = None if working_size is None else _checked_size(working_size)
        self.calibration = None if calibration is None else _checked_calibration(calibration)

    @classmethod
    def read(cls, document: Document) -> "BoostedModel":
        document.allow_only([*HEADER_KEYS, *IntegerBoostedModel.__struct_fields__])
        optional = {"working_size": float, "calibration": list[float]}
        return cls(
            name=document.get("name", str),
            classes=document.get("classes", list[str]),
            stages=list(map(Stage.read, document.children("stages", _MOST_VALUES))),
            **{key: document.get(key, kind) for key, kind in optional.items() if key in document},
        )

    def fields(self) -> dict[str, Any]:
        optional = {"working_size": self.working_size, "calibration": self.calibration}
        return {key: value for key, value in optional.items() if value} | {"stages": self.stages}

    def as_integers(self) -> IntegerBoostedModel:
        return IntegerBoostedModel(self.stages, self.working_size, self.calibration)


def score_channels(classes: int) -> int:
    return 1 if classes == 2 else classes


def _checked_size(size: float) -> int:
    return int(checks.whole_numbers("$.working_size", size, MIN_WORKING_SIZE, MAX_WORKING_SIZE))


def _checked_calibration(given: Sequence[int]) -> Calibration:
    parts = Axis.exactly(3, "numbers", "a calibration is [least, rise, half]")
    numbers = checks.whole_numbers("$.calibration", given, 0, 1023, parts)
    valid = (numbers >= (0, 0, 1)) & (numbers <= (255, 1023, 1023))
    checks.require("$.calibration", numbers, valid, "a least of 255 at most, and a half above 0")
    return Calibration(*numbers.tolist())


def _checked(stage: Stage, number: int, channels: int) -> Stage:
    path = f"$.stages[{number}]"
    if stage.stride not in STRIDES or stage.stride > MAX_STAGE_STRIDE:
        raise FerncError(f"{path}.stride: found {stage.stride:g}, expected 1, 2, 4, 8, 16 or 32")
    planes = tuple(
        _checked_plane(f"{path}.planes[{index}]", plane, number, channels)
        for index, plane in enumerate(stage.planes)
    )
    if (textures := len({plane.texture for plane in planes})) > STAGE_TEXTURES:
        raise FerncError(
            f"{path}.planes: they lie in {textures} textures, expected at most {STAGE_TEXTURES}",
            "a texture is four channels of one source at one stride",
        )

    shape = Axis("ferns", 1, STAGE_FERNS), Axis("tests", 1, MAX_TESTS)
    parts = Axis.exactly(3, "numbers", "a test is [first plane, second plane or -1, threshold]")
    tests = checks.whole_numbers(f"{path}.tests", stage.tests, -256, 2**15, *shape, parts)
    valid = (tests >= (0, NO_PLANE, -256)) & (tests < (len(planes), len(planes), 256))
    expected = f"one of {len(planes)} planes, or a threshold below 256"
    checks.require(f"{path}.tests", tests, valid, expected)

    ferns, depth = tests.shape[:2]
    scores = Axis.exactly(channels, "numbers", "there is one a class, or just one for two classes")
    rows = Axis.exactly(2**depth, "rows", f"a fern of this stage has {depth} tests")
    tables = checks.whole_numbers(
        f"{path}.tables",
        stage.tables,
        -MAX_VOTE,
        MAX_VOTE,
        Axis.exactly(ferns, "ferns"),
        rows,
        scores,
    )
    bias = checks.whole_numbers(f"{path}.bias", stage.bias, -4096, 4096, scores)
    return Stage(int(stage.stride), planes, tests, tables.astype(np.int8), bias)


def _checked_plane(path: str, given: Sequence[Any], stage: int, channels: int) -> Plane:
    name, *numbers = given
    stride, channel, dx, dy = checks.whole_numbers(
        path, [0, *numbers], -MAX_OFFSET, MAX_OFFSET, Axis.exactly(5, "items")
    ).tolist()[1:]
    plane = Plane(name, stride, channel, dx, dy)
    earlier = plane.source.stage
    if earlier is None or earlier >= stage or stride not in STRIDES:
        channels = feature_sources().get(plane.source, 0)
    if not channels:
        raise FerncError(f"{path}: this stage has no source {name!r:.40} at stride {stride}")
    if not 0 <= channel < channels:
        raise FerncError(f"{path}[2]: found channel {channel}, expected 0 to {channels - 1}")
    return plane
