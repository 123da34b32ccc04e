"""Turns each tally of ferns' votes into steps.

There are three routes, and the one with the fewest fetches is taken:

direct   Each step tests some ferns and adds their votes to the running totals.
pairs    One step tests every fern for two neighbouring cells, which share most of their taps.
leaves   The first steps store leaves, and later ones look up votes. It wins when the totals fill
         many texels, or when ferns are shifts of one another and can share one stored leaf.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fernc.compiler import ir
from fernc.compiler.ferns import Apron, Fern, Shift, Test, describe
from fernc.compiler.ir import Value
from fernc.compiler.profiles import TEXTURE_UNITS, Profile
from fernc.compiler.program import Step, Tally
from fernc.compiler.schedule.leaves import compute_leaves
from fernc.compiler.schedule.plan import Plan
from fernc.compiler.schedule.tap_order import partition
from fernc.compiler.schedule.texels import texel_count
from fernc.compiler.schedule.votes import add_votes
from fernc.compiler.sources import Field
from fernc_runtime.manifest import FULL_FRAME, Grid, Side

# The other units are for the totals so far, and for the atlas.
_LEAF_TEXTURES = TEXTURE_UNITS - 3
# A further draw over the frame takes about as long as this many fetches.
_UNPAIRING_FETCHES = 10


class _Family(NamedTuple):
    """Ferns that make the same tests. `members[i]` is `members[0]` moved by `shifts[i]`."""

    members: tuple[Fern, ...]
    shifts: tuple[Shift, ...]


def route_votes(plan: Plan) -> None:
    program = plan.program
    # A route defines further steps, which must come just before the one that ends its tally.
    lowered, program.steps = program.steps, []
    for step in lowered:
        if isinstance(step, Tally):
            purpose = f"the bias plus the votes of {describe(step.ferns)}"
            output = _totals(plan, step)
            program.steps.append(Step(step.field.name, purpose, step.field, output))
        else:
            program.steps.append(step)
    plan.steps = [step for step in program.steps if isinstance(step, Step)]


def _totals(plan: Plan, tally: Tally) -> Value:
    """Each fern's least votes go to the bias. A fern that then has none costs nothing."""
    floors = [fern.votes.min(axis=0).astype(np.int32) for fern in tally.ferns]
    bias, grid = (tally.bias + np.sum(floors, axis=0)).tolist(), tally.field.grid
    lifted = (
        replace(f, votes=f.votes - floor) for f, floor in zip(tally.ferns, floors, strict=True)
    )
    if not (ferns := [fern for fern in lifted if fern.votes.any()]):
        return ir.constant(*bias)

    # A fern can be moved only where its taps count in the tally's own cells.
    is_movable = grid == FULL_FRAME and all(t.field.grid == grid for f in ferns for t in f.taps)
    texels, groups = texel_count(tally.field.ranges), _groups(plan.profile, ferns)
    direct_fetches = (texels if len(groups) > 1 else 1) * sum(map(_distinct_taps, groups))
    blocks = _leaf_blocks(
        _families(ferns) if is_movable else [_Family((f,), ((0, 0),)) for f in ferns]
    )
    leaf_fetches = sum(
        _distinct_taps([family.members[0] for family in block]) + texels * len(block[0].shifts)
        for block in blocks
    )
    if is_movable and texel_count(tally.field.ranges * 2) == 1 and _pairs_fit(plan.profile, ferns):
        pairs = [moved for fern in ferns for moved in (fern, fern.moved(1, 0))]
        if _distinct_taps(pairs) / 2 + _UNPAIRING_FETCHES < min(direct_fetches, leaf_fetches):
            return _in_pairs(plan, pairs) + ir.constant(*bias)
    if leaf_fetches < direct_fetches:
        return _through_leaves(plan, blocks, bias, grid)

    earlier = None
    for group in groups[:-1]:
        totals = add_votes(plan.program, group, compute_leaves(plan, group), None, earlier)
        earlier = _store_totals(plan, group, totals, grid)
    leaves = compute_leaves(plan, groups[-1])
    return add_votes(plan.program, groups[-1], leaves, bias, earlier)


def _store_totals(plan: Plan, ferns: Sequence[Fern], totals: Value, grid: Grid) -> Field:
    purpose = f"the totals so far, with the votes of {describe(ferns)}"
    return plan.program.define("totals", purpose, totals, grid)


def _groups(profile: Profile, ferns: list[Fern]) -> list[list[Fern]]:
    wide = 2 if max(fern.votes.max() for fern in ferns) > 255 else 1
    steps = len(ferns[0].tests) + -(-ferns[0].votes.shape[1] * wide // 4)
    size = min(profile.ferns_per_pass, profile.steps_per_pass // steps)
    groups = partition([fern.taps for fern in ferns], -(-len(ferns) // size))
    return [[ferns[index] for index in group] for group in groups]


def _distinct_taps(ferns: Sequence[Fern]) -> int:
    return len({tap for fern in ferns for tap in fern.taps})


def _pairs_fit(profile: Profile, ferns: list[Fern]) -> bool:
    """Twice the taps are alive at once, so only where the driver is left to manage registers."""
    steps = 2 * len(ferns) * (len(ferns[0].tests) + 1)
    return profile.registers is None and steps <= profile.steps_per_pass


def _in_pairs(plan: Plan, pairs: list[Fern]) -> Value:
    ferns, leaves = pairs[::2], list(compute_leaves(plan, pairs))
    left, right = (add_votes(plan.program, ferns, leaves[side::2]) for side in (0, 1))
    purpose = f"the votes of {describe(ferns)} for a cell and for the one to its right"
    halved = Grid(Side(stride=2), Side(stride=1))
    both = plan.program.define("pairs", purpose, ir.join(left, right), halved)
    is_right = (ir.position(FULL_FRAME).pick(0) % 2).named("is_right")
    return ir.join(
        *(
            ir.select(is_right, ir.fetch(both, lanes=[left.width + n]), ir.fetch(both, lanes=[n]))
            for n in range(left.width)
        )
    )


def _families(ferns: Sequence[Fern]) -> list[_Family]:
    """Those with the same shifts come together."""

    def anchor(fern: Fern) -> Shift:
        return int(fern.taps[0].dx), int(fern.taps[0].dy)

    twins: dict[tuple[Test, ...], list[Fern]] = defaultdict(list)
    for fern in ferns:
        twins[fern.moved(-anchor(fern)[0], -anchor(fern)[1]).tests].append(fern)
    families = defaultdict(list)
    for members in twins.values():
        members.sort(key=anchor)
        left, top = anchor(members[0])
        shifts = tuple((dx - left, dy - top) for dx, dy in map(anchor, members))
        families[shifts].append(_Family(tuple(members), shifts))
    return [family for alike in families.values() for family in alike]


def _leaf_blocks(families: Sequence[_Family]) -> list[list[_Family]]:
    """Families whose leaves share a texel. They have the same shifts, so one fetch serves all."""
    size = 4 if len(families[0].members[0].tests) <= 8 else 2
    blocks: list[list[_Family]] = []
    for family in families:
        if not blocks or len(blocks[-1]) == size or blocks[-1][0].shifts != family.shifts:
            blocks.append([])
        blocks[-1].append(family)
    return blocks


class _LeafRead(NamedTuple):
    """The ferns whose leaves one fetch brings."""

    ferns: list[Fern]
    stored: Field
    cell: Shift


def _through_leaves(plan: Plan, blocks: list[list[_Family]], bias: list[int], grid: Grid) -> Value:
    earlier = None
    for start in range(0, len(blocks), _LEAF_TEXTURES):
        # Leaves are stored just before they are used, so that their textures can serve again.
        chosen = blocks[start : start + _LEAF_TEXTURES]
        reads = [read for block in chosen for read in _store_leaves(plan, block, grid)]
        per_step = max(1, plan.profile.ferns_per_pass // len(chosen[0]))
        for first in range(0, len(reads), per_step):
            ferns, leaves = [], []
            for read in reads[first : first + per_step]:
                stored = ir.fetch(read.stored, *read.cell).named("leaves")
                ferns += read.ferns
                leaves += stored.lanes()
            totals = add_votes(plan.program, ferns, leaves, None if earlier else bias, earlier)
            earlier = _store_totals(plan, ferns, totals, grid)
    assert earlier is not None
    return ir.join(*(ir.fetch(earlier, lanes=[column]) for column in range(len(bias))))


def _store_leaves(plan: Plan, block: list[_Family], grid: Grid) -> list[_LeafRead]:
    apron = Apron.around(grid, block[0].shifts)
    shapes = [apron.place(family.members[0]) for family in block]
    leaves = ir.join(*compute_leaves(plan, shapes))
    stored = plan.program.define("leaves", f"the leaves of {describe(shapes)}", leaves, apron.grid)
    return [
        _LeafRead([family.members[index] for family in block], stored, apron.cell(shift))
        for index, shift in enumerate(block[0].shifts)
    ]
