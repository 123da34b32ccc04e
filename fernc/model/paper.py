"""The paper's texture ferns, as a model file states them and as integers."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from fernc.base.errors import FerncError
from fernc.model import checks
from fernc.model.base import HEADER_KEYS, Model
from fernc.model.checks import Axis, Integers
from fernc.model.decision import Decision
from fernc.model.document import Document
from fernc.model.limits import MAX_CLASSES, MAX_FERNS, MAX_OFFSET, MAX_TESTS, TABLE_SLACK

_ARRAY_DEPTHS = {"offsets": 4, "z": 3, "signs": 2, "weights": 1, "tables": 3, "bias": 1}


class Training(msgspec.Struct, frozen=True):
    """What an online update goes on from: the histograms, and NORMA's place in its schedule."""

    method: str
    rho: float
    steps: float
    energy: float
    counts: Integers

    @classmethod
    def read(cls, document: Document, most: int) -> "Training":
        document.allow_only(cls.__struct_fields__)
        return cls(
            method=document.get("method", str),
            rho=document.get("rho", float),
            steps=document.get("steps", float),
            energy=document.get("energy", float),
            counts=document.array("counts", 3, most),
        )


class TextureModel(Model):
    """M ferns of S colour tests over C classes.

    A test's bit is `z · (I(x + offsets[0]) + sign * I(x + offsets[1])) > 0`. A fern's bits, the
    first most significant, choose a row of its table, and the weighted rows add up to the scores.
    """

    def __init__(
        self,
        *,
        name: str,
        classes: Sequence[str],
        offsets: ArrayLike,
        z: ArrayLike,
        signs: ArrayLike,
        weights: ArrayLike,
        tables: ArrayLike,
        bias: ArrayLike | None = None,
        training: Training | None = None,
    ) -> None:
        checks.text("$.name", name)
        self.name = name
        self.classes = checks.names("$.classes", classes, Axis("classes", 2, MAX_CLASSES))
        self.offsets = checks.whole_numbers(
            "$.offsets",
            offsets,
            -MAX_OFFSET,
            MAX_OFFSET,
            Axis("ferns", 1, MAX_FERNS),
            Axis("tests", 1, MAX_TESTS),
            Axis.exactly(2, "points", "a test compares two points"),
            Axis.exactly(2, "numbers", "a point is [dx, dy]"),
        )
        fern_count, test_count = self.offsets.shape[:2]
        ferns = Axis.exactly(fern_count, "ferns", f"$.offsets has {fern_count} ferns")
        tests = Axis.exactly(test_count, "tests", f"$.offsets gives each fern {test_count} tests")
        leaves = Axis.exactly(
            2**test_count,
            "rows",
            f"a fern has {test_count} tests ($.offsets) and needs one row "
            f"for each of their 2^{test_count} outcomes",
        )
        per_class = Axis.exactly(len(classes), "numbers", f"$.classes has {len(classes)} classes")

        colours = Axis.exactly(3, "numbers", "z is a vector over R, G and B")
        self.z = checks.numbers("$.z", z, ferns, tests, colours)
        given_signs = checks.numbers("$.signs", signs, ferns, tests)
        checks.require("$.signs", given_signs, np.abs(given_signs) == 1, "1 or -1")
        self.signs = given_signs.astype(np.int32)
        self.weights = checks.numbers("$.weights", weights, ferns)
        self.tables = checks.numbers("$.tables", tables, ferns, leaves, per_class)
        self.bias = checks.numbers(
            "$.bias", np.zeros(len(classes)) if bias is None else bias, per_class
        )
        if training:
            shape = ferns, leaves, per_class
            counts = checks.whole_numbers(
                "$.training.counts", training.counts, 0, 2**31 - 1, *shape
            )
            if min(training.steps, training.energy) < 0:
                raise FerncError("$.training: its steps and energy cannot be negative")
            training = msgspec.structs.replace(training, counts=counts)
        self.training = training

    @classmethod
    def read(cls, document: Document) -> "TextureModel":
        document.allow_only([*HEADER_KEYS, *_ARRAY_DEPTHS, "training", "stages"])
        classes = document.get("classes", list[str])
        given = [key for key in _ARRAY_DEPTHS if key != "bias" or key in document]
        arrays = {key: document.array(key, _ARRAY_DEPTHS[key]) for key in given if key != "tables"}
        tests = len(arrays["offsets"][0]) if arrays["offsets"] else 0
        entries = min(len(arrays["offsets"]), MAX_FERNS) * 2 ** min(tests, MAX_TESTS)
        most = TABLE_SLACK + 2 * entries * min(len(classes), MAX_CLASSES)
        if "training" in document:
            arrays["training"] = Training.read(document.child("training", most), most)
        tables = document.array("tables", 3, most)
        return cls(name=document.get("name", str), classes=classes, tables=tables, **arrays)

    def fields(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in _ARRAY_DEPTHS}

    def notes(self) -> dict[str, Any]:
        return {"training": self.training} if self.training else {}


class IntegerPaperModel(msgspec.Struct, frozen=True, tag="paper"):
    """What the reference evaluates and the compiler lowers.

    score(c) = bias[c] + sum over groups of (sum of the group's votes for c) // divisor

    A fern's votes are the row that its bits choose, as in `TextureModel`. Reading outside the image
    gives its edge.

    Usually all ferns are one group and the divisor is 1. A chain (see `shifts`) has a group for
    each shift, and a divisor that makes every group's sum fit a byte.
    """

    offsets: Integers
    z: Integers
    signs: Integers
    votes: NDArray[np.uint16]
    groups: Integers
    divisor: int
    bias: Integers
    decision: Decision
    chained: bool

    def checked(self, classes: Sequence[str]) -> "IntegerPaperModel":
        TextureModel(
            name="",
            classes=classes,
            offsets=self.offsets,
            z=self.z,
            signs=self.signs,
            weights=self.groups,
            tables=self.votes,
            bias=self.bias,
        )
        if min(self.divisor, self.decision.divisor) < 1:
            raise FerncError("a divisor is below 1")
        return self
