"""Tells a folder of masks from one of photos, whatever their names."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fernc.base.errors import FerncError
from fernc.model.limits import MAX_CLASSES
from fernc.train.labels.classes import UNLABELLED
from fernc.train.labels.ilastik import is_named_by_ilastik
from fernc.train.labels.layout import Keyed, role_of
from fernc.train.labels.noise import NOISE
from fernc.train.labels.pairing import MASK_SUFFIXES, keyed_files, masks_by_key
from fernc.train.labels.shades import ARRAY_SUFFIX, OPAQUE, flat_in, opened_mask, packed

_SAMPLES = 6
_SAYS_LABELS = re.compile(
    "mask|label|truth|annot|seg|matte|cut.?out|(?<![a-z])gt(?![a-z])", re.IGNORECASE
)
# Even after JPEG, much of a mask is flat, and most of it is in or near a few colours.
_FLAT_SHARE = 0.3
_MAIN_COLOURS = 32
_MAIN_SHARE = 0.5
_NEAR_SHARE = 0.8
_PLAIN_COLOURS = 8


class _Picture(NamedTuple):
    """The colours that are shown, how many pixels each has, and the share that is flat."""

    colours: np.ndarray
    counts: np.ndarray
    flat: float
    is_cut_out: bool


def mask_folder_for(name: str, photos: Keyed, folders: list[Path], *, deep: bool) -> Path | None:
    """The one of `folders` that has masks for the photos. Crops of two classes may share stems."""
    found = []
    for folder in folders:
        masks = masks_by_key(set(photos.values()), {}, keyed_files(folder, deep=deep))
        own = [photo for photo, key in photos.items() if key in masks]
        is_named = bool(_SAYS_LABELS.search(folder.name)) and not _SAYS_LABELS.search(name)
        paths = list(masks.values())
        if masks and _are_masks(paths, is_named) and (is_named or _are_photos(own, paths)):
            found.append(folder)
    found = [folder for folder in found if role_of(folder.name) == role_of(name)] or found
    if len(found) > 1:
        raise FerncError(
            f"{found[0]} and {found[1]} both have masks for the same photos",
            "move one of them away",
        )
    return found[0] if found else None


def holds_masks(folder: Path) -> bool:
    files = _pictures_in(folder)
    return bool(files) and _are_masks(files, bool(_SAYS_LABELS.search(folder.name)))


def check_not_masks(folder: Path) -> None:
    """For a folder that is about to be taken for a class's crops."""
    is_suspect = _SAYS_LABELS.search(folder.name) or _hold_indices(_pictures_in(folder))
    if is_suspect and holds_masks(folder):
        raise FerncError(
            f"{folder}: holds masks, but no photos beside it have the same names",
            "put the photos in a folder beside it, and name each mask after its photo",
        )


def _pictures_in(folder: Path) -> list[Path]:
    return [p for p in keyed_files(folder, deep=True) if p.suffix.lower() in MASK_SUFFIXES]


def _are_masks(paths: list[Path], is_named: bool = False) -> bool:
    """Looks at a few of the pictures, and at more if those are blank, as where objects are rare.

    Crops of a plain colour are flat too, but have no regions.
    """
    if any(path.suffix.lower() == ARRAY_SUFFIX or is_named_by_ilastik(path) for path in paths):
        return True
    has_regions, some = False, _some(paths)
    for number, picture in enumerate(map(_picture, dict.fromkeys([*some, *paths])), 1):
        colours = picture.colours
        if is_named and (picture.is_cut_out or 1 < len(colours) <= _PLAIN_COLOURS):
            return True
        if not (picture.flat >= _FLAT_SHARE and _has_main_colours(colours, picture.counts)):
            return False
        has_regions |= _has_regions(colours) or (len(colours) == 1 and picture.is_cut_out)
        if number >= len(some) and (has_regions or len(colours) > 1):
            return has_regions
    return has_regions or is_named or _hold_indices(paths)


def _are_photos(paths: list[Path], masks: list[Path]) -> bool:
    """A photo on a plain ground is as flat as a mask, but has many more colours than its mask."""
    if not _are_masks(paths):
        return True
    theirs, ours = (max(len(p.colours) for p in _sampled(each)) for each in (masks, paths))
    return ours > max(_MAIN_COLOURS, _PLAIN_COLOURS * theirs)


def _hold_indices(paths: list[Path]) -> bool:
    """Whether the pictures have only a few greys, too dark for any crop to be."""
    greys: set[int] = set()
    for picture in _sampled(paths):
        colours = picture.colours[(picture.colours != UNLABELLED).any(axis=1)]
        if np.ptp(colours, axis=1).any() or (colours > _PLAIN_COLOURS).any():
            return False
        greys.update(colours[:, 0].tolist())
    return len(greys) > 1


def _some(paths: list[Path]) -> list[Path]:
    return paths[:: len(paths) // _SAMPLES + 1]


def _sampled(paths: list[Path]) -> Iterator[_Picture]:
    return map(_picture, _some(paths))


def _picture(path: Path) -> _Picture:
    with opened_mask(path) as image:
        if image.mode.startswith(("I", "F")):  # Pillow would clip a deep photo to flat white
            values = np.asarray(image)
            greys, counts = np.unique(values, return_counts=True)
            colours = np.repeat(np.nan_to_num(greys).astype(np.int64)[:, None], 3, axis=1)
            return _Picture(colours, counts, _flat_share(values), False)
        pixels = packed(image)
    is_shown = pixels >> 24 >= OPAQUE
    shown, counts = np.unique(pixels[is_shown], return_counts=True)
    colours = shown.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.int16)
    return _Picture(colours, counts, _flat_share(pixels * is_shown), not is_shown.all())


def _flat_share(pixels: np.ndarray) -> float:
    return float(flat_in(pixels).mean()) if min(pixels.shape) > 1 else 1


def _has_main_colours(colours: np.ndarray, counts: np.ndarray) -> bool:
    main = np.argsort(counts)[-_MAIN_COLOURS:]
    if counts[main].sum() < _MAIN_SHARE * counts.sum():
        return False
    is_near = (np.abs(colours[:, None] - colours[main]).max(axis=2) <= NOISE).any(axis=1)
    return bool(counts[is_near].sum() >= _NEAR_SHARE * counts.sum())


def _has_regions(colours: np.ndarray) -> bool:
    """A clear sky is flat as well, but its many colours are alike, and are not class indices."""
    if len(colours) <= _PLAIN_COLOURS:
        return len(colours) > 1
    are_indices = colours.max() < MAX_CLASSES and not np.ptp(colours, axis=1).any()
    return bool(are_indices or np.ptp(colours, axis=0).max() > 2 * NOISE)
