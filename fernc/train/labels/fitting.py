"""Lays labels on their photo: turned as the photo is, and only on pixels that can be seen."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from PIL import ExifTags, ImageOps

from fernc.base.errors import FerncError
from fernc.base.files import PathName
from fernc.photos.images import opened, read_photo, turned_like
from fernc.train.labels.classes import UNLABELLED
from fernc.train.labels.evidence import lead
from fernc.train.labels.scribbles import is_scribbled
from fernc.train.labels.shades import ARRAY_SUFFIX, OPAQUE, opened_mask
from fernc_runtime.bundle import Pixels

Pair = tuple[Pixels, Pixels]
Way = Literal["upright", "stored"]

# One orientation of a mask must fit this much better than the other to be chosen. On real photos,
# the wrong orientation led by at most 0.46.
_CLEAR_LEAD = 0.5
# A mask is the same both ways if no class loses more than this share of its pixels.
_SAME_SHARE = 0.05


class Source(NamedTuple):
    """A photo's labels. `read` takes the photo's upright (height, width)."""

    file: Path
    read: Callable[[tuple[int, ...]], Pixels]
    is_mask: bool


class Fitter:
    """A tool that ignores EXIF labels a photo as it is stored. `usual` is this tool's way."""

    def __init__(self, sources: dict[Path, Source], usual: Way | None) -> None:
        self._sources, self._usual = sources, usual

    def read(self, path: Path) -> Pair:
        source, photo = self._sources[path], read_photo(path)
        mask = source.read(photo.shape[:2])
        if source.is_mask and is_scribbled(source.file):
            check_size(source.file, mask.shape, path.name, photo.shape[:2])
            return photo, mask
        if _is_tagged(path):
            way = self._way_shown(path, photo, mask) or self._way_of_the_rest or self._usual
            turned = turned_like(path, mask)
            if way is None and not _are_alike(mask, turned):
                raise FerncError(
                    f"{source.file}: could have been drawn on {path.name} with or without its "
                    "EXIF orientation, and the photo does not show which",
                    "if it matches the photo in a viewer, run `mogrify -auto-orient` on the photo; "
                    "if not, run `exiftool -Orientation=` on the photo",
                )
            mask = turned if way == "stored" else mask
        if source.file.suffix.lower() == ARRAY_SUFFIX and mask.shape != photo.shape[:2]:
            mask = mask.T.copy() if mask.shape == photo.shape[1::-1] else mask  # x came first
        check_size(source.file, mask.shape, path.name, photo.shape[:2])
        return photo, without_hidden(path, mask)

    def _way_shown(self, path: Path, photo: Pixels, mask: Pixels) -> Way | None:
        source, turned = self._sources[path], turned_like(path, mask)
        if turned.shape != photo.shape[:2]:
            return "upright"
        if mask.shape != turned.shape:
            return "stored"
        if source.is_mask and _is_tagged(source.file):
            return "upright"
        margin = lead(photo, mask, turned)
        return None if abs(margin) < _CLEAR_LEAD else "upright" if margin > 0 else "stored"

    @cached_property
    def _way_of_the_rest(self) -> Way | None:
        """The orientation of the folder's other masks, if all the clear cases agree."""
        ways = set()
        for path in filter(_is_tagged, self._sources):
            photo = read_photo(path)
            ways.add(self._way_shown(path, photo, self._sources[path].read(photo.shape[:2])))
        ways.discard(None)
        return ways.pop() if len(ways) == 1 else None


def without_hidden(path: Path, mask: Pixels) -> Pixels:
    """Leaves a photo's transparent pixels unlabelled, since their colours mean nothing."""
    with opened(path) as image:
        if not image.has_transparency_data:
            return mask
        visible = np.asarray(ImageOps.exif_transpose(image).convert("RGBA"))[..., 3] >= OPAQUE
    return np.where(visible, mask, np.uint8(UNLABELLED))


def check_size(place: PathName, size: tuple[int, ...], photo: str, wanted: tuple[int, ...]) -> None:
    if size != wanted:
        raise FerncError(
            f"{place}: the mask is {size[1]}x{size[0]}, but {photo} is {wanted[1]}x{wanted[0]}"
        )


def _are_alike(mask: Pixels, other: Pixels) -> bool:
    """Judged class by class, since small objects are a small share of the photo."""
    areas, moved = (np.bincount(m, minlength=256) for m in (mask.ravel(), mask[mask != other]))
    return bool((moved <= _SAME_SHARE * areas).all())


def _is_tagged(path: Path) -> bool:
    """Whether a picture's EXIF turns or mirrors it."""
    with opened_mask(path) as image:
        return image.getexif().get(ExifTags.Base.Orientation) in range(2, 9)
