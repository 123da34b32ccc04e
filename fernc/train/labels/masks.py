"""Mask images. What a value or a colour means is settled once, for all of a folder's masks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from fernc.base.errors import FerncError, located
from fernc.cpu.kernels import in_parallel
from fernc.model.limits import MAX_CLASSES
from fernc.train.labels.classes import UNLABELLED, ClassList, Colour
from fernc.train.labels.ilastik import is_strokes
from fernc.train.labels.layout import Tool
from fernc.train.labels.noise import denoised, is_noisy
from fernc.train.labels.scribbles import is_scribbled
from fernc.train.labels.shades import Shade, read_shades
from fernc.train.labels.surveys import (
    INDEX_GREYS,
    Survey,
    black_and_white,
    check_one_scale,
    survey_of,
    without_noise,
)
from fernc.train.labels.voc import VOC_CLASSES, VOC_INDICES, VOID
from fernc_runtime.bundle import Pixels

_BLACK = (0, 0, 0)


@dataclass(frozen=True)
class Legend:
    """`label` gives a shade's class, or None if it has none. `classes` are names made up here.

    `used` are the classes that the masks hold. Noisy masks are rounded to `true_colours`.
    """

    description: str
    label: Callable[[Shade], int | None]
    classes: list[str] | None = None
    used: set[int] = field(default_factory=set)
    true_colours: Sequence[Colour] = ()

    def read(self, path: Path) -> Pixels:
        mask = read_shades(path)
        if self.true_colours and is_noisy(mask):
            with located(path):
                mask = denoised(mask, self.true_colours)
        table = np.zeros(max(mask.shades) + 1, np.uint8)
        for code, shade in mask.shades.items():
            label = self.label(shade)
            if label is None and not mask.is_blend(code):
                y, x = np.unravel_index(np.argmax(mask.codes == code), mask.codes.shape)
                raise FerncError(
                    f"{path}: {_hex(shade.colour or _BLACK)} at ({x}, {y}) is not a class colour",
                    f"the masks were read as {self.description}",
                )
            table[code] = UNLABELLED if label is None else label
        return np.asarray(table[mask.codes])


INDICES = Legend(
    "class indices, with 255 unlabelled", lambda shade: shade.grey if shade.colour else UNLABELLED
)
FROM_ONE = Legend(
    "classes counted from 1, with 0 unlabelled",
    lambda shade: shade.grey - 1 if shade.grey and shade.grey != UNLABELLED else UNLABELLED,
)


def legend_of(
    paths: Sequence[Path], classes: ClassList | None, *, partial: bool, tool: Tool | None = None
) -> Legend:
    """With `partial`, classes may be missing, so two shades could be one class and unlabelled."""
    surveys = list(in_parallel(survey_of, paths))
    is_studio = any(map(is_scribbled, paths))
    if not is_studio and not (classes and classes.colours):
        check_one_scale(surveys)
    surveys, colours = without_noise(surveys, classes.colours if classes else [*VOC_INDICES])
    legend = _counted_from_one(surveys, classes, tool, is_studio) or _legend(
        surveys, classes, partial, tool, is_studio
    )
    labels = {legend.label(shade) for survey in surveys for shade in survey.main}
    used = {label for label in labels if label is not None} - {UNLABELLED}
    return replace(legend, used=used, true_colours=colours)


def _counted_from_one(
    surveys: list[Survey], classes: ClassList | None, tool: Tool | None, is_studio: bool
) -> Legend | None:
    """For ilastik's files, and for values that run from 1 to the class list's length."""
    greys = {grey for survey in surveys for grey in survey.greys}
    if tool == "ilastik":
        if greys <= set(range(MAX_CLASSES + 1)):
            return FROM_ONE
        if any(is_strokes(survey.path) for survey in surveys):
            raise FerncError(
                f"{surveys[0].path.parent}: ilastik's labels hold values that are not classes",
                "export them again, without Renormalize",
            )
    if is_studio or not classes or classes.colours or classes.is_exported:
        return None
    last = len(classes.names)
    return FROM_ONE if {last} < greys <= {*range(1, last + 1), UNLABELLED} else None


def _legend(
    surveys: list[Survey],
    classes: ClassList | None,
    partial: bool,
    tool: Tool | None,
    is_studio: bool,
) -> Legend:
    first = surveys[0].path
    shades = {shade for survey in surveys for shade in survey.main}
    blends = {shade for survey in surveys for shade in survey.blends}
    opaque = {shade for shade in shades if shade.colour}
    colours = sorted({shade.colour for shade in shades if shade.colour})
    two_classes = classes is None or len(classes.names) == 2
    may_be_two_shades = two_classes and not is_studio
    indices = INDEX_GREYS | set(range(len(classes.names) if classes else 0))
    listed = _numbered(classes.colours if classes else [])

    if classes and (shared := [c for c in colours if classes.colours.count(c) > 1]):
        raise FerncError(
            f"{first.parent}: the class list gives the colour {_hex(shared[0])} to two classes",
            "give each class a colour of its own, and export the masks again",
        )
    if listed and set(colours) <= listed.keys():
        return _by_colour("the class list's colours", listed)
    if may_be_two_shades and (legend := _two_shades(surveys, opaque, shades != opaque)):
        if partial:
            raise FerncError(
                f"{first}: could mean {legend.description}, or strokes of just one class",
                "save the masks as class indices, with 1 for class 1 and 255 for unlabelled; "
                "if you have only labelled class 0, label one pixel of class 1 too",
            )
        return legend
    if {shade.grey for shade in opaque} <= indices and _distinct(opaque):
        return Legend(INDICES.description + _doubts(surveys), INDICES.label)
    if listed:
        return _by_colour("the class list's colours", {VOID: UNLABELLED} | listed)
    # Some of the masks may have been saved as greys that are the same indices.
    indexed = {s for s in shades | blends if s.entry is not None or s.grey not in indices}
    if indexed and _one_palette(indexed) and not _reordered(opaque & indexed):
        return Legend("palette indices", lambda s: s.grey if s.entry is None else s.entry)
    has_voc_names = classes is None or set(classes.names) <= set(VOC_CLASSES)
    if tool == "voc" and has_voc_names and set(colours) <= VOC_INDICES.keys():
        return _BY_VOC_COLOUR
    return _guessed_from_colours(first.parent, colours, classes)


def _two_shades(surveys: list[Survey], opaque: set[Shade], has_transparent: bool) -> Legend | None:
    if has_transparent and len({shade.colour for shade in opaque}) == 1:
        return Legend("transparent for class 0", lambda shade: int(shade.colour is not None))
    if not (_distinct(opaque) and black_and_white(surveys)):
        return None
    if _one_palette(opaque) and _reordered(opaque):
        raise FerncError(
            f"{surveys[0].path}: its palette starts with white, so either shade could be class 0",
            "put each class's colour after its name in the class list, as in `road #ffffff`",
        )
    return Legend("black for class 0 and white for class 1", _by_brightness)


def _doubts(surveys: list[Survey]) -> str:
    """Names a mask that its author may have meant as black and white."""
    plain = (s.path for s in surveys if s.greys == {0, UNLABELLED})
    doubtful = [path.name for path in plain if not is_scribbled(path)]
    return f" (also in {doubtful[0]}, which holds only 0 and 255)" if doubtful else ""


def _reordered(shades: set[Shade]) -> bool:
    """Labelling tools put black first or last in a palette. An optimiser puts it anywhere."""
    blacks = {shade.entry for shade in shades if shade.colour == _BLACK}
    return bool(blacks) and not blacks & {0, UNLABELLED}


def _guessed_from_colours(folder: Path, colours: list[Colour], classes: ClassList | None) -> Legend:
    if set(colours) <= VOC_INDICES.keys():
        used = {VOC_INDICES[colour] for colour in colours} - {UNLABELLED}
        if max(used, default=0) < (len(classes.names) if classes else len(used)):
            return _BY_VOC_COLOUR
    numbered = _numbered(colours)
    if len(colours) == 2 and _BLACK in colours and (classes is None or len(classes.names) == 2):
        return _by_colour(f"black for class 0 and {_hex(colours[1])} for class 1", numbered)
    if classes is None and 2 <= len(colours) <= MAX_CLASSES:
        return _by_colour("a class for each colour", numbered, list(map(_hex, colours)))
    listed = ", ".join(map(_hex, colours[:12])) + (", ..." if len(colours) > 12 else "")
    raise FerncError(
        f"{folder}: the masks have the colours {listed}, and nothing says which class each is",
        f"put each class's colour after its name in the list, as in `road {_hex(colours[-1])}`",
    )


def _by_colour(
    description: str, labels: dict[Colour, int], names: list[str] | None = None
) -> Legend:
    return Legend(
        description, lambda shade: labels.get(shade.colour) if shade.colour else UNLABELLED, names
    )


def _by_brightness(shade: Shade) -> int:
    return int(sum(shade.colour) > 3 * 127) if shade.colour else UNLABELLED


def _distinct(shades: set[Shade]) -> bool:
    """False for a palette that shows two of its entries in one colour."""
    return not _one_palette(shades) or len({shade.colour for shade in shades}) == len(shades)


def _one_palette(shades: set[Shade]) -> bool:
    """Whether every mask has a palette, and they agree. An optimiser gives each its own."""
    entries = [shade.entry for shade in shades]
    return None not in entries and len(set(entries)) == len(entries)


def _numbered(colours: Sequence[Colour]) -> dict[Colour, int]:
    return {colour: index for index, colour in enumerate(colours)}


def _hex(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"


_BY_VOC_COLOUR = _by_colour("PASCAL VOC colours", VOC_INDICES)
