"""Tells a folder of masks from one of photos, whatever their names."""

import re
from pathlib import Path

import numpy as np

from fernc.errors import FerncError
from fernc.train.labels.ilastik import is_named_by_ilastik
from fernc.train.labels.layout import Keyed, role_of
from fernc.train.labels.pairing import MASK_SUFFIXES, keyed_files, masks_by_key
from fernc.train.labels.shades import ARRAY_SUFFIX, OPAQUE, flat_in, opened_mask, packed

_SAMPLES = 6
_SAYS_LABELS = re.compile("mask|label|truth|annot|seg|(?<![a-z])gt(?![a-z])", re.IGNORECASE)
# A mask is mostly flat, even after JPEG, and a few colours cover it.
_FLAT_SHARE = 0.6
_MAIN_COLOURS = 32
_MAIN_SHARE = 0.85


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
            is_cut_out = image.has_transparency_data
            is_plain = len(image.getbands()) == 1 and not is_cut_out
            pixels = np.asarray(image) if is_plain else packed(image)
        shown = pixels[::2, ::2]
        if is_cut_out:
            if may_be_cut_outs and (pixels >> 24 < OPAQUE).any():
                return True
            pixels, shown = np.where(pixels >> 24, pixels, 0), shown[shown >> 24 >= OPAQUE]
        counts = np.sort(np.unique(shown, return_counts=True)[1])[::-1]
        is_flat = flat_in(pixels).sum() >= _FLAT_SHARE * pixels[1:, 1:].size
        if not is_flat or counts[:_MAIN_COLOURS].sum() < _MAIN_SHARE * counts.sum():
            return False
        has_regions |= pixels.min() < pixels.max() and _has_steps(pixels, len(counts))
    return has_regions


def _has_steps(pixels: np.ndarray, colours: int) -> bool:
    """A clear sky has flat bands as well, but many of them, and each close to the next."""
    channels = pixels[..., None].view(np.uint8) if pixels.dtype == np.uint32 else pixels[..., None]
    steps = (np.abs(np.diff(channels.astype(np.int32), axis=axis)) for axis in (0, 1))
    return colours <= 8 or max(step.max(initial=0) for step in steps) > 8
