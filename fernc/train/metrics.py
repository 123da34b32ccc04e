"""Accuracy and intersection over union, from one confusion matrix."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fernc.train.labels.classes import UNLABELLED
from fernc_runtime.bundle import Pixels


@dataclass(frozen=True)
class Scores:
    """Shares from 0 to 1, pooled over labelled pixels. `confusion[truth][guess]` counts pixels.

    A class that is neither present nor guessed has an IoU of None, and is left out of the mean.
    """

    classes: list[str]
    accuracy: float
    mean_iou: float
    iou: list[float | None]
    confusion: list[list[int]]
    # How the labels were read, and from which split.
    reading: str = ""

    @classmethod
    def of(cls, classes: Sequence[str], matrix: np.ndarray) -> "Scores":
        accuracy = float(np.trace(matrix) / matrix.sum())
        each = [None if np.isnan(share) else float(share) for share in _ious(matrix)]
        return cls(list(classes), accuracy, mean_iou(matrix), each, matrix.tolist())


def confusion(truth: Pixels, guess: np.ndarray, classes: int) -> np.ndarray:
    labelled = truth != UNLABELLED
    cells = truth[labelled].astype(np.uint16) * classes + guess[labelled]
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def mean_iou(matrix: np.ndarray) -> float:
    return float(np.nanmean(_ious(matrix))) if matrix.any() else 0.0


def _ious(matrix: np.ndarray) -> np.ndarray:
    union = matrix.sum(axis=0) + matrix.sum(axis=1) - np.diag(matrix)
    return np.asarray(np.diag(matrix) / np.where(union, union, np.nan))
