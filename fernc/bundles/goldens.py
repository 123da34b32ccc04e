"""The goldens that travel with a bundle, for a self-test on a device. They are small."""

import itertools

import numpy as np

from fernc import samples
from fernc.model.decision import least_confidence
from fernc.model.kinds import IntegerModel
from fernc.photos.images import read_photo
from fernc.reference.matte import matte_test
from fernc.reference.models import evaluate
from fernc.reference.smoothing import smoothed_results
from fernc_runtime.bundle import Pixels
from fernc_runtime.manifest import MATTE, MATTE_TEST, SMOOTHING, Golden, GoldenFrame, Manifest

_WEIGHT = 150


def stored_goldens(
    model: IntegerModel, manifest: Manifest
) -> tuple[list[Golden], dict[str, bytes]]:
    """With their files: where four of the collage's photos meet, noise, smoothing and a matte."""
    # Keypoints need room for every level of the pyramid.
    width, height = (53, 37) if manifest.model.kind.gives_labels else (141, 131)
    photo = read_photo(samples.COLLAGE)[110 : 110 + height, 230 : 230 + width]
    noise = np.random.RandomState(0).randint(0, 256, (17, 23, 3)).astype(np.uint8)
    sequences: list[tuple[dict[str, int], list[Pixels]]] = [({}, [photo]), ({}, [noise])]
    if SMOOTHING in manifest.parameters:
        sequences.append(({SMOOTHING: _WEIGHT}, [photo[:9, :13], noise[:9, :13], photo[-9:, -13:]]))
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


def _results(model: IntegerModel, parameters: dict[str, int], images: list[Pixels]) -> list[Pixels]:
    if MATTE in parameters:
        return [matte_test(model, image, parameters[MATTE] - 1) for image in images]
    results = [evaluate(model, image) for image in images]
    if SMOOTHING in parameters:
        return smoothed_results(results, parameters[SMOOTHING], least_confidence(model))
    return results
