"""Reads text within a limit, and writes so that a failure never leaves half of a file."""

import json
import os
import secrets
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fernc.errors import FerncError, located

PathName = str | os.PathLike[str]


@contextmanager
def drafted(path: PathName) -> Iterator[Path]:
    """A place beside `path` to write to. It takes that name only if the block ends well."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".fernc-{secrets.token_hex(6)}{target.suffix[:8]}"
    with located(path):
        target.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield draft
        with located(path):
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: PathName, data: bytes) -> None:
    with drafted(path) as draft, located(path):
        draft.write_bytes(data)


def check_writable(path: PathName) -> None:
    """Fails now, and not after a long job, if `write_whole` could not write to `path`."""
    target = Path(os.path.realpath(path))
    with located(path):
        if target.is_dir():
            raise FerncError("is a folder, expected the name of a file")
        if Path(path).exists() and not target.is_file():
            raise FerncError("is a device or a pipe, expected the name of a file")
        if target.exists() and not os.access(target, os.W_OK):
            raise FerncError("is read-only")
        tempfile.TemporaryFile(dir=next(p for p in target.parents if p.exists())).close()


def file_identity(path: PathName) -> tuple[int, int] | str:
    """Equal for all names of one file: its links, and other cases where those do not count."""
    place = os.path.realpath(path)
    try:
        status = Path(place).stat()
    except OSError:
        return place.casefold()
    return (status.st_dev, status.st_ino) if status.st_ino else place


def read_text(path: PathName, limit: int) -> str:
    """A text file of at most `limit` bytes. Errors are for the caller to locate."""
    status = Path(path).stat()
    if not stat.S_ISREG(status.st_mode):
        raise FerncError("is not a file")
    if status.st_size > limit:
        raise FerncError(f"is larger than {limit >> 20} MiB, which is the limit")
    data = Path(path).read_bytes()
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeError:
        raise FerncError("is not text in UTF-8") from None
