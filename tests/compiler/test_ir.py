"""Random IR stays inside its ranges, and its shader computes what the interpreter does."""

import operator
import random
from contextlib import closing

import msgspec
import numpy as np
import pytest
from fernc.compiler.decision import lower_overlay

from fernc.bundles.folder import write_bundle
from fernc.compiler import ir
from fernc.compiler.emit import emit
from fernc.compiler.interpret import evaluate, interpret
from fernc.compiler.profiles import MOBILE
from fernc.compiler.program import Program
from fernc_runtime.bundle import Bundle
from fernc_runtime.manifest import Grid
from fernc_runtime.player import Player
from tests.models import noise

OPERATIONS = [
    operator.add,
    operator.sub,
    operator.mul,
    ir.minimum,
    ir.maximum,
    lambda a, b: a // (abs(b) + 1),
    lambda a, _: a // 7,
    lambda a, _: a % 37,
    lambda a, b: ir.positive(a - b),
    lambda a, _: -3 - a,
    lambda a, b: ir.dot(ir.join(a, b, 2), ir.constant(3, -5, 1)),
]


def random_program(seed):
    chance = random.Random(seed)
    program = Program(MOBILE)
    source = program.image
    for name, stride in (("coarse", (4, 2)), ("finer", (2, 2)), ("result", (1, 1))):
        taps = [ir.Tap(source, chance.randint(-3, 3), chance.randint(-3, 3)) for _ in range(3)]
        pool = [lane for tap in taps for lane in ir.fetch(tap).named("texel").lanes()]
        pool += ir.phase(4).lanes()
        for _ in range(30):
            try:
                value = chance.choice(OPERATIONS)(chance.choice(pool), chance.choice(pool))
            except OverflowError:
                continue
            if value.bits <= 20:
                pool.append(value.named(chance.choice("abc")) if chance.random() < 0.7 else value)
        output = ir.join(pool[-1] % 2, *(value % 256 for value in pool[-4:-1]))
        source = program.draw(name, "random values", output, Grid(stride))
    lower_overlay(program, source, ["no", "yes"])
    return program


@pytest.mark.parametrize("seed", range(30))
def test_values_stay_inside_their_ranges(seed):
    program, image = random_program(seed), noise(40, 30, seed) // 85 * 85
    surfaces = {program.image: image} | {s.target: c for s, c in interpret(program, image)}
    for shader in program.passes:
        for value, lanes in evaluate(shader, surfaces, shader.target.grid.size((40, 30))):
            for span, lane in zip(value.ranges, lanes, strict=True):
                assert span.low <= lane.min() <= lane.max() <= span.high, value.op


@pytest.mark.parametrize("seed", range(10))
def test_shaders_compute_what_the_interpreter_does(tmp_path, bundle, seed):
    program, image = random_program(seed), noise(41, 29, seed)
    manifest = Bundle.open(bundle).manifest
    emitted = emit(program, manifest.model)
    write_bundle(tmp_path / "random", emitted.files)
    parts = {key: getattr(emitted, key) for key in ("textures", "tables", "routines")}
    played = Bundle(tmp_path / "random", msgspec.structs.replace(manifest, **parts), trusting=True)
    draws = [draw for routine in emitted.routines.values() for draw in routine]
    with closing(Player(played)) as player:
        player.upload(image)
        for draw, (_, expected) in zip(draws, interpret(program, image), strict=True):
            player.draw(draw)
            np.testing.assert_array_equal(player.read(draw.target), expected, draw.name)


@pytest.mark.parametrize("divisor", [3, 7, 9, 255, 256, 367, 4095])
def test_the_printed_quotient_survives_a_reciprocal_that_is_an_ulp_off(divisor):
    largest = 2 ** (ir.FLOAT_BITS - ir.DIVISION_BITS) - 1
    multiples = np.arange(-(largest // divisor), largest // divisor + 1) * divisor
    values = np.concatenate([multiples, multiples - 1]).clip(-largest, largest)
    exact = np.float32(1) / np.float32(divisor)
    for reciprocal in (
        np.nextafter(exact, np.float32(0)),
        exact,
        np.nextafter(exact, np.float32(1)),
    ):
        found = np.floor(values.astype(np.float32) * reciprocal + np.float32(0.5) * reciprocal)
        np.testing.assert_array_equal(found, values // divisor)


def test_a_value_too_large_for_a_float_is_refused():
    byte = ir.fetch(ir.Tap(Program(MOBILE).image)).pick(0)
    with pytest.raises(OverflowError, match="not exact"):
        byte * byte * byte * 2


def test_a_lookup_that_can_leave_its_row_is_refused():
    program = Program(MOBILE)
    with pytest.raises(IndexError, match="can leave atlas"):
        program.atlas.place(np.ones((16, 1))).read(ir.fetch(ir.Tap(program.image)).pick(0))
