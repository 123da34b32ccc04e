"""Lowers the keypoints' positions, directions and patches, as one list over all levels."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from fernc.compiler import ir, ranges
from fernc.compiler.ir import Value
from fernc.compiler.lowering.corners import (
    Search,
    best_in_cell,
    lower_searches,
    scores_from,
)
from fernc.compiler.lowering.lists import Listed, ListGrid, onward
from fernc.compiler.lowering.pyramid import Pixel
from fernc.compiler.program import Program
from fernc.compiler.ranges import Range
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
    """For each slot: its pixel (0 if it is empty), its summits and direction, and its samples."""

    spots: Field
    poses: Field
    samples: Field

    def keypoint(self, slot: Value) -> tuple[Value, Value, Value]:
        """Whether the slot has a keypoint, its position in sixteenths, and its direction."""
        position, direction = _placed(self.spots, self.poses, slot)
        found = ir.positive(position.pick(0) - 8) * ir.positive(SLOTS - slot)
        return found.named("found"), position, direction


def lower_patches(program: Program, may_reduce: bool) -> Patches:
    lists = _Lists(program, lower_searches(program, may_reduce))
    spots = lists.define("spots", "all levels' keypoints in one list", EACH_SLOT, _spot)

    def pose(slot: Value, part: Value, plane: Field) -> Value:
        spot = ir.gather(spots, EACH_SLOT.start(slot, "slot")).named("spot")
        return ir.join(_summits(spot, plane), _direction(Pixel(spot), plane) + UNIT)

    purpose = "each keypoint's place within its pixel, and its cosine and sine + 64"
    poses = lists.sample("poses", purpose, EACH_SLOT, pose)
    points = [
        program.table(axis.reshape(-1, 4).astype(np.int8), "patch") for axis in PATCH_POINTS.T
    ]

    def samples(slot: Value, part: Value, plane: Field) -> Value:
        position, direction = _placed(spots, poses, slot)
        origin = (16 * position + 128).named("origin")
        cos, sin = direction.named_lanes("cosine", "sine")
        across = ir.lookup(points[0], part).named("across")
        down = ir.lookup(points[1], part).named("down")
        columns = ((origin.pick(0) + cos * across - sin * down) // 256).named("columns")
        rows = ((origin.pick(1) + sin * across + cos * down) // 256).named("rows")

        def sample(i: int) -> Value:
            pixel = ir.join(columns.pick(i), rows.pick(i)).named("pixel", f"Sample {i}.")
            return Pixel(pixel).read(plane).named(f"sample{i}")

        return ir.join(*map(sample, range(4)))

    purpose = "each keypoint's 64 samples, four a cell"
    return Patches(spots, poses, lists.sample("patches", purpose, PATCHES, samples))


def level_of(slot: Value) -> Value:
    passed = (ir.positive(slot - (first - 1)) for first in _FIRST_SLOTS[1:-1])
    return reduce(Value.__add__, passed).named("level")


@dataclass(frozen=True)
class _Lists:
    """Makes lists, each of which has a draw for every search. The frame's size chooses one."""

    program: Program
    searches: Sequence[Search]

    def define(
        self, name: str, purpose: str, layout: ListGrid, output_of: Callable[[Search], Value]
    ) -> Field:
        outputs = [output_of(search) for search in self.searches]
        spans = map(ranges.of_either, outputs[0].ranges, outputs[-1].ranges)
        field = Field(name, layout.grid, tuple(spans))
        for search, output in zip(self.searches, outputs, strict=True):
            self.program.fill(field, name + search.suffix, purpose, output, search.when)
        return field

    def sample(
        self,
        name: str,
        purpose: str,
        layout: ListGrid,
        compute: Callable[[Value, Value, Field], Value],
    ) -> Field:
        """Each draw reads one level, and appends the list that the draw before made for the rest.

        A single draw would have to read all four levels for every keypoint.
        """

        def from_level(number: int, own: ListGrid, coarser: Listed | None, search: Search) -> Value:
            item, part = own.here()
            slot = (item + _FIRST_SLOTS[number]).named("slot")
            value = compute(slot, part, search.levels[number].plane)
            if coarser is None:
                return value
            rest = (slot - _FIRST_SLOTS[number + 1]).named("rest", "Later slots are copied.")
            cell = onward(coarser[1].start(ir.maximum(rest, 0).named("place"), "rest"), part)
            return ir.select(ir.positive(rest + 1), ir.gather(coarser[0], cell), value)

        def listed(number: int) -> Listed:
            coarser = listed(number + 1) if number + 1 < len(GRIDS) else None
            own = replace(layout, count=SLOTS - _FIRST_SLOTS[number])
            output_of = partial(from_level, number, own, coarser)
            return self.define(
                f"{name}{number}", f"{purpose}, from level {number} up", own, output_of
            ), own

        return listed(0)[0]


def _placed(spots: Field, poses: Field, slot: Value) -> tuple[Value, Value]:
    """A slot's position and direction. An empty slot's position is at most 8."""
    cell = EACH_SLOT.start(slot, "slot")
    spot = ir.minimum(ir.gather(spots, cell), MAX_SIDE - 2).named("spot")
    pose = ir.gather(poses, cell).named("pose")
    position = ir.maximum(16 * spot + pose.pick(0, 1) - 8, 0).named("position")
    return position, (pose.pick(2, 3) - UNIT).named("direction")


def _spot(search: Search) -> Value:
    slot, _ = EACH_SLOT.here()

    def on_level(number: int) -> Value:
        columns, rows = GRIDS[number]
        index = ir.clamp(slot - _FIRST_SLOTS[number], 0, columns * rows - 1)
        index = index.named("index", f"Level {number}.")
        column, row = (index % columns).named("column"), (index // columns).named("row")
        return best_in_cell(search.levels[number], column, row)

    return ir.choose(level_of(slot), map(on_level, range(len(GRIDS))), "spot")


def _summits(spot: Value, plane: Field) -> Value:
    """Working the scores around a keypoint out again is cheaper than storing every pixel's."""
    first = (spot // 2).named("first", "These 2x2 cells hold the keypoint and its neighbours.")
    is_odd = ir.within(spot - 2 * first, Range(0, 1)).named("is_odd")
    score_at = scores_from(lambda x, y: ir.gather(plane, first + ir.constant(x, y)).named("quad"))

    def line(axis: int) -> Value:
        """The scores before the keypoint, at it, and after it."""
        at = [[score_at(*(i, j)[:: 1 - 2 * axis]) for i in range(-1, 3)] for j in range(2)]
        four = ir.select(is_odd.pick(1 - axis), ir.join(*at[1]), ir.join(*at[0])).named("four")
        return ir.select(is_odd.pick(axis), four.pick(1, 2, 3), four.pick(0, 1, 2))

    across, down = line(0).named("across"), line(1).named("down")
    before, centre, after = (ir.join(across.pick(i), down.pick(i)) for i in range(3))
    rise = (centre - before).named("rise", "Where a parabola through the scores peaks.")
    bend = ir.maximum(rise + centre - after, 1).named("bend")
    return ir.clamp((16 * rise + bend // 2) // bend, 0, 16).named("summits")


def _direction(spot: Pixel, plane: Field) -> Value:
    moment = ir.constant(0, 0)
    for (dx, dy), weight in zip(CENTROID_TAPS.tolist(), CENTROID_WEIGHTS.tolist(), strict=True):
        step = spot.read(plane, dx, dy).named("ahead") - spot.read(plane, -dx, -dy).named("behind")
        note = f"The difference across the keypoint at {dx}, {dy}."
        moment = (moment + step * ir.constant(*weight)).named("moment", note)

    sizes = abs(moment).named("sizes", "The moment, scaled to a length of about 64.")
    big, small = ir.maximum(*sizes.lanes()).named("big"), ir.minimum(*sizes.lanes()).named("small")
    length = ir.maximum(big + 5 * small // 32, (27 * big + 18 * small) // 32).named("size")
    shrink = (1 + length // 8192).named("shrink")
    shares = UNIT * ir.minimum(sizes // shrink, 8191) // ir.maximum(length // shrink, 1)
    shares = ir.minimum(shares, UNIT).named("shares")
    signed = ir.select(ir.positive(moment), shares, 0 - shares).named("direction")
    return ir.select(ir.positive(big), signed, ir.constant(UNIT, 0)).named("direction")
