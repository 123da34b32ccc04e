"""Mask images. What a value or a colour means is settled once, for all of a folder's masks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fernc.errors import FerncError
from fernc.model.limits import MAX_CLASSES
from fernc.reference.kernels import in_parallel
from fernc.train.labels.classes import UNLABELLED, ClassList, Colour
from fernc.train.labels.scribbles import is_scribbled
from fernc.train.labels.shades import Shade, read_shades
from fernc_runtime.bundle import Pixels

_BLACK = (0, 0, 0)
_INDEX_GREYS = {*range(MAX_CLASSES), UNLABELLED}


class _Survey(NamedTuple):
    """One mask's shades."""

    path: Path
    main: set[Shade]
    blends: set[Shade]
    solid: set[Shade]


@dataclass(frozen=True)
class Legend:
    """`label` gives a shade's class, or None if it has none. `classes` are names made up here."""

    description: str
    label: Callable[[Shade], int | None]
    classes: list[str] | None = None

    def read(self, path: Path) -> Pixels:
        mask = read_shades(path)
        table = np.zeros(max(mask.shades) + 1, np.uint8)
        for code, shade in mask.shades.items():
            label = self.label(shade)
            if label is None and not mask.is_blend(code):
                y, x = np.unravel_index(np.argmax(mask.codes == code), mask.codes.shape)
                raise FerncError(
                    f"{path}: {_hex(shade.colour or _BLACK)} at ({x}, {y}) is no class's colour",
                    f"the masks were read as {self.description}",
                )
            table[code] = UNLABELLED if label is None else label
        return np.asarray(table[mask.codes])


INDICES = Legend(
    "class indices, with 255 unlabelled", lambda shade: shade.grey if shade.colour else UNLABELLED
)


def legend_of(paths: Sequence[Path], classes: ClassList | None, *, partial: bool) -> Legend:
    """`partial` masks may leave a class out, so two shades need not be two classes."""
    surveys = list(in_parallel(_survey, paths))
    shades = {shade for survey in surveys for shade in survey.main}
    blends = {shade for survey in surveys for shade in survey.blends}
    opaque = {shade for shade in shades if shade.colour}
    colours = sorted({shade.colour for shade in shades if shade.colour})
    two_classes = classes is None or len(classes.names) == 2
    may_be_two_shades = two_classes and not any(map(is_scribbled, paths))
    listed = _numbered(classes.colours if classes else [])

    if listed and set(colours) <= listed.keys():
        return _by_colour("the class list's colours", listed)
    if may_be_two_shades and (legend := _two_shades(surveys, opaque, shades != opaque)):
        if partial:
            raise FerncError(
                f"{paths[0]}: could mean {legend.description}, or strokes of just one class",
                "save the masks as class indices, with 1 for class 1 and 255 for unlabelled; "
                "strokes of class 0 alone need one pixel of class 1",
            )
        return legend
    if {shade.grey for shade in opaque} <= _INDEX_GREYS and _distinct(opaque):
        return Legend(INDICES.description + _doubts(surveys), INDICES.label)
    if listed:
        return _by_colour("the class list's colours", listed)
    if _one_palette(shades | blends) and not _reordered(opaque):
        return Legend("palette indices", lambda shade: shade.entry)
    return _guessed_from_colours(paths[0].parent, colours, classes)


def _two_shades(surveys: list[_Survey], opaque: set[Shade], has_transparent: bool) -> Legend | None:
    if has_transparent and len({shade.colour for shade in opaque}) == 1:
        return Legend("transparent for class 0", lambda shade: int(shade.colour is not None))
    if not (_distinct(opaque) and _black_and_white(surveys)):
        return None
    if _one_palette(opaque) and _reordered(opaque):
        raise FerncError(
            f"{surveys[0].path}: its palette starts with white, so either shade could be class 0",
            "put each class's colour after its name in the class list, as in `road #ffffff`",
        )
    return Legend("black for class 0 and white for class 1", _by_brightness)


def _doubts(surveys: list[_Survey]) -> str:
    """Names a mask that its author may have meant as black and white."""
    plain = (s.path for s in surveys if {shade.grey for shade in s.main} == {0, UNLABELLED})
    doubtful = [path.name for path in plain if not is_scribbled(path)]
    return f" (also in {doubtful[0]}, which holds only 0 and 255)" if doubtful else ""


def _reordered(shades: set[Shade]) -> bool:
    """Labelling tools put black first or last in a palette. An optimiser puts it anywhere."""
    blacks = {shade.entry for shade in shades if shade.colour == _BLACK}
    return bool(blacks) and not blacks & {0, UNLABELLED}


def _guessed_from_colours(folder: Path, colours: list[Colour], classes: ClassList | None) -> Legend:
    if set(colours) <= _PASCAL_VOC.keys():
        used = {_PASCAL_VOC[colour] for colour in colours} - {UNLABELLED}
        if max(used, default=0) < (len(classes.names) if classes else len(used)):
            return _by_colour("PASCAL VOC colours", _PASCAL_VOC)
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


def _black_and_white(surveys: list[_Survey]) -> bool:
    """Soft edges and JPEG noise add many greys that are no class's index, but fill no area."""
    greys = {shade.grey for s in surveys for shade in s.main | s.blends if shade.colour}
    if not {0, 255} <= greys or None in greys:
        return False
    middling = [shade for s in surveys for shade in s.solid if 32 < (shade.grey or 0) < 223]
    return greys == {0, 255} or (len(greys - _INDEX_GREYS) > 2 and not middling)


def _distinct(shades: set[Shade]) -> bool:
    """False for a palette that shows two of its entries in one colour."""
    return not _one_palette(shades) or len({shade.colour for shade in shades}) == len(shades)


def _one_palette(shades: set[Shade]) -> bool:
    """Whether every mask has a palette, and they agree. An optimiser gives each its own."""
    entries = [shade.entry for shade in shades]
    return None not in entries and len(set(entries)) == len(entries)


def _survey(path: Path) -> _Survey:
    mask = read_shades(path)
    blends = {shade for code, shade in mask.shades.items() if mask.is_blend(code)}
    solid = {mask.shades[code] for code in mask.solid}
    return _Survey(path, set(mask.shades.values()) - blends, blends, solid)


def _numbered(colours: Sequence[Colour]) -> dict[Colour, int]:
    return {colour: index for index, colour in enumerate(colours)}


def _hex(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"


def _pascal_voc_colour(index: int) -> Colour:
    """The index's bits are dealt out to the three channels, from their top bits down."""
    red, green, blue = (
        sum((index >> (3 * turn + channel) & 1) << (7 - turn) for turn in range(3))
        for channel in range(3)
    )
    return red, green, blue


_PASCAL_VOC = {_pascal_voc_colour(index): index for index in (*range(MAX_CLASSES), UNLABELLED)}
