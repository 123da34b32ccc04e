"""Box descriptors (BELID), in whole numbers throughout. This docstring defines them.

A keypoint is x and y in quarter pixels, clamped to the frame's last pixel, its size s in quarter
pixels (4 * MAX_SIZE at most), and (a, b) = s times its angle's cosine and sine. A box is u, v and
w, in 64ths of the keypoint's size. Its centre turns with the keypoint, and its edges stay upright:

    side = (s * w + 128) // 256, at least 1, and at most MAX_BOX and the frame's width and height
    left = (64 x + a u - b v - 128 side) // 256 + 1, moved if need be to lie within the frame
    top  = (64 y + b u + a v - 128 side) // 256 + 1, likewise
    mean = 16 * (the sum of the luma (R + 2G + B) // 4 over the box // side) // side

A test is two boxes and a threshold, and passes where mean(first) - mean(second) > threshold.
A keypoint's row of bytes is one of:

    bits        the tests, eight a byte, the first least significant
    roots       128 + root where a test passes, and 128 - root where it does not
    projection  128 + (bias + the sum of the passed tests' rows of weights) // divisor, clamped

The last two stand for the floats (byte - 128) / 128. The result is SLOTS rows, one after another,
for the keypoints in the table `keypoints`. There each is three texels of 16-bit numbers, high byte
first: x and y; a + 32768 and b + 32768; s and 0.
"""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from fernc.base.errors import FerncError
from fernc.model import checks
from fernc.model.base import HEADER_KEYS, Model
from fernc.model.checks import Axis, Integers
from fernc.model.document import Document
from fernc_runtime.bundle import Pixels
from fernc_runtime.manifest import DescriptorInfo

SLOTS = 2048
SLOT_BYTES = 12
TABLE_SHAPE = (32, 192, 4)
_WIDEST_ROW = 1024
# In pixels. Below the least size, boxes would collapse into the same few pixels.
MIN_SIZE = 12
MAX_SIZE = 2047
# The sum over a larger box would not be exact in a 32-bit float.
MAX_BOX = 256
MAX_MEAN = 16 * 255
MIDDLE = 128

MAX_REACH = 127
MAX_BOXES = 1024
MAX_TESTS = 1024
MAX_LENGTH = 256
# Any four weights add up to a byte.
MAX_WEIGHT = 31


class Projection(msgspec.Struct, frozen=True):
    """`weights` has a row for each test."""

    weights: Integers
    bias: Integers
    divisor: int


class IntegerDescriptorModel(msgspec.Struct, frozen=True, tag="descriptor"):
    """With neither `roots` nor `projection`, the descriptor is binary."""

    boxes: Integers
    tests: Integers
    roots: Integers | None = None
    projection: Projection | None = None

    @property
    def info(self) -> DescriptorInfo:
        if self.projection:
            return DescriptorInfo(len(self.projection.bias), binary=False)
        binary = self.roots is None
        return DescriptorInfo(len(self.tests) // 8 if binary else len(self.tests), binary)

    @property
    def result_shape(self) -> tuple[int, int, int]:
        texels = self.info.length // 4
        return SLOTS // slots_per_row(texels), slots_per_row(texels) * texels, 4

    def checked(self, classes: Sequence[str] = ()) -> "IntegerDescriptorModel":
        shape = Axis("boxes", 2, MAX_BOXES), Axis.exactly(3, "numbers", "a box is [u, v, w]")
        boxes = checks.whole_numbers("$.boxes", self.boxes, -MAX_REACH, MAX_REACH, *shape)
        checks.require("$.boxes", boxes, boxes >= (-MAX_REACH, -MAX_REACH, 1), "a side above 0")
        parts = Axis.exactly(3, "numbers", "a test is [first box, second box, threshold]")
        shape = Axis("tests", 32, MAX_TESTS), parts
        tests = checks.whole_numbers("$.tests", self.tests, -MAX_MEAN, MAX_MEAN, *shape)
        named = tests[:, :2]
        checks.require(
            "$.tests", named, (named >= 0) & (named < len(boxes)), f"one of {len(boxes)} boxes"
        )
        if len(tests) % 32:
            raise FerncError(f"$.tests: found {len(tests)} tests, expected a multiple of 32")
        if self.projection and self.roots is not None:
            raise FerncError("$: found both roots and a projection, expected one at most")
        each = Axis.exactly(len(tests), "items", f"$.tests has {len(tests)} tests")
        roots = self.roots
        if roots is not None:
            roots = checks.whole_numbers("$.roots", roots, 0, MIDDLE - 1, each)
        return IntegerDescriptorModel(
            boxes, tests, roots, self.projection and _checked(self.projection, each)
        )


class DescriptorModel(Model):
    def __init__(self, *, name: str, tests: IntegerDescriptorModel) -> None:
        checks.text("$.name", name)
        self.name, self.classes, self.tests = name, (), tests.checked()

    @classmethod
    def read(cls, document: Document) -> "DescriptorModel":
        document.allow_only([*HEADER_KEYS, *IntegerDescriptorModel.__struct_fields__])
        roots = document.array("roots", 1) if "roots" in document else None
        projection = None
        if "projection" in document:
            most = 2 * MAX_TESTS * MAX_LENGTH
            child = document.child("projection", most)
            child.allow_only(Projection.__struct_fields__)
            weights, bias = child.array("weights", 2, most), child.array("bias", 1)
            projection = Projection(weights, bias, child.whole("divisor", int))
        tests = IntegerDescriptorModel(
            document.array("boxes", 2), document.array("tests", 2), roots, projection
        )
        return cls(name=document.get("name", str), tests=tests)

    def fields(self) -> dict[str, Any]:
        given = msgspec.structs.asdict(self.tests)
        return {key: value for key, value in given.items() if value is not None}

    def as_integers(self) -> IntegerDescriptorModel:
        return self.tests

    def facts(self) -> dict[str, Any]:
        return {"descriptor": self.tests.info}


def slots_per_row(texels: int) -> int:
    """How many keypoints, of this many texels each, lie in one row of the result."""
    return _WIDEST_ROW >> (texels - 1).bit_length()


def probes() -> Pixels:
    """What `keypoints` holds until an app fills it: every size and angle, in frames of any size."""
    # The legacy generator's stream never changes, and stored goldens depend on it.
    random = np.random.RandomState(0)
    spans = np.resize([64, 256, 1024, 4200], (SLOTS, 1))
    places = random.randint(0, 4 * spans, (SLOTS, 2))
    sizes = random.randint(4 * MIN_SIZE, 4 * np.resize([40, 40, 40, 200, MAX_SIZE], SLOTS) + 1)
    turns = random.randint(-sizes[:, None], sizes[:, None] + 1, (SLOTS, 2))
    numbers = np.column_stack([places, turns + 2**15, sizes, 0 * sizes])
    return numbers.astype(">u2").view(np.uint8).reshape(TABLE_SHAPE)


def _checked(projection: Projection, tests: Axis) -> Projection:
    path, outputs = "$.projection", Axis("numbers", 4, MAX_LENGTH)
    weights = checks.whole_numbers(
        f"{path}.weights", projection.weights, -MAX_WEIGHT, MAX_WEIGHT, tests, outputs
    )
    if (length := weights.shape[1]) % 4:
        raise FerncError(f"{path}.weights[0]: found {length} numbers, expected a multiple of 4")
    outputs = Axis.exactly(length, "numbers", f"a row of weights has {length}")
    bias = checks.whole_numbers(f"{path}.bias", projection.bias, -(2**15), 2**15, outputs)
    if not 1 <= projection.divisor <= 256:
        raise FerncError(f"{path}.divisor: found {projection.divisor}, expected 1 to 256")
    return Projection(weights, bias, projection.divisor)
