"""The studio's hidden folder, and atomic changes to several files at once.

A change first writes its new files as drafts, and then a journal of the renames that put them in
place. Whoever finds a journal finishes it, so a server that dies halfway leaves nothing mixed.
"""

import os
import shutil
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from fernc.base.errors import FerncError, located
from fernc.base.files import check_writable, read_text
from fernc.train.labels.scribbles import RENUMBERING_FILE, STUDIO_FOLDER

Record = TypeVar("Record")
Write = tuple[Path, bytes]
Move = tuple[Path, Path]

_JOURNAL_FILE = f"{STUDIO_FOLDER}/moving.json"
_MAX_RECORD_BYTES = 2**24


class UnsavedError(FerncError):
    """A valid change could not be written to the disk, so the page should send it again."""


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self.home = folder, folder / STUDIO_FOLDER
        self._lock = threading.RLock()

    @contextmanager
    def settled(self) -> Iterator[None]:
        """Inside, no other thread changes the folder, and no change is half made."""
        with self._lock:
            self._finish()
            yield

    def read(self, name: str, kind: type[Record]) -> Record | None:
        """A JSON file in the hidden folder, if it is there."""
        return _decoded(self.home / name, kind) if (self.home / name).exists() else None

    def record(self, name: str, value: Any) -> Write:
        return self.home / name, msgspec.json.format(msgspec.json.encode(value)) + b"\n"

    def commit(
        self, writes: Iterable[Write], moves: Iterable[Move] = (), *, renumbers: bool = False
    ) -> None:
        """`train` refuses the folder for as long as a change that `renumbers` is half made."""
        with self.settled(), _saving():
            drafts = self._inside(self.home / "drafts")
            shutil.rmtree(drafts, ignore_errors=True)
            drafts.mkdir(parents=True)
            planned = [(self._inside(old), self._writable(new)) for old, new in moves]
            for number, (path, data) in enumerate(writes):
                planned.append((drafts / str(number), self._writable(path)))
                planned[-1][0].write_bytes(data)
            # Names go as bytes, since they need not be text.
            names = [[os.fsencode(p.relative_to(self.folder)) for p in move] for move in planned]
            (drafts / "journal").write_bytes(msgspec.json.encode(names))
            journal = RENUMBERING_FILE if renumbers else _JOURNAL_FILE
            (drafts / "journal").replace(self.folder / journal)
            self._finish()

    def _finish(self) -> None:
        for journal in (self.folder / RENUMBERING_FILE, self.folder / _JOURNAL_FILE):
            if not journal.exists():
                continue
            with _saving():
                for names in _decoded(journal, list[tuple[bytes, bytes]]):
                    old, new = (self._inside(self.folder / os.fsdecode(name)) for name in names)
                    if old.exists():
                        new.parent.mkdir(parents=True, exist_ok=True)
                        old.replace(new)
                journal.unlink()

    def _inside(self, path: Path) -> Path:
        if not (place := path.resolve()).is_relative_to(self.folder):
            raise FerncError(f"{path.name}: is behind a link that leaves the folder")
        return place

    def _writable(self, path: Path) -> Path:
        place = self._inside(path)
        try:
            check_writable(place)
        except FerncError as error:
            raise UnsavedError(error.message) from None
        return place


@contextmanager
def _saving() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnsavedError(f"the folder cannot be written: {error.strerror}") from None


def _decoded(path: Path, kind: type[Record]) -> Record:
    with located(path):
        try:
            return msgspec.json.decode(read_text(path, _MAX_RECORD_BYTES), type=kind)
        except msgspec.DecodeError as error:
            raise FerncError(f"is damaged: {error}") from None
