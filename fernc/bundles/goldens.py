"""The goldens that travel with a bundle, for a self-test on a device. They are small."""

import itertools

import numpy as np

from fernc import samples
from fernc.model.decision import least_confidence
from fernc.model.kinds import IntegerModel
from fernc.photos.images import read_photo
from fernc.reference.models import evaluate
from fernc.reference.smoothing import smoothed_results
from fernc_runtime.manifest import SMOOTHING, Golden, GoldenFrame, Manifest

_WEIGHT = 150


def stored_goldens(
    model: IntegerModel, manifest: Manifest
) -> tuple[list[Golden], dict[str, bytes]]:
    """With their files: where four of the collage's photos meet, noise, and a smoothed sequence."""
    # Keypoints need room for every level of the pyramid.
    width, height = (53, 37) if manifest.model.kind.gives_labels else (141, 131)
    photo = read_photo(samples.COLLAGE)[110 : 110 + height, 230 : 230 + width]
    noise = np.random.RandomState(0).randint(0, 256, (17, 23, 3)).astype(np.uint8)
    sequences = [(0, [photo]), (0, [noise])]
    if SMOOTHING in manifest.parameters:
        sequences.append((_WEIGHT, [photo[:9, :13], noise[:9, :13], photo[-9:, -13:]]))

    files: dict[str, bytes] = {}
    goldens, numbers = [], itertools.count(1)
    for weight, images in sequences:
        results, frames = [evaluate(model, image) for image in images], []
        results = smoothed_results(results, weight, least_confidence(model)) if weight else results
        for image, result, number in zip(images, results, numbers, strict=False):
            stem = f"goldens/{number}"
            frames.append(GoldenFrame(f"{stem}.rgb", f"{stem}.rgba", *image.shape[1::-1]))
            files |= {f"{stem}.rgb": image.tobytes(), f"{stem}.rgba": result.tobytes()}
        goldens.append(Golden(frames, {SMOOTHING: weight} if weight else {}))
    return goldens, files
