"""Drawn skylines of several kinds, for which the share of sky in each pixel is known."""

from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from fernc import samples
from fernc.photos.images import read_photo

# Outlines are drawn this much larger than the photo, so that edge pixels are mixed.
FINER = 3
LENS_BLUR = 0.6


class Scenery(NamedTuple):
    """The colours of the sky, and the ground's brightness as a gain and a floor."""

    zenith: tuple[int, int, int]
    horizon: tuple[int, int, int]
    cloud: tuple[int, int, int]
    gain: float
    floor: int
    trees: int = 0
    masts: int = 2


SCENERIES = {
    "day": Scenery((70, 125, 215), (170, 200, 235), (240, 240, 245), 0.65, 0),
    "overcast": Scenery((205, 208, 215), (245, 245, 245), (170, 173, 182), 0.6, 10),
    "bright ground": Scenery((40, 90, 180), (100, 150, 215), (140, 170, 215), 0.6, 105),
    "sunset": Scenery((70, 60, 130), (255, 150, 60), (200, 100, 110), 0.3, 0),
    "night": Scenery((8, 10, 30), (25, 30, 60), (35, 35, 50), 0.55, 35),
    "masts": Scenery((90, 140, 220), (190, 210, 235), (235, 235, 240), 0.55, 0, masts=9),
    "foliage": Scenery((100, 150, 225), (200, 215, 235), (240, 240, 240), 0.5, 0, trees=4),
}


def skyline(scenery: Scenery, size: tuple[int, int], seed: int) -> tuple[np.ndarray, np.ndarray]:
    """A photo, and the share of each of its pixels that is sky."""
    random = np.random.default_rng(seed)
    share = cv2.resize(_outline(scenery, size, random), size, interpolation=cv2.INTER_AREA) / 255
    share = cv2.GaussianBlur(share, (0, 0), LENS_BLUR)
    low = np.linspace(0, 1.5, size[1]).clip(0, 1)[:, None, None]
    clear = (1 - low) * scenery.zenith + low * scenery.horizon
    cloudy = cv2.resize(random.normal(0.3, 0.4, (9, 8)), size, interpolation=cv2.INTER_CUBIC)
    sky = clear + cloudy.clip(0, 1)[..., None] * (scenery.cloud - clear)
    materials = samples.COLLAGE, samples.MATERIALS / "train" / "mosaic1.jpg"
    material = np.rot90(read_photo(materials[seed % 2]), random.integers(4))
    ground = scenery.floor + scenery.gain * cv2.resize(material, size)
    photo = ground + share[..., None] * (sky - ground) + random.normal(0, 2.5, sky.shape)
    return photo.clip(0, 255).astype(np.uint8), share


def _outline(scenery: Scenery, size: tuple[int, int], random: np.random.Generator) -> np.ndarray:
    width, height = FINER * size[0], FINER * size[1]
    sky = np.full((height, width), 255, np.uint8)

    def points(*shares: tuple[float, float]) -> np.ndarray:
        return (np.array(shares) * (width, height)).astype(np.int32)

    walls = np.sort([0, *random.random(7), 1])
    for left, right in pairwise(walls):
        eaves = random.uniform(0.45, 0.75)
        ridge = (left + right) / 2, eaves - random.choice([0, 0.4]) * (right - left)
        cv2.fillPoly(sky, [points((left, 1), (left, eaves), ridge, (right, eaves), (right, 1))], 0)
    for x in random.random(scenery.masts):
        foot, top = points((x, 0.8), (x + random.normal(0, 0.01), random.uniform(0.1, 0.4)))
        cv2.line(sky, foot, top, 0, round(width * random.uniform(0.003, 0.012)))
    for crown in random.uniform((0, 0.35), (1, 0.55), (scenery.trees, 2)):
        cv2.line(sky, *points(crown, (crown[0], 0.8)), 0, width // 90)
        for leaf in points(*(crown + random.normal(0, 0.04, (500, 2)))):
            cv2.circle(sky, leaf, round(width * random.uniform(0.002, 0.006)), 0, -1)
    return sky
