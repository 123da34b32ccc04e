"""`eval`: a model's accuracy against ground truth."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from fernc.base.errors import FerncError
from fernc.base.files import PathName
from fernc.base.outputs import write_picture
from fernc.bundles.opening import OpenModel, open_model
from fernc.cpu import models
from fernc.cpu.decision import overlay
from fernc.model.kinds import Model, check_kind
from fernc.photos.images import output_names
from fernc.train.dataset import Labelled, check_labels, open_dataset
from fernc.train.labels.classes import UNLABELLED
from fernc.train.metrics import Scores, confusion
from fernc_runtime.bundle import Pixels
from fernc_runtime.manifest import Kind

MEASURE = "mean IoU"
_WRONG = (255, 0, 0)


def evaluate(model: Model | PathName, data: Labelled, *, errors: PathName | None = None) -> Scores:
    """Scores a model, a model file or a bundle, with the labels that every back end gives.

    With `errors`, writes `NAME.errors.png` there: the labels found, beside the wrong pixels in red.
    """
    return score(open_model(model), data, errors)


def score(model: OpenModel, data: Labelled, errors: PathName | None = None) -> Scores:
    check_kind(model.place, model.kind, Kind.TEXTURE)
    classes = model.classes
    dataset = open_dataset(data, classes)
    matrix = np.zeros((len(classes), len(classes)), np.int64)
    names = output_names([example.stem for example in dataset.examples])
    for name, example in zip(names, dataset.examples, strict=True):
        photo, truth = example.read()
        check_labels(example, truth, len(classes))
        result = models.evaluate(model.integer, photo)
        matrix += confusion(truth, result[..., 0], len(classes))
        if errors is not None:
            found = overlay(photo, result, classes)[..., :3]
            picture = np.hstack([found, _wrong_pixels(photo, truth, result[..., 0])])
            write_picture(Path(errors, f"{name}.errors.png"), picture)
    if not matrix.any():
        raise FerncError(f"{dataset.place}: no mask has a labelled pixel")
    return replace(Scores.of(classes, matrix), reading=dataset.reading)


def share(scores: Scores) -> float | None:
    return scores.mean_iou


def summary(scores: Scores) -> str:
    return f"accuracy {scores.accuracy:.1%}, mean IoU {scores.mean_iou:.1%}"


def table(scores: Scores) -> Iterator[str]:
    yield summary(scores)
    yield f"read the labels as {scores.reading}"
    yield "\nrows are the true classes, and columns the pixels found as each"
    width = len(str(max(map(max, scores.confusion)))) + 2
    numbers = "".join(f"{index:>{width}}" for index in range(len(scores.classes)))
    yield f"     IoU{numbers}  class"
    for index, (iou, row) in enumerate(zip(scores.iou, scores.confusion, strict=True)):
        counts = "".join(f"{count:>{width}}" for count in row)
        yield f"{'-' if iou is None else f'{iou:.1%}':>8}{counts}  {index} {scores.classes[index]}"


def _wrong_pixels(photo: Pixels, truth: Pixels, labels: Pixels) -> Pixels:
    """Right pixels are pale grey, and unlabelled ones dark."""
    picture = np.repeat(photo[..., 1:2] // 2, 3, axis=2)
    picture[truth != UNLABELLED] += 128
    picture[(truth != UNLABELLED) & (truth != labels)] = _WRONG
    return picture
