"""From pairs of patches to each form of descriptor."""

from collections.abc import Iterator, Sequence

import numpy as np

from fernc.base.progress import Progress
from fernc.cpu.kernels import in_parallel
from fernc.model.checks import Integers
from fernc.model.descriptor import MIDDLE, IntegerDescriptorModel
from fernc.train.descriptor.boosting import boost
from fernc.train.descriptor.pairs import Pairs
from fernc.train.descriptor.projection import learn_projection
from fernc.train.descriptor.scenes import scene_pairs
from fernc_runtime.bundle import Pixels

BINARY, UNPROJECTED, PROJECTED = FORMS = ("belid-binary", "belid-u", "belid-128")
PROJECTED_LENGTH = 128

_SCENES_AT_ONCE = 8
# Photos that give fewer pairs a scene than this are given up on.
_LEAST_YIELD = 16
_PATIENCE = 64


def photo_pairs(photos: Sequence[Pixels], boxes: Integers, seed: int) -> Iterator[Pairs]:
    """Scene after scene, from each grey photo in turn, for as long as that pays."""

    def scene(number: int) -> Pairs:
        index = number % len(photos)
        return scene_pairs(photos[index], index, boxes, np.random.default_rng([seed, number]))

    scenes = found = 0
    while scenes < _PATIENCE + found / _LEAST_YIELD:
        for pairs in in_parallel(scene, range(scenes, scenes + _SCENES_AT_ONCE)):
            found += len(pairs)
            yield pairs
        scenes += _SCENES_AT_ONCE


def train_tests(
    pairs: Pairs,
    boxes: Integers,
    form: str,
    count: int,
    random: np.random.Generator,
    progress: Progress,
) -> tuple[IntegerDescriptorModel, np.ndarray]:
    """The descriptor, and its tests' weights."""
    tests, alphas = boost(
        pairs, boxes, count, weighted=form != BINARY, random=random, progress=progress
    )
    roots = projection = None
    if form == UNPROJECTED:
        roots = np.rint((MIDDLE - 1) * np.sqrt(alphas / alphas.max())).astype(np.int32)
    if form == PROJECTED:
        projection = learn_projection(pairs, tests, PROJECTED_LENGTH, random)
    # In reading order, neighbouring boxes share the integral image's cache lines.
    used = np.unique(tests[:, :2])
    used = used[np.lexsort(boxes[used, :2].T)]
    renumbered = np.zeros(len(boxes), np.int32)
    renumbered[used] = range(len(used))
    tests[:, :2] = renumbered[tests[:, :2]]
    return IntegerDescriptorModel(boxes[used], tests, roots, projection), alphas
