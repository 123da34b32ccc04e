"""Reads text within a limit, and writes so that a failure never leaves half of a file."""

import json
import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from fernc.base.drafts import draft_folder, signals_deferred
from fernc.base.errors import FerncError, located

PathName = str | os.PathLike[str]


class Drafts:
    """Files that are all renamed into place when the block ends, unless it raises."""

    def __init__(self) -> None:
        self._cleanup = ExitStack()
        self._folders: dict[Path, Path] = {}
        self._drafts: list[tuple[PathName, Path, Path]] = []

    def of(self, path: PathName) -> Path:
        """A place to write to, on the same disk as the file that `path` leads to."""
        destination = Path(os.path.realpath(path))
        if (place := destination.parent) not in self._folders:
            with located(path):
                self._folders[place] = self._cleanup.enter_context(draft_folder(place))
        draft = self._folders[place] / f"{len(self._drafts)}{Path(path).suffix[:8]}"
        self._drafts.append((path, draft, destination))
        return draft

    def __enter__(self) -> "Drafts":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with signals_deferred(), self._cleanup:
            for path, draft, destination in [] if failure else self._drafts:
                with located(path):
                    draft.replace(destination)


@contextmanager
def drafted(path: PathName) -> Iterator[Path]:
    with Drafts() as drafts:
        yield drafts.of(path)


def write_whole(path: PathName, data: bytes) -> None:
    with drafted(path) as draft, located(path):
        draft.write_bytes(data)


def check_writable(path: PathName) -> None:
    """Fails now, and not after a long job, if `write_whole` could not write to `path`."""
    destination = Path(os.path.realpath(path))
    with located(path):
        with suppress(FileNotFoundError):
            mode = Path(path).stat().st_mode
            if not stat.S_ISREG(mode):
                found = "a folder" if stat.S_ISDIR(mode) else "a device or a pipe"
                raise FerncError(f"is {found}, expected the name of a file")
            if not os.access(destination, os.W_OK):
                raise FerncError("is read-only")
        check_takes_files(destination.parent)


def check_takes_files(folder: Path) -> None:
    """The folder need not exist yet. Errors are for the caller to locate."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    tempfile.TemporaryFile(dir=nearest).close()


def file_identity(path: PathName) -> tuple[int, int] | str:
    """The same for every name of one file: through links, or on a disk that ignores case."""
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
