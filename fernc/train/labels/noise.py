"""Takes JPEG's noise out of a mask, by rounding its pixels to the colours that fill its areas."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

import cv2
import numpy as np

from fernc.base.errors import FerncError
from fernc.train.labels.classes import Colour
from fernc.train.labels.shades import Shade, Shaded

# Noise stays within this many levels of a channel, except at edges.
NOISE = 40
# Far from edges, JPEG only rounds a colour, by about this much.
_ROUNDING = 6
# Wider than a block of JPEG's colour channels, which may be flat and wrong.
_WIDE = 19
_NARROW = 7
_LEAST_AREA = 16
_CLOUD = 64
_AS_PNG = "export the masks again as PNG, which keeps their values"


def is_noisy(mask: Shaded) -> bool:
    """A JPEG that was saved again as PNG still has a cloud of colours around each true one.

    Soft edges only add a line of colours between two true ones.
    """
    if mask.is_jpeg or len(mask.shades) <= 256:
        return mask.is_jpeg
    if not all(shade.colour for shade in mask.shades.values()):
        return False
    table = _colours(mask).astype(np.int16)
    colours = table[list(mask.shades)]
    distances = (np.abs(colours - table[code]).max(axis=1) for code in sorted(mask.solid)[:256])
    return any((each <= _ROUNDING).sum() > _CLOUD for each in distances)


def flat_colours(mask: Shaded) -> Counter[Colour]:
    """How many pixels each colour has, away from edges."""
    colours, picture = _colours(mask), _colours(mask)[mask.codes]

    def areas(side: int, spread: int) -> Counter[Colour]:
        spreads = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8))
        counts = np.bincount(mask.codes[spreads.max(axis=2) <= spread])
        return Counter({tuple(colours[c].tolist()): int(counts[c]) for c in np.flatnonzero(counts)})

    wide = [colour for colour, _ in areas(_WIDE, 0).most_common(256)]
    if any(_apart(*two) <= NOISE for two in combinations(wide, 2)):
        raise FerncError("its class values are too close together to survive JPEG", _AS_PNG)
    return areas(_NARROW, NOISE // 2)


def true_colours(areas: Counter[Colour], known: Sequence[Colour]) -> list[Colour]:
    """The commonest colour of each cluster, or the `known` one that JPEG rounded to it."""
    clusters: Counter[Colour] = Counter()
    for colour, area in areas.most_common(4096):
        clusters[_nearest(colour, clusters, NOISE)] += area
    found = [colour for colour, area in clusters.items() if area >= _LEAST_AREA]
    if len(found) < 2 and len(areas) != 1:
        raise FerncError("JPEG's noise has left no two classes that can be told apart", _AS_PNG)
    exact = [*known, (0, 0, 0), (255, 255, 255)]
    return sorted({_nearest(colour, exact, _ROUNDING) for colour in found})


def denoised(mask: Shaded, colours: Sequence[Colour]) -> Shaded:
    """What is near none of the colours is a blend along an edge, and becomes transparent."""
    distances = np.abs(_colours(mask)[:, None].astype(np.int16) - np.array(colours)).max(axis=2)
    blend = len(colours)
    nearest = np.where(distances.min(axis=1) <= NOISE, distances.argmin(axis=1), blend)
    codes = nearest.astype(np.uint16)[mask.codes]

    # An odd colour that is far from any border belongs to a class too thin to have a flat area.
    window = np.ones((2 * _NARROW + 1,) * 2, np.uint8)
    highest = cv2.dilate(np.where(codes == blend, np.uint16(0), codes), window)
    is_stark = (distances.min(axis=1) > 2 * NOISE)[mask.codes]
    if (lost := is_stark & (cv2.erode(codes, window) >= highest)).sum() >= _LEAST_AREA:
        y, x = np.unravel_index(lost.argmax(), lost.shape)
        raise FerncError(f"JPEG's noise hides which class is at ({x}, {y})", _AS_PNG)
    shades = {**dict(enumerate(map(Shade, colours))), blend: Shade(None)}
    present = np.flatnonzero(np.bincount(codes.ravel())).tolist()
    return Shaded(codes, {code: shades[code] for code in present}, set(present))


def _colours(mask: Shaded) -> np.ndarray:
    table = np.zeros((max(mask.shades) + 1, 3), np.uint8)
    table[list(mask.shades)] = [shade.colour or (0, 0, 0) for shade in mask.shades.values()]
    return table


def _nearest(colour: Colour, others: Iterable[Colour], within: int) -> Colour:
    best = min(others, key=lambda other: _apart(colour, other), default=colour)
    return best if _apart(colour, best) <= within else colour


def _apart(one: Colour, other: Colour) -> int:
    return max(abs(a - b) for a, b in zip(one, other, strict=True))
