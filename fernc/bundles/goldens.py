"""The goldens that travel with a bundle, for a self-test on a device. They are small."""

import itertools

import numpy as np

from fernc import samples
from fernc.model.decision import least_confidence
from fernc.model.kinds import IntegerModel
from fernc.photos.images import read_photo
from fernc.reference.glances import glance_test
from fernc.reference.matte import matte_test
from fernc.reference.models import evaluate
from fernc.reference.smoothing import smoothed_results
from fernc_runtime.bundle import Pixels
from fernc_runtime.manifest import (
    GLANCE_TEST,
    MATTE,
    MATTE_TEST,
    SMOOTHING,
    Golden,
    GoldenFrame,
    Kind,
    Manifest,
)

_SMOOTHING_WEIGHT = 150


def stored_goldens(
    model: IntegerModel, manifest: Manifest
) -> tuple[list[Golden], dict[str, bytes]]:
    """The goldens and their files: a picture, noise, and a test of each optional feature."""
    photo = _picture(manifest.model.kind)
    noise = np.random.RandomState(0).randint(0, 256, (17, 23, 3)).astype(np.uint8)
    sequences: list[tuple[dict[str, int], list[Pixels]]] = [({}, [photo])]
    sequences.append(({GLANCE_TEST: 1} if GLANCE_TEST in manifest.parameters else {}, [noise]))
    if SMOOTHING in manifest.parameters:
        clip = [photo[:9, :13], noise[:9, :13], photo[-9:, -13:]]
        sequences.append(({SMOOTHING: _SMOOTHING_WEIGHT}, clip))
    if MATTE in manifest.parameters:
        sequences.append(({MATTE: 2, MATTE_TEST: 1}, [photo]))

    files: dict[str, bytes] = {}
    goldens, numbers = [], itertools.count(1)
    for parameters, images in sequences:
        results, frames = _results(model, parameters, images), []
        for image, result, number in zip(images, results, numbers, strict=False):
            stem = f"goldens/{number}"
            frames.append(GoldenFrame(f"{stem}.rgb", f"{stem}.rgba", *image.shape[1::-1]))
            files |= {f"{stem}.rgb": image.tobytes(), f"{stem}.rgba": result.tobytes()}
        goldens.append(Golden(frames, parameters))
    return goldens, files


def _picture(kind: Kind) -> Pixels:
    if kind is Kind.KEYPOINT:
        return _squares()
    # Four of the collage's photos meet here.
    width, height = (53, 37) if kind.gives_labels else (141, 131)
    return read_photo(samples.COLLAGE)[110 : 110 + height, 230 : 230 + width]


def _squares() -> Pixels:
    """It has corners at every level of the pyramid, and gzips to a fraction of a photo's size."""
    random, picture = np.random.RandomState(0), np.full((131, 141, 3), 128, np.uint8)
    colours = random.randint(-64, 320, (64, 3)).clip(0, 255)
    for side, count in ((37, 14), (19, 20), (9, 45), (5, 90)):
        for top, left in random.randint(0, np.subtract(picture.shape[:2], side), (count, 2)):
            picture[top : top + side, left : left + side] = colours[random.randint(len(colours))]
    return picture


def _results(model: IntegerModel, parameters: dict[str, int], images: list[Pixels]) -> list[Pixels]:
    if MATTE in parameters:
        return [matte_test(model, image, parameters[MATTE] - 1) for image in images]
    results = [evaluate(model, image) for image in images]
    if GLANCE_TEST in parameters:
        return list(map(glance_test, images, results))
    if SMOOTHING in parameters:
        return smoothed_results(results, parameters[SMOOTHING], least_confidence(model))
    return results
