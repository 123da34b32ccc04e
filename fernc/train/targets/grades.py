"""Grades each picture of a trained model, and names what holds it back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from fernc.model.keypoints import VIEW_SIDE, KeypointModel
from fernc.model.pictures import UNITS_PER_METRE
from fernc.photos.drawing import with_points
from fernc.photos.images import resized
from fernc.portable.detection.confirming import SURE_SHARE
from fernc.train.targets.detail import Detail
from fernc.train.targets.method import PAPER, Settings
from fernc.train.targets.options import USUAL_VIEWS
from fernc.train.targets.pictures import repeats
from fernc.train.targets.trials import Tally, Trials, side_of
from fernc_runtime.bundle import Pixels

_GOOD_SHARE, _FAIR_SHARE = 0.9, 0.7
_GOOD_COVERAGE, _FAIR_COVERAGE = 0.25, 0.15
# Square roots of a picture's area. Under the first it is too small, and the second is enough.
_SMALL_SIDE, _AMPLE_SIDE = 128, 300
_NARROW_ASPECT = 4
# One wrong trial could be chance.
_LEAST_WRONG = 2
_LEAST_SHOWN = 1000


@dataclass(frozen=True)
class Fault:
    """`cause` is one word, `finding` is what was measured, and `remedy` is what to do."""

    cause: str
    finding: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.finding}; {self.remedy}"


@dataclass(frozen=True)
class Verdict:
    """How good a target one picture makes.

    `found` is the share of fresh synthesised views in which it was placed within 3 pixels, and
    `coverage` the share of its area that has detail. `picture` shows its keypoints. `width` is its
    printed width in metres, if that was given.
    """

    target: str
    view: str
    keypoints: int
    coverage: float
    found: float
    picture: Pixels = field(repr=False)
    faults: tuple[Fault, ...] = ()
    width: float | None = None

    @property
    def grade(self) -> str:
        if self.found < _FAIR_SHARE or self.coverage < _FAIR_COVERAGE:
            return "poor"
        return "good" if self.found >= _GOOD_SHARE and not self.faults else "fair"

    @property
    def advice(self) -> str:
        """A sentence for each fault, less the first capital and the last full stop."""
        first, *others = [str(fault) for fault in self.faults] or [""]
        return ". ".join([first, *(text[0].upper() + text[1:] for text in others)])


class Grader:
    """`photos` are those of the model's views."""

    def __init__(self, model: KeypointModel, photos: Sequence[Pixels], settings: Settings) -> None:
        self._model, self._photos, self._settings = model, photos, settings
        self._views, self._pictures = model.keypoints.views, model.keypoints.pictures
        self._trials = Trials(model)

    def verdict(self, number: int, random: np.random.Generator) -> Verdict:
        view, photo = self._views[number], self._photos[number]
        detail, tally = Detail(photo), self._trials.of(view.target, photo, random)
        found = tally.placed / tally.tried
        faults = [
            *self._likenesses(number, detail, tally),
            *self._repetitions(number, detail, tally),
            *_plainness(detail),
            *_smallness(photo, found),
        ]
        if found < _GOOD_SHARE and not faults:
            faults.append(self._remaining_fault(photo))
        # A keypoint on a plain part is a corner of the outline with whatever lies behind it.
        places = self._keypoint_places(number)
        places = places[detail.is_near(places)]
        return Verdict(
            target=self._model.classes[view.target],
            view=view.name,
            keypoints=len(places),
            coverage=detail.coverage,
            found=found,
            picture=_with_keypoints(photo, places),
            faults=tuple(faults),
            width=self._pictures[number].width / UNITS_PER_METRE or None,
        )

    def _likenesses(self, number: int, detail: Detail, tally: Tally) -> Iterator[Fault]:
        """Names only the most similar target, since a series of cards would list them all."""
        remedy = "make them differ over a larger part, or crop both to where they differ"
        if tally.mistaken.total() >= _LEAST_WRONG:
            ((other, count),) = tally.mistaken.most_common(1)
            finding = f"it was mistaken for that target {_among(count, tally)}"
            yield Fault("alike", f"it is too like {self._model.classes[other]}: {finding}", remedy)
            return
        shares = [
            (detail.shared_with(self._photos[other]), self._views[other].target)
            for other, *_ in self._pictures[number].lookalikes
            if self._views[other].target != self._views[number].target
        ]
        share, other = max(shares, default=(0, 0))
        if share >= SURE_SHARE:
            finding = f"{share:.0%} of its detail is the same, so a hand can hide the difference"
            yield Fault("alike", f"it is too like {self._model.classes[other]}: {finding}", remedy)

    def _repetitions(self, number: int, detail: Detail, tally: Tally) -> Iterator[Fault]:
        remedy = "add large marks that occur only once"
        if shifts := list(filter(detail.repeats_closely, repeats(self._pictures[number].greys))):
            axis = int(np.abs(shifts[0]).argmax())
            step = f"{abs(shifts[0][axis]):.0%} of its {('width', 'height')[axis]}"
            finding = f"it repeats every {step}, so it can be found in the wrong place"
            yield Fault("repeating", finding, remedy)
        elif tally.shifted >= _LEAST_WRONG:
            finding = f"parts of it repeat: it was misplaced {_among(tally.shifted, tally)}"
            yield Fault("repeating", finding, remedy)
        if tally.turned >= _LEAST_WRONG and self._is_own_lookalike(number):
            finding = (
                f"it is symmetric: it was found at the wrong rotation {_among(tally.turned, tally)}"
            )
            yield Fault("symmetric", finding, "add a large mark to one corner")

    def _is_own_lookalike(self, number: int) -> bool:
        return any(other == number for other, *_ in self._pictures[number].lookalikes)

    def _remaining_fault(self, photo: Pixels) -> Fault:
        """For a picture that was often missed, though nothing is plainly wrong with it."""
        if self._settings.shots < USUAL_VIEWS / 2:
            finding = f"it was trained on only {self._settings.shots} views"
            return Fault("training", finding, f"train on the usual {USUAL_VIEWS}")
        if self._settings.method == PAPER:
            finding = f"the paper's method gives it only {self._settings.classes_per_view} classes"
            return Fault("training", finding, "use the default method")
        if self._settings != Settings.chosen(
            self._settings.method, len(self._views), None, None, self._settings.shots
        ):
            finding = f"it has {self._settings.ferns} ferns of {self._settings.depth} tests"
            return Fault("training", finding, "leave the ferns and bits at their defaults")
        if side_of(photo) < _AMPLE_SIDE:
            return _small(photo)
        return Fault(
            "indistinct",
            "too few of its corners can be told apart from afar",
            "add bold, varied shapes; fine print, smooth curves and blur give few",
        )

    def _keypoint_places(self, number: int) -> np.ndarray:
        """In shares of the view's sides. Points that differ only in their looks count once."""
        view, points = self._views[number], self._model.keypoints.points
        shares = points[points[:, 0] == number, 1:3] / 65536
        size = VIEW_SIDE * np.array([view.width, view.height]) / np.sqrt(view.width * view.height)
        _, firsts = np.unique((shares * size / 4).astype(int), axis=0, return_index=True)
        return np.asarray(shares[firsts])


def _among(count: int, tally: Tally) -> str:
    return f"in {count} of {tally.tried} trial views"


def _plainness(detail: Detail) -> Iterator[Fault]:
    if detail.coverage >= _GOOD_COVERAGE:
        return
    share = f"only {detail.coverage:.0%} of its area"
    if detail.faint_coverage >= 2 * _GOOD_COVERAGE:
        finding = f"it is faint or blurred: {share} has clear detail"
        yield Fault("faint", finding, "raise its contrast, or use a sharper picture")
    else:
        finding = f"it is plain: {share} has detail"
        yield Fault("plain", finding, "crop it to its detailed part, or add detail to the rest")


def _smallness(photo: Pixels, found: float) -> Iterator[Fault]:
    shorter, longer = sorted(photo.shape[:2])
    if side_of(photo) < _SMALL_SIDE:
        yield _small(photo)
    if longer > _NARROW_ASPECT * shorter and found < _GOOD_SHARE:
        finding = f"it is narrow: {longer / shorter:.0f} times as long as it is wide"
        yield Fault("narrow", finding, "train on a squarer part of it")


def _small(photo: Pixels) -> Fault:
    finding = f"it is small: {photo.shape[1]}x{photo.shape[0]} pixels"
    return Fault("small", finding, f"use a sharp picture of {_AMPLE_SIDE} pixels a side or more")


def _with_keypoints(photo: Pixels, places: np.ndarray) -> Pixels:
    zoom = max(1, _LEAST_SHOWN // max(photo.shape))
    shown = resized(photo, (zoom * photo.shape[1], zoom * photo.shape[0]))
    return with_points(shown, places * shown.shape[1::-1] - 0.5)
