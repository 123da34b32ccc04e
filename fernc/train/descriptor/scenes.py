"""Makes pairs from a photo: two synthesised views, and the keypoints that are found in both."""

from typing import NamedTuple

import cv2
import numpy as np

from fernc.cpu.descriptor import box_means, integral_of
from fernc.cpu.keypoint_input import as_rows, records_of, scale_for
from fernc.model.checks import Integers
from fernc.train.descriptor.pairs import BATCH, Pairs
from fernc.train.views import rotation
from fernc_runtime.bundle import Pixels

_SIDE = 560
_KEYPOINTS = 1200
_SIFT_SHARE = 0.25
_MOST_TILT = 2.3
_MOST_PARALLAX = 6
# How far two keypoints may differ and still be one: in pixels, as a ratio of sizes, and in degrees.
NEAR = 3.0
_SIZE_RATIO = 1.6
_TURN = 40


class Poses(NamedTuple):
    """Keypoints as complex numbers: each one's place, and a step across it along its angle."""

    places: np.ndarray
    steps: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray) -> "Poses":
        return cls(rows[:, 0] + 1j * rows[:, 1], rows[:, 2] * np.exp(1j * np.radians(rows[:, 3])))


class _View(NamedTuple):
    """`rows` are its keypoints, and `poses` the same as they lie in the photo."""

    image: Pixels
    rows: np.ndarray
    poses: Poses


def scene_pairs(photo: Pixels, number: int, boxes: Integers, random: np.random.Generator) -> Pairs:
    """`photo` is grey, and `number` tells it from the others."""
    is_sift = random.random() < _SIFT_SHARE
    detector = cv2.SIFT.create(_KEYPOINTS) if is_sift else cv2.ORB.create(_KEYPOINTS)
    centre = random.uniform(0.3, 0.7, 2) * photo.shape[::-1]
    # A view's pixel spans this many of the photo's.
    fitting = max(1.0, min(photo.shape) / _SIDE)
    zoom = max(0.9, fitting * random.uniform(0.6, 1.2))
    zooms = zoom, zoom * 2 ** (random.random() ** 2)
    first, second = (_view(photo, centre, each, detector, random) for each in zooms)
    left, right = corresponding(first.poses, second.poses, NEAR * zooms[1])
    chosen = random.permutation(len(left))[:BATCH]
    left, right = left[chosen], right[chosen]
    here, there = (
        box_means(integral_of(view.image), records_of(view.rows[kept]), boxes)
        for view, kept in ((first, left), (second, right))
    )
    places = first.poses.places[left] / (2.5 * NEAR * fitting)
    return Pairs(here, there, np.c_[places.real, places.imag, np.full(len(left), number)])


def corresponding(first: Poses, second: Poses, near: float) -> tuple[np.ndarray, np.ndarray]:
    """Indices into both: each of the second's keypoints with the first's that is most like it."""
    left, right = np.nonzero(np.abs(first.places[:, None] - second.places) < near)
    change = np.log(first.steps[left] / second.steps[right])
    sizes, turns = abs(change.real) / np.log(_SIZE_RATIO), abs(change.imag) / np.radians(_TURN)
    misfit = np.maximum(sizes, turns)
    order = np.argsort(misfit, kind="stable")[: np.count_nonzero(misfit < 1)]
    best = order[np.unique(right[order], return_index=True)[1]]
    return left[best], right[best]


def _view(
    photo: Pixels,
    centre: np.ndarray,
    zoom: float,
    detector: cv2.Feature2D,
    random: np.random.Generator,
) -> _View:
    tilt, axis, turn = _MOST_TILT ** random.random() ** 2, *random.uniform(0, 2 * np.pi, 2)
    linear = zoom * rotation(axis) @ np.diag([tilt**0.5, tilt**-0.5]) @ rotation(turn)
    ys, xs = np.indices((_SIDE, _SIDE), np.float32) - _SIDE / 2
    depth = _depth(random) * zoom
    across, down = (
        (row[0] * xs + row[1] * ys + middle + shift * depth).astype(np.float32)
        for row, middle, shift in zip(linear, centre, random.normal(0, 1, 2), strict=True)
    )
    smooth = cv2.GaussianBlur(photo, (0, 0), 0.4 * zoom) if zoom > 1.2 else photo
    image = _relit(
        cv2.remap(smooth, across, down, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT), random
    )
    inside = (across >= 0) & (across < photo.shape[1]) & (down >= 0) & (down < photo.shape[0])
    found = detector.detect(image, inside.view(np.uint8))
    rows = as_rows(found)
    rows[:, 2] *= scale_for(found, rows)
    x, y = rows[:, :2].round().astype(int).clip(0, _SIDE - 1).T
    steps = Poses.of(rows).steps
    in_photo = Poses(across[y, x] + 1j * down[y, x], (1, 1j) @ linear @ [steps.real, steps.imag])
    return _View(image, rows, in_photo)


def _depth(random: np.random.Generator) -> np.ndarray:
    """Each pixel's parallax, with cliffs, so that distant boxes are not trusted too far."""
    hills = cv2.resize(
        random.normal(0, 1, (9, 9)).astype(np.float32), (_SIDE, _SIDE), None, 0, 0, cv2.INTER_CUBIC
    )
    return np.asarray(_MOST_PARALLAX * random.random() * (np.floor(hills) + hills / 2), np.float32)


def _relit(image: np.ndarray, random: np.random.Generator) -> Pixels:
    """Blur, shading, exposure, gamma, noise and JPEG."""
    light: np.ndarray = image.astype(np.float32) / 255
    if random.random() < 0.4:
        light = cv2.GaussianBlur(light, (0, 0), random.uniform(0.5, 2.6))
    shading = cv2.resize(random.normal(0, 0.1, (4, 4)).astype(np.float32), image.shape[::-1])
    light = light ** np.exp(random.normal(0, 0.25)) * np.exp(shading + random.uniform(-0.7, 0.2))
    noise = random.standard_normal(image.shape, np.float32) * random.uniform(0, 4)
    relit = np.asarray((255 * light + noise).clip(0, 255), np.uint8)
    if random.random() < 0.25:
        _, data = cv2.imencode(
            ".jpg", relit, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(8, 60))]
        )
        return np.asarray(cv2.imdecode(data, cv2.IMREAD_GRAYSCALE), np.uint8)
    return relit
