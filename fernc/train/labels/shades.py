"""The distinct values of a mask image, whatever its mode."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from fernc.base.errors import FerncError, located
from fernc.base.image_files import MAX_PIXELS
from fernc.photos.images import opened
from fernc.train.labels.classes import UNLABELLED, Colour

# A mask with more shades than this has soft edges, and its shades that fill no area are blends.
_CRISP_SHADES = 16
OPAQUE = 128
_PHOTO_COLOURS = 64
ARRAY_SUFFIX = ".npy"


class Shade(NamedTuple):
    """A colour in a mask (None if transparent), with its index if the mask has a palette."""

    colour: Colour | None
    entry: int | None = None

    @property
    def grey(self) -> int | None:
        return self.colour[0] if self.colour and len(set(self.colour)) == 1 else None

    @property
    def value(self) -> int | None:
        """The grey, or the index of a palette's colour."""
        return self.entry if self.colour and self.grey is None else self.grey


@dataclass(frozen=True)
class Shaded:
    """`codes` has a key of `shades` for each pixel. `solid` keys fill areas, not just edges."""

    codes: np.ndarray
    shades: dict[int, Shade]
    solid: set[int]
    is_jpeg: bool = False

    def is_blend(self, code: int) -> bool:
        return len(self.shades) > _CRISP_SHADES and code not in self.solid


@contextmanager
def opened_mask(path: Path) -> Iterator[Image.Image]:
    """An image file, or an array that numpy saved."""
    if path.suffix.lower() != ARRAY_SUFFIX:
        with opened(path) as image:
            yield image
        return
    with located(path):
        try:
            values = np.lib.format.open_memmap(path, "r").squeeze()
        except (ValueError, TokenError) as error:
            raise FerncError(f"is not an array of numbers: {error}") from None
        if values.ndim != 2 or values.dtype.kind not in "biuf" or not 0 < values.size <= MAX_PIXELS:
            raise FerncError(
                f"holds {values.dtype} of shape {values.shape}, expected a number for each pixel"
            )
        yield Image.fromarray(_as_bytes(values))


def read_shades(path: Path) -> Shaded:
    with opened_mask(path) as image:
        ImageOps.exif_transpose(image, in_place=True)
        is_jpeg = image.format in ("JPEG", "MPO")
        codes, colours = _coded(image)
        if len(colours) > 2**16 and not is_jpeg:
            raise FerncError(f"has {len(colours)} colours, so it is not a mask")
        counts = np.bincount(codes.ravel())
        shades = {}
        for code in np.flatnonzero(counts).tolist():
            red, green, blue, alpha = colours[code].tolist()
            colour = (red, green, blue) if alpha >= OPAQUE else None
            shades[code] = Shade(colour, code if image.mode == "P" else None)
    solid = 3 * np.bincount(codes[1:, 1:][flat_in(codes)], minlength=len(counts)) > counts
    return Shaded(codes, shades, set(np.flatnonzero(solid).tolist()), is_jpeg)


def flat_in(codes: np.ndarray) -> np.ndarray:
    """For each square of four pixels, whether they are all the same."""
    corner = codes[1:, 1:]
    return np.asarray(
        (corner == codes[:-1, 1:]) & (corner == codes[1:, :-1]) & (corner == codes[:-1, :-1])
    )


def packed(image: Image.Image) -> np.ndarray:
    """Each pixel's RGBA as one number."""
    return np.array(image.convert("RGBA")).view("<u4")[..., 0]


def _as_bytes(values: np.ndarray) -> np.ndarray:
    """In wider types, what is unlabelled may be 65535 or -1."""
    values = np.where((values == 65535) | (values == -1), np.int16(UNLABELLED), values)
    if not np.array_equal(values, values.clip(0, 255).round()):
        raise FerncError(f"has values up to {values.max()}, expected class indices or 255")
    return values.astype(np.uint8)


def _coded(image: Image.Image) -> tuple[np.ndarray, np.ndarray]:
    """A small number for each pixel, and each number's RGBA."""
    if image.mode.startswith(("I", "F")):
        image = Image.fromarray(_as_bytes(np.asarray(image)))
    if image.mode in ("L", "P"):
        swatches = image.crop((0, 0, 256, 1))
        swatches.frombytes(bytes(range(256)))
        return np.asarray(image), np.asarray(swatches.convert("RGBA"))[0]
    pixels = packed(image)
    if image.has_transparency_data:
        pixels = _as_seen(pixels)
    # Only a run's first pixel can bring a new colour, and masks are mostly long runs.
    colours = np.union1d(pixels[:, 0], pixels[:, 1:][pixels[:, 1:] != pixels[:, :-1]])
    return np.searchsorted(colours, pixels), colours.view(np.uint8).reshape(-1, 4)


def _as_seen(pixels: np.ndarray) -> np.ndarray:
    """Drops the colours of transparent pixels. A photo's cut-out becomes plain white."""
    shown, colours = pixels >> 24 >= OPAQUE, pixels & 0xFFFFFF
    if shown.all():
        return pixels
    is_grainy = 2 * (flat_in(colours) & shown[1:, 1:]).sum() < shown.sum()
    if is_grainy and len(np.unique(colours[shown])) > _PHOTO_COLOURS:
        return np.where(shown, np.uint32(0xFFFFFFFF), np.uint32(0))
    return np.where(shown, pixels, pixels & 0xFF000000)
