"""Chooses a plan on held-out pixels, then trains it on all of them."""

from dataclasses import replace

import cv2
import numpy as np

from fernc.base.progress import Progress
from fernc.cpu.boosted import evaluate
from fernc.model.boosted import BoostedModel, IntegerBoostedModel
from fernc.train.boosted.fit import fit, update
from fernc.train.boosted.plans import DETAIL, QUALITIES, REGIONS, SKETCH, quality_named
from fernc.train.boosted.samples import Sampler
from fernc.train.labels.classes import UNLABELLED
from fernc.train.metrics import confusion_on, mean_iou
from fernc.train.pieces import Photos, Piece, class_counts, hold_out
from fernc_runtime.bundle import Pixels

METHOD = "boosted"
# Pilots are noisy, and held-out blocks flatter local detail. Where no class is thin, the detail
# plan must win by this much.
_DETAIL_HANDICAP = 0.06
_DOUBT_SIDE = 65


def train_boosted(
    photos: Photos,
    name: str,
    random: np.random.Generator,
    progress: Progress,
    quality: str = "normal",
    ferns: int | None = None,
    bits: int | None = None,
) -> tuple[BoostedModel, np.ndarray]:
    """The model, and its pilot's confusion matrix on the pixels that the pilot did not see."""
    chosen, classes = quality_named(quality), len(photos.classes)
    plans = [chosen.applied(plan).resized(ferns, bits) for plan in (REGIONS, DETAIL)]
    *pilot_stretches, final_stretch = progress.split([1, 1, 6])

    kept, held = hold_out(photos.pieces, random)
    matrices = []
    for plan, stretch in zip(plans, pilot_stretches, strict=True):
        sampler = Sampler(kept, classes, replace(plan, effort=chosen.pilot), random)
        pilot = fit(sampler, photos.counts, stretch, f"trying the {plan.name} plan")
        matrices.append(confusion_on(IntegerBoostedModel(tuple(pilot)), held, classes))
    handicap = 0 if _has_thin_class(photos.pieces) else _DETAIL_HANDICAP
    winner = int(mean_iou(matrices[1]) > mean_iou(matrices[0]) + handicap)

    sampler = Sampler(photos.pieces, classes, plans[winner], random)
    stages = fit(sampler, photos.counts, final_stretch, f"training the {plans[winner].name} plan")
    return BoostedModel(name=name, classes=photos.classes, stages=stages), matrices[winner]


def sketch_boosted(photos: Photos, name: str, random: np.random.Generator) -> BoostedModel:
    sampler = Sampler(photos.pieces, len(photos.classes), SKETCH, random)
    stages = fit(sampler, photos.counts, Progress(), "sketching")
    return BoostedModel(name=name, classes=photos.classes, stages=stages)


def update_boosted(
    model: BoostedModel, pieces: list[Piece], random: np.random.Generator, progress: Progress
) -> BoostedModel:
    plan = DETAIL if model.stages[-1].stride <= 2 else REGIONS
    anchors = [piece.labelled(_with_old_labels(model, piece), random) for piece in pieces]
    effort = QUALITIES["normal"].pilot
    sampler = Sampler([*pieces, *anchors], len(model.classes), replace(plan, effort=effort), random)
    stages = update(sampler, model.stages, progress)
    return BoostedModel(name=model.name, classes=model.classes, stages=stages)


def _with_old_labels(model: BoostedModel, piece: Piece) -> Pixels:
    """Fills what is unlabelled with the model's own labels, so that it does not forget them.

    Near a new label that contradicts them, they are left out.
    """
    found = evaluate(IntegerBoostedModel(model.stages), piece.photo)[..., 0]
    wrong = (piece.mask != UNLABELLED) & (piece.mask != found)
    doubted = cv2.dilate(wrong.view(np.uint8), np.ones((_DOUBT_SIDE, _DOUBT_SIDE), np.uint8))
    return np.where((piece.mask == UNLABELLED) & (doubted == 0), found, piece.mask)


def _has_thin_class(pieces: list[Piece]) -> bool:
    """Whether most of some class lies within two pixels of another class's label."""
    window = np.ones((5, 5), np.uint8)
    near_edge = every = np.zeros(1)
    for mask in (piece.mask for piece in pieces):
        highest = cv2.dilate(mask * (mask != UNLABELLED), window)
        mixed = highest != cv2.erode(mask, window)
        near_edge = near_edge + class_counts(np.where(mixed, mask, np.uint8(UNLABELLED)))
        every = every + class_counts(mask)
    return bool((2 * near_edge > every).any())
