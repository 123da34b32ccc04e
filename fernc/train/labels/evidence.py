"""Measures how well a mask fits its photo, for where the files alone can be read two ways."""

from collections import defaultdict
from collections.abc import Iterable

import cv2
import numpy as np

from fernc.train.labels.classes import UNLABELLED
from fernc_runtime.bundle import Pixels

_SIDE = 256
_LEVELS = 4
# On real photos, strokes differed from their surroundings by up to 0.34, regions by over 0.5.
_ALIKE = 0.4


def lead(photo: Pixels, mask: Pixels, other: Pixels) -> float:
    """How much better `mask` fits than `other`, as the logarithm of a ratio."""
    looks = _looks_of(photo)
    first, second = (
        _edge_strength(looks, each) / (_doubt(looks, each) + 0.05)
        for each in (_resized_like(looks, mask), _resized_like(looks, other))
    )
    return float(np.log(first / second))


def are_strokes(pairs: Iterable[tuple[Pixels, Pixels]]) -> bool:
    """Whether the classes above 0 are only strokes, which look like the 0 pixels around them."""
    gaps: dict[int, list[float]] = defaultdict(list)
    for photo, full in pairs:
        looks = _looks_of(photo)
        mask = _resized_like(looks, full)
        if (mask == 0).mean() < 0.5:
            return False
        for label in set(np.unique(mask).tolist()) - {0, UNLABELLED}:
            inside = mask == label
            if (around := _near(inside) & (mask == 0)).any():
                gap = looks[inside].mean(axis=0) - looks[around].mean(axis=0)
                gaps[label].append(float(np.abs(gap).max()))
    # A stroke on a thin object, such as a pole, differs from its surroundings.
    alike = [float(np.median(each)) < _ALIKE for each in gaps.values()]
    return len(gaps) > 1 and 2 * sum(alike) > len(alike)


def _looks_of(photo: Pixels) -> np.ndarray:
    """A small picture of the photo's colour and grain, each scaled to a spread of about 1."""
    share = min(1, _SIDE / max(photo.shape[:2]))
    size = [max(1, round(side * share)) for side in photo.shape[1::-1]]
    grain = np.abs(cv2.Laplacian(cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY), cv2.CV_32F))
    small, grain = (cv2.resize(each, size, interpolation=cv2.INTER_AREA) for each in (photo, grain))
    colour = cv2.GaussianBlur(cv2.cvtColor(small, cv2.COLOR_RGB2LAB).astype(np.float32), (0, 0), 1)
    looks = np.dstack([colour, 16 * np.log1p(cv2.GaussianBlur(grain, (0, 0), 2))])
    return np.asarray(looks / (looks.std(axis=(0, 1)) + 2))


def _resized_like(looks: np.ndarray, mask: Pixels) -> np.ndarray:
    return cv2.resize(mask, looks.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)


def _doubt(looks: np.ndarray, mask: np.ndarray) -> float:
    """The conditional entropy of a pixel's label, given its colour and grain."""
    labelled = mask != UNLABELLED
    low, high = np.percentile(looks, (1, 99), axis=(0, 1))
    levels = ((looks[labelled] - low) / (high - low + 1e-3) * _LEVELS).clip(0, _LEVELS - 1)
    cells = levels.astype(np.int64) @ _LEVELS ** np.arange(looks.shape[2])
    return _entropy(cells * 256 + mask[labelled]) - _entropy(cells)


def _edge_strength(looks: np.ndarray, mask: np.ndarray) -> float:
    """How much faster colour and grain change on the classes' borders than just beside them."""
    square = np.ones((3, 3), np.uint8)
    known = np.where(mask == UNLABELLED, np.uint8(0), mask)
    borders = cv2.erode(mask, square) < cv2.dilate(known, square)
    beside = _near(borders) & ~borders
    if not beside.any():
        return 1
    slopes = np.linalg.norm(np.dstack([cv2.Sobel(looks, -1, dx, 1 - dx) for dx in (0, 1)]), axis=2)
    return float((slopes[borders].mean() + 1e-3) / (slopes[beside].mean() + 1e-3))


def _near(region: np.ndarray) -> np.ndarray:
    return np.asarray(cv2.dilate(region.astype(np.uint8), np.ones((13, 13), np.uint8)) > 0)


def _entropy(values: np.ndarray) -> float:
    shares = np.unique(values, return_counts=True)[1] / max(1, len(values))
    return float(-(shares * np.log2(shares)).sum())
