"""Scores the default texture model on each task of a suite, as other cameras would see it.

    python -m benchmarks.cameras SUITE MODELS [--seed N] [--quality Q] [--scribbles]

A task is a folder with `classes.txt`, `train/` and `test/`. Its model is kept in MODELS, under
a name that includes the options, and is trained only if it is not there. Tasks whose names start
with the same word show the same scenes.
"""

import argparse
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import fmean

import cv2
import numpy as np

import fernc
from fernc.cpu.models import evaluate, quantise
from fernc.model.kinds import Model
from fernc.train.dataset import open_dataset
from fernc.train.labels.classes import UNLABELLED
from fernc.train.metrics import confusion, mean_iou
from fernc.train.texture import Trained

Pair = tuple[np.ndarray, np.ndarray]
GAMMA = 2.2


def scaled(pair: Pair, factor: float) -> Pair:
    photo = cv2.resize(
        pair[0], None, None, factor, factor, cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    )
    return photo, cv2.resize(pair[1], photo.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)


def upright(pair: Pair) -> Pair:
    rows, columns = pair[1].shape
    cut = max(columns - 9 * rows // 16, 0) // 2
    photo, mask = (array[:, cut : columns - cut] for array in pair)
    return scaled((photo, mask), columns / rows)


def turned(pair: Pair, degrees: float) -> Pair:
    size = pair[1].shape[::-1]
    warp = partial(cv2.warpAffine, M=cv2.getRotationMatrix2D(np.divide(size, 2), degrees, 1))
    return (
        warp(pair[0], dsize=size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT),
        warp(pair[1], dsize=size, flags=cv2.INTER_NEAREST, borderValue=UNLABELLED),
    )


def exposed(pair: Pair, gains: Iterable[float] = (1,), noise: float = 0, seed: int = 0) -> Pair:
    """Multiplies the light, by one gain or one for each channel, and adds the sensor's noise."""
    levels = np.minimum(pair[0] * np.array(gains) ** (1 / GAMMA), 255)
    levels += noise * np.random.default_rng(seed).standard_normal(levels.shape)
    return np.rint(levels).clip(0, 255).astype(np.uint8), pair[1]


def streamed(pair: Pair, quality: int) -> Pair:
    _, data = cv2.imencode(".jpg", pair[0][..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, quality))
    return cv2.imdecode(data, cv2.IMREAD_COLOR)[..., ::-1].copy(), pair[1]


COLUMNS: dict[str, list[Callable[[Pair], Pair]]] = {
    "as is": [exposed],
    "sizes": [partial(scaled, factor=factor) for factor in (0.5, 2, 3)],
    "camera": [
        upright,
        partial(turned, degrees=30),
        partial(exposed, gains=[0.25], noise=4),
        *(partial(exposed, gains=gains) for gains in ([2], [1.3, 1, 0.7], [0.75, 1, 1.3])),
        lambda pair: (cv2.blur(pair[0], (5, 1)), pair[1]),
        partial(streamed, quality=30),
    ],
}


def measured(model: Model, pairs: list[Pair], strangers: list[np.ndarray]) -> dict[str, float]:
    integers, classes = quantise(model)[0], len(model.classes)

    def labels(photo: np.ndarray) -> np.ndarray:
        return evaluate(integers, photo)[..., 0]

    def iou(change: Callable[[Pair], Pair]) -> float:
        changed = map(change, pairs)
        return mean_iou(sum(confusion(mask, labels(photo), classes) for photo, mask in changed))

    row = {name: 100 * fmean(map(iou, changes)) for name, changes in COLUMNS.items()}
    at_edges, flicker, reach = [], [], np.ones((9, 9), np.uint8)
    for photo, mask in pairs:
        known = mask != UNLABELLED
        edge = known & (cv2.erode(mask, reach) != cv2.dilate(known * mask, reach))
        at_edges.extend(labels(photo)[edge] == mask[edge])
        one, two = (labels(exposed((photo, mask), noise=2, seed=seed)[0]) for seed in (1, 2))
        flicker.append(np.mean(one != two))
    if at_edges:
        row["edges"] = 100 * fmean(at_edges)
    row["flicker"] = 1000 * fmean(flicker)
    row["calibration"] = 100 * calibration_error([(evaluate(integers, p), m) for p, m in pairs])
    if model.classes[:-1] == ("background",):
        row["strangers"] = 100 * fmean(labels(photo).mean() for photo in strangers)
    return row


def calibration_error(results: list[Pair]) -> float:
    """The mean gap between confidence and the share that is right, in 16 bins of confidence."""
    known = [(result[mask != UNLABELLED], mask[mask != UNLABELLED]) for result, mask in results]
    result, truth = map(np.concatenate, zip(*known, strict=True))
    gaps = np.bincount(result[:, 1] // 16, (result[:, 0] == truth) - result[:, 1] / 255)
    return np.abs(gaps).sum() / len(truth)


def scribbled(mask: np.ndarray) -> np.ndarray:
    """Diagonal strokes, 3 pixels wide and 64 apart, that keep 4 pixels from any boundary."""
    inside = cv2.morphologyEx(mask, cv2.MORPH_GRADIENT, np.ones((9, 9), np.uint8)) == 0
    return np.where(inside & (np.indices(mask.shape).sum(axis=0) % 64 < 3), mask, UNLABELLED)


def train(folder: Path, given: argparse.Namespace) -> Trained:
    source, classes = folder, None
    if given.scribbles:
        dataset = open_dataset(folder)
        pairs, classes = (example.read() for example in dataset.examples), dataset.classes
        source = [(photo, scribbled(mask)) for photo, mask in pairs]
    return fernc.train_texture(source, classes=classes, seed=given.seed, quality=given.quality)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("models", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quality")
    parser.add_argument("--scribbles", action="store_true", help="train on made-up strokes")
    given = parser.parse_args()
    tests = {
        path.parent: [example.read() for example in open_dataset(path.parent / "test").examples]
        for path in sorted(given.suite.glob("*/classes.txt"))
    }
    labels = "scribbles" if given.scribbles else "masks"
    options = f"{given.quality or 'default'}-{labels}-seed{given.seed}"
    rows = []
    for task, pairs in tests.items():
        trained = None
        if not (file := given.models / f"{task.name}-{options}.json").exists():
            start = time.perf_counter()
            trained = train(task / "train", given)
            seconds = time.perf_counter() - start
            fernc.save_model(trained.model, file)
        family = task.name.split("_")[0]
        strangers = [
            them[0][0] for other, them in tests.items() if not other.name.startswith(family)
        ]
        rows.append(measured(fernc.load_model(file), pairs, strangers))
        if trained:
            rows[-1]["training s"] = seconds
        if trained and trained.estimate:
            rows[-1]["estimate"] = 100 * trained.estimate.mean_iou
            rows[-1]["estimate's error"] = abs(rows[-1]["estimate"] - rows[-1]["as is"])
        print(task.name, *(f"{name} {value:.1f}" for name, value in rows[-1].items()), sep="  ")
    for name in dict.fromkeys(name for row in rows for name in row):
        print(f"mean {name}: {fmean(row[name] for row in rows if name in row):.1f}")


if __name__ == "__main__":
    main()
