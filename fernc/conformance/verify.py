"""`verify`: runs back ends beside the reference and compares every byte."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cache, partial
from pathlib import Path

from fernc import samples
from fernc.backends import DEFAULT_BACKEND, backend_names, open_player
from fernc.conformance.cases import Case, frame_for, standard_cases
from fernc.conformance.diagnose import diagnose
from fernc.conformance.difference import RESULT_PARTS, WHOLE_TEXEL, describe
from fernc.conformance.every_leaf import leaf_images
from fernc.conformance.goldens import Golden, read_goldens
from fernc.conformance.outcome import BUNDLE, Check, Verification
from fernc.conformance.pictures import comparison, list_comparison, match_comparison
from fernc.conformance.report import write_html, write_junit
from fernc.conformance.staleness import check_model
from fernc.conformance.timing import check_timing
from fernc.files import PathName, check_writable
from fernc.images import check_size, read_photo, resized, some_photos_in
from fernc.model.integer_file import read_integer_model
from fernc.model.keypoints import Keypoints
from fernc.model.kinds import IntegerModel, gives_labels
from fernc.reference.models import evaluate, overlay, routine_output
from fernc_runtime.bundle import Bundle, Pixels, edited_files
from fernc_runtime.errors import DamagedBundleError
from fernc_runtime.manifest import FRAME, OVERLAY, Size
from fernc_runtime.playback import Playback, stored_goldens
from fernc_runtime.tiles import play_whole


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
) -> Verification:
    """Checks a bundle on one or more back ends. docs/conformance.md describes each argument.

    A wrong bundle gives a failed verification. A missing driver or bad input raises `FerncError`.
    """
    opened = Bundle.open(bundle, trusting=True)
    photos = [] if images is None else some_photos_in(images)
    recorded = iter(()) if goldens is None else read_goldens(goldens)
    for size in sizes:
        check_size(size)
    for report in filter(None, (junit, html)):
        check_writable(report)

    edits = "\n".join(f"{name} is missing or was edited" for name in edited_files(opened.folder))
    outcome = Verification(opened.manifest.model.name)
    outcome.checks += [Check(BUNDLE, "files", edits), *check_model(opened, model)]
    try:
        with ExitStack() as stack:
            comparer = _Comparer(opened, with_pictures=html is not None)
            for name in backend_names(backend):
                comparer.players[name] = stack.enter_context(closing(open_player(opened, name)))
                outcome.renderers[name] = comparer.players[name].renderer
            reaching, outcome.leaves_reached = leaf_images(comparer.model)

            for golden in recorded:
                outcome.checks += comparer.against_golden(golden)
            for name, image in _cases(comparer.model, photos, sizes, reaching):
                outcome.checks += comparer.on_back_ends(
                    name, image, evaluate(comparer.model, image)
                )
            for number, (image, expected) in enumerate(stored_goldens(opened), 1):
                outcome.checks += comparer.on_back_ends(f"stored golden {number}", image, expected)
            if timing is not None:
                outcome.checks += check_timing(comparer.players, timing)
    except DamagedBundleError as error:
        outcome.checks.append(Check(BUNDLE, "loading", str(error)))

    if junit is not None:
        write_junit(outcome, junit)
    if html is not None:
        write_html(outcome, html)
    return outcome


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


class _Comparer:
    def __init__(self, bundle: Bundle, *, with_pictures: bool) -> None:
        self.model = read_integer_model(bundle)
        self.players: dict[str, Playback] = {}
        self._classes = bundle.manifest.model.classes
        self._with_pictures = with_pictures
        self._has_labels = gives_labels(self.model)
        self._parts = RESULT_PARTS if self._has_labels else WHOLE_TEXEL
        self._further_routines = sorted(set(bundle.manifest.routines) - {FRAME, OVERLAY})
        self._diagnosed: set[str] = set()

    def against_golden(self, golden: Golden) -> Iterator[Check]:
        """A changed model is one failure, and is not blamed on each back end as well."""
        now = evaluate(self.model, golden.image)
        if failure := describe(golden.result, now, self._parts):
            change = "the matches" if isinstance(self.model, Keypoints) else "the descriptors"
            if self._has_labels and golden.result.shape == now.shape:
                change = f"{(golden.result[..., 0] != now[..., 0]).mean():.2%} of the labels"
            failure += f"\n{change} changed; `fernc record --update` accepts that"
        elif golden.classes != self._classes:
            failure = f"the classes were {golden.classes}, and are now {self._classes}"
        pictures = self._pictures(golden.image, golden.result, now)
        yield Check(BUNDLE, f"golden {golden.name}", failure, pictures=pictures)
        yield from self.on_back_ends(f"golden {golden.name}", golden.image, now)

    def on_back_ends(self, name: str, image: Pixels, expected: Pixels) -> Iterator[Check]:
        wanted = {each: routine_output(self.model, each, image) for each in self._further_routines}
        # Drawn only once a result has matched, as a stored golden may be of any shape.
        wanted_overlay = cache(partial(overlay, self.model, image, expected, self._classes))
        for backend, player in self.players.items():
            start = time.perf_counter()
            actual, picture = play_whole(player, image, overlay=True)
            seconds = time.perf_counter() - start

            failure = describe(expected, actual, self._parts) or describe(wanted_overlay(), picture)
            for routine, texture in wanted.items():
                player.run(routine)
                failure = failure or describe(texture, player.read(routine))
            if failure and backend not in self._diagnosed:
                # Once is enough: it is slow, and one fault usually fails many images.
                self._diagnosed.add(backend)
                failure = "\n".join([failure, *diagnose(player, self.model, image)])
            yield Check(
                backend, name, failure, seconds, pictures=self._pictures(image, expected, actual)
            )

    def _pictures(self, image: Pixels, expected: Pixels, actual: Pixels) -> dict[str, str]:
        if not self._with_pictures or expected.shape != actual.shape:
            return {}
        if self._has_labels:
            return comparison(image, expected, actual, self._classes)
        draw = match_comparison if isinstance(self.model, Keypoints) else list_comparison
        return draw(image, expected, actual)
