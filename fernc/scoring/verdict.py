"""`eval` for a model of any kind, and whether it is good enough."""

from __future__ import annotations

import math
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING

from fernc.base.errors import FerncError
from fernc.base.files import PathName
from fernc.bundles.opening import open_model
from fernc.model.keypoints import IntegerKeypointModel
from fernc.model.kinds import Model, gives_labels

if TYPE_CHECKING:
    from fernc.scoring.descriptors import DescriptorScores
    from fernc.scoring.targets import SequenceScores
    from fernc.train.dataset import Labelled
    from fernc.train.metrics import Scores


@dataclass(frozen=True)
class Verdict:
    """`share` is the one of the `scores` that `measure` names, or None if nothing was scored."""

    scores: Scores | SequenceScores | DescriptorScores
    measure: str
    share: float | None
    at_least: float | None

    @property
    def passed(self) -> bool:
        return self.share is not None and self.share >= (self.at_least or 0)

    def summary(self) -> str:
        if self.share is None:
            return "FAILED: nothing was scored, as no sequence's img1 shows a target of this model"
        # Rounded down, so that a near miss does not read as the share that was asked for.
        finding = f"the {self.measure} is {math.floor(1e4 * self.share + 1e-9) / 1e4:.2%}"
        if self.at_least is None:
            return finding
        wanted = f"{100 * self.at_least:g}%"
        if self.passed:
            return f"passed: {finding}, which is at least {wanted}"
        return f"FAILED: {finding}, which is under {wanted}"


def score(
    model: Model | PathName,
    data: Labelled,
    *,
    at_least: float | None = None,
    errors: PathName | None = None,
) -> Verdict:
    """Scores a model, a model file or a bundle against its own kind of ground truth.

    It passes if its mean IoU, its share of pairs found or its mAP is `at_least` this, from 0 to 1.
    """
    if at_least is not None and not 0 <= at_least <= 1:
        hint = f"for {at_least:g}%, write {at_least / 100:g}" if 1 < at_least <= 100 else ""
        raise FerncError(f"--at-least: found {at_least:g}, expected a share from 0 to 1", hint)
    opened = open_model(model)
    # Each scorer is imported only when it is needed, as each loads other libraries.
    if gives_labels(opened.integer):
        from fernc.scoring.labels import score_labels

        labels = score_labels(opened, data, errors)
        return Verdict(labels, "mean IoU", labels.mean_iou, at_least)
    if not isinstance(data, str | PathLike):
        raise FerncError(f"{opened.place}: is scored on a folder of sequences, and not on arrays")
    if isinstance(opened.integer, IntegerKeypointModel):
        from fernc.scoring.targets import score_targets

        targets = score_targets(opened, data, errors)
        share = targets.found / targets.pairs if targets.pairs else None
        return Verdict(targets, "share of pairs found", share, at_least)
    if errors is not None:
        raise FerncError(f"{opened.place}: a descriptor has no pictures of errors")
    from fernc.scoring.descriptors import score_descriptor

    matching = score_descriptor(opened, data)
    return Verdict(matching, "mAP", matching.mean_average_precision, at_least)
