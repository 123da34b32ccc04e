"""The images that every bundle is verified on."""

from collections.abc import Iterator

import numpy as np

from fernc import samples
from fernc.cpu.fitter import searched_frame
from fernc.model.kinds import IntegerModel, kind_of
from fernc.photos.images import read_photo, resized
from fernc_runtime.bundle import Pixels
from fernc_runtime.manifest import Kind

Case = tuple[str, Pixels]

# Down to one pixel, odd, and long enough to show an imprecise coordinate.
_SIZES = [(1, 1), (2, 1), (1, 7), (3, 5), (37, 53), (255, 17), (2039, 3), (4096, 2), (3, 4095)]


def standard_cases() -> Iterator[Case]:
    random = np.random.default_rng(0)

    def noise(width: int, height: int) -> Pixels:
        return random.integers(0, 256, (height, width, 3), np.uint8)

    collage = read_photo(samples.COLLAGE)
    yield "photograph", collage
    yield "photograph of materials", read_photo(samples.MATERIALS / "test" / "mosaic3.jpg")[:201]
    yield "grey photograph", collage[:150, 90:290, [1, 1, 1]]
    yield "noise", noise(160, 120)
    yield "faint noise", noise(96, 64) // 86 + 127
    yield "black and white noise", noise(96, 64) // 128 * 255
    for name, colour in (("black", 0), ("white", 255), ("grey", 128), ("colour", (255, 0, 97))):
        yield f"flat {name}", np.full((24, 32, 3), colour, np.uint8)

    framed = noise(64, 48)
    framed[1:-1, 1:-1] = 128
    yield "border", framed
    for width, height in _SIZES:
        yield f"size {width}x{height}", noise(width, height)


def cases_like(photo: Pixels) -> Iterator[Case]:
    """A few frames of this photo's size."""
    yield "photograph of materials", photo
    yield "photograph", resized(read_photo(samples.COLLAGE), photo.shape[1::-1])
    yield "noise", np.random.default_rng(0).integers(0, 256, photo.shape, np.uint8)


def smoothed_cases() -> Iterator[tuple[int, list[Pixels]]]:
    """Weights, each with frames that pan, cut to another scene, and change their size."""
    collage = read_photo(samples.COLLAGE)
    pan = [collage[90:170, left : left + 96] for left in (190, 193, 199)]
    for weight in (77, 255):
        yield weight, [*pan, 255 - pan[0], pan[1][:, 1:], pan[2][:, 1:]]


def matte_cases() -> Iterator[Case]:
    """Those of the standard cases that show most of a matte."""
    names = "photograph", "black and white noise", "size 1x1", "size 4096x2", "size 3x4095"
    return ((name, image) for name, image in standard_cases() if name in names)


def frame_for(model: IntegerModel, photo: Pixels) -> Pixels:
    """For a keypoint model, a large photo is shrunk, as it was when stored goldens were made."""
    return searched_frame(photo) if kind_of(model) is Kind.KEYPOINT else photo
