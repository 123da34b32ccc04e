"""`eval` for keypoint models: how well they place targets in sequences."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from fernc.base.files import PathName
from fernc.base.outputs import write_picture
from fernc.base.wording import counted
from fernc.bundles.opening import OpenModel, open_model
from fernc.cpu.fitter import (
    FOUND_WITHIN,
    UNIT_SQUARE,
    Detection,
    Fitter,
    computed_outputs,
    enlargement,
    projected,
)
from fernc.inference.drawing import with_detections
from fernc.model.keypoints import IntegerKeypointModel
from fernc.model.kinds import Model
from fernc.scoring.sequences import sequences_in
from fernc_runtime.bundle import Pixels
from fernc_runtime.manifest import Kind

MEASURE = "share of pairs found"
_GRID = 20


@dataclass(frozen=True)
class FrameScore:
    """`target` is the target that the sequence shows, if any. `others` are further detections.

    `error` is the mean miss in pixels over the target's visible part, or None if it was not found.
    """

    sequence: str
    frame: int
    target: str | None
    error: float | None
    inliers: int
    others: list[str]


@dataclass(frozen=True)
class SequenceScores:
    """`found` of the `pairs` that show a target were placed within 3 pixels."""

    pairs: int
    found: int
    other_detections: int
    frames: list[FrameScore]


def evaluate_targets(
    model: Model | PathName, folder: PathName, *, errors: PathName | None = None
) -> SequenceScores:
    """Scores the sequences in or below `folder`: `img1`, and each `imgK` with its `H1toK.txt`.

    With `errors`, writes each frame there with its detections drawn.
    """
    return score(open_model(model), folder, errors)


def detector_of(model: OpenModel) -> Callable[[Pixels], list[Detection]]:
    keypoints: IntegerKeypointModel = model.integer_of(Kind.KEYPOINT)
    fitter = Fitter.of(model.classes, keypoints)
    return lambda photo: fitter.search(photo, partial(computed_outputs, keypoints))


def score(model: OpenModel, folder: PathName, errors: PathName | None = None) -> SequenceScores:
    detect = detector_of(model)
    scores = []
    for sequence in sequences_in(folder):
        name, first = sequence.name, sequence.first()
        # The pairs still count if the model is too poor to find the target in img1.
        named = name if name in model.classes else None
        own = next((found.target for found in detect(first) if _fills(found, first)), named)
        for number, photo, truth in sequence.frames():
            detections = detect(photo)
            hit = next((found for found in detections if found.target == own), None)
            scored = FrameScore(
                name,
                number,
                target=own,
                error=visible_error(_from_first(hit, first), truth, first, photo) if hit else None,
                inliers=hit.inliers if hit else 0,
                others=[found.target for found in detections if found is not hit],
            )
            scores.append(scored)
            if errors is not None:
                picture = with_detections(photo, detections, model.classes)
                write_picture(Path(errors, f"{name}-{number}.png"), picture)
    return SequenceScores(
        pairs=sum(each.target is not None for each in scores),
        found=sum(each.error is not None and each.error < FOUND_WITHIN for each in scores),
        other_detections=sum(len(each.others) for each in scores),
        frames=scores,
    )


def share(scores: SequenceScores) -> float | None:
    return scores.found / scores.pairs if scores.pairs else None


def table(scores: SequenceScores) -> Iterator[str]:
    yield (
        f"found {scores.found} of {counted(scores.pairs, 'pair')} within 3 pixels, "
        f"with {counted(scores.other_detections, 'detection')} of another sequence's target"
    )
    if unscored := dict.fromkeys(f.sequence for f in scores.frames if f.target is None):
        yield f"not scored, as no target of this model fills their img1: {', '.join(unscored)}"
    yield "\n   error  inliers  frame"
    for frame in scores.frames:
        error = "-" if frame.target is None else "missed" if frame.error is None else frame.error
        others = f" (also found: {', '.join(frame.others)})" if frame.others else ""
        shown = error if isinstance(error, str) else f"{error:.2f}"
        yield f"{shown:>8}{frame.inliers:>9}  {frame.sequence} {frame.frame}{others}"


def visible_error(found: np.ndarray, truth: np.ndarray, first: Pixels, frame: Pixels) -> float:
    """The mean error over those points of a grid on `first` that land inside the frame."""
    grid = np.indices((_GRID, _GRID)).reshape(2, -1).T / (_GRID - 1) * (_size(first) - 1)
    landed = projected(grid, truth)
    visible = ((landed >= 0) & (landed < _size(frame))).all(axis=1)
    misses = np.linalg.norm(projected(grid, found) - landed, axis=1)
    return float((misses[visible] if visible.any() else misses).mean())


def _size(photo: Pixels) -> np.ndarray:
    return np.array(photo.shape[1::-1])


def _fills(found: Detection, photo: Pixels) -> bool:
    return bool(np.abs(found.corners / _size(photo) - UNIT_SQUARE).max() < 0.1)


def _from_first(found: Detection, first: Pixels) -> np.ndarray:
    """The model may have been trained on `img1` at another size."""
    view_size = projected(found.corners[2:3], np.linalg.inv(found.homography))[0] + 0.5
    return np.asarray(found.homography @ enlargement(view_size / _size(first)))
