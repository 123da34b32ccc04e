"""Reads the masks that the studio may paint on, and refuses labels of any other kind."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from fernc.base.errors import FerncError
from fernc.model.limits import MAX_CLASSES
from fernc.photos.images import upright_size
from fernc.studio.photos import Masks, check_within, is_within, version_of
from fernc.train.labels.classes import UNLABELLED, class_file_of, read_classes
from fernc.train.labels.layouts import other_labels_in
from fernc.train.labels.masks import INDICES, legend_of
from fernc.train.labels.scribbles import is_scribbled, read_scribbles
from fernc.train.labels.shades import read_shades
from fernc_runtime.bundle import Pixels


def paintable(folder: Path, masks: Masks) -> Masks:
    """Strokes must not change what labels of another kind mean, or hide them from `train`."""
    other, drawn = other_labels_in(folder), [path for path in masks.values() if path.exists()]
    # Once the studio has drawn one mask, all are read as class indices.
    if not other and drawn and not any(map(is_scribbled, drawn)):
        versions = tuple((path, version_of(path)) for path in drawn)
        other = _other_masks(class_file_of(folder), versions)
    if other:
        raise FerncError(
            f"this folder is labelled already, by {other}",
            "`fernc train` reads it as it is; to paint, copy the photos into a new folder",
        )
    return masks


def mask_of(folder: Path, photo: Path, mask: Path) -> Pixels:
    """Takes a pair from `paintable`. The result is cached, so do not change it."""
    check_within(folder, mask)
    return _mask_of(photo, mask, version_of(photo), version_of(mask))


def read_indices(path: Path) -> Pixels:
    mask = read_scribbles(path)
    return INDICES.read(path) if mask is None else mask


def renumbered(mask: Pixels, old: Sequence[str], new: Sequence[str]) -> Pixels:
    """From one list of classes' ids to another. A class that has gone becomes unlabelled."""
    table = np.arange(256, dtype=np.uint8)
    table[: len(old)] = [new.index(each) if each in new else UNLABELLED for each in old]
    return mask if list(old) == list(new[: len(old)]) else table[mask]


def class_count(folder: Path, masks: Masks) -> int:
    """How many classes the masks' values call for."""
    paths = [path for path in masks.values() if path.exists() and is_within(folder, path)]
    return max((_class_count(path, version_of(path)) for path in paths), default=0)


@lru_cache(4096)
def _class_count(mask: Path, version: str) -> int:
    greys = (shade.grey or 0 for shade in read_shades(mask).shades.values())
    return 1 + max((grey for grey in greys if grey < MAX_CLASSES), default=0)


@lru_cache(4)
def _mask_of(photo: Path, path: Path, *versions: str) -> Pixels:
    width, height = upright_size(photo)
    if not path.exists():
        return np.full((height, width), UNLABELLED, np.uint8)
    if (mask := read_indices(path)).shape != (height, width):
        raise FerncError(f"{path.name}: is not of its photo's size, {width}x{height}")
    return mask


@lru_cache(1)
def _other_masks(class_file: Path | None, masks: tuple[tuple[Path, str], ...]) -> str | None:
    """Describes how the masks would be read, or gives None if they are class indices."""
    classes = read_classes(class_file) if class_file else None
    legend = legend_of([path for path, _ in masks], classes, partial=False)
    return None if legend.label is INDICES.label else f"masks read as {legend.description}"
