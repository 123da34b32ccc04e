"""`eval`: a model's accuracy against ground truth."""

from pathlib import Path

import numpy as np

from fernc.errors import FerncError
from fernc.files import PathName
from fernc.images import write_png
from fernc.model.kinds import Model
from fernc.reference import models
from fernc.reference.decision import overlay
from fernc.stored_models import labelling_model_of
from fernc.train.dataset import Labelled, check_labels, open_dataset
from fernc.train.labels.classes import UNLABELLED
from fernc.train.metrics import Scores, confusion
from fernc_runtime.bundle import Pixels

_WRONG = (255, 0, 0)


def evaluate(model: Model | PathName, data: Labelled, *, errors: PathName | None = None) -> Scores:
    """Scores a model, a model file or a bundle, with the labels that every back end gives.

    With `errors`, writes `NAME.errors.png` there: the labels found, beside the wrong pixels in red.
    """
    integer_model, classes = labelling_model_of(model)
    dataset = open_dataset(data, classes)
    matrix = np.zeros((len(classes), len(classes)), np.int64)
    for example in dataset.examples:
        photo, truth = example.read()
        check_labels(example, truth, len(classes))
        result = models.evaluate(integer_model, photo)
        matrix += confusion(truth, result[..., 0], len(classes))
        if errors is not None:
            found = overlay(photo, result, classes)[..., :3]
            picture = np.hstack([found, _wrong_pixels(photo, truth, result[..., 0])])
            write_png(Path(errors, f"{example.stem}.errors.png"), picture)
    if not matrix.any():
        raise FerncError(f"{dataset.place}: no mask has a labelled pixel")
    return Scores.of(classes, matrix)


def _wrong_pixels(photo: Pixels, truth: Pixels, labels: Pixels) -> Pixels:
    """Right pixels are pale grey, and unlabelled ones dark."""
    picture = np.repeat(photo[..., 1:2] // 2, 3, axis=2)
    picture[truth != UNLABELLED] += 128
    picture[(truth != UNLABELLED) & (truth != labels)] = _WRONG
    return picture
