"""Reads sequences: `img1`, and frames `imgK` whose true homography from it is in `H1toK.txt`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from fernc.base.errors import FerncError, located
from fernc.base.files import PathName, read_text
from fernc.photos.images import output_names, read_photo, some_photos_in
from fernc_runtime.bundle import Pixels

_TRUTH = re.compile(r"H_?1(?:to|_)(\d+)p?(?:\.txt)?")
_MAX_TRUTH_BYTES = 2**16


class NoSequenceError(FerncError):
    """A folder holds no sequence at all, which is not the same as a faulty one."""


@dataclass(frozen=True)
class ImageSequence:
    name: str
    folder: Path

    def first(self) -> Pixels:
        return read_photo(_frame_file(self.folder, 1))

    def frames(self) -> Iterator[tuple[int, Pixels, np.ndarray]]:
        """Each later frame's number, its picture and its homography."""
        for number, truth in _truths(self.folder):
            yield number, read_photo(_frame_file(self.folder, number)), truth


def sequences_in(folder: PathName) -> list[ImageSequence]:
    """The sequences in the folder or below it."""
    if not isinstance(folder, str | PathLike):
        raise FerncError("this kind of model is scored on a folder of sequences, and not on arrays")
    folders = sorted({path.parent for path in Path(folder).rglob("H*") if _number(path)})
    if not folders:
        raise NoSequenceError(f"{folder}: holds no sequence", "expected img1, img2 and H1to2.txt")
    return list(map(ImageSequence, output_names([f.resolve().name for f in folders]), folders))


def _number(path: Path) -> int:
    named = _TRUTH.fullmatch(path.name)
    return int(named[1]) if named else 0


def _frame_file(folder: Path, number: int) -> Path:
    for path in some_photos_in(folder):
        if path.stem.lower() in (f"img{number}", str(number)):
            return path
    raise FerncError(f"{folder}: has no picture named img{number}")


def _truths(folder: Path) -> Iterator[tuple[int, np.ndarray]]:
    paths = {_number(path): path for path in sorted(folder.iterdir()) if _number(path)}
    for number, path in sorted(paths.items()):
        with located(path):
            words = read_text(path, _MAX_TRUTH_BYTES).replace(",", " ").split()
            try:
                truth = np.array(words, float).reshape(3, 3)
            except ValueError as error:
                raise FerncError(f"is not nine numbers: {error}") from None
            if not np.isfinite(truth).all() or np.linalg.matrix_rank(truth) < 3:
                raise FerncError("is not a homography, as it cannot be inverted")
        yield number, truth
