"""`eval`, and how it prints each kind of model's scores."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import fernc
from fernc.cli.options import AsJson
from fernc.cli.output import counted, say, say_json
from fernc.errors import FerncError

if TYPE_CHECKING:
    from fernc.scoring.descriptors import DescriptorScores
    from fernc.scoring.targets import SequenceScores
    from fernc.train.metrics import Scores


def evaluate(
    model: Annotated[
        Path, typer.Argument(metavar="MODEL", help="A model file, a bundle or a shipped name.")
    ],
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Photos with masks, or sequences of frames.")
    ],
    errors: Annotated[Path | None, typer.Option(help="Write pictures of the errors here.")] = None,
    as_json: AsJson = False,
) -> None:
    """Measure a model against the masks or the homographies in a folder."""
    from fernc.model import descriptor, keypoints
    from fernc.stored_models import is_bundle
    from fernc_runtime.bundle import Bundle

    loaded = model if is_bundle(model) else fernc.load_model(model)
    kind = Bundle.open(loaded).manifest.model.kind if isinstance(loaded, Path) else loaded.KIND
    if kind == keypoints.KIND:
        found = fernc.evaluate_targets(loaded, folder, errors=errors)
        (say_json if as_json else _say_target_scores)(found)
    elif kind == descriptor.KIND:
        if errors is not None:
            raise FerncError(f"{model}: a descriptor has no pictures of errors")
        (say_json if as_json else _say_descriptor_scores)(fernc.evaluate_descriptor(loaded, folder))
    else:
        (say_json if as_json else _say_label_scores)(fernc.evaluate(loaded, folder, errors=errors))


def summary(scores: "Scores") -> str:
    return f"accuracy {scores.accuracy:.1%}, mean IoU {scores.mean_iou:.1%}"


def _say_label_scores(scores: "Scores") -> None:
    say(summary(scores))
    say("\nrows are the true classes, and columns the pixels found as each")
    width = len(str(max(map(max, scores.confusion)))) + 2
    numbers = "".join(f"{index:>{width}}" for index in range(len(scores.classes)))
    say(f"     IoU{numbers}  class")
    for index, (iou, row) in enumerate(zip(scores.iou, scores.confusion, strict=True)):
        counts = "".join(f"{count:>{width}}" for count in row)
        say(f"{'-' if iou is None else f'{iou:.1%}':>8}{counts}  {index} {scores.classes[index]}")


def _say_target_scores(scores: "SequenceScores") -> None:
    say(
        f"found {scores.found} of {counted(scores.pairs, 'pair')} within 3 pixels, "
        f"with {counted(scores.other_detections, 'detection')} of another sequence's target"
    )
    if not scores.pairs:
        say("no sequence's img1 is the picture of one of this model's targets")
    say("\n   error  inliers  frame")
    for frame in scores.frames:
        error = "-" if frame.target is None else "missed" if frame.error is None else frame.error
        others = f" (also found: {', '.join(frame.others)})" if frame.others else ""
        shown = error if isinstance(error, str) else f"{error:.2f}"
        say(f"{shown:>8}{frame.inliers:>9}  {frame.sequence} {frame.frame}{others}")


def _say_descriptor_scores(scores: "DescriptorScores") -> None:
    pairs = counted(len(scores.pairs), "pair")
    say(f"matching: mAP {scores.mean_average_precision:.1%} over {pairs} of frames")
    if roc := scores.verification:
        say(
            f"verification: {roc.area:.2%} of the area is under the ROC; accepting 95% of true "
            f"pairs accepts {roc.false_at_95:.2%} of false ones"
        )
        say("\n   false    true  pairs accepted")
        for false, true in roc.points:
            say(f"{false:8.2%}{true:8.1%}  {'#' * round(40 * true)}")
    say("\n      AP  queries  frame")
    for pair in scores.pairs:
        say(f"{pair.average_precision:8.1%}{pair.queries:>9}  {pair.sequence} {pair.frame}")
