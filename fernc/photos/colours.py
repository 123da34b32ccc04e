"""Converts a picture to sRGB from the colour space that its file names."""

import io
import struct
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

from fernc.base.errors import FerncError

_SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
# The makers' sRGB profiles differ from one another by this many levels.
_ROUNDING = 1

# By the code points of ITU-T H.273: x and y of white, red, green and blue, and plain gammas.
_D65 = (0.3127, 0.3290)
_BT709 = (*_D65, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06)
_P3 = (0.680, 0.320, 0.265, 0.690, 0.150, 0.060)
_PRIMARIES = {
    9: (*_D65, 0.708, 0.292, 0.170, 0.797, 0.131, 0.046),
    11: (0.314, 0.351, *_P3),
    12: (*_D65, *_P3),
}
_GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0, 17: 2.6}
HDR_TRANSFERS = {16: "PQ", 18: "HLG"}

_D50 = np.array([0.9642, 1, 0.8249])
_BRADFORD = np.array(
    [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
)


class Space(NamedTuple):
    """A colour space that a file gives in numbers. With no `gamma`, it has sRGB's curve."""

    chromaticities: tuple[float, ...] = _BT709
    gamma: float | None = None


def coded_space(primaries: int, transfer: int) -> Space:
    """The space of an `nclx` box or a `cICP` chunk."""
    if name := HDR_TRANSFERS.get(transfer):
        raise FerncError(
            f"is an HDR photo ({name}), which fernc cannot convert to sRGB", "export it as SDR"
        )
    return Space(_PRIMARIES.get(primaries, _BT709), _GAMMAS.get(transfer))


def in_srgb(picture: Image.Image, space: bytes | Space | None) -> Image.Image:
    """As RGB, from an ICC profile or a `Space`. It may reuse `picture`."""
    is_grey = Image.getmodebase(picture.mode) == "L"
    modes = ["CMYK"] if picture.mode == "CMYK" else ["L", "RGB"] if is_grey else ["RGB"]
    for mode in modes if space else []:
        if transform := _transform(space, mode):
            picture = _as(picture, mode)
            return transform.apply(picture, picture if mode == "RGB" else None)
    return _as(picture, "RGB")


def _as(picture: Image.Image, mode: str) -> Image.Image:
    return picture if picture.mode == mode else picture.convert(mode)


@lru_cache(16)
def _transform(space: bytes | Space, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for sRGB itself, and for a profile that is broken or unfit, which viewers ignore too."""
    try:
        profile = io.BytesIO(_profile_of(space) if isinstance(space, Space) else space)
        # Without NOOPTIMIZE, a grey profile's shadows come out several levels off.
        flags = ImageCms.Flags.NOOPTIMIZE if mode == "L" else ImageCms.Flags.NONE
        transform = ImageCms.buildTransform(profile, _SRGB, mode, "RGB", flags=flags)
    except (ImageCms.PyCMSError, np.linalg.LinAlgError, struct.error):
        return None
    colours = 15 * np.indices((18, 18, 18), np.uint8).reshape(3, 1, -1).T
    probe = Image.fromarray(colours).convert(mode)
    change = np.asarray(transform.apply(probe), int) - np.asarray(probe.convert("RGB"))
    return transform if np.abs(change).max() > _ROUNDING else None


def _profile_of(space: Space) -> bytes:
    """Pillow makes no RGB profile but sRGB, so this is that one with other numbers in its tags."""
    tags = dict(zip((b"rXYZ", b"gXYZ", b"bXYZ"), map(_fixed, _colourants(space)), strict=True))
    if space.gamma:
        tags |= dict.fromkeys((b"rTRC", b"gTRC", b"bTRC"), _fixed(np.array([0, space.gamma])))
    profile = bytearray(_SRGB.tobytes())
    for index in range(int.from_bytes(profile[128:132], "big")):
        name, offset = struct.unpack_from(">4sI", profile, 132 + 12 * index)
        numbers = tags.get(name, b"")
        profile[offset + 8 : offset + 8 + len(numbers)] = numbers
    return bytes(profile)


def _colourants(space: Space) -> NDArray[np.float64]:
    """XYZ of red, green and blue, adapted to the D50 white that profiles use."""
    x, y = np.reshape(space.chromaticities, (4, 2)).T
    cones = _BRADFORD @ np.array([x, y, 1 - x - y])
    white, primaries = cones[:, :1], cones[:, 1:]
    adapted = primaries * np.linalg.solve(primaries, white).T * (_BRADFORD @ _D50)[:, None] / white
    return np.asarray(np.linalg.solve(_BRADFORD, adapted).T, np.float64)


def _fixed(numbers: NDArray[np.float64]) -> bytes:
    return struct.pack(f">{len(numbers)}i", *(round(65536 * number) for number in numbers))
