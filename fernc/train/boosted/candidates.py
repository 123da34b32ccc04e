"""The planes that a phase may read, and the tests that it chooses among."""

from collections.abc import Sequence

import numpy as np

from fernc.model.boosted import NO_PLANE, Stage
from fernc.model.planes import (
    COLOUR,
    GRADIENTS,
    IMAGE,
    SNAPPED,
    STRIDES,
    Plane,
    Source,
    feature_sources,
    scores_of,
)
from fernc.train.boosted.plans import Phase

_CROSS = [(1, 0), (0, 1), (-1, 0), (0, -1)]
_RING = [*_CROSS, (1, 1), (1, -1), (-1, 1), (-1, -1)]
# With many classes the scores alone would offer thousands.
_MAX_PLANES = 640


def offered_planes(
    phase: Phase, earlier: Sequence[Stage], random: np.random.Generator
) -> list[Plane]:
    sources = feature_sources()
    if earlier:
        own = earlier[-1].stride
        strides = [
            s for s in STRIDES if max(own, phase.stride // 2) <= s <= max(own, phase.context)
        ]
        strides += [phase.stride] if 1 < phase.stride < own else []
        sources |= {scores_of(len(earlier) - 1, s): len(earlier[-1].bias) for s in strides}
        if phase.snapped:
            sources[Source(f"{SNAPPED}{len(earlier) - 1}", phase.stride)] = len(earlier[-1].bias)

    planes = [
        Plane(*source, channel, dx, dy)
        for source, channels in sources.items()
        for dx, dy in _offsets(source, phase, earlier)
        for channel in range(channels)
    ]
    if len(planes) > _MAX_PLANES:
        priority = random.random(len(planes)) + [
            p.source.stage is None or _centred(p) for p in planes
        ]
        planes = [planes[index] for index in np.sort(np.argsort(-priority)[:_MAX_PLANES])]
    return planes


def offered_tests(
    planes: Sequence[Plane], differences: int, random: np.random.Generator
) -> np.ndarray:
    """Rows of first and second plane: every plane alone, then some differences."""
    pairs = [
        (first, second)
        for first, plane in enumerate(planes)
        if _centred(plane)
        for second, other in enumerate(planes)
        if (second > first or not _centred(other)) and _comparable(plane, other)
    ]
    chosen = [pairs[index] for index in random.permutation(len(pairs))[:differences]]
    return np.array([*((index, NO_PLANE) for index in range(len(planes))), *chosen])


def _centred(plane: Plane) -> bool:
    return plane.dx == plane.dy == 0


def _offsets(source: Source, phase: Phase, earlier: Sequence[Stage]) -> list[tuple[int, int]]:
    name, stride = source
    directions, steps = _RING, [1, 2] if stride >= 32 else [1]
    if source.stage is not None:
        directions = _RING if stride >= earlier[-1].stride and not source.is_snapped else []
        # Four cells of this stride reach as far as two of the next, which would cost a draw.
        steps += [4] if stride == phase.context == 32 else []
    elif name == IMAGE:
        if phase.stride > min(stride, 2):
            return []
        steps = [1, 2, 3] if stride == phase.stride else [1]
    elif not phase.stride <= stride <= phase.coarsest:
        return []
    else:
        wanted = name == COLOUR or (name == "fine" and stride >= 16)
        directions = _CROSS if phase.looks_around and wanted else []
    return [(0, 0), *((dx * step, dy * step) for dx, dy in directions for step in steps)]


def _comparable(centred: Plane, other: Plane) -> bool:
    """Whether their difference means something."""
    same_place = centred.stride == other.stride and _centred(other)
    if centred.name != other.name:
        if centred.source.stage is not None and other.source.stage is not None:
            return same_place and centred.channel == other.channel
        both_gradients = centred.name in GRADIENTS and other.name in GRADIENTS
        return both_gradients and same_place and centred.channel == other.channel
    if same_place:
        return centred.name == IMAGE or centred.source.stage is not None
    nearby = centred.stride == other.stride or _centred(other) or centred.stride <= 4
    return nearby and centred.channel == other.channel
