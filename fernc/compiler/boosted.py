"""Lowers boosted ferns: a pass for each run of stages and each four of their scores."""

import itertools
from collections.abc import Iterable, Iterator

import numpy as np

from fernc.compiler import ir
from fernc.compiler.decision import lower_result
from fernc.compiler.ferns import Fern, Term, Test, describe
from fernc.compiler.ir import Surface, Tap, Value
from fernc.compiler.leaves import compute_leaves
from fernc.compiler.planes import Sources
from fernc.compiler.program import Program
from fernc.compiler.votes import add_votes
from fernc.model.boosted import EVEN_SCORE, NO_PLANE, VOTES_PER_SCORE, Stage, Stages
from fernc.model.planes import Plane, scores_of


def lower(program: Program, model: Stages) -> Surface:
    sources = Sources(program)
    tested = {plane.source.stage for stage in model.stages for plane in stage.planes}
    # The ferns whose votes no pass has written yet, and the scores that they lead to.
    unwritten: list[Fern] = []
    scores: list[Value] = []

    def write(number: int) -> None:
        source = scores_of(number, model.stages[number].stride)
        sources.add_scores(source, f"the scores after {describe(unwritten)}", scores)
        unwritten.clear()

    numbers = itertools.count()
    for number, stage in enumerate(model.stages):
        if number and (number - 1 in tested or model.stages[number - 1].stride != stage.stride):
            write(number - 1)
        tests = zip(_tests(sources, stage), stage.tables, strict=True)
        ferns = [Fern(next(numbers), *parts) for parts in tests]

        # A stage joins the pass before it if that has room.
        joined = _stage_scores(program, ferns, stage, iter(scores)) if unwritten else []
        if unwritten and not _fit_one_pass(program, [*unwritten, *ferns], joined):
            write(number - 1)
        if not unwritten:
            starts = sources.here(scores_of(number - 1, stage.stride)) if number else None
            joined = _stage_scores(program, ferns, stage, starts)
        scores = joined
        unwritten += ferns

    last = scores_of(len(model.stages) - 1, model.stages[-1].stride)
    if last.stride == 1 and len(scores) == 1:
        groups: Iterable[Value] = [model.pixel_weight * scores[0]]
    else:
        write(len(model.stages) - 1)
        groups = sources.interpolated(last, last.stride)
    result = _result(program, model, groups)
    sources.put_features_first()
    return result


def _fit_one_pass(program: Program, ferns: list[Fern], outputs: list[Value]) -> bool:
    units = max(len(ir.textures([output])) for output in outputs)
    steps = sum(len(fern.tests) + 1 for fern in ferns)
    profile = program.profile
    return (
        units <= profile.texture_units
        and len(ferns) <= profile.ferns_per_pass
        and steps <= profile.steps_per_pass
    )


def _tests(sources: Sources, stage: Stage) -> list[tuple[Test, ...]]:
    def term(plane: Plane, sign: int) -> Term:
        surface = sources[plane.source][plane.channel // 4]
        # A tap counts from the first finer cell of a block, and a plane from its centre.
        centre = stage.stride // 2 // plane.stride
        weights = [0] * len(surface.channels)
        weights[plane.channel % 4] = sign
        return Term(Tap(surface, plane.dx + centre, plane.dy + centre), tuple(weights))

    def test(first: int, second: int, threshold: int) -> Test:
        subtracted = [] if second == NO_PLANE else [term(stage.planes[second], -1)]
        return Test((term(stage.planes[first], 1), *subtracted), threshold)

    return [tuple(test(*parts) for parts in fern) for fern in stage.tests.tolist()]


def _stage_scores(
    program: Program, ferns: list[Fern], stage: Stage, starts: Iterator[Value] | None
) -> list[Value]:
    groups = []
    for first in range(0, len(stage.bias), 4):
        tables = stage.tables[..., first : first + 4].astype(np.int16)
        floors = tables.min(axis=1, keepdims=True)
        lifted = [Fern(f.number, f.tests, t) for f, t in zip(ferns, tables - floors, strict=True)]
        bias = stage.bias[first : first + 4] + floors.sum(axis=(0, 1)) + VOTES_PER_SCORE // 2

        program.atlas.keep_together(len(ferns))
        leaves = compute_leaves(lifted, program.profile)
        votes = ir.join(*add_votes(program, lifted, leaves, bias=bias.tolist()))
        start = ir.constant(EVEN_SCORE) if starts is None else next(starts)
        groups.append(ir.clamp(start + votes // VOTES_PER_SCORE, 0, 255).named("scores"))
    return groups


def _result(program: Program, model: Stages, groups: Iterable[Value]) -> Surface:
    def scores() -> Iterator[Value]:
        if len(model.stages[-1].bias) == 1:
            yield ir.constant(model.lone_rival)
        for group in groups:
            yield from group.lanes()

    return lower_result(program, scores(), model.decision)
