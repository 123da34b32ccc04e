"""Draws a phase's training pixels from fresh views, after running the stages so far on them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fernc.cpu.kernels import in_parallel
from fernc.cpu.stages import Batch, runs_of
from fernc.model.boosted import Stage, score_channels
from fernc.model.planes import Plane
from fernc.train.boosted.plans import Plan
from fernc.train.pieces import Piece
from fernc.train.views import augmented_views, sample_pixels
from fernc_runtime.bundle import Pixels

_VIEWS_PER_BATCH = 16
# Work grows with samples times classes, so beyond this many classes there are fewer samples.
_FEW_CLASSES = 5


@dataclass(frozen=True)
class Samples:
    """A column for each pixel, in random order. `values` has a row a plane, `scores` a channel."""

    values: Pixels
    scores: Pixels
    truth: Pixels


@dataclass(frozen=True)
class Sampler:
    pieces: Sequence[Piece]
    classes: int
    plan: Plan
    random: np.random.Generator

    def draw(self, earlier: Sequence[Stage], planes: Sequence[Plane], stride: int) -> Samples:
        effort = self.plan.effort
        thinning = min(1.0, _FEW_CLASSES / self.classes) ** 0.5
        batches = max(1, round(effort.views * thinning / _VIEWS_PER_BATCH))
        count = int(effort.samples * thinning / batches)
        runs = runs_of(earlier)

        def from_batch(random: np.random.Generator) -> Samples:
            photos, masks = augmented_views(self.pieces, _VIEWS_PER_BATCH, self.plan.zoom, random)
            pixels, truth = sample_pixels(masks, count, self.plan.balance, random)
            batch = Batch(photos)
            for run in runs:
                batch.run(run)
            cells = pixels // (1, stride, stride)
            scores = batch.scores(stride, score_channels(self.classes))[
                :, cells[:, 0], cells[:, 1], cells[:, 2]
            ]
            return Samples(batch.values_at(planes, stride, cells), scores, truth)

        parts = list(in_parallel(from_batch, self.random.spawn(batches)))
        order = self.random.permutation(sum(len(part.truth) for part in parts))
        return Samples(
            np.hstack([part.values for part in parts]).take(order, axis=1),
            np.hstack([part.scores for part in parts]).take(order, axis=1),
            np.hstack([part.truth for part in parts])[order],
        )
