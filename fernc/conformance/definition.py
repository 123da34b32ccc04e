"""Holds `fernc.cpu`, which works out what `verify` expects, to the plain reference."""

import time
from collections.abc import Iterator

import numpy as np

from fernc import samples
from fernc.conformance.difference import describe
from fernc.conformance.outcome import BUNDLE, Check
from fernc.cpu import matte as cpu_matte
from fernc.cpu import models as cpu
from fernc.model.kinds import IntegerModel
from fernc.photos.images import read_photo
from fernc.reference import matte as reference_matte
from fernc.reference import models as reference
from fernc_runtime.bundle import Pixels
from fernc_runtime.manifest import MATTE, OVERLAY, RESULT, Manifest


def check_definition(model: IntegerModel, manifest: Manifest) -> Check:
    """The images are small, since the reference is slow."""
    start = time.perf_counter()
    images = {
        "a photograph": read_photo(samples.COLLAGE)[95:162, 215:290],
        "black and white noise": 255
        * np.random.default_rng(0).integers(0, 2, (19, 34, 3), np.uint8),
    }
    faults = [
        f"on {name}, in the output {output!r} of fernc.cpu, {fault}"
        for name, image in images.items()
        for output, expected, actual in _outputs(model, manifest, image)
        if (fault := describe(expected, actual))
    ]
    return Check(BUNDLE, "plain reference", "\n".join(faults), time.perf_counter() - start)


def _outputs(
    model: IntegerModel, manifest: Manifest, image: Pixels
) -> Iterator[tuple[str, Pixels, Pixels]]:
    result = reference.evaluate(model, image)
    yield RESULT, result, cpu.evaluate(model, image)
    decided = model, image, result, manifest.model.classes
    yield OVERLAY, reference.overlay(*decided), cpu.overlay(*decided)
    if MATTE in manifest.outputs:
        yield (
            MATTE,
            reference_matte.matte_test(model, image, 1),
            cpu_matte.matte_test(model, image, 1),
        )
    for name in sorted(manifest.outputs.keys() - {RESULT, OVERLAY, MATTE}):
        routine = model, manifest.outputs[name], image
        yield name, reference.routine_output(*routine), cpu.routine_output(*routine)
