"""Chooses each fern's tests greedily, within a stage's budget of fetches and textures."""

from collections.abc import Hashable, Sequence

import numpy as np

from fernc.cpu.kernels import in_parallel, thread_count
from fernc.model.boosted import STAGE_TEXTURES
from fernc.model.checks import Integers
from fernc.model.planes import Plane
from fernc.train.boosted.histograms import best_cuts, binned, by_importance, gathered
from fernc.train.boosted.loss import Loss
from fernc.train.boosted.plans import Effort, Phase
from fernc_runtime.bundle import Pixels

# A test's gain counts this much less for each fetch that it adds to its stage.
_NEW_TAP_DISCOUNT = 0.7


class _Budget:
    """Counts the distinct resources, such as taps, that the chosen candidates use."""

    def __init__(self, of_planes: Sequence[Hashable], pairs: np.ndarray, limit: int) -> None:
        numbers = {resource: number for number, resource in enumerate(dict.fromkeys(of_planes))}
        # The last entry stands for "no second plane", and is always in use.
        self._needs = np.array([*map(numbers.get, of_planes), len(numbers)])[pairs]
        self._used = np.arange(len(numbers) + 1) == len(numbers)
        self._limit = limit

    def new(self, candidates: np.ndarray) -> np.ndarray:
        first, second = self._needs[candidates].T
        return np.asarray(1 * ~self._used[first] + (~self._used[second] & (first != second)))

    def fits(self, candidates: np.ndarray) -> np.ndarray:
        return np.asarray(self._used[:-1].sum() + self.new(candidates) <= self._limit)

    def spend(self, candidate: int) -> None:
        self._used[self._needs[candidate]] = True

    def reset(self) -> None:
        self._used[:-1] = False


class Search:
    def __init__(
        self,
        planes: Sequence[Plane],
        pairs: np.ndarray,
        values: Pixels,
        phase: Phase,
        effort: Effort,
        random: np.random.Generator,
    ) -> None:
        self._pairs, self._phase, self._effort, self._random = pairs, phase, effort, random
        parts = list(
            in_parallel(lambda some: binned(values, some), np.array_split(pairs, thread_count()))
        )
        self._bins, self._edges = (np.vstack(arrays) for arrays in zip(*parts, strict=True))
        self._taps = _Budget([(p.texture, p.dx, p.dy) for p in planes], pairs, phase.taps)
        self._textures = _Budget([plane.texture for plane in planes], pairs, STAGE_TEXTURES)
        # How well each candidate has done lately, which decides how often it is tried.
        self._merit = np.ones(len(pairs))
        self._fresh = True

    def start_stage(self) -> None:
        self._taps.reset()
        self._textures.reset()
        self._fresh = True

    def next_fern(self, loss: Loss) -> tuple[Integers, np.ndarray]:
        """Its tests, and each sample's leaf. One class chooses them, by its share of the error."""
        errors = np.abs(loss.gradient).sum(axis=1).astype(float) + 1e-9
        channel = self._random.choice(len(errors), p=errors / errors.sum())
        gradient, curvature = loss.gradient[channel], loss.curvature[channel]
        density = self._effort.searched / (errors[channel] + float(curvature.sum()))
        rows, weighted = by_importance(gradient, curvature, density, self._random.random())

        candidates = np.flatnonzero(self._discounts(np.arange(len(self._pairs))))
        if not self._fresh:
            odds = self._merit[candidates] * self._discounts(candidates)
            candidates = candidates[self._draw(odds, 2 * self._effort.shortlist)]
        self._fresh = False
        bins = gathered(self._bins, candidates, rows)

        leaf, tests = np.zeros(len(gradient), np.uint16), []
        damping = np.float32(self._phase.damping)
        for level in range(self._phase.depth):
            gains, cuts = best_cuts(bins, leaf[rows], 2**level, weighted, damping)
            best = np.argmax(gains * self._discounts(candidates))
            chosen, cut = candidates[best], int(cuts[best])
            leaf += leaf + (self._bins[chosen] > cut)
            tests.append((*self._pairs[chosen], self._edges[chosen, cut]))
            self._taps.spend(chosen)
            self._textures.spend(chosen)
            if level == 0:
                self._merit[candidates] = (
                    self._merit[candidates] + gains / gains.mean()
                ) / 2 + 0.01
                kept = np.union1d(self._draw(gains, self._effort.shortlist), [best])
                candidates, bins = candidates[kept], bins[kept]
        return np.array(tests, np.int32), leaf

    def _discounts(self, candidates: np.ndarray) -> np.ndarray:
        fits = self._taps.fits(candidates) & self._textures.fits(candidates)
        return np.asarray(fits * _NEW_TAP_DISCOUNT ** self._taps.new(candidates))

    def _draw(self, odds: np.ndarray, count: int) -> np.ndarray:
        """Without replacement, by the Gumbel trick."""
        return np.argsort(-np.log(odds) - self._random.gumbel(size=len(odds)))[:count]
