"""Tells a folder of masks from one of photos, whatever their names."""

import re
from pathlib import Path

import numpy as np

from fernc.base.errors import FerncError
from fernc.model.limits import MAX_CLASSES
from fernc.train.labels.ilastik import is_named_by_ilastik
from fernc.train.labels.layout import Keyed, role_of
from fernc.train.labels.noise import NOISE
from fernc.train.labels.pairing import MASK_SUFFIXES, keyed_files, masks_by_key
from fernc.train.labels.shades import ARRAY_SUFFIX, OPAQUE, flat_in, opened_mask, packed

_SAMPLES = 6
_SAYS_LABELS = re.compile("mask|label|truth|annot|seg|(?<![a-z])gt(?![a-z])", re.IGNORECASE)
# Even after JPEG, much of a mask is flat, and most of it is in or near a few colours.
_FLAT_SHARE = 0.3
_MAIN_COLOURS = 32
_MAIN_SHARE = 0.5
_NEAR_SHARE = 0.8
_PLAIN_COLOURS = 8


def mask_folder_for(name: str, photos: Keyed, folders: list[Path], *, deep: bool) -> Path | None:
    """The one of `folders` that has masks for the photos. Crops of two classes may share stems."""
    found = []
    for folder in folders:
        masks = masks_by_key(set(photos.values()), {}, keyed_files(folder, deep=deep))
        own = [photo for photo, key in photos.items() if key in masks]
        # A drawn photo is flat as well, and then only the folders' names can tell.
        is_named = bool(_SAYS_LABELS.search(folder.name)) and not _SAYS_LABELS.search(name)
        if (
            masks
            and _are_masks(list(masks.values()), is_named)
            and (is_named or not _are_masks(own))
        ):
            found.append(folder)
    found = [folder for folder in found if role_of(folder.name) == role_of(name)] or found
    if len(found) > 1:
        raise FerncError(
            f"{found[0]} and {found[1]} both have masks for the same photos",
            "move one of them away",
        )
    return found[0] if found else None


def holds_masks(folder: Path) -> bool:
    files = [p for p in keyed_files(folder, deep=True) if p.suffix.lower() in MASK_SUFFIXES]
    return bool(files) and _are_masks(files, bool(_SAYS_LABELS.search(folder.name)))


def check_not_masks(folder: Path) -> None:
    """For a folder that is about to be taken for a class's crops."""
    if _SAYS_LABELS.search(folder.name) and holds_masks(folder):
        raise FerncError(
            f"{folder}: holds masks, but no photos beside it have their stems",
            "put the photos in a folder beside it, and give each mask its photo's stem",
        )


def _are_masks(paths: list[Path], may_be_cut_outs: bool = False) -> bool:
    """Judged by a few of them. Crops of a plain colour are flat too, but have no regions."""
    has_regions = False
    for path in paths[:: -(-len(paths) // _SAMPLES)]:
        if path.suffix.lower() == ARRAY_SUFFIX or is_named_by_ilastik(path):
            return True
        with opened_mask(path) as image:
            pixels = packed(image)
        is_shown = pixels >> 24 >= OPAQUE
        if may_be_cut_outs and not is_shown.all():
            return True
        colours, counts = np.unique(pixels[is_shown], return_counts=True)
        channels = colours.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.int16)
        is_flat = flat_in(pixels * is_shown).sum() >= _FLAT_SHARE * pixels[1:, 1:].size
        if not (is_flat and _has_main_colours(channels, counts)):
            return False
        has_regions |= _has_regions(channels) or (len(colours) == 1 and not is_shown.all())
    return has_regions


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
