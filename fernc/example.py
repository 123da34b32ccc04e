"""`demo`: the whole way from the shipped photos to a picture of a result."""

import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fernc import samples
from fernc.backends import DEFAULT_BACKEND
from fernc.build import Compiled, compile
from fernc.conformance.outcome import Verification
from fernc.conformance.verify import verify
from fernc.files import PathName
from fernc.images import write_png
from fernc.jobs.measure import Timing, bench
from fernc.model.file import save_model
from fernc.progress import Listener
from fernc.segmenter import Segmenter
from fernc.train.dataset import open_dataset
from fernc.train.texture import train_texture


@dataclass(frozen=True)
class Demo:
    model_file: Path
    training_seconds: float
    compiled: Compiled
    verification: Verification
    timing: Timing
    accuracy: float
    picture: Path


def demo(
    folder: PathName = "fernc-demo",
    *,
    backend: str = DEFAULT_BACKEND,
    progress: Listener | None = None,
) -> Demo:
    model_file, bundle, picture = (
        Path(folder, n) for n in ("materials.json", "bundle", "result.png")
    )
    start = time.perf_counter()
    model = train_texture(samples.MATERIALS / "train", name="materials", progress=progress).model
    seconds = time.perf_counter() - start
    save_model(model, model_file)

    compiled = compile(model, bundle)
    verification = verify(bundle, backend=backend)
    photo, truth = open_dataset(samples.MATERIALS / "test").examples[0].read()
    with Segmenter(bundle, backend) as segment:
        found = segment(photo, overlay=True)
    assert found.overlay is not None
    write_png(picture, np.hstack([photo, found.overlay]))
    accuracy = float((found.labels == truth).mean())
    timing = bench(bundle, backend=backend)
    return Demo(model_file, seconds, compiled, verification, timing, accuracy, picture)
