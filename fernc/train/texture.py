"""`train`: from labelled photos to a texture model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from fernc.base.errors import FerncError, check_choice, check_range
from fernc.base.files import PathName
from fernc.base.progress import Listener, Progress
from fernc.cpu.models import quantise
from fernc.model.base import working_size_of
from fernc.model.file import as_model, naming
from fernc.model.kinds import Model, form_of, kind_of, loaded
from fernc.model.limits import MAX_FERNS, MAX_TESTS
from fernc.train.boosted.method import METHOD as BOOSTED
from fernc.train.boosted.method import sketch_boosted, train_boosted
from fernc.train.boosted.plans import quality_named
from fernc.train.dataset import Labelled, open_dataset
from fernc.train.metrics import Scores
from fernc.train.paper.method import METHODS as PAPER_METHODS
from fernc.train.paper.method import Settings, train_paper
from fernc.train.pieces import Photos, Piece, load_photos
from fernc.train.sizes import checked_working_size, usual_working_size
from fernc.train.trials import outcome_of, splits

METHODS = [BOOSTED, *PAPER_METHODS]
# Scribbles avoid borders and whatever is hard to label, so a score on them says little about
# whole photos. Labels must cover this share of the pixels before they are used for an estimate.
_LEAST_COVER = 0.5
_RANGES = {
    "ferns": (1, MAX_FERNS),
    "bits": (1, MAX_TESTS),
    "shifts": (1, 16),
    "rho": (0, 100),
    "replace": (0, 100),
    "seed": (0, 2**64),
}


@dataclass(frozen=True)
class Trained:
    """`estimate` is a trial model's score on held-out labels, with simulated camera faults.

    It is None unless at least half of the pixels are labelled, so scribbles give none.
    """

    model: Model
    estimate: Scores | None
    # How the labels were understood, and the share of the photos' pixels that have one.
    reading: str
    labelled: float


def train_texture(
    data: Labelled,
    *,
    classes: Sequence[str] | PathName | None = None,
    name: str | None = None,
    method: str = BOOSTED,
    ferns: int | None = None,
    bits: int | None = None,
    seed: int = 0,
    quality: str | None = None,
    working_size: int | str | None = None,
    shifts: int | None = None,
    rho: float | None = None,
    replace: int | None = None,
    progress: Listener | None = None,
) -> Trained:
    """Trains on a folder, or on pairs of an RGB array and a mask (255 for unlabelled).

    `quality` and `working_size` (in pixels, or "native") are for the boosted method. `shifts`,
    `rho` and `replace` are for the paper's.
    """
    given = {
        "ferns": ferns,
        "bits": bits,
        "quality": quality,
        "shifts": shifts,
        "rho": rho,
        "replace": replace,
    }
    options: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    _check_options(method, options | {"seed": seed})
    if working_size is not None and method != BOOSTED:
        raise FerncError(f"the {method} method has no use for a working size")
    size = None if working_size is None else checked_working_size(working_size)
    settings = None if method == BOOSTED else Settings(method, **options)

    random = np.random.default_rng(seed)
    reading, training = Progress(progress).split([1, 19])
    dataset = open_dataset(data, classes, training=True)
    if working_size is None and settings is None:
        size = usual_working_size(dataset)
    photos = load_photos(dataset, random, reading, working_size=size, keeps_scale=settings is None)
    if name is None:
        name = Path(data).resolve().name if isinstance(data, str | PathLike) else "model"
    if settings is None:
        model, matrix = train_boosted(photos, name, random, training, **options)
        return _trained(model, photos, matrix)

    def train(pieces: list[Piece], stretch: Progress) -> Model:
        return train_paper(pieces, name, photos.classes, settings, random, stretch)

    return _after_a_trial(train, photos, random, training)


def sketch_texture(data: Labelled, classes: Sequence[str], name: str) -> Model:
    """A rough model, in a tenth of the time of `train_texture`."""
    random, dataset = np.random.default_rng(0), open_dataset(data, classes, training=True)
    photos = load_photos(dataset, random, Progress(), working_size=usual_working_size(dataset))
    return sketch_boosted(photos, name, random)


def update_texture(
    model: Model | PathName, data: Labelled, *, seed: int = 0, progress: Listener | None = None
) -> Trained:
    """Continues training a model with newly labelled photos, which need not show every class."""
    _check_options(BOOSTED, {"seed": seed})
    old = as_model(model)
    if not (updater := form_of(old).updater):
        raise FerncError(f"{old.name} is a {kind_of(old)} model, which cannot be updated")
    random = np.random.default_rng(seed)
    reading, training = Progress(progress).split([1, 19])
    dataset = open_dataset(data, old.classes, partial_labels=True, training=True)
    photos = load_photos(
        dataset, random, reading, working_size=working_size_of(old), is_update=True
    )

    def update(pieces: list[Piece], stretch: Progress) -> Model:
        with naming(model):
            updated: Model = loaded(updater)(old, photos, pieces, random, stretch)
        return updated

    return _after_a_trial(update, photos, random, training)


def _after_a_trial(
    train: Callable[[list[Piece], Progress], Model],
    photos: Photos,
    random: np.random.Generator,
    progress: Progress,
) -> Trained:
    if _cover(photos) < _LEAST_COVER:
        return _trained(train(photos.pieces, progress), photos, None)
    first, second = progress.split([1, 1])
    split = next(splits(photos.pieces, random))
    trial, _ = quantise(train(split.kept, first))
    matrix = outcome_of(trial, split, len(photos.classes), random).confusion
    return _trained(train(photos.pieces, second), photos, matrix)


def _trained(model: Model, photos: Photos, matrix: np.ndarray | None) -> Trained:
    estimate = None
    if matrix is not None and matrix.any() and _cover(photos) >= _LEAST_COVER:
        estimate = Scores.of(photos.classes, matrix)
    return Trained(model, estimate, photos.reading, _cover(photos))


def _cover(photos: Photos) -> float:
    return float(photos.counts.sum() / photos.pixels)


def _check_options(method: str, options: dict[str, Any]) -> None:
    check_choice("method", method, METHODS)
    for option in ["shifts", "rho", "replace"] if method == BOOSTED else ["quality"]:
        if option in options:
            raise FerncError(f"the {method} method has no use for {option}")
    quality_named(options.get("quality", "normal"))
    for option, (low, high) in _RANGES.items():
        check_range(option, options.get(option), low, high)
