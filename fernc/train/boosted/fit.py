"""Fits a plan's phases, or updates the tables of stages that are already there."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from fernc.base.progress import Progress
from fernc.cpu.stages import Run, fern_leaves, runs_of
from fernc.model.boosted import MAX_VOTE, NO_PLANE, Stage
from fernc.model.checks import Integers
from fernc.model.planes import Plane
from fernc.train.boosted.candidates import offered_planes, offered_tests
from fernc.train.boosted.loss import Loss
from fernc.train.boosted.plans import FERNS_PER_STAGE, Phase
from fernc.train.boosted.samples import Sampler
from fernc.train.boosted.search import Search

# An update is gentler than training, so that the photos behind the old tables still count.
_UPDATE_RATE = 0.04
_UPDATE_DAMPING = 3000


def fit(sampler: Sampler, counts: np.ndarray, progress: Progress, doing: str) -> list[Stage]:
    phases = sampler.plan.phases
    stages: list[Stage] = []
    for phase, stretch in zip(phases, progress.split([1] * len(phases)), strict=True):
        is_last = phase is phases[-1]
        fitted = _fit_phase(sampler, phase, tuple(stages), counts if is_last else None)
        new = list(stretch.over(fitted, -(-phase.ferns // FERNS_PER_STAGE), doing))
        if not is_last:
            sampler.advance(Run.of(new))
        stages += new
    return stages


def _fit_phase(
    sampler: Sampler, phase: Phase, earlier: Sequence[Stage], counts: np.ndarray | None
) -> Iterator[Stage]:
    """With the classes' `counts`, the last stage also gets the bias that suits them best."""
    effort, random = sampler.plan.effort, sampler.random
    planes = offered_planes(phase, earlier, random)
    pairs = offered_tests(planes, effort.differences, random)
    samples = sampler.draw(planes, phase.stride, phase.at_borders)
    search, loss = Search(planes, pairs, samples.values, phase, effort, random), Loss(samples)
    bias = np.zeros(len(samples.scores), np.int32)
    del samples

    for remaining in range(phase.ferns, 0, -FERNS_PER_STAGE):
        search.start_stage()
        tests, tables = [], []
        for _ in range(min(remaining, FERNS_PER_STAGE)):
            fern, leaf = search.next_fern(loss)
            tests.append(fern)
            tables.append(
                loss.add(leaf, loss.newton_table(leaf, 2**phase.depth, phase.rate, phase.damping))
            )
        if counts is not None and remaining <= FERNS_PER_STAGE:
            bias = loss.best_bias(counts)
        loss.end_stage(bias)
        yield Stage(phase.stride, *_only_used(planes, np.array(tests)), np.array(tables), bias)


def _only_used(planes: Sequence[Plane], tests: Integers) -> tuple[tuple[Plane, ...], Integers]:
    used = np.setdiff1d(tests[..., :2], [NO_PLANE])
    renumbered = np.where(
        tests[..., :2] == NO_PLANE, NO_PLANE, np.searchsorted(used, tests[..., :2])
    )
    return tuple(planes[index] for index in used), np.dstack([renumbered, tests[..., 2]]).astype(
        np.int32
    )


def update(sampler: Sampler, stages: Sequence[Stage], progress: Progress) -> list[Stage]:
    """Keeps every test, and moves every table one damped Newton step towards the new photos."""
    updated: list[Stage] = []
    runs = runs_of(stages)
    for run in progress.over(runs, len(runs), "updating tables"):
        phase, samples = run.stages, sampler.draw(run.planes, run.stride)
        found = np.empty((len(run.tests), len(samples.truth)), np.uint16)
        for tests, leaf in zip(run.tests, found, strict=True):
            fern_leaves(samples.values, tests, 0, leaf)
        leaves = np.split(found, run.ends[:-1])

        # Steps are taken against the whole phase's scores, so that what is right already stays.
        loss = Loss(samples)
        for stage, stage_leaves in zip(phase, leaves, strict=True):
            for leaf, table in zip(stage_leaves, stage.tables, strict=True):
                loss.add(leaf, table)
            loss.end_stage(stage.bias)
        loss.hold_what_is_right()
        for stage, stage_leaves in zip(phase, leaves, strict=True):
            tables = stage.tables.copy()
            for leaf, table in zip(stage_leaves, tables, strict=True):
                step = loss.newton_table(leaf, len(table), _UPDATE_RATE, _UPDATE_DAMPING)
                table += loss.add(leaf, (table + step).clip(-MAX_VOTE, MAX_VOTE) - table)
            updated.append(replace(stage, tables=tables))
        sampler.advance(Run.of(updated[-len(phase) :]))
    return updated
