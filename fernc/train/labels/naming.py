"""Settles which class each value of a folder's masks is, from the lists that there are."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fernc.base.errors import FerncError
from fernc.model.limits import MAX_CLASSES
from fernc.photos.images import read_photo
from fernc.train.labels.classes import (
    UNLABELLED,
    ClassList,
    background_first,
    index_of,
    is_background,
    is_no_object,
)
from fernc.train.labels.evidence import are_strokes
from fernc.train.labels.exported_lists import nearest_list, read_any_list
from fernc.train.labels.layout import Layout
from fernc.train.labels.masks import FROM_ONE, INDICES, Legend, legend_of
from fernc.train.labels.scribbles import is_scribbled
from fernc.train.labels.voc import VOC_CLASSES, has_voc_name
from fernc_runtime.bundle import Pixels

_SAMPLES = 6


class Meaning(NamedTuple):
    """`table` has the class for each of the legend's labels, unless they are the same."""

    legend: Legend
    classes: list[str] | None
    table: Pixels | None = None


class Listed(NamedTuple):
    """The list that says what a folder's values mean, and where it came from."""

    place: Path
    classes: ClassList


def meaning_of(
    folder: Path,
    layout: Layout,
    given: ClassList | None,
    *,
    is_file: bool,
    partial: bool,
    training: bool,
) -> Meaning:
    """`given` is a model's list or, if it `is_file`, one that the user wrote."""
    own = _own_list(folder, layout, given if is_file else None)
    listed = own.classes if own else given
    paths = list(layout.masks.values())
    legend = legend_of(paths, listed, partial=partial, tool=layout.tool)
    is_plain = legend.label is INDICES.label and layout.tool is None
    if is_plain and not (listed and listed.is_exported) and not any(map(is_scribbled, paths)):
        legend = _with_0_settled(folder, layout, legend, listed, training and not partial)
    own = own or _implied_list(folder, layout, legend.used, given)
    own = own or (Listed(folder, given) if given else None)
    if own is None:
        last = max([1, *legend.used]) + 1
        numbered = (
            [f"Label {n + 1}" for n in range(last)] if legend.label is FROM_ONE.label else None
        )
        return Meaning(legend, legend.classes or numbered)
    if given and len(given.names) <= MAX_CLASSES and not given.is_exported:
        wanted = given.names
    else:
        wanted = _model_classes(own.classes, legend, layout)
    return Meaning(legend, wanted, _renumbering(own, legend.used, wanted))


def _own_list(folder: Path, layout: Layout, given_file: ClassList | None) -> Listed | None:
    """A file that the user gives replaces the folder's, unless it only picks from an export's."""
    above = [folder, folder.resolve().parent]
    files = dict.fromkeys(nearest_list([home, *above]) for home in layout.homes or [folder])
    found = [Listed(file, read_any_list(file)) for file in files if file]
    if given_file:
        found = [each for each in found if each.classes.is_exported]
    if not found:
        return None
    if other := next((each for each in found if each.classes != found[0].classes), None):
        raise FerncError(f"{found[0].place} and {other.place} list different classes")
    return found[0] if not given_file or _overlap(given_file, found[0].classes) else None


def _implied_list(
    folder: Path, layout: Layout, used: set[int], given: ClassList | None
) -> Listed | None:
    """PASCAL VOC's own masks come with no list. Others in its layout count without gaps."""
    if layout.tool != "voc" or not used or max(used) >= len(VOC_CLASSES):
        return None
    voc = ClassList(VOC_CLASSES, is_exported=True)
    is_voc = all(map(has_voc_name, layout.masks.values()))
    if given is None:
        is_voc |= len(used | {0}) <= max(used)
    else:
        shows_all = all(VOC_CLASSES[index] in given.names for index in used)
        is_voc = shows_all or (is_voc and set(given.names) <= set(VOC_CLASSES))
    return Listed(folder, voc) if is_voc else None


def _model_classes(classes: ClassList, legend: Legend, layout: Layout) -> list[str]:
    """A user's list keeps its numbers, which other folders' masks may rely on.

    An export always brings its list, so the classes that it does not use need not slow the model.
    """
    if not classes.is_exported and len(classes.names) <= MAX_CLASSES:
        return classes.names
    used = set(legend.used)
    for mask in (mask for other in layout.others for mask in other.masks.values()):
        if used >= set(range(len(classes.names))):
            break
        with suppress(FerncError):  # scoring that split will report it
            used.update(np.flatnonzero(np.bincount(legend.read(mask).ravel())).tolist())
    numbered = enumerate(classes.names)
    return background_first(
        name for index, name in numbered if index in used or is_background(name)
    )


def _renumbering(own: Listed, used: set[int], wanted: Sequence[str]) -> Pixels | None:
    """Matches classes by name, or by index if the two lists have no name in common."""
    indices = [index_of(name, wanted) for name in own.classes.names]
    if own.classes.names == wanted or set(indices) == {None}:
        return None
    table = np.full(len(indices), UNLABELLED, np.uint8)
    for value, index in enumerate(indices):
        if index is None and value in used:
            raise FerncError(
                f"{own.place}: lists {own.classes.names[value]!r}, which is not one of the classes",
                f"the masks use it, and the classes are {', '.join(wanted)}",
            )
        if index is not None:
            table[value] = index
    return table


def _with_0_settled(
    folder: Path, layout: Layout, legend: Legend, classes: ClassList | None, is_new_model: bool
) -> Legend:
    """Decides whether 0 is a class or unlabelled, since renamed ilastik masks look like indices."""
    used = legend.used
    some = list(layout.masks.items())[:: -(-len(layout.masks) // _SAMPLES)]
    if (
        classes
        and is_new_model
        and used
        and used == set(range(1, len(used) + 1))
        and not is_no_object(classes.names[0])
        # A tool that counts from 1 has 0 for what is unlabelled.
        and not any(UNLABELLED in legend.read(mask) for _, mask in some)
    ):
        raise FerncError(
            f"{folder}: no mask has a pixel of class 0 ({classes.names[0]}), "
            "so the masks could count the classes from 0 or from 1",
            "if they count from 1, list only the classes up to the highest value; "
            "if they count from 0, label some pixels of class 0",
        )
    if len(used) < 3 or 0 not in used or (classes and max(used) != len(classes.names)):
        return legend
    pairs = ((read_photo(photo), legend.read(mask)) for photo, mask in some)
    if not are_strokes(pairs):
        return legend
    if classes:
        return replace(FROM_ONE, used={label - 1 for label in used - {0}})
    raise FerncError(
        f"{folder}: the masks look like strokes, so 0 could be unlabelled or a class",
        f"give a class list: {max(used)} names if 0 is unlabelled, or {max(used) + 1} if not",
    )


def _overlap(given: ClassList, own: ClassList) -> bool:
    ours, theirs = set(given.names), set(own.names)
    return not given.colours and (ours <= theirs or theirs <= ours)
