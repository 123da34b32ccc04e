"""Lowers the keypoints' positions, directions and patches, as one list over all levels."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from fernc.compiler import ir
from fernc.compiler.ir import Value
from fernc.compiler.lowering.corners import Level, lower_levels
from fernc.compiler.lowering.lists import ListGrid
from fernc.compiler.program import Program
from fernc.compiler.sources import Field
from fernc.model.corners import (
    CENTROID_TAPS,
    CENTROID_WEIGHTS,
    GRIDS,
    MAX_SIDE,
    PATCH_POINTS,
    SLOTS,
    UNIT,
)

EACH_SLOT = ListGrid(SLOTS, 1, 64)
PATCHES = ListGrid(SLOTS, len(PATCH_POINTS) // 4, 1024)

_FIRST_SLOTS = list(itertools.accumulate((columns * rows for columns, rows in GRIDS), initial=0))


@dataclass(frozen=True)
class Patches:
    """For each slot: x and y in sixteenths (0 if it is empty), cosine and sine, and samples."""

    positions: Field
    directions: Field
    samples: Field


def lower_patches(program: Program) -> Patches:
    levels = lower_levels(program)
    spots = _spots(program, levels)
    positions, directions = _positions(program, levels, spots), _directions(program, levels, spots)
    return Patches(positions, directions, _samples(program, levels, positions, directions))


def level_of(slot: Value) -> Value:
    passed = (ir.positive(slot - (first - 1)) for first in _FIRST_SLOTS[1:-1])
    return reduce(Value.__add__, passed).named("level")


def _from_own_level(level: Value, fields: Iterable[Field], cell: Value, name: str) -> Value:
    return ir.choose(level, (ir.gather(field, cell) for field in fields), name)


def _of_slot(field: Field, slot: Value, name: str) -> Value:
    return ir.gather(field, EACH_SLOT.start(slot, name)).named(name)


def _spots(program: Program, levels: list[Level]) -> Field:
    slot, _ = EACH_SLOT.here()

    def spot(number: int) -> Value:
        index, columns = (
            (slot - _FIRST_SLOTS[number]).named("index", f"Level {number}."),
            GRIDS[number][0],
        )
        cell = ir.join(index % columns, index // columns).named("at")
        return ir.gather(levels[number].spots, cell)

    output = ir.choose(level_of(slot), map(spot, range(len(levels))), "spot")
    return program.define("spots", "all levels' keypoints in one list", output, EACH_SLOT.grid)


def _positions(program: Program, levels: list[Level], spots: Field) -> Field:
    slot, _ = EACH_SLOT.here()
    spot = ir.minimum(_of_slot(spots, slot, "spot"), MAX_SIDE - 2).named("spot")
    level, scores = level_of(slot), [each.scores for each in levels]

    def score(dx: int, dy: int) -> Value:
        cell = (spot + ir.constant(dx, dy)).named(
            "neighbour", f"The score at {dx}, {dy}, from the keypoint's own level."
        )
        return _from_own_level(level, scores, cell, f"score{dx + 1}{dy + 1}")

    centre = score(0, 0)
    rise = (centre - ir.join(score(-1, 0), score(0, -1))).named("rise")
    bend = ir.maximum(rise + centre - ir.join(score(1, 0), score(0, 1)), 1).named("bend")
    summit = ir.clamp((16 * rise + bend // 2) // bend, 0, 16).named(
        "summit", "Where a parabola through the scores peaks."
    )
    output = ir.maximum(ir.select(ir.positive(spot), 16 * spot + summit - 8, 0), 0)
    purpose = "each keypoint's x and y, in sixteenths"
    return program.define("positions", purpose, output.named("position"), EACH_SLOT.grid)


def _directions(program: Program, levels: list[Level], spots: Field) -> Field:
    slot, _ = EACH_SLOT.here()
    spot, level = _of_slot(spots, slot, "spot"), level_of(slot)
    planes = [each.plane for each in levels]

    moment = ir.constant(0, 0)
    for tap, weight in zip(CENTROID_TAPS.tolist(), CENTROID_WEIGHTS.tolist(), strict=True):
        at = (spot + ir.constant(*tap)).named("at", "Across the keypoint at {}, {}.".format(*tap))
        ahead = _from_own_level(level, planes, at, "ahead")
        behind = _from_own_level(level, planes, (spot - ir.constant(*tap)).named("at"), "behind")
        moment = (moment + (ahead - behind) * ir.constant(*weight)).named("moment")

    sizes = abs(moment).named("sizes", "The moment, scaled to a length of about 64.")
    big, small = ir.maximum(*sizes.lanes()).named("big"), ir.minimum(*sizes.lanes()).named("small")
    length = ir.maximum(big + 5 * small // 32, (27 * big + 18 * small) // 32).named("size")
    shrink = (1 + length // 8192).named("shrink")
    shares = UNIT * ir.minimum(sizes // shrink, 8191) // ir.maximum(length // shrink, 1)
    shares = ir.minimum(shares, UNIT).named("shares")
    signed = ir.select(ir.positive(moment), shares, 0 - shares).named("direction")
    direction = ir.select(ir.positive(big), signed, ir.constant(UNIT, 0)).named("direction")
    purpose = "each keypoint's cosine and sine, out of 64"
    return program.define("directions", purpose, direction, EACH_SLOT.grid)


def _samples(program: Program, levels: list[Level], positions: Field, directions: Field) -> Field:
    slot, part = PATCHES.here()
    level, planes = level_of(slot), [each.plane for each in levels]
    origin = (16 * _of_slot(positions, slot, "position") + 128).named("origin")
    cos, sin = _of_slot(directions, slot, "direction").named_lanes("cosine", "sine")
    across, down = (
        ir.lookup(program.table(axis.reshape(-1, 4).astype(np.int8), "patch"), part).named(name)
        for axis, name in zip(PATCH_POINTS.T, ("across", "down"), strict=True)
    )
    columns = ((origin.pick(0) + cos * across - sin * down) // 256).named("columns")
    rows = ((origin.pick(1) + sin * across + cos * down) // 256).named("rows")

    def sample(index: int) -> Value:
        cell = ir.join(columns.pick(index), rows.pick(index)).named(
            "at", f"Sample {index}, from the keypoint's own level."
        )
        return _from_own_level(level, planes, cell, f"sample{index}")

    output, purpose = ir.join(*map(sample, range(4))), "each keypoint's 64 samples, four a cell"
    return program.define("patches", purpose, output, PATCHES.grid)
