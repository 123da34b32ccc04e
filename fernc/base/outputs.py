"""Guards users' files: a command replaces only its own earlier output, and nothing that it reads.

A command checks every path that it will write before its long work starts.
"""

from __future__ import annotations

import itertools
import os
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from fernc.base.errors import FerncError, located
from fernc.base.files import PathName, check_writable, file_identity, write_whole

if TYPE_CHECKING:
    from fernc_runtime.bundle import Pixels

UNMARKED_HINT = "earlier versions of fernc did not mark their files: if it is one, delete it"

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_HEADER_BYTES = 33


@dataclass(frozen=True)
class OutputKind:
    """`noun` is for messages, such as "a picture". If `is_own` raises, that counts as False."""

    noun: str
    is_own: Callable[[Path], bool]
    hint: str = ""

    def may_replace(self, path: Path) -> bool:
        """Whether nothing would be lost. An empty file holds nothing to lose."""
        with suppress(FerncError, OSError):
            return not path.exists() or (
                path.is_file() and (not path.stat().st_size or self.is_own(path))
            )
        return False

    def or_else(self, is_the_same: Callable[[Path], bool]) -> OutputKind:
        """Also accepts a file without fernc's mark, if it holds the same as its replacement."""
        return replace(self, is_own=lambda path: self.is_own(path) or is_the_same(path))

    def check(self, path: PathName) -> None:
        if not self.may_replace(Path(path)):
            raise FerncError(
                f"{path}: would be replaced, but is not {self.noun} as fernc writes it",
                f"write somewhere else, or move that file away\n{self.hint}",
            )


class Guard:
    """Checks the outputs of one command against its inputs, and against each other."""

    def __init__(self, reads: Iterable[PathName] = ()) -> None:
        self._reads = {file_identity(path): path for path in reads}
        self._claimed: dict[str, PathName] = {}

    def check_unread(self, path: PathName) -> None:
        if (read := self._reads.get(file_identity(path))) is not None:
            alias = "" if Path(read) == Path(path) else f" (as {read})"
            raise FerncError(
                f"{path}: would be replaced, but this command also uses it{alias}",
                "write somewhere else",
            )

    def claim(self, path: PathName, kind: OutputKind | None) -> None:
        """Without a `kind`, it is left to the caller to judge a file that is there."""
        check_writable(path)
        self.check_unread(path)
        if (place := os.path.realpath(path).casefold()) in self._claimed:
            raise FerncError(f"{path}: is the same file as the output {self._claimed[place]}")
        self._claimed[place] = path
        if kind:
            kind.check(path)


def check_replaceable(path: PathName, kind: OutputKind, reads: Iterable[PathName] = ()) -> None:
    """Fails if `path` cannot be written, is one of the files in `reads`, or holds another kind."""
    Guard(reads).claim(path, kind)


def marked_png(png: bytes) -> bytes:
    """The mark holds the picture's checksum, since image editors preserve text chunks."""
    header, rest = png[:_PNG_HEADER_BYTES], png[_PNG_HEADER_BYTES:]
    return header + _mark(header, rest) + rest


def _mark(header: bytes, rest: bytes) -> bytes:
    text = b"Software\0fernc %08x" % zlib.crc32(rest, zlib.crc32(header))
    chunk = b"tEXt" + text
    return len(text).to_bytes(4, "big") + chunk + zlib.crc32(chunk).to_bytes(4, "big")


def _is_marked_picture(path: Path) -> bool:
    with path.open("rb") as file:
        header, mark = file.read(_PNG_HEADER_BYTES), file.read(len(_mark(b"", b"")))
        return header.startswith(_PNG_SIGNATURE) and mark == _mark(header, file.read())


PICTURE = OutputKind("a picture", _is_marked_picture, UNMARKED_HINT)


def shows(path: Path, pixels: Pixels) -> bool:
    """Whether the file is a plain PNG of just these pixels."""
    import numpy as np

    from fernc.base.image_files import opened

    with opened(path) as image:
        is_plain = image.format == "PNG" and image.mode in ("L", "RGB", "RGBA") and not image.info
        return is_plain and np.array_equal(np.asarray(image), pixels)


def write_picture(path: PathName, pixels: Pixels) -> None:
    """Writes a marked PNG. It may replace a marked one, or a plain one with the same pixels."""
    check_replaceable(path, PICTURE.or_else(lambda old: shows(old, pixels)))
    _write_marked(path, pixels)


def check_model_outputs(
    model: Path, kind: OutputKind, pictures: Iterable[Path], reads: Iterable[PathName] = ()
) -> None:
    """Checks a model that is yet to be trained, and the side pictures that will go with it.

    When a model is trained again, an unmarked picture beside it may be from an earlier version of
    fernc. That does not stop the command, and `write_side_picture` keeps it if it differs.
    """
    guard = Guard(reads)
    guard.claim(model, kind)
    is_retraining = model.exists() and model.stat().st_size > 0
    for picture in pictures:
        guard.claim(picture, None if is_retraining else PICTURE)


def write_side_picture(path: Path, pixels: Pixels, spared: Iterable[PathName] = ()) -> Path:
    """Writes to `path`, or to `NAME-2.png` and so on if that is taken. Returns the path used."""
    kind, taken = PICTURE.or_else(lambda old: shows(old, pixels)), set(map(file_identity, spared))
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    with located(path):
        free = next(
            each
            for each in itertools.chain([path], numbered)
            if file_identity(each) not in taken and (not each.exists() or kind.may_replace(each))
        )
    _write_marked(free, pixels)
    return free


def _write_marked(path: PathName, pixels: Pixels) -> None:
    from fernc.base.image_files import encode_png

    write_whole(path, marked_png(encode_png(pixels)))
