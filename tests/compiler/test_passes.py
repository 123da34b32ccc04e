"""After every pass of the driver, each output is the reference's and each value is in its range."""

import ast
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import fernc.compiler
from fernc.compiler import ir
from fernc.compiler.driver import PASSES, lower, schedule
from fernc.compiler.profiles import MOBILE
from fernc.compiler.schedule.cutting import cut_steps
from fernc.compiler.schedule.plan import Plan
from fernc.cpu.models import quantise
from fernc.model.decision import least_confidence
from fernc.reference import models as reference
from fernc.reference.matte import matte
from fernc.reference.smoothing import smoothed_results
from tests.compiler.interpreting import outputs_of
from tests.models import SMALL_MODELS, hard_images, random_stages
from tests.routes import ROUTES, route_model

WEIGHT = 200
MODELS = SMALL_MODELS | {
    "two boosted classes": lambda: random_stages(strides=(16, 4, 8)),
    "38 boosted classes": lambda: random_stages(classes=38, strides=(4, 8), ferns=1),
    "38 classes by pixel": lambda: random_stages(classes=38, strides=(1,), ferns=1),
}
CASES = [*MODELS, "wide votes", "pairs", "stored leaves", "64 classes", "ragged chain"]
# The matte's steps depend on little but the working size and the calibration.
WITH_MATTE = "paper", "boosted", "working size"


def case(name):
    """An integer model, its classes and a profile."""
    if name in MODELS:
        model = MODELS[name]()
        return quantise(model)[0], model.classes, MOBILE
    model = route_model(name)
    return model, [f"class {index}" for index in range(len(model.bias))], ROUTES[name][2]


def expected_outputs(model, classes, program, frames, chosen):
    results = [reference.evaluate(model, frame) for frame in frames]
    if "smoothing" in program.parameters:
        results = smoothed_results(results, WEIGHT, least_confidence(model))
    for frame, result in zip(frames, results, strict=True):
        outputs = {"result": result, "overlay": reference.overlay(model, frame, result, classes)}
        if chosen:
            outputs["matte"] = matte(model, frame, result, chosen - 1)
        further = set(program.outputs.values()) - {"frame", "overlay"}
        yield outputs | {name: reference.routine_output(model, name, frame) for name in further}


@cache
def check_every_pass(name):
    """Returns where `within` made a claim that was then checked."""
    (model, classes, profile), claims, within = case(name), defaultdict(set), ir.within

    def noted_within(value, *known):
        caller, claim = sys._getframe(1), within(value, *known)
        if claim is not value:
            claims[Path(caller.f_code.co_filename), caller.f_lineno].add(claim)
        return claim

    frames, seen, steps = list(hard_images(37, 26))[1:], set(), None
    parameters = {"smoothing": WEIGHT, "matte": 2 * (name in WITH_MATTE)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ir, "within", noted_within)
        plan = Plan(lower(model, classes), profile)
        expected = list(expected_outputs(model, classes, plan.program, frames, parameters["matte"]))
        for run in PASSES:
            run(plan)
            if plan.steps == steps:
                continue
            # The lowering's own claims meet every image, and later passes need only a short run.
            count = len(frames) if steps is None else 2 if plan.program.persistent else 1
            steps, image = list(plan.steps), plan.program.image
            found = outputs_of(steps, image, frames[:count], parameters, seen)
            for fields, outputs in zip(found, expected[:count], strict=True):
                for output, wanted in outputs.items():
                    np.testing.assert_array_equal(fields[output], wanted, run.__name__)
    return {place for place, values in claims.items() if values & seen}


@pytest.mark.parametrize("name", CASES)
def test_every_pass_keeps_every_output_and_every_range(name):
    check_every_pass(name)


def test_those_models_check_every_claim_of_a_range():
    calls = {
        (path, node.lineno)
        for path in Path(fernc.compiler.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("within")
    }
    assert len(calls) > 10
    assert calls == set().union(*map(check_every_pass, CASES))


@pytest.mark.parametrize("name", ["64 classes", "38 classes by pixel"])
def test_the_best_of_many_classes_is_cut_to_the_texture_units(name):
    model, classes, profile = case(name)
    plan = Plan(lower(model, classes), profile)
    for run in PASSES[: PASSES.index(cut_steps)]:
        run(plan)
    assert max(len(plan.units(step.reads)) for step in plan.steps) > profile.texture_units
    plan = schedule(lower(model, classes), profile)
    assert any(step.name.startswith("result_so_far") for step in plan.steps)
    assert max(len(plan.textures_of(step)) for step in plan.steps) <= profile.texture_units
