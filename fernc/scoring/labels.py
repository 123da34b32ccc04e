"""`eval`: a model's accuracy against ground truth."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from fernc.base.errors import FerncError
from fernc.base.files import PathName
from fernc.base.outputs import write_picture
from fernc.bundles.opening import OpenModel, open_model
from fernc.cpu import models
from fernc.cpu.decision import overlay
from fernc.model.kinds import Model, gives_labels
from fernc.photos.images import output_names
from fernc.train.dataset import Labelled, check_labels, open_dataset
from fernc.train.labels.classes import UNLABELLED
from fernc.train.metrics import Scores, confusion
from fernc_runtime.bundle import Pixels

_WRONG = (255, 0, 0)


def evaluate(model: Model | PathName, data: Labelled, *, errors: PathName | None = None) -> Scores:
    """Scores a model, a model file or a bundle, with the labels that every back end gives.

    With `errors`, writes `NAME.errors.png` there: the labels found, beside the wrong pixels in red.
    """
    return score_labels(open_model(model), data, errors)


def score_labels(model: OpenModel, data: Labelled, errors: PathName | None = None) -> Scores:
    if not gives_labels(model.integer):
        raise FerncError(
            f"{model.place}: is not a texture model", "`fernc.score` takes a model of any kind"
        )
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


def _wrong_pixels(photo: Pixels, truth: Pixels, labels: Pixels) -> Pixels:
    """Right pixels are pale grey, and unlabelled ones dark."""
    picture = np.repeat(photo[..., 1:2] // 2, 3, axis=2)
    picture[truth != UNLABELLED] += 128
    picture[(truth != UNLABELLED) & (truth != labels)] = _WRONG
    return picture
