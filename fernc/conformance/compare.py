"""`compare`: what changed between two models on the same photos, and how well each does."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from fernc.base.errors import FerncError
from fernc.base.files import PathName
from fernc.bundles.opening import OpenModel, open_model
from fernc.conformance.cases import Case
from fernc.conformance.compare_report import compare_report
from fernc.conformance.key import Key
from fernc.conformance.outcome import Row
from fernc.model.kinds import KINDS, Model, loaded
from fernc.photos.images import photos_in, read_photo
from fernc.scoring.sequences import NoSequenceError
from fernc.scoring.verdict import Scorer
from fernc.train.dataset import NoLabelsError


class Comparison(Protocol):
    """A model's scores are None if it could not be scored, and `unscored` then says why."""

    changed: float
    photos: dict[str, float]
    old_scores: Any
    new_scores: Any
    unscored: str

    def headline(self) -> str: ...

    def details(self) -> Iterable[str]:
        """The lines that the command prints under the headline."""

    def measures(self) -> list[tuple[str, str, str]]:
        """Each measure's name, its old value and its new one."""


class Comparing(Protocol):
    """A kind's module. `classes` are those of both models."""

    def changes(
        self,
        models: tuple[OpenModel, OpenModel],
        classes: list[str],
        photos: Iterable[Case],
        pictures: dict[str, Row] | None,
    ) -> Comparison:
        """It fills `pictures`, if they are given."""

    def photos_below(self, folder: PathName, classes: list[str]) -> Iterator[Case]:
        """Those that the layout of the kind's ground truth keeps further down."""

    def key(self, classes: list[str]) -> Key: ...


def compare(
    old: Model | PathName, new: Model | PathName, images: PathName, *, html: PathName | None = None
) -> Comparison:
    """Each may be a model, a model file or a bundle. Classes and targets are matched by name.

    Where `images` also holds what `eval` needs, both models are scored.
    """
    with compare_report(html, old, new) as write:
        models = first, second = open_model(old), open_model(new)
        classes = list(dict.fromkeys([*first.classes, *second.classes]))
        pictures: dict[str, Row] | None = None if html is None else {}
        traits = KINDS[first.kind]
        if first.kind is not second.kind or traits.comparison is None:
            kinds = " or ".join(f"two {kind} models" for kind in KINDS if KINDS[kind].comparison)
            raise FerncError(
                f"{first.place} and {second.place}: expected {kinds}, "
                f"found {first.kind} and {second.kind}",
                "`fernc eval` scores a model of any kind",
            )
        comparing: Comparing = loaded(traits.comparison)
        photos = _photos(images, comparing.photos_below(images, classes))
        found, key = comparing.changes(models, classes, photos, pictures), comparing.key(classes)
        found.old_scores, found.new_scores, found.unscored = _both(
            loaded(traits.scorer), models, images
        )
        facts = {
            "old": first.title,
            "new": second.title,
            "photos": str(images),
            "driver": "the CPU reference, whose bytes every back end gives",
        }
        write({"comparison": found, "facts": facts, "key": key, "pictures": pictures})
    return found


def _photos(folder: PathName, below: Iterator[Case]) -> Iterator[Case]:
    """Those in the folder itself, or else those below it."""
    if paths := photos_in(folder):
        yield from ((path.name, read_photo(path)) for path in paths)
        return
    with suppress(NoLabelsError, NoSequenceError):
        yield from below
        return
    raise FerncError(f"{folder}: holds no photos")


def _both(
    scorer: Scorer, models: tuple[OpenModel, OpenModel], folder: PathName
) -> tuple[Any, Any, str]:
    """Each model's scores, and why any are missing. The changes are worth having without them."""
    scores: list[Any] = [None, None]
    cause = ""
    for index, model in enumerate(models):
        try:
            scores[index] = scorer.score(model, Path(folder))
        except (NoLabelsError, NoSequenceError):
            cause = f"{folder} holds no ground truth"
        except FerncError as error:
            cause = error.message
    return scores[0], scores[1], cause
