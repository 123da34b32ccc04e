"""Puts a wrong result into words and pictures, in the terms of each kind of model."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from fernc.conformance import pictures
from fernc.conformance.difference import RESULT_PARTS, describe
from fernc.conformance.key import Key, class_key, mark_key
from fernc.conformance.lists import CORNERS, MATCHES, DescriptorFault, Records
from fernc.conformance.outcome import Row
from fernc.conformance.pictures import Shown
from fernc_runtime.bundle import Pixels
from fernc_runtime.manifest import KEYPOINTS, RESULT

Pair = tuple[Shown, Shown]


class Faults:
    """It speaks of bytes, which serves any kind. `model` is the integer model."""

    def __init__(self, model: Any) -> None:
        self._model = model

    @staticmethod
    def keys(classes: Sequence[str]) -> dict[str, Key]:
        """What the pictures' colours stand for, under headings."""
        return {"Differences": mark_key("byte")}

    def changed(self, before: Pixels, after: Pixels) -> str:
        """What differs between two results."""
        return "the result"

    def describe(self, output: str, image: Pixels, expected: Pixels, actual: Pixels) -> str:
        """For two textures of one size that differ."""
        return describe(expected, actual)

    def rows(self, output: str, image: Pixels, both: Pair, captions: Sequence[str]) -> list[Row]:
        return [pictures.textures_row(both[0].result, both[1].result, captions)]


class LabelFaults(Faults):
    @staticmethod
    def keys(classes: Sequence[str]) -> dict[str, Key]:
        return {"Classes": class_key(classes), "Differences": mark_key("label", "score")}

    def changed(self, before: Pixels, after: Pixels) -> str:
        if before.shape != after.shape:
            return "the labels"
        return f"{np.mean(before[..., 0] != after[..., 0]):.2%} of the labels"

    def describe(self, output: str, image: Pixels, expected: Pixels, actual: Pixels) -> str:
        return describe(expected, actual, RESULT_PARTS)

    def rows(self, output: str, image: Pixels, both: Pair, captions: Sequence[str]) -> list[Row]:
        return [pictures.labels_row(image, *both, captions)]


class KeypointFaults(Faults):
    _RECORDS: ClassVar[dict[str, Records]] = {RESULT: MATCHES, KEYPOINTS: CORNERS}

    @staticmethod
    def keys(classes: Sequence[str]) -> dict[str, Key]:
        return {"Differences": mark_key("keypoint")}

    def changed(self, before: Pixels, after: Pixels) -> str:
        return "the matches"

    def describe(self, output: str, image: Pixels, expected: Pixels, actual: Pixels) -> str:
        return self._RECORDS[output].describe(expected, actual)

    def rows(self, output: str, image: Pixels, both: Pair, captions: Sequence[str]) -> list[Row]:
        return [pictures.keypoints_row(image, *both, captions, self._RECORDS[output])]


class DescriptorFaults(Faults):
    @staticmethod
    def keys(classes: Sequence[str]) -> dict[str, Key]:
        return {"Differences": mark_key("descriptor")}

    def changed(self, before: Pixels, after: Pixels) -> str:
        return "the descriptors"

    def describe(self, output: str, image: Pixels, expected: Pixels, actual: Pixels) -> str:
        return str(DescriptorFault(self._model, image, expected, actual))

    def rows(self, output: str, image: Pixels, both: Pair, captions: Sequence[str]) -> list[Row]:
        fault = DescriptorFault(self._model, image, both[0].result, both[1].result)
        return pictures.descriptor_rows(image, *both, captions, fault)
