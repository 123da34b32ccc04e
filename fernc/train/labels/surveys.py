"""What each of a folder's masks holds, before it is known what that means."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from fernc.base.errors import FerncError, located
from fernc.model.limits import MAX_CLASSES
from fernc.train.labels.classes import UNLABELLED, Colour
from fernc.train.labels.noise import flat_colours, is_noisy, true_colours
from fernc.train.labels.shades import Shade, read_shades

INDEX_GREYS = {*range(MAX_CLASSES), UNLABELLED}


class Survey(NamedTuple):
    """One mask's shades. `flat` has the areas of a noisy mask's flat colours."""

    path: Path
    main: set[Shade]
    blends: set[Shade]
    solid: set[Shade]
    flat: Counter[Colour] | None

    @property
    def greys(self) -> set[int | None]:
        return {shade.grey for shade in self.main}

    @property
    def values(self) -> set[int | None]:
        return {shade.value for shade in self.main}


def survey_of(path: Path) -> Survey:
    mask = read_shades(path)
    blends = {shade for code, shade in mask.shades.items() if mask.is_blend(code)}
    solid = {mask.shades[code] for code in mask.solid}
    with located(path):
        flat = flat_colours(mask) if is_noisy(mask) else None
    return Survey(path, set(mask.shades.values()) - blends, blends, solid, flat)


def without_noise(
    surveys: list[Survey], likely: Sequence[Colour]
) -> tuple[list[Survey], list[Colour]]:
    """Also gives the colours that noisy masks round to. Black and white needs none."""
    noisy = {s.path: s.flat for s in surveys if s.flat is not None}
    if not noisy or black_and_white(surveys):
        return surveys, []
    crisp = [shade.colour for s in surveys if s.flat is None for shade in s.main if shade.colour]
    with located(min(noisy)):
        colours = true_colours(sum(noisy.values(), Counter()), [*likely, *crisp])
    shades = set(map(Shade, colours))
    rounded = (
        Survey(s.path, shades, set(), shades, None) if s.path in noisy else s for s in surveys
    )
    return list(rounded), colours


def black_and_white(surveys: list[Survey]) -> bool:
    """Soft edges and JPEG noise add many greys that are no class's index, but fill no area."""
    greys = {shade.grey for s in surveys for shade in s.main | s.blends if shade.colour}
    if not {0, 255} <= greys or None in greys:
        return False
    is_jpeg = all(s.flat is not None for s in surveys)
    areas = {shade.grey for s in surveys for shade in s.solid}
    middling = [grey for grey in areas if 32 < (grey or 0) < 223]
    is_soft = len(greys - INDEX_GREYS) > 2 or (is_jpeg and areas <= {0, 255})
    return greys == {0, 255} or (is_soft and not middling)


def check_one_scale(surveys: list[Survey]) -> None:
    """Refuses masks of 0 and 1 mixed with masks of 0 and 255, since 255 is then ambiguous."""
    whites = {s.path for s in surveys if black_and_white([s])}
    others = [s for s in surveys if s.path not in whites and s.greys != {UNLABELLED}]
    ones = [s.path for s in others if 1 in s.values]
    if whites and ones and all(s.values <= {0, 1} for s in others):
        raise FerncError(
            f"{min(whites)}: holds 0 and 255, but {ones[0].name} holds 0 and 1, "
            "so 255 could be class 1 or unlabelled",
            "save every mask with the same value for class 1, "
            "or make the unlabelled pixels transparent",
        )
