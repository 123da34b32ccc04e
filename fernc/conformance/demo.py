"""`demo`: the whole way from the shipped photos to a picture of a result."""

import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fernc import samples
from fernc.backends import DEFAULT_BACKEND, open_player
from fernc.base.files import PathName
from fernc.base.outputs import OutputKind, check_model_outputs, write_side_picture
from fernc.base.progress import Listener
from fernc.bundles.build import Compiled, compile
from fernc.bundles.folder import check_bundle_folder
from fernc.conformance.cases import cases_like
from fernc.conformance.comparer import Comparer
from fernc.conformance.outcome import Verification
from fernc.conformance.tables import table_checks
from fernc.cpu.head_start import head_start
from fernc.cpu.models import kernels_for
from fernc.inference.segmenter import Segmenter
from fernc.jobs.measure import Timing, bench
from fernc.model.file import load_model, model_file_of, save_model
from fernc.reference import models as reference
from fernc.train.dataset import open_dataset
from fernc.train.texture import train_texture
from fernc_runtime.bundle import Bundle, Pixels
from fernc_runtime.manifest import MANIFEST_FILE, Kind

_NAME = "materials"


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
        Path(folder, n) for n in (f"{_NAME}.json", "bundle", "result.png")
    )
    _check_outputs(model_file, bundle, picture)
    start = time.perf_counter()
    with head_start():
        model = train_texture(samples.MATERIALS / "train", name=_NAME, progress=progress).model
    seconds = time.perf_counter() - start
    compiled = compile(model, bundle)
    save_model(model, model_file)

    photo, truth = open_dataset(samples.MATERIALS / "test").examples[0].read()
    verification = _verified_at_one_size(compiled.bundle, backend, photo)
    with Segmenter(bundle, backend) as segment:
        found = segment(photo, overlay=True)
    assert found.overlay is not None
    picture = write_side_picture(picture, np.hstack([photo, found.overlay]))
    accuracy = float((found.labels == truth).mean())
    timing = bench(bundle, backend=backend)
    return Demo(model_file, seconds, compiled, verification, timing, accuracy, picture)


def _verified_at_one_size(bundle: Bundle, backend: str, photo: Pixels) -> Verification:
    """`verify` tries thin frames and mattes too, for which a driver may compile much more."""
    comparer = Comparer(bundle, with_pictures=False)
    model, outcome = comparer.model, Verification(str(bundle.folder), bundle.manifest)
    outcome.checks += table_checks(bundle, model)
    cases = list(cases_like(photo))
    with closing(open_player(bundle, backend)) as player:
        comparer.players[backend], outcome.renderers[backend] = player, player.renderer
        for name, image in cases:
            outcome.checks += comparer.on_back_ends(name, image, reference.evaluate(model, image))
    reached = [kernels_for(model).reached_leaves(model, image) for _, image in cases]
    outcome.leaves_reached = float(np.any(reached, axis=0).mean())
    return outcome


def _check_outputs(model_file: Path, bundle: Path, picture: Path) -> None:
    """A model or a bundle of the user's own is not the demo's to replace."""
    classes = (samples.MATERIALS / "classes.txt").read_text("utf-8").splitlines()

    def is_own_model(path: Path) -> bool:
        if not model_file_of(Kind.TEXTURE).is_own(path):
            return False
        model = load_model(path)
        return (model.name, list(model.classes)) == (_NAME, classes)

    def is_own_manifest(path: Path) -> bool:
        model = Bundle.open(path.parent).manifest.model
        return (model.name, model.classes) == (_NAME, classes)

    check_model_outputs(model_file, OutputKind("the demo's model", is_own_model), [picture])
    OutputKind("the demo's manifest", is_own_manifest).check(bundle / MANIFEST_FILE)
    check_bundle_folder(bundle)
