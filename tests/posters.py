"""Drawn targets, frames that hold them at known places, and a small model trained on them."""

from functools import cache

import cv2
import numpy as np

import fernc
from fernc.cpu.fitter import projected

NAMES = ["red poster", "blue <poster>"]
INTRINSICS = (400.0, 400.0, 159.5, 119.5)


def poster(seed, size=(200, 150)):
    random = np.random.default_rng(seed)
    picture = np.full((*size[::-1], 3), 128, np.uint8)
    for _ in range(160):
        corners = random.uniform(0, size) + random.normal(0, 9, (3, 2))
        colour = random.integers(0, 256, 3).tolist()
        cv2.fillPoly(picture, [corners.astype(np.int32)], colour, cv2.LINE_AA)
    return picture


def placed(turn, shift):
    """The pose [R | t] of a rotation vector and a shift, and its homography under INTRINSICS."""
    pose = np.column_stack([cv2.Rodrigues(np.array(turn, float))[0], shift])
    fx, fy, cx, cy = INTRINSICS
    homography = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]]) @ pose[:, [0, 1, 3]]
    return pose, homography / homography[2, 2]


def frame(*shown, seed=0, size=(320, 240)):
    """Clutter and noise, with each (picture, homography) laid on it."""
    made = poster(1000, size)
    for picture, homography in shown:
        cv2.warpPerspective(picture, homography, size, made, borderMode=cv2.BORDER_TRANSPARENT)
    noise = np.random.default_rng(seed).normal(0, 3, made.shape)
    return (made + noise).clip(0, 255).astype(np.uint8)


def error(homography, truth):
    """The mean distance in pixels between a poster's corners under the two."""
    corners = np.array([[0, 0], [199, 0], [199, 149], [0, 149]])
    return np.linalg.norm(projected(corners, homography) - projected(corners, truth), axis=1).mean()


@cache
def trained():
    """Two targets: `poster(0)` and `poster(1)`."""
    pictures = {name: poster(seed) for seed, name in enumerate(NAMES)}
    return fernc.train_target(pictures, name="posters", views=200, bits=11)
