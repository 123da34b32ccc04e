"""Trains the three descriptors that fernc ships, on scikit-image's CC0 and public-domain
photographs and on drawn pictures.

    pip install scikit-image && python examples/train_descriptors.py
"""

from pathlib import Path

import cv2
import numpy as np
from skimage import data

import fernc

ROOT = Path(__file__).resolve().parents[1]
PHOTOS = ("astronaut", "brick", "camera", "chelsea", "coffee", "grass", "gravel", "rocket", "text")
DRAWN = 6
SIDE = 900


def drawn(seed: int, photos: list[np.ndarray]) -> np.ndarray:
    """Overlapping shapes and letters of every size, some of them cut from the photographs."""
    random = np.random.default_rng(seed)
    canvas = np.full((SIDE, SIDE), 128, np.uint8)
    fillings = [cv2.resize(photo, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC) for photo in photos]
    for radius in np.minimum(random.uniform(3, 7) / np.sqrt(random.random(3500)), 160):
        centre, shade = random.uniform(0, SIDE, 2), int(random.integers(256))
        corners = cv2.convexHull((centre + random.normal(0, radius, (4, 2))).astype(np.int32))
        place, choice = centre.astype(int).tolist(), random.random()
        if radius > 25 and choice < 0.6:
            mask = cv2.fillConvexPoly(np.zeros_like(canvas), corners, 1)
            cv2.copyTo(fillings[random.integers(len(fillings))], mask, canvas)
        elif choice < 0.1:
            word = "".join(map(chr, random.integers(48, 123, 3)))
            font = cv2.FONT_HERSHEY_SIMPLEX
            cv2.putText(canvas, word, place, font, radius / 12, shade, 2, cv2.LINE_AA)
        elif choice < 0.35:
            axes = (radius * random.uniform(0.3, 1.2, 2)).astype(int).tolist()
            cv2.ellipse(canvas, place, axes, random.uniform(0, 180), 0, 360, shade, -1, cv2.LINE_AA)
        else:
            cv2.fillConvexPoly(canvas, corners, shade, cv2.LINE_AA)
    return canvas


def pictures() -> list[np.ndarray]:
    photos = [getattr(data, name)() for name in PHOTOS]
    greys = [cv2.cvtColor(p, cv2.COLOR_RGB2GRAY) if p.ndim == 3 else p for p in photos]
    return greys + [drawn(seed, greys) for seed in range(DRAWN)]


def main() -> None:
    for name in ("belid-binary", "belid-u", "belid-128"):
        trained = fernc.train_descriptor(pictures(), form=name, name=name)
        fernc.save_model(trained.model, ROOT / "fernc" / "model" / "shipped" / f"{name}.json")
        if name == "belid-u":
            trained.write_picture(ROOT / "docs" / "boxes.png")


if __name__ == "__main__":
    main()
