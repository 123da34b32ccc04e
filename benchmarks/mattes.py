"""The matte's error on drawn skylines, beside that of the hard labels.

    python -m benchmarks.mattes

One model is trained on two 640x480 photos of each scenery. The error is the mean difference from
the true share of sky, over new photos' pixels that lie within 1/200 of the width from an edge.
"""

import tempfile
from pathlib import Path

import cv2
import numpy as np

import fernc
from benchmarks.skylines import SCENERIES, Scenery, skyline
from fernc.photos.images import write_png

SIZES = (640, 480), (1280, 960), (1920, 1080)
TEST_SEEDS = 100, 101


def trained(folder: Path) -> Path:
    for seed, scenery in enumerate(each for each in SCENERIES.values() for _ in range(2)):
        photo, share = skyline(scenery, SIZES[0], seed)
        write_png(folder / f"photos/{seed}.png", photo)
        write_png(folder / f"photos/{seed}.mask.png", (share > 0.5).astype(np.uint8))
    (folder / "photos/classes.txt").write_text("background\nsky\n")
    model = fernc.train_texture(folder / "photos").model
    return fernc.compile(model, folder / "bundle", targets=[]).bundle.folder


def errors(
    segment: fernc.Segmenter, scenery: Scenery, size: tuple[int, int], seed: int
) -> list[float]:
    """The labels' and the matte's."""
    photo, share = skyline(scenery, size, seed)
    window = np.ones((2 * round(size[0] / 200) + 1,) * 2, np.uint8)
    near_edge = cv2.dilate(share, window) - cv2.erode(share, window) > 0.5
    found = segment(photo, matte="sky")
    coverages = found.labels, np.asarray(found.matte) / 255
    return [abs(coverage - share)[near_edge].mean() for coverage in coverages]


def main(bundle: Path) -> None:
    print("| labels, matte |", " | ".join(f"{width}x{height}" for width, height in SIZES), "|")
    print("|---" * (1 + len(SIZES)) + "|")
    with fernc.Segmenter(bundle, "cpu") as segment:
        for name, scenery in SCENERIES.items():
            means = (
                np.mean([errors(segment, scenery, size, seed) for seed in TEST_SEEDS], axis=0)
                for size in SIZES
            )
            print(f"| {name} |", " | ".join(f"{hard:.3f}, {soft:.3f}" for hard, soft in means), "|")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(trained(Path(scratch)))
