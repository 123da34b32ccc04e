"""`verify`: runs back ends beside the reference and compares every byte."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np

from fernc import samples
from fernc.backends import DEFAULT_BACKEND, backend_names, open_player
from fernc.backends.browser import BrowserPlayer
from fernc.base.files import PathName
from fernc.conformance.cases import Case, frame_for, matte_cases, smoothed_cases, standard_cases
from fernc.conformance.catalogue import catalogue_checks
from fernc.conformance.comparer import Comparer
from fernc.conformance.definition import check_definition
from fernc.conformance.every_leaf import leaf_images
from fernc.conformance.goldens import Golden, read_goldens
from fernc.conformance.outcome import BUNDLE, Check, Verification
from fernc.conformance.packs import pack_checks
from fernc.conformance.report import verify_reports
from fernc.conformance.staleness import check_model
from fernc.conformance.tables import table_checks
from fernc.conformance.timing import check_timing, read_baseline
from fernc.conformance.tracking import tracking_checks
from fernc.cpu.matte import matte_test
from fernc.cpu.models import evaluate
from fernc.model.decision import least_confidence
from fernc.model.keypoints import IntegerKeypointModel
from fernc.model.kinds import IntegerModel
from fernc.photos.images import check_size, read_photo, resized, some_photos_in
from fernc.reference.smoothing import smoothed_results
from fernc_runtime.bundle import Bundle, Pixels, edited_files
from fernc_runtime.errors import DamagedBundleError
from fernc_runtime.manifest import MATTE, MATTE_TEST, SMOOTHING, Size
from fernc_runtime.playback import golden_frames
from fernc_runtime.player import Player

_NO_WGSL = (
    "the bundle has no WGSL, so its integer model was compiled afresh for these checks; "
    "`fernc compile` takes this bundle, and `--target web` adds it"
)


def verify(
    bundle: PathName,
    *,
    backend: str | Sequence[str] = DEFAULT_BACKEND,
    images: PathName | None = None,
    sizes: Sequence[Size] = (),
    model: PathName | None = None,
    goldens: PathName | None = None,
    timing: PathName | None = None,
    junit: PathName | None = None,
    html: PathName | None = None,
    strict: bool = False,
) -> Verification:
    """Checks a bundle on one or more back ends. docs/conformance.md describes each argument.

    A wrong bundle gives a failed verification. A missing driver or bad input raises `FerncError`.
    """
    with verify_reports(bundle, junit, html, reads=(model, timing)) as write_reports:
        opened, backends = Bundle.open(bundle, trusting=True), backend_names(backend)
        photos = [] if images is None else some_photos_in(images)
        recorded = iter(()) if goldens is None else read_goldens(goldens)
        baseline = None if timing is None else read_baseline(timing, backends)
        for size in sizes:
            check_size(size)

        edits = [f"{name} is missing or was edited" for name in edited_files(opened.folder)]
        staleness, model_file = check_model(opened, model)
        outcome = Verification(str(bundle), opened.manifest, model_file)
        outcome.checks += [Check(BUNDLE, "files", "\n".join(edits)), staleness]
        try:
            with ExitStack() as stack:
                comparer = Comparer(opened, with_pictures=html is not None)
                outcome.checks += _proofs(opened, comparer.model, is_edited=bool(edits))
                for name in backends:
                    player = stack.enter_context(closing(open_player(opened, name)))
                    comparer.players[name], outcome.renderers[name] = player, player.renderer
                    if isinstance(player, BrowserPlayer) and not player.runs_own_shaders:
                        outcome.checks.append(Check(name, "own shaders", skipped=_NO_WGSL))
                    if isinstance(player, Player) and timing is None:
                        player.expect_few_frames()
                reaching, outcome.leaves_reached = leaf_images(comparer.model)
                cases = _cases(comparer.model, photos, sizes, reaching)
                outcome.checks += _on_images(opened, comparer, recorded, cases)
                if MATTE in opened.manifest.parameters:
                    outcome.checks += _on_mattes(comparer, (photos or [samples.COLLAGE])[0])
                if isinstance(comparer.model, IntegerKeypointModel) and comparer.model.pictures:
                    classes = opened.manifest.model.classes
                    outcome.checks += tracking_checks(comparer.model, classes, comparer.players)
                if baseline is not None:
                    outcome.checks += check_timing(comparer.players, baseline)
        except DamagedBundleError as error:
            outcome.checks.append(Check(BUNDLE, "loading", str(error)))
            why = "the bundle did not load"
            outcome.checks += [
                Check(name, "the remaining checks", skipped=why) for name in backends
            ]
        if strict:
            outcome.checks = [check.strictly() for check in outcome.checks]
        write_reports(outcome)
    return outcome


def _proofs(bundle: Bundle, model: IntegerModel, *, is_edited: bool) -> Iterator[Check]:
    yield check_definition(model, bundle.manifest)
    yield from table_checks(bundle, model)
    if isinstance(model, IntegerKeypointModel):
        yield from catalogue_checks(bundle, model)
    if is_edited:
        yield Check(BUNDLE, "packs", skipped="the files that they are held to were edited")
    else:
        yield from pack_checks(bundle)


def _on_images(
    bundle: Bundle, comparer: Comparer, recorded: Iterator[Golden], cases: Iterator[Case]
) -> Iterator[Check]:
    for golden in recorded:
        yield from comparer.against_golden(golden)
    for name, image in cases:
        yield from comparer.on_back_ends(name, image, evaluate(comparer.model, image))
    for number, stored in enumerate(bundle.manifest.goldens, 1):
        frames = golden_frames(bundle, stored)
        yield from comparer.in_sequence(f"stored golden {number}", stored.parameters, frames)
    if SMOOTHING in bundle.manifest.parameters:
        has_matte = MATTE in bundle.manifest.parameters
        for weight, images in smoothed_cases():
            results = [evaluate(comparer.model, each) for each in images]
            results = smoothed_results(results, weight, least_confidence(comparer.model))
            frames = list(zip(images, results, strict=True))
            parameters = {SMOOTHING: weight} | ({MATTE: 1} if has_matte else {})
            yield from comparer.in_sequence(f"smoothing {weight}", parameters, frames)
    if not bundle.manifest.goldens:
        yield Check(BUNDLE, "stored goldens", skipped="the bundle holds none")


def _on_mattes(comparer: Comparer, path: Path) -> Iterator[Check]:
    """Stand-in labels have borders whatever the model. A photo then has the model's own."""
    model, testing = comparer.model, {MATTE: 2, MATTE_TEST: 1}
    for name, image in matte_cases():
        frames = [(image, matte_test(model, image, 1))]
        yield from comparer.in_sequence(f"matte test, {name}", testing, frames)
    photo = read_photo(path)
    result = evaluate(model, photo)
    commonest = int(np.bincount(result[..., 0].ravel()).argmax())
    yield from comparer.in_sequence(
        f"matte, {path.name}", {MATTE: commonest + 1}, [(photo, result)]
    )


def _cases(
    model: IntegerModel, photos: list[Path], sizes: Sequence[Size], reaching: list[Pixels]
) -> Iterator[Case]:
    for path in photos or [samples.COLLAGE]:
        photo = read_photo(path)
        if photos:
            yield path.name, frame_for(model, photo)
        for size in sizes:
            yield f"{path.name} at {size[0]}x{size[1]}", resized(photo, size)
    yield from standard_cases()
    for number, image in enumerate(reaching, 1):
        yield f"every leaf {number}", image
