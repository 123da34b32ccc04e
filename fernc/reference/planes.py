"""The byte planes that `model.planes` defines."""

import numpy as np

from fernc.model.planes import (
    COLOUR,
    FINEST,
    GRADIENTS,
    IMAGE,
    SHAPES,
    SHARE_LIMIT,
    SNAP_REACH,
    SNAP_SOFTNESS,
    SNAP_WEIGHT,
    Source,
    guide_at,
)
from fernc.reference.grids import Numbers, at, cells, halved, luma, mixed, two_by_two


class Sources(dict[Source, Numbers]):
    """A frame's sources. Stages add their scores, and the rest are computed when first read."""

    def __init__(self, image: np.ndarray) -> None:
        self._image = self[Source(IMAGE, 1)] = image.astype(np.int64)
        self._own_strides = dict(FINEST)

    def add_scores(self, source: Source, scores: Numbers) -> None:
        self[source], self._own_strides[source.name] = scores, source.stride

    def __missing__(self, source: Source) -> Numbers:
        self[source] = self._computed(*source)
        return self[source]

    def _computed(self, name: str, stride: int) -> Numbers:
        if (name, stride) == (IMAGE, 2):
            sums = two_by_two(self._image).sum(axis=0)
            return np.dstack([(sums + 2) // 4, (sums @ (1, 2, 1) + 8) // 16])
        if (name, stride) == (IMAGE, 4):
            return halved(self[Source(IMAGE, 2)])
        if (source := Source(name, stride)).is_snapped:
            read = source.unsnapped(self._own_strides[source.scores_name])
            x, y = (each * stride // read.stride for each in cells(self._image, stride))
            return snapped(at(self[read], x, y), self[guide_at(stride)][..., :3])
        own = self._own_strides[name]
        if stride > own:
            return coarsened(self[Source(name, stride // 2)])
        if stride < own:
            factor = own // stride
            total = interpolated(self[Source(name, own)], factor, *cells(self._image, stride))
            return (total + 2 * factor**2) // (2 * factor) ** 2
        if name == COLOUR:
            return colour(self[Source(IMAGE, 2)])
        if name in SHAPES:
            return shapes(self[Source(IMAGE, SHAPES[name])])
        luma_stride, side = GRADIENTS[name]
        image = self[Source(IMAGE, luma_stride)]
        return gradients(luma(image) if luma_stride == 1 else image[..., 3], side)


def colour(image: Numbers) -> Numbers:
    reds, greens, blues, _ = np.moveaxis(two_by_two(image), -1, 0)
    r, g, b = reds.sum(axis=0), greens.sum(axis=0), blues.sum(axis=0)
    planes = [
        (r + 2 * g + b) // 16,
        np.clip(128 + 384 * (r - g) // (r + g + 64), 0, 255),
        np.clip(128 + 256 * (r + g - 2 * b) // (r + g + 2 * b + 128), 0, 255),
        share(32 * np.ptp(reds - greens, axis=0), (r + 2 * g + b) // 8 + 16),
    ]
    return np.dstack(planes)


def gradients(grey: Numbers, side: int) -> Numbers:
    x, y = cells(grey, 4)
    central = range(2 - side // 2, 2 + side // 2)

    def near(dx: int, dy: int) -> Numbers:
        """The neighbour of each of a block's central samples, along a new first axis."""
        return np.stack(
            [at(grey, 4 * x + i + dx, 4 * y + j + dy) for j in central for i in central]
        )

    h, v, p, q = (
        abs(near(dx, dy) - near(-dx, -dy)).sum(axis=0)
        for dx, dy in ((1, 0), (0, 1), (1, 1), (-1, 1))
    )
    laplacian = abs(4 * near(0, 0) - near(-1, 0) - near(1, 0) - near(0, -1) - near(0, 1))
    planes = [
        share(h + v, (near(0, 0).sum(axis=0) + 8 * side**2) // 5),
        share(h + 2, v + 2),
        share(p + 2, q + 2),
        share(laplacian.sum(axis=0) + 2, 2 * (h + v) + 2),
    ]
    return np.dstack(planes)


def shapes(image: Numbers) -> Numbers:
    x, y = cells(image, 4)
    grey, tint = image[..., 3], image[..., 0] - image[..., 2]

    def window(plane: Numbers, steps: range, dx: int = 0, dy: int = 0) -> Numbers:
        return np.stack([at(plane, 4 * x + i + dx, 4 * y + j + dy) for j in steps for i in steps])

    def differences(plane: Numbers) -> list[Numbers]:
        return [
            window(plane, range(4), dx, dy) - window(plane, range(4), -dx, -dy)
            for dx, dy in ((1, 0), (0, 1))
        ]

    around, (h, v) = window(grey, range(-1, 5)), differences(grey)
    low, high, t = around.min(axis=0), around.max(axis=0), around.sum(axis=0)
    e, a, b = np.sum([abs(h) + abs(v), abs(h) - abs(v), abs(h + v) - abs(h - v)], axis=1)
    c = np.abs(differences(tint)).sum(axis=(0, 1))
    planes = [
        share((36 * high - t) // 4 + 16, (t - 36 * low) // 4 + 16),
        share(8 * (high - low), e + 32),
        share(2 * abs(a) + 3 * abs(b) // 2, e + 64),
        share(c, e // 2 + 48),
    ]
    return np.dstack(planes)


def snapped(scores: Numbers, guide: Numbers) -> Numbers:
    x, y = cells(scores)
    steps = -SNAP_REACH, 0, SNAP_REACH
    colours, near = (
        np.stack([at(grid, x + i, y + j) for j in steps for i in steps]) for grid in (guide, scores)
    )
    d = abs(colours - guide).sum(axis=-1, keepdims=True)
    weights = SNAP_WEIGHT * SNAP_SOFTNESS // (SNAP_SOFTNESS + d**2)
    return np.asarray((weights * near).sum(axis=0) // weights.sum(axis=0))


def coarsened(grid: Numbers) -> Numbers:
    x, y = cells(grid, 2)
    weights = {-1: 1, 0: 3, 1: 3, 2: 1}
    terms = [
        weights[i] * weights[j] * at(grid, 2 * x + i, 2 * y + j) for j in weights for i in weights
    ]
    return np.asarray((sum(terms) + 32) // 64)


def interpolated(grid: Numbers, factor: int, x: Numbers, y: Numbers) -> Numbers:
    """At cells of a grid `factor` times as fine, with weights that add up to (2 * factor)^2."""
    span = 2 * factor
    left, across = np.divmod(2 * x + 1 - factor, span)
    top, down = np.divmod(2 * y + 1 - factor, span)
    return mixed(grid, left, top, across, down, span)


def share(a: Numbers, b: Numbers) -> Numbers:
    part: Numbers = np.minimum(a, SHARE_LIMIT)
    return 255 * part // (part + b + 1)
