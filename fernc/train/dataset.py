"""Labelled photos, from a folder in any layout or from arrays."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from fernc.errors import FerncError, located
from fernc.files import PathName
from fernc.images import as_photo, read_photo, turned_like
from fernc.model.limits import MAX_CLASSES
from fernc.train.labels.classes import (
    UNLABELLED,
    ClassList,
    class_file_of,
    index_of,
    read_classes,
    tidy,
)
from fernc.train.labels.errors import NoLabelsError as NoLabelsError
from fernc.train.labels.layouts import Layout
from fernc.train.labels.masks import legend_of
from fernc.train.labels.polygons import BACKGROUND, Drawing, are_scribbles, drawn_labels
from fernc_runtime.bundle import Pixels

Labelled = PathName | Iterable[tuple[Pixels, ArrayLike]]
Pair = tuple[Pixels, Pixels]


@dataclass(frozen=True)
class Example:
    """One photo and its mask, read when asked for so that many large ones fit in memory."""

    name: str
    stem: str
    read: Callable[[], Pair]


@dataclass(frozen=True)
class Dataset:
    """`classes` is None where nothing names them. `place` and `reading` are for messages."""

    place: str
    reading: str
    examples: list[Example]
    classes: list[str] | None


def open_dataset(
    data: Labelled, classes: Sequence[str] | PathName | None = None, *, partial_labels: bool = False
) -> Dataset:
    """A folder's own class list is matched to given names by name.

    With `partial_labels`, the labels need not show every class.
    """
    given = None
    if classes is not None:
        given = (
            read_classes(classes) if isinstance(classes, str | PathLike) else ClassList.of(classes)
        )
    if not isinstance(data, str | PathLike):
        examples = [
            Example(f"pair {number}", f"pair{number}", partial(_from_arrays, number, *pair))
            for number, pair in enumerate(data)
        ]
        if not examples:
            raise FerncError("found no pairs of photo and mask")
        return Dataset("the masks", "class indices", examples, given.names if given else None)

    folder = Path(data)
    layout = Layout(folder)
    file = None if isinstance(classes, str | PathLike) else class_file_of(folder)
    own = read_classes(file) if file else None
    if not layout.masks:
        listed = given or own
        return (_with_drawings if layout.drawings else _with_crops)(
            folder, layout, listed.names if listed else None
        )
    dataset = _with_masks(folder, layout, own or given, partial_labels)
    return _renumbered(dataset, file, own.names, given.names) if file and own and given else dataset


def _renumbered(dataset: Dataset, file: Path, own: list[str], wanted: list[str]) -> Dataset:
    """Lists that share no name at all, as when a model's were made up, are matched by index."""
    indices = [index_of(name, wanted) for name in own]
    if own == wanted or set(indices) == {None}:
        return replace(dataset, classes=wanted)
    if None in indices:
        raise FerncError(
            f"{file}: lists {own[indices.index(None)]!r}, which is not one of the classes"
        )
    table = np.full(256, UNLABELLED, np.uint8)
    table[: len(own)] = np.array(indices)

    def read(example: Example) -> Pair:
        photo, mask = example.read()
        check_labels(example, mask, len(own))
        return photo, table[mask]

    examples = [replace(example, read=partial(read, example)) for example in dataset.examples]
    return replace(dataset, examples=examples, classes=wanted)


def check_labels(example: Example, mask: Pixels, classes: int) -> None:
    unknown = (mask >= classes) & (mask != UNLABELLED)
    if unknown.any():
        y, x = np.unravel_index(unknown.argmax(), mask.shape)
        raise FerncError(
            f"{example.name}: found class {mask[y, x]} at ({x}, {y}), "
            f"expected 0 to {classes - 1}, or {UNLABELLED} for unlabelled"
        )


def _with_masks(
    folder: Path, layout: Layout, classes: ClassList | None, is_partial: bool
) -> Dataset:
    legend = legend_of(list(layout.masks.values()), classes, partial=is_partial)

    def read(photo: Path, mask: Path) -> Pair:
        return _fitted(photo, read_photo(photo), mask, legend.read(mask))

    examples = [Example(str(m), p.stem, partial(read, p, m)) for p, m in layout.masks.items()]
    names = classes.names if classes else legend.classes
    return Dataset(str(folder), legend.description, examples, names)


def _with_drawings(folder: Path, layout: Layout, names: list[str] | None) -> Dataset:
    """What lies outside every shape is class 0, unless that class is itself drawn."""
    drawn = drawn_labels(layout.drawings.values())
    scribbled = are_scribbles(layout.drawings.values())
    if names is None:
        found = [name for name in dict.fromkeys([*layout.order, *sorted(drawn)]) if name in drawn]
        backgrounds = [name for name in found if name.casefold().strip("_") == BACKGROUND]
        names = list(dict.fromkeys([*(backgrounds or [BACKGROUND] * (not scribbled)), *found]))
    classes = _counted(folder, names)
    outside = UNLABELLED if scribbled or tidy(classes[0]) in drawn else 0

    def read(path: Path, drawing: Drawing) -> Pair:
        photo = read_photo(path)
        size = drawing.size or (photo.shape[0], photo.shape[1])
        _check_size(
            drawing.file, size[::-1] if size[::-1] == photo.shape[:2] else size, path.name, photo
        )
        return _fitted(path, photo, drawing.file, drawing.rasterised(size, classes, outside))

    examples = [
        Example(str(d.file), p.stem, partial(read, p, d)) for p, d in layout.drawings.items()
    ]
    rest = "unlabelled" if outside else classes[0]
    return Dataset(str(folder), f"outlines, with the rest {rest}", examples, classes)


def _with_crops(folder: Path, layout: Layout, names: list[str] | None) -> Dataset:
    classes = _counted(folder, names or layout.order)

    def read(path: Path, label: int) -> Pair:
        photo = read_photo(path)
        return photo, np.full(photo.shape[:2], label, np.uint8)

    examples = []
    for path, name in layout.crops.items():
        if (label := index_of(name, classes)) is None:
            raise FerncError(f"{path.parent}: is not named after one of the classes")
        examples.append(Example(str(path), f"{name}-{path.stem}", partial(read, path, label)))
    return Dataset(str(folder), "a folder of crops for each class", examples, classes)


def _counted(folder: Path, names: list[str]) -> list[str]:
    if not 2 <= len(names) <= MAX_CLASSES:
        raise FerncError(f"{folder}: found {len(names)} classes, expected 2 to {MAX_CLASSES}")
    return names


def _fitted(path: Path, photo: Pixels, labels: Path, mask: Pixels) -> Pair:
    """A tool that ignores EXIF labels a photo lying on its side, which the mask's shape shows."""
    if mask.shape != photo.shape[:2]:
        mask = turned_like(path, mask)
    _check_size(labels, mask.shape, path.name, photo)
    return photo, mask


def _from_arrays(number: int, image: Pixels, labels: ArrayLike) -> Pair:
    with located(f"pair {number}"):
        photo, mask = as_photo(image), np.asarray(labels)
        if (
            mask.ndim != 2
            or mask.dtype.kind not in "biu"
            or not np.array_equal(mask, mask.astype(np.uint8))
        ):
            raise FerncError("its mask must be a 2D array of whole numbers from 0 to 255")
    _check_size(f"pair {number}", mask.shape, "its photo", photo)
    return np.ascontiguousarray(photo), mask.astype(np.uint8)


def _check_size(place: PathName, size: tuple[int, ...], photo_name: str, photo: Pixels) -> None:
    if size != photo.shape[:2]:
        raise FerncError(
            f"{place}: the mask is {size[1]}x{size[0]}, "
            f"but {photo_name} is {photo.shape[1]}x{photo.shape[0]}"
        )
