"""What the tests of threads and of forks open and call, as bytes that are easy to compare."""

import numpy as np

import fernc
from tests.models import random_descriptor, random_model, scattered_keypoints
from tests.posters import frame, poster, trained

KINDS = ["Segmenter", "Detector", "Descriptor"]
KEYPOINTS = scattered_keypoints(40, (320, 240))
# They differ in size too, so that a player must make its textures again.
PHOTOS = [
    frame((poster(n % 2), np.array([[1, 0, 20 * n], [0, 1, 30], [0, 0, 1.0]])), size=(width, 240))
    for n, width in enumerate([320, 320, 336, 336])
]


def compiled(folder):
    models = random_model(ferns=3, tests=3), trained().model, random_descriptor()
    return {
        kind: fernc.compile(model, folder / kind, targets=["web"]).bundle.folder
        for kind, model in zip(KINDS, models, strict=True)
    }


def call(opened, number):
    photo = PHOTOS[number % len(PHOTOS)]
    if isinstance(opened, fernc.Segmenter):
        return list(vars(opened(photo, overlay=True)).values())
    if isinstance(opened, fernc.Descriptor):
        return [opened.describe(photo, KEYPOINTS)]
    (found,) = opened(photo)
    return [found.homography, found.corners, found.matches, opened.keypoints(photo)]


def frozen(arrays):
    return [np.asarray(array).tobytes() for array in arrays]
