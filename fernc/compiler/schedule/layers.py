"""Puts small fields of one grid into one texture, as its layers.

Changing the texture that is drawn to costs more than a small draw does, and a later step then needs
only one texture unit for them all.
"""

import math
from collections import defaultdict

from fernc.compiler.ir import Op
from fernc.compiler.schedule.plan import Plan, Stack
from fernc.compiler.schedule.texels import is_one_texel_of_bytes
from fernc.compiler.sources import Field
from fernc_runtime.manifest import Grid


def stack_layers(plan: Plan) -> None:
    """A stack's steps are brought together, from the finest grid to the coarsest."""
    features = _features(plan)
    layers: dict[Grid, list[Field]] = defaultdict(list)
    for field in features:
        layers[field.grid].append(field)
    for grid, fields in layers.items():
        # A stack is never taller than the frame, so that it fits wherever the frame does.
        if 1 < len(fields) <= _stride(grid):
            stack = Stack(plan.program.unique(f"planes_by{_stride(grid)}"), tuple(fields))
            plan.stacks |= dict.fromkeys(fields, stack)
    if features:
        first = next(turn for turn, step in enumerate(plan.steps) if step.field in features)
        plan.steps[first:] = sorted(
            plan.steps[first:],
            key=lambda step: _stride(step.field.grid) if step.field in features else math.inf,
        )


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
