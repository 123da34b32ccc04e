"""`eval`, and how it prints each kind of model's scores."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import fernc
from fernc.cli.options import AsJson
from fernc.cli.output import CHECK_FAILED, counted, say, say_json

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
    at_least: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE",
            help="Fail if the mean IoU, the share of pairs found or the mAP is under this, as 0.8.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure a model against the masks or the homographies in a folder."""
    verdict = fernc.score(model, folder, at_least=at_least, errors=errors)
    # By name, since importing every kind's scores would load every kind's libraries.
    printers: dict[str, Callable[[Any], None]] = {
        "Scores": _say_label_scores,
        "SequenceScores": _say_target_scores,
        "DescriptorScores": _say_descriptor_scores,
    }
    (say_json if as_json else printers[type(verdict.scores).__name__])(verdict.scores)
    if at_least is not None:
        say(
            verdict.summary() if as_json else f"\n{verdict.summary()}",
            sys.stderr if as_json else None,
        )
        if not verdict.passed:
            raise typer.Exit(CHECK_FAILED)


def summary(scores: "Scores") -> str:
    return f"accuracy {scores.accuracy:.1%}, mean IoU {scores.mean_iou:.1%}"


def _say_label_scores(scores: "Scores") -> None:
    say(summary(scores))
    say(f"read the labels as {scores.reading}")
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
    if unscored := dict.fromkeys(f.sequence for f in scores.frames if f.target is None):
        say(f"not scored, as no target of this model fills their img1: {', '.join(unscored)}")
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
