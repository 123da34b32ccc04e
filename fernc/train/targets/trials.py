"""Films a picture as a camera would, in colour, and counts what the model makes of each view."""

import math
from collections import Counter
from dataclasses import dataclass, field
from functools import cache, partial

import cv2
import numpy as np

from fernc.cpu.fitter import (
    FOUND_WITHIN,
    UNIT_SQUARE,
    Detection,
    Fitter,
    computed_outputs,
    projected,
)
from fernc.model.keypoints import KeypointModel
from fernc.photos.images import resized
from fernc.train.targets.views import clutter
from fernc.train.views import rotation
from fernc_runtime.bundle import Pixels

_ROUND = 20
_WIDTH, _HEIGHT = _FRAME = 640, 480
_FOCAL_LENGTH = 500
# The square root of the picture's area in the frame, in pixels, before it is tilted.
_NEAREST, _FURTHEST = 380, 140
_MOST_TILT = np.radians(55)
_GRID = np.indices((9, 9)).reshape(2, -1).T / 8


@dataclass
class Tally:
    """Counts trial views. In `placed`, `turned` and `shifted`, the right target was reported."""

    tried: int = 0
    placed: int = 0
    turned: int = 0
    shifted: int = 0
    # By the index of the other target that was reported.
    mistaken: Counter[int] = field(default_factory=Counter)


class Trials:
    def __init__(self, model: KeypointModel) -> None:
        self._fitter = Fitter.of(model.classes, model.keypoints)
        self._outputs_of = partial(computed_outputs, model.keypoints)

    def of(self, target: int, photo: Pixels, random: np.random.Generator) -> Tally:
        """Only a picture that failed in the first round gets a second, to tell how often."""
        tally = Tally()
        self._add_round(tally, target, photo, random)
        if tally.placed < tally.tried or tally.mistaken:
            self._add_round(tally, target, photo, random)
        return tally

    def _add_round(
        self, tally: Tally, target: int, photo: Pixels, random: np.random.Generator
    ) -> None:
        picture = photo
        for side in np.geomspace(_NEAREST, _FURTHEST, _ROUND):
            # Each size is shrunk from the one before, since a photo can be far larger than any.
            if side_of(picture) > 1.5 * side:
                scale = 1.2 * side / side_of(photo)
                width, height = (max(2, round(scale * each)) for each in photo.shape[1::-1])
                picture = resized(picture, (width, height))
            truth = _viewpoint(photo.shape[1] / photo.shape[0], side, random)
            detections = self._fitter.search(_filmed(picture, truth, random), self._outputs_of)
            tally.tried += 1
            tally.mistaken.update({found.index for found in detections} - {target})
            if own := [found for found in detections if found.index == target]:
                _count(tally, max(own, key=lambda found: found.inliers), truth, side)


def side_of(photo: Pixels) -> float:
    """The square root of its area."""
    return math.sqrt(photo.shape[0] * photo.shape[1])


def _count(tally: Tally, found: Detection, truth: np.ndarray, side: float) -> None:
    placing = cv2.getPerspectiveTransform(*np.array([UNIT_SQUARE, found.corners], np.float32))
    true, landed = projected(_GRID, truth), projected(_GRID, placing)
    is_visible = ((true >= 0) & (true < _FRAME)).all(axis=1)
    miss = np.linalg.norm(landed - true, axis=1)[is_visible].mean()
    if miss < FOUND_WITHIN:
        tally.placed += 1
    elif miss > side / 20:
        # A turn moves the two sides in opposite directions.
        if np.linalg.norm((landed - true)[is_visible].mean(axis=0)) > miss / 2:
            tally.shifted += 1
        else:
            tally.turned += 1


def _viewpoint(aspect: float, side: float, random: np.random.Generator) -> np.ndarray:
    """The homography from the picture's unit square to the frame."""
    axis = rotation(random.uniform(0, 2 * np.pi))[0] * random.uniform(0, _MOST_TILT)
    plane = cv2.Rodrigues(np.append(axis, 0))[0][:, :2] @ rotation(random.uniform(0, 2 * np.pi))
    sides = side * np.array([aspect**0.5, aspect**-0.5])
    axes = plane * sides
    # A long strip is seen from further off through a longer lens, to keep its ends in front.
    distance = max(_FOCAL_LENGTH, sides.max())
    middle = np.append(random.uniform(-40, 40, 2), distance)
    camera = np.array([[distance, 0, _WIDTH / 2], [0, distance, _HEIGHT / 2], [0, 0, 1]])
    return np.asarray(camera @ np.column_stack([axes, middle - axes.sum(axis=1) / 2]))


def _filmed(picture: Pixels, truth: np.ndarray, random: np.random.Generator) -> Pixels:
    top, left = random.integers(np.subtract(clutter().shape, (_HEIGHT, _WIDTH)))
    frame = cv2.cvtColor(clutter()[top : top + _HEIGHT, left : left + _WIDTH], cv2.COLOR_GRAY2RGB)
    height, width = picture.shape[:2]
    to_square = np.array([[1 / width, 0, 0.5 / width], [0, 1 / height, 0.5 / height], [0, 0, 1]])
    cv2.warpPerspective(
        picture, truth @ to_square, _FRAME, frame, borderMode=cv2.BORDER_TRANSPARENT
    )
    cv2.GaussianBlur(frame, (5, 5), random.uniform(0.4, 1.1), frame)
    gain, noise = random.uniform(0.6, 1), random.uniform(1, 3) / 16
    return np.asarray(cv2.addWeighted(frame, gain, _noise(), noise, 0, dtype=cv2.CV_8U), np.uint8)


@cache
def _noise() -> np.ndarray:
    return np.random.default_rng(0).normal(0, 16, (_HEIGHT, _WIDTH, 3)).astype(np.int8)
