"""`train-descriptor`: from photos, or a set of patches, to a box descriptor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import numpy as np

from fernc.base.errors import FerncError, check_choice, check_range
from fernc.base.files import PathName
from fernc.base.outputs import PICTURE, write_picture
from fernc.base.progress import Listener, Progress
from fernc.cpu.corners import luma_of
from fernc.cpu.kernels import in_parallel
from fernc.model.checks import Integers
from fernc.model.descriptor import MAX_TESTS, DescriptorModel
from fernc.photos.images import as_photo, shrunk, some_photos_in
from fernc.train.descriptor import brown
from fernc.train.descriptor.method import (
    BINARY,
    FORMS,
    PROJECTED,
    PROJECTED_LENGTH,
    photo_pairs,
    train_tests,
)
from fernc.train.descriptor.pairs import BATCH, Pairs, collected
from fernc.train.descriptor.picture import boxes_and_heat_map
from fernc.train.descriptor.search import candidate_boxes
from fernc_runtime.bundle import Pixels

_MOST_PAIRS = 2**18
_MOST_PHOTOS = 300
_LARGEST_SIDE = 1400

Photos = PathName | Sequence[Pixels | PathName]


@dataclass(frozen=True)
class TrainedDescriptor:
    """`picture` shows the chosen boxes, and how much weight lies on each part of the patch."""

    model: DescriptorModel
    pairs: int
    picture: Pixels = field(repr=False)

    def write_picture(self, path: PathName) -> None:
        write_picture(path, self.picture)


def train_descriptor(
    photos: Photos,
    *,
    name: str = "descriptor",
    form: str = BINARY,
    tests: int = 512,
    pairs: int = 2**17,
    seed: int = 0,
    progress: Listener | None = None,
) -> TrainedDescriptor:
    """`photos` is a folder of photos, a patch set in the Brown layout, or a list of photos.

    `pairs` is the most pairs of patches to learn from.
    """
    _check(form, tests, pairs, seed)
    random = np.random.default_rng(seed)
    gathering, choosing = Progress(progress).split([1, 2])
    boxes, parts = _source(photos, seed, random)
    found = collected(parts, len(boxes), pairs, gathering)
    if not len(found):
        place = photos if isinstance(photos, str | PathLike) else "the photos"
        raise FerncError(
            f"{place}: found fewer than {BATCH} pairs of patches",
            "training needs photos with sharp detail, of 200 pixels a side or more",
        )
    chosen, weights = train_tests(found, boxes, form, tests, random, choosing)
    model = DescriptorModel(name=name, tests=chosen)
    return TrainedDescriptor(model, len(found), boxes_and_heat_map(model.tests, weights))


def _source(
    photos: Photos, seed: int, random: np.random.Generator
) -> tuple[Integers, Iterator[Pairs]]:
    """The candidate boxes, and the pairs measured with them."""
    if isinstance(photos, str | PathLike):
        if brown.sheets_in(Path(photos)):
            boxes = candidate_boxes(brown.REACH)
            return boxes, brown.patch_pairs(Path(photos), boxes, random)
        photos = [path for path in some_photos_in(photos) if not _shows_boxes(path)]
    if not len(photos):
        raise FerncError("found no photos to train on")
    chosen = [photos[index] for index in random.permutation(len(photos))[:_MOST_PHOTOS]]
    boxes = candidate_boxes()
    return boxes, photo_pairs(list(in_parallel(_grey, chosen)), boxes, seed)


def _shows_boxes(path: Path) -> bool:
    """An earlier training may have left its picture among the photos."""
    return ".boxes" in path.name and PICTURE.is_own(path)


def _grey(photo: Pixels | PathName) -> Pixels:
    return luma_of(np.ascontiguousarray(shrunk(as_photo(photo), _LARGEST_SIDE)))


def _check(form: str, tests: int, pairs: int, seed: int) -> None:
    check_choice("form", form, FORMS)
    least = PROJECTED_LENGTH if form == PROJECTED else 32
    if tests % 32 or not least <= tests <= MAX_TESTS:
        raise FerncError(
            f"tests: found {tests}, expected a multiple of 32 from {least} to {MAX_TESTS}"
        )
    check_range("pairs", pairs, BATCH, _MOST_PAIRS)
    check_range("seed", seed, 0)
