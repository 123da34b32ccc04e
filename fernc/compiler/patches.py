"""Lowers the keypoints' positions, directions and patches, as one list over all levels."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from fernc.compiler import ir
from fernc.compiler.corners import Level, lower_levels
from fernc.compiler.ir import Surface, Value
from fernc.compiler.lists import ListGrid, Pacer, high_and_low, word, words
from fernc.compiler.program import Program
from fernc.model.corners import (
    CENTROID_TAPS,
    CENTROID_WEIGHTS,
    GRIDS,
    MAX_CORNER,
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
    """For each slot: x and y in sixteenths (0 if it is empty), cosine and sine plus 64, samples."""

    positions: Surface
    directions: Surface
    samples: Surface


def lower_patches(program: Program) -> Patches:
    levels = lower_levels(program)
    spots = _spots(program, levels)
    positions, directions = _positions(program, levels, spots), _directions(program, levels, spots)
    return Patches(positions, directions, _samples(program, levels, positions, directions))


def level_of(slot: Value) -> Value:
    return reduce(Value.__add__, (ir.positive(slot - (first - 1)) for first in _FIRST_SLOTS[1:-1]))


def _from_own_level(slot: Value) -> Callable[[Callable[[int], Value]], Value]:
    """A shader cannot choose a sampler, so it reads every level and keeps its slot's."""
    bounds = itertools.pairwise(_FIRST_SLOTS)
    own = ir.join(
        *(ir.positive(slot - (first - 1)) * ir.positive(stop - slot) for first, stop in bounds)
    ).named("own_level")

    def chosen(read: Callable[[int], Value]) -> Value:
        values = [read(number) for number in range(len(GRIDS))]
        total = reduce(Value.__add__, (own.pick(n) * value for n, value in enumerate(values)))
        return ir.within(total, ir.Range(0, max(value.range.high for value in values)))

    return chosen


def _pair(source: Surface, slot: Value, name: str) -> Value:
    texel = ir.gather(source, EACH_SLOT.start(slot, name)).named(f"{name}_bytes")
    return words(texel).named(name)


def _spots(program: Program, levels: list[Level]) -> Surface:
    slot, _ = EACH_SLOT.here()

    def spot(number: int) -> Value:
        index, columns = slot - _FIRST_SLOTS[number], GRIDS[number][0]
        return ir.gather(levels[number].spots, ir.join(index % columns, index // columns))

    return program.draw(
        "spots", "all levels' keypoints in one list", _from_own_level(slot)(spot), EACH_SLOT.grid
    )


def _positions(program: Program, levels: list[Level], spots: Surface) -> Surface:
    slot, _ = EACH_SLOT.here()
    spot, own = ir.minimum(_pair(spots, slot, "spot"), MAX_SIDE - 2), _from_own_level(slot)

    def score(dx: int, dy: int) -> Value:
        cell = (spot + ir.constant(dx, dy)).named("neighbour")
        found = own(lambda number: word(ir.gather(levels[number].scores, cell)))
        return ir.within(found, ir.Range(0, MAX_CORNER)).named(f"score{dx + 1}{dy + 1}")

    centre = score(0, 0)
    rise = (centre - ir.join(score(-1, 0), score(0, -1))).named("rise")
    bend = ir.maximum(rise + centre - ir.join(score(1, 0), score(0, 1)), 1).named("bend")
    summit = ir.clamp((16 * rise + bend // 2) // bend, 0, 16)
    x, y = ir.maximum(ir.positive(spot) * (16 * spot + summit - 8), 0).named("position").lanes()
    output = ir.join(*high_and_low(x), *high_and_low(y))
    return program.draw(
        "positions", "each keypoint's x and y, in sixteenths", output, EACH_SLOT.grid
    )


def _directions(program: Program, levels: list[Level], spots: Surface) -> Surface:
    slot, _ = EACH_SLOT.here()
    spot, own, pacer = _pair(spots, slot, "spot"), _from_own_level(slot), Pacer(program)

    def pixel(cell: Value) -> Value:
        return own(lambda number: pacer.gather(levels[number].plane, cell))

    moment = ir.constant(0, 0)
    for tap, weight in zip(CENTROID_TAPS.tolist(), CENTROID_WEIGHTS.tolist(), strict=True):
        ahead = pixel((spot + ir.constant(*tap)).named("at")).named("ahead")
        behind = pixel((spot - ir.constant(*tap)).named("at")).named("behind")
        moment = (moment + (ahead - behind) * ir.constant(*weight)).named("moment")
        pacer.after(moment)

    sizes = abs(moment).named("sizes")
    big, small = ir.maximum(*sizes.lanes()).named("big"), ir.minimum(*sizes.lanes()).named("small")
    length = ir.maximum(big + 5 * small // 32, (27 * big + 18 * small) // 32).named("size")
    shrink = (1 + length // 8192).named("shrink")
    shares = UNIT * ir.minimum(sizes // shrink, 8191) // ir.maximum(length // shrink, 1)
    signed = ir.minimum(shares, UNIT) * (2 * ir.positive(moment) - 1)
    direction = signed + ir.constant(UNIT, 0) * (1 - ir.positive(big))
    purpose = "each keypoint's cosine and sine, out of 64 and plus 64"
    return program.draw("directions", purpose, ir.minimum(direction, UNIT) + UNIT, EACH_SLOT.grid)


def _samples(
    program: Program, levels: list[Level], positions: Surface, directions: Surface
) -> Surface:
    slot, part = PATCHES.here()
    own = _from_own_level(slot)
    origin = (16 * _pair(positions, slot, "position") + 128).named("origin")
    cos, sin = (
        (ir.gather(directions, EACH_SLOT.start(slot, "direction")) - UNIT)
        .named("direction")
        .lanes()
    )
    tables = (
        program.atlas.place(np.reshape(axis, (-1, 4)) + 128, "patch") for axis in PATCH_POINTS.T
    )
    across, down = (
        (table.read(part) - 128).named(name)
        for table, name in zip(tables, ("across", "down"), strict=True)
    )
    columns = ((origin.pick(0) + cos * across - sin * down) // 256).named("columns")
    rows = ((origin.pick(1) + sin * across + cos * down) // 256).named("rows")

    def sample(index: int) -> Value:
        cell = ir.join(columns.pick(index), rows.pick(index)).named("at")
        return own(lambda number: ir.gather(levels[number].plane, cell)).named(f"sample{index}")

    output = ir.join(*map(sample, range(4)))
    return program.draw("patches", "each keypoint's 64 samples, four a cell", output, PATCHES.grid)
