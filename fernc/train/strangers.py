"""Scenes that show none of a model's classes, from which it learns to call the unknown background.

A few photos show only a few backgrounds. These are plain surfaces, grain, heaps of shapes, the
shipped sample photos, and the user's own photos in colours that no camera would give them.
"""

from functools import cache

import cv2
import numpy as np

from fernc import samples
from fernc.photos.images import read_photo
from fernc_runtime.bundle import Pixels

# A view whose channels differ by less is too grey to be changed by swapping them.
_COLOURFUL = 12


def stranger(view: Pixels, random: np.random.Generator) -> Pixels:
    """A picture of the square view's size."""
    draw = (_plain, _grained, _cluttered, _photographed)
    choice = random.choice(5, p=(0.09, 0.21, 0.22, 0.23, 0.25))
    picture = draw[choice](len(view), random) if choice < len(draw) else _discoloured(view, random)
    return np.asarray(picture, np.uint8)


def _discoloured(view: Pixels, random: np.random.Generator) -> np.ndarray:
    if view[::8, ::8].std(axis=2).mean() < _COLOURFUL:
        return np.asarray(255 - view)
    return np.asarray(np.roll(view, int(random.integers(1, 3)), axis=2))


def _plain(side: int, random: np.random.Generator) -> np.ndarray:
    shading = np.exp(random.normal(size=(2, 2, 1)) * random.choice([0, 0.05, 0.2]))
    corners: Pixels = (_colour(random) * shading).clip(0, 255).astype(np.uint8)
    return cv2.resize(corners, (side, side))


def _grained(side: int, random: np.random.Generator) -> np.ndarray:
    """Three layers of smooth noise, each of its own coarseness. Folding one makes ridges."""
    stretch = np.exp(random.normal() * random.choice([0.1, 1.0]))
    slope, total = random.uniform(-0.3, 0.9), np.zeros((side, side), np.float32)
    for cells in np.exp(random.uniform(np.log(4), np.log(200), 3)):
        shape = np.clip([cells * stretch, cells / stretch], 2, side).astype(int)
        noise = random.standard_normal(tuple(shape), np.float32)
        layer = cv2.resize(noise, (side, side), interpolation=cv2.INTER_CUBIC)
        if random.random() < 0.4:
            layer = abs(layer) * int(random.choice([-1, 1]))
        total = cv2.scaleAdd(layer, cells**-slope, total).astype(np.float32)
    return _tinted(np.interp(total, (total.min(), total.max()), (0, 255)).astype(np.uint8), random)


def _cluttered(side: int, random: np.random.Generator) -> np.ndarray:
    """Ellipses and boxes, the smaller on top, with sizes as unequal as those of real things."""
    picture, count = _plain(side, random), int(np.exp(random.uniform(np.log(8), np.log(250))))
    sizes = random.uniform(80, 200) / np.sqrt(count) * (0.5 + random.pareto(2, count))
    shades = random.normal(size=(count, 1)) * random.uniform(15, 70)
    hues = random.normal(size=(count, 3)) * random.choice([3, 15, 50])
    colours = (_colour(random) + shades + hues).clip(0, 255).tolist()
    turn, spread = random.uniform(0, 180), random.choice([0, 10, 180])
    for size, colour in zip(np.sort(sizes.clip(0, 120))[::-1], colours, strict=True):
        x, y, aspect, angle, roundness = random.random(5)
        sides = size / (0.15 + aspect), size * (0.15 + aspect)
        box = (side * x, side * y), sides, turn + spread * angle
        if roundness > 0.5:
            cv2.ellipse(picture, box, colour, cv2.FILLED)
        else:
            cv2.fillConvexPoly(picture, cv2.boxPoints(box).astype(np.int32), colour)
    if random.random() < 0.6:
        picture = cv2.addWeighted(picture, 0.65, _grained(side, random), 0.35, 0)
    return cv2.GaussianBlur(picture, (3, 3), 0.6)


def _photographed(side: int, random: np.random.Generator) -> np.ndarray:
    photo = _samples()[random.choice(3, p=(0.6, 0.2, 0.2))]
    centre = random.uniform(0.2, 0.8, 2) * photo.shape[1::-1]
    angle, scale = random.uniform(0, 360), np.exp(random.uniform(-0.5, 0.7))
    matrix = np.array(cv2.getRotationMatrix2D(tuple(centre), angle, scale), np.float64)
    matrix[:, 2] += side / 2 - centre
    view = cv2.warpAffine(photo, matrix, (side, side), borderMode=cv2.BORDER_REFLECT)
    return (
        view if random.random() < 0.4 else _tinted(cv2.cvtColor(view, cv2.COLOR_RGB2GRAY), random)
    )


@cache
def _samples() -> list[Pixels]:
    mosaics = sorted((samples.MATERIALS / "train").glob("*.jpg"))
    return [read_photo(path) for path in (samples.COLLAGE, *mosaics)]


def _colour(random: np.random.Generator) -> np.ndarray:
    """Most things are nearly grey."""
    hue = random.normal(size=3) * random.choice([2, 10, 30, 60])
    return np.asarray(np.clip(random.uniform(10, 245) + hue, 0, 255))


def _tinted(shades: np.ndarray, random: np.random.Generator) -> np.ndarray:
    tones = np.linspace(-1, 1, 256)[:, None]
    table = _colour(random) * (1 + tones * random.uniform(0.1, 1.2)) + tones * random.normal(
        0, 15, 3
    )
    return cv2.LUT(
        cv2.cvtColor(shades, cv2.COLOR_GRAY2RGB), table.clip(0, 255).astype(np.uint8)[None]
    )
