"""A folder's photos: listing them, and adding to them. None is ever changed."""

import re
import threading
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from fernc.base.errors import FerncError
from fernc.base.files import drafted
from fernc.photos.images import (
    MASK_SUFFIX,
    PHOTO_SUFFIXES,
    masked_key,
    output_names,
    photos_among,
    read_photo,
    stem_key,
    visible_in,
)

MAX_UPLOAD_BYTES = 2**26
_LONGEST_STEM = 50
# Dots would let a name end like a mask's, or like one of fernc's own pictures.
_UNSAFE = re.compile(r"[^\w ()+,&'=@#-]|_(?=mask$)", re.IGNORECASE)
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


class Photos:
    """`root` is the studio's folder, and `folder` is it or lies in it."""

    def __init__(self, root: Path, folder: Path) -> None:
        self._root, self._folder = root, folder
        self._adding = threading.Lock()

    def listed(self) -> list[Path]:
        if not (self._folder.is_dir() and is_within(self._root, self._folder)):
            return []
        return self.among(visible_in(self._folder))

    def among(self, entries: Iterable[Path]) -> list[Path]:
        return [path for path in photos_among(entries) if is_within(self._root, path)]

    def named(self, name: str) -> Path:
        return named_among(self.listed(), name)

    def add(self, name: str, data: bytes) -> Path:
        """Stores the bytes as they are, under a name like `name` that nothing has yet."""
        given = PureWindowsPath(name)
        if given.name.lower().endswith(MASK_SUFFIX):
            raise FerncError(
                f"{given.name}: is a mask", "copy it into the folder, beside its photo"
            )
        stem = _UNSAFE.sub("-", given.stem[:_LONGEST_STEM]).strip(" -_") or "photo"
        stem += "-photo" * bool(_DEVICES.fullmatch(stem))
        suffix = given.suffix.lower()
        check_within(self._root, self._folder)
        with self._adding:
            others = visible_in(self._folder) if self._folder.is_dir() else []
            # A mask that has lost its photo must not be taken for this one's.
            taken = [masked_key(key) or key for key in map(stem_key, others)]
            unique = output_names([*dict.fromkeys(taken), stem])[-1]
            path = self._folder / (unique + (suffix if suffix in PHOTO_SUFFIXES else ".jpg"))
            with drafted(path) as draft:
                draft.write_bytes(data)
                _check_photo(draft, given.name)
        return path


def named_among(photos: Iterable[Path], name: str) -> Path:
    """Only what is listed can be named, so no name leads anywhere else."""
    for path in photos:
        if shown_name(path) == name:
            return path
    raise FerncError(f"{name}: there is no such photo")


def shown_name(path: Path) -> str:
    """Text that JSON can carry, whatever bytes the file system holds."""
    return path.name.encode(errors="backslashreplace").decode()


def version_of(path: Path) -> str:
    """Changes whenever the file does. Empty if there is none."""
    if not path.exists():
        return ""
    status = path.stat()
    return f"{status.st_mtime_ns:x}-{status.st_size:x}-{status.st_ino:x}"


def is_within(root: Path, path: Path) -> bool:
    return not path.is_symlink() or path.resolve().is_relative_to(root)


def check_within(root: Path, path: Path) -> None:
    if not is_within(root, path):
        raise FerncError(f"{path.name}: is a link that leaves the folder")


def _check_photo(draft: Path, name: str) -> None:
    try:
        read_photo(draft, least_side=1)
    except FerncError as error:
        raise FerncError(name + error.message.removeprefix(str(draft)), error.hint) from None
