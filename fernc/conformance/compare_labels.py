"""What changed between two texture models, pixel by pixel."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from fernc.base.files import PathName
from fernc.bundles.opening import OpenModel
from fernc.conformance.cases import Case
from fernc.conformance.key import Key, class_key
from fernc.conformance.outcome import Row
from fernc.conformance.pictures import Shown, labels_row
from fernc.cpu.decision import overlay
from fernc.cpu.models import evaluate
from fernc.photos.images import output_names
from fernc.train.dataset import open_dataset
from fernc.train.metrics import Scores


@dataclass(frozen=True)
class Move:
    """The share of all pixels that went from one class to another."""

    old: str
    new: str
    share: float


@dataclass
class LabelComparison:
    """Shares of pixels whose class changed: in all, and by photo. The largest come first."""

    changed: float
    photos: dict[str, float]
    moves: list[Move]
    old_scores: Scores | None = None
    new_scores: Scores | None = None
    unscored: str = ""

    def headline(self) -> str:
        return f"{self.changed:.2%} of the pixels changed class"

    def details(self) -> Iterator[str]:
        yield from (f"{move.share:8.2%}  {move.old} -> {move.new}" for move in self.moves)
        yield "by photo:"
        yield from (f"{share:8.2%}  {name}" for name, share in self.photos.items())

    def measures(self) -> list[tuple[str, str, str]]:
        old, new = (_measures(scores) for scores in (self.old_scores, self.new_scores))
        return [(name, old.get(name, "-"), new.get(name, "-")) for name in old | new]


def key(classes: list[str]) -> Key:
    return class_key(classes)


def photos_below(folder: PathName, classes: list[str]) -> Iterator[Case]:
    examples = open_dataset(folder, classes).examples
    for name, example in zip(output_names([e.stem for e in examples]), examples, strict=True):
        yield name, example.read()[0]


def changes(
    models: tuple[OpenModel, OpenModel],
    classes: list[str],
    photos: Iterable[Case],
    pictures: dict[str, Row] | None,
) -> LabelComparison:
    renumbered = [np.array(list(map(classes.index, each.classes)), np.uint8) for each in models]
    pairs: Counter[tuple[int, int]] = Counter()
    shares = {}
    for name, photo in photos:
        before, after = (evaluate(each.integer, photo) for each in models)
        for result, numbers in zip((before, after), renumbered, strict=True):
            result[..., 0] = numbers[result[..., 0]]
        counts = np.bincount((before[..., 0].astype(np.uint16) << 8 | after[..., 0]).ravel())
        pairs.update({divmod(int(code), 256): int(counts[code]) for code in np.flatnonzero(counts)})
        shares[name] = float((before[..., 0] != after[..., 0]).mean())
        if pictures is not None:
            first, second = (Shown(each, overlay(photo, each, classes)) for each in (before, after))
            pictures[name] = labels_row(photo, first, second, ("old", "new"))

    moves = [
        Move(classes[a], classes[b], n / pairs.total())
        for (a, b), n in pairs.most_common()
        if a != b
    ]
    by_photo = dict(sorted(shares.items(), key=lambda item: -item[1]))
    return LabelComparison(float(sum(move.share for move in moves)), by_photo, moves)


def _measures(scores: Scores | None) -> dict[str, str]:
    if scores is None:
        return {}
    shares = {"mean IoU": scores.mean_iou, "accuracy": scores.accuracy} | {
        f"IoU of {name}": iou for name, iou in zip(scores.classes, scores.iou, strict=True)
    }
    return {name: f"{share:.1%}" for name, share in shares.items() if share is not None}
