"""What changed between two texture models, pixel by pixel."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fernc.bundles.opening import OpenModel
from fernc.conformance.outcome import Row
from fernc.conformance.pictures import Shown, labels_row
from fernc.cpu.decision import overlay
from fernc.cpu.models import evaluate
from fernc.train.metrics import Scores
from fernc_runtime.bundle import Pixels


@dataclass(frozen=True)
class Move:
    """The share of all pixels that went from one class to another."""

    old: str
    new: str
    share: float


@dataclass
class LabelComparison:
    """Shares of pixels whose class changed: in all, and by photo. The largest come first.

    A model's scores are None if it could not be scored, and `unscored` then says why.
    """

    changed: float
    photos: dict[str, float]
    moves: list[Move]
    old_scores: Scores | None = None
    new_scores: Scores | None = None
    unscored: str = ""

    def headline(self) -> str:
        return f"{self.changed:.2%} of the pixels changed class"

    def measures(self) -> list[tuple[str, str, str]]:
        """Each measure's name, its old value and its new one."""
        old, new = (_measures(scores) for scores in (self.old_scores, self.new_scores))
        return [(name, old.get(name, "-"), new.get(name, "-")) for name in old | new]


def compare_labels(
    old: OpenModel,
    new: OpenModel,
    classes: list[str],
    photos: Iterable[tuple[str, Pixels]],
    pictures: dict[str, Row] | None,
) -> LabelComparison:
    """`classes` are those of both models. It fills `pictures`, if given."""
    renumbered = [np.array(list(map(classes.index, each.classes)), np.uint8) for each in (old, new)]
    pairs: Counter[tuple[int, int]] = Counter()
    shares = {}
    for name, photo in photos:
        before, after = evaluate(old.integer, photo), evaluate(new.integer, photo)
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
