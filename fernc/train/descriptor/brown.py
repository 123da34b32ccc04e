"""Reads patch sets in the layout of Winder and Brown's.

patches0000.bmp ...   sheets of 64x64 patches, in reading order
info.txt              a line for each patch, which starts with the number of the point it shows
"""

import io
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from fernc.base.errors import FerncError, located
from fernc.base.files import read_text
from fernc.cpu.descriptor import box_means, integral_of
from fernc.cpu.keypoint_input import records_of
from fernc.model.checks import Integers
from fernc.photos.images import opened, photos_in, read_photo
from fernc.train.descriptor.pairs import Pairs

INFO_FILE = "info.txt"
_PATCH = 64
# A patch is one window wide, so boxes reach only this many 64ths of it.
REACH = 31
_MAX_INFO_BYTES = 2**27


def sheets_in(folder: Path) -> list[Path]:
    """Empty unless the folder is a patch set."""
    return [path for path in photos_in(folder) if re.fullmatch(r"patches\d{4}", path.stem.lower())]


def patch_pairs(folder: Path, boxes: Integers, random: np.random.Generator) -> Iterator[Pairs]:
    """Sheet by sheet, in a random order: the neighbouring patches that show one point."""
    sheets, points = sheets_in(folder), _points(folder / INFO_FILE)
    counts = list(map(_patches_on, sheets))
    if not sum(counts[:-1]) < len(points) <= sum(counts):
        raise FerncError(
            f"{folder / INFO_FILE}: lists {len(points)} patches, and the sheets hold {sum(counts)}"
        )
    shown = np.split(points, np.cumsum(counts[:-1], dtype=int))
    for index in random.permutation(len(sheets)):
        sheet, own = read_photo(sheets[index]), shown[index]
        rows, columns = np.divmod(np.arange(len(own)), sheet.shape[1] // _PATCH)
        centres = _PATCH * np.c_[columns, rows] + (_PATCH - 1) / 2
        shape = np.tile([_PATCH, 0], (len(own), 1))
        records = records_of(np.c_[centres, shape].astype(np.float32))
        means, firsts = (
            box_means(integral_of(sheet), records, boxes),
            np.flatnonzero(np.diff(own) == 0),
        )
        yield Pairs(means[:, firsts], means[:, firsts + 1], np.tile(own[firsts, None], 3))


def _points(path: Path) -> np.ndarray:
    with located(path):
        if not (text := read_text(path, _MAX_INFO_BYTES)).strip():
            raise FerncError("is empty")
        try:
            return np.loadtxt(io.StringIO(text.strip(), None), np.int64, usecols=0, ndmin=1)
        except ValueError as error:
            raise FerncError(f"each line must start with a point's number: {error}") from None


def _patches_on(sheet: Path) -> int:
    with opened(sheet) as image:
        if image.width % _PATCH or image.height % _PATCH:
            raise FerncError(f"is {image.width}x{image.height}, expected multiples of {_PATCH}")
        return image.width * image.height // _PATCH**2
