"""Puts small fields of one grid into one texture, as its layers.

Changing the texture that is drawn to costs more than a small draw does, and a later step then needs
only one texture unit for them all.
"""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from fernc.compiler.ir import Op
from fernc.compiler.schedule.plan import Plan, Stack
from fernc.compiler.schedule.repeats import recipe_of
from fernc.compiler.schedule.texels import is_one_texel_of_bytes
from fernc.compiler.sources import Field, Source
from fernc_runtime.manifest import Grid


def stack_layers(plan: Plan) -> None:
    """A stack's steps are brought together, from the finest grid to the coarsest."""
    features = _features(plan)
    layers = _layers_in_order(plan, features)
    turns = {field: turn for turn, field in enumerate(chain(*layers.values()))}
    for grid, fields in layers.items():
        _stack(plan, f"planes_by{_stride(grid)}", fields)
    for fields in _parts_read_around(plan):
        _stack(plan, f"all_{fields[0].name}", fields)
    if features:
        first = next(turn for turn, step in enumerate(plan.steps) if step.field in features)
        plan.steps[first:] = sorted(
            plan.steps[first:], key=lambda step: turns.get(step.field, math.inf)
        )


def _stack(plan: Plan, name: str, fields: list[Field]) -> None:
    # A stack is never taller than the frame, so that it fits wherever the frame does.
    if 1 < len(fields) <= _stride(fields[0].grid):
        plan.stacks |= dict.fromkeys(fields, Stack(plan.program.unique(name), tuple(fields)))


def _parts_read_around(plan: Plan) -> Iterator[list[Field]]:
    """The parts of each whole, unless they are read only in place, and so may be fused away.

    Gathering from a stack is slower, so it is done only where the reader would have to be cut.
    """
    reads = [(step, read) for step in plan.steps for read in step.reads]
    gathered = {read.source for _, read in reads if read.op is not Op.FETCH}
    around = {read.source for step, read in reads if not step.reads_in_place(read)}
    for whole in plan.program.wholes:
        parts, most = [part for part in whole if part in around], _stride(whole[0].grid)
        if len(parts) > plan.profile.texture_units:
            yield from (parts[first : first + most] for first in range(0, len(parts), most))
        elif fetched := [part for part in parts if part not in gathered]:
            yield fetched


def _layers_in_order(plan: Plan, features: list[Field]) -> dict[Grid, list[Field]]:
    """Fields with one recipe lie together and in their sources' order, for one draw to fill."""
    steps = {step.field: step for step in plan.steps if step.field in features}
    recipes = {field: recipe_of(step) for field, step in steps.items()}
    sharing = Counter((field.grid, recipe) for field, recipe in recipes.items())
    is_shared = {field: sharing[field.grid, recipe] > 1 for field, recipe in recipes.items()}
    feeding = {steps[field].sources[0] for field in features if is_shared[field]}
    turns: dict[Source, int] = {}

    def order(field: Field) -> tuple[int, int]:
        return (
            (0, turns.get(steps[field].sources[0], 0))
            if is_shared[field]
            else (1, field not in feeding)
        )

    layers = {}
    for grid in sorted(dict.fromkeys(field.grid for field in features), key=_stride):
        layers[grid] = sorted((field for field in features if field.grid == grid), key=order)
        turns |= {field: turn for turn, field in enumerate(layers[grid])}
    return layers


def _features(plan: Plan) -> list[Field]:
    """The fields of bytes that come from an image through ever coarser grids, read only nearby.

    An image is the frame, or a field that is filled in one of several ways before any feature.
    """
    reads = (read for step in plan.steps for read in step.reads)
    excluded = {*plan.lasting, *(read.source for read in reads if read.op is not Op.FETCH)}
    images: set[Field] = {plan.program.image}
    features: list[Field] = []
    for step in plan.steps:
        field = step.field
        is_from_finer = all(
            isinstance(source, Field)
            and (source in images or source in features)
            and _stride(source.grid) < _stride(field.grid)
            for source in step.sources
        )
        if step.when:
            images.update([] if features else [field])
        elif is_from_finer and field not in excluded and is_one_texel_of_bytes(field.ranges):
            features.append(field)
    return features


def _stride(grid: Grid) -> int:
    return grid.height.stride or 1
