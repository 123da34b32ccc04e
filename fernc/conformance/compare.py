"""`compare`: what changed between two models on the same photos, and how well each does."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from fernc.base.errors import FerncError
from fernc.base.files import PathName
from fernc.bundles.opening import OpenModel, open_model
from fernc.conformance.compare_labels import LabelComparison, compare_labels
from fernc.conformance.compare_report import compare_report
from fernc.conformance.compare_targets import TargetComparison, compare_targets
from fernc.conformance.key import class_key, target_key
from fernc.conformance.outcome import Row
from fernc.model.keypoints import IntegerKeypointModel
from fernc.model.kinds import Model, gives_labels
from fernc.photos.images import output_names, photos_in, read_photo
from fernc.scoring.labels import score_labels
from fernc.scoring.sequences import NoSequenceError, sequences_in
from fernc.scoring.targets import score_targets
from fernc.train.dataset import NoLabelsError, open_dataset
from fernc_runtime.bundle import Pixels

Photos = Iterator[tuple[str, Pixels]]
AnyScores = TypeVar("AnyScores")


def compare(
    old: Model | PathName, new: Model | PathName, images: PathName, *, html: PathName | None = None
) -> LabelComparison | TargetComparison:
    """Each may be a model, a model file or a bundle. Classes and targets are matched by name.

    Where `images` also holds what `eval` needs, both models are scored.
    """
    with compare_report(html, old, new) as write:
        models = first, second = open_model(old), open_model(new)
        classes = list(dict.fromkeys([*first.classes, *second.classes]))
        pictures: dict[str, Row] | None = None if html is None else {}
        found: LabelComparison | TargetComparison
        if all(gives_labels(model.integer) for model in models):
            photos = _photos(images, lambda: _labelled_photos(images, classes))
            found, key = compare_labels(*models, classes, photos, pictures), class_key(classes)
            found.old_scores, found.new_scores, found.unscored = _both(score_labels, models, images)
        elif all(isinstance(model.integer, IntegerKeypointModel) for model in models):
            photos = _photos(images, lambda: _frames(images))
            found, key = compare_targets(*models, classes, photos, pictures), target_key(classes)
            found.old_scores, found.new_scores, found.unscored = _both(
                score_targets, models, images
            )
        else:
            raise FerncError(
                f"{first.place} and {second.place}: expected two texture models or two keypoint "
                f"models, found {first.kind} and {second.kind}",
                "`fernc eval` scores a model of any kind",
            )
        facts = {
            "old": first.title,
            "new": second.title,
            "photos": str(images),
            "driver": "the CPU reference, whose bytes every back end gives",
        }
        write({"comparison": found, "facts": facts, "key": key, "pictures": pictures})
    return found


def _photos(folder: PathName, below: Callable[[], Photos]) -> Photos:
    """Those in the folder itself, or else those that its layout keeps further down."""
    if paths := photos_in(folder):
        yield from ((path.name, read_photo(path)) for path in paths)
        return
    with suppress(NoLabelsError, NoSequenceError):
        yield from below()
        return
    raise FerncError(f"{folder}: holds no photos")


def _labelled_photos(folder: PathName, classes: list[str]) -> Photos:
    examples = open_dataset(folder, classes).examples
    for name, example in zip(output_names([e.stem for e in examples]), examples, strict=True):
        yield name, example.read()[0]


def _frames(folder: PathName) -> Photos:
    for sequence in sequences_in(folder):
        for number, photo, _ in sequence.frames():
            yield f"{sequence.name} {number}", photo


def _both(
    score: Callable[[OpenModel, Path], AnyScores],
    models: tuple[OpenModel, OpenModel],
    folder: PathName,
) -> tuple[AnyScores | None, AnyScores | None, str]:
    """Each model's scores, and why any are missing. The changes are worth having without them."""
    scores: list[AnyScores | None] = [None, None]
    cause = ""
    for index, model in enumerate(models):
        try:
            scores[index] = score(model, Path(folder))
        except (NoLabelsError, NoSequenceError):
            cause = f"{folder} holds no ground truth"
        except FerncError as error:
            cause = error.message
    return scores[0], scores[1], cause
