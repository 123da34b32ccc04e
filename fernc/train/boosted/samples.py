"""Draws each phase's training pixels from a pool of views, on which the stages so far have run."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fernc.cpu.kernels import in_parallel
from fernc.cpu.stages import Batch, Run
from fernc.model.boosted import score_channels
from fernc.model.planes import Plane
from fernc.train.boosted.plans import Plan
from fernc.train.pieces import Piece
from fernc.train.views import augmented_views, near_borders, sample_pixels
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


class Sampler:
    """With a `background` class, some views are of strangers that belong to it."""

    def __init__(
        self,
        pieces: Sequence[Piece],
        classes: int,
        plan: Plan,
        random: np.random.Generator,
        background: int | None = None,
    ) -> None:
        self.plan, self.random, self._channels = plan, random, score_channels(classes)
        thinning = min(1.0, _FEW_CLASSES / classes) ** 0.5
        batches = max(1, round(plan.effort.views * thinning / _VIEWS_PER_BATCH))
        self._per_batch = int(plan.effort.samples * thinning / batches)

        def batch(own: np.random.Generator) -> tuple[Batch, Pixels]:
            photos, masks = augmented_views(pieces, _VIEWS_PER_BATCH, plan.zoom, own, background)
            return Batch(photos), masks

        self._pool = list(in_parallel(batch, random.spawn(batches)))

    def advance(self, run: Run) -> None:
        """Later samples start from the scores after this run."""

        def advance_one(views: tuple[Batch, Pixels]) -> None:
            views[0].run(run)
            views[0].forget_earlier_scores()

        list(in_parallel(advance_one, self._pool))

    def draw(self, planes: Sequence[Plane], stride: int, at_borders: float = 0) -> Samples:
        """Up to that share of the samples lies close to another class."""

        def from_batch(views: tuple[Batch, Pixels], random: np.random.Generator) -> Samples:
            batch, masks = views
            pixels = np.empty((0, 3), np.int64)
            if at_borders:
                close = near_borders(masks)
                pixels = sample_pixels(close, int(at_borders * self._per_batch), 1, random)[0]
            rest = max(1, self._per_batch - len(pixels))
            pixels = np.vstack([pixels, sample_pixels(masks, rest, self.plan.balance, random)[0]])
            cells = pixels // (1, stride, stride)
            scores = batch.scores(stride, self._channels)[:, cells[:, 0], cells[:, 1], cells[:, 2]]
            return Samples(batch.values_at(planes, stride, cells), scores, masks[tuple(pixels.T)])

        parts = list(in_parallel(from_batch, self._pool, self.random.spawn(len(self._pool))))
        order = self.random.permutation(sum(len(part.truth) for part in parts))
        return Samples(
            np.hstack([part.values for part in parts]).take(order, axis=1),
            np.hstack([part.scores for part in parts]).take(order, axis=1),
            np.hstack([part.truth for part in parts])[order],
        )
