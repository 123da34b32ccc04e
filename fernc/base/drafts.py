"""Places where files are written before they take their names.

A writer puts its drafts in a hidden folder, `.fernc-ID`, and holds the lock `.fernc-ID.lock` while
it runs. The next writer in that place deletes any drafts whose lock nobody holds.
"""

import os
import re
import secrets
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = ".fernc-"
_DRAFT = re.compile(r"\.fernc-[0-9a-f]{12}(\.[^.]*)?")
# Version 0.1 gave a bundle's drafts numbers, in a folder that it did not lock.
_UNLOCKED_FOLDER = re.compile(r"\.fernc-\w+")


@contextmanager
def holding(lock: Path, *, wait: bool = True) -> Iterator[None]:
    """Excludes other threads and processes. Raises `TimeoutError` if it may not wait for them."""
    from filelock import FileLock

    with FileLock(lock, blocking=wait):
        try:
            yield
        finally:
            # Removed while held: a waiter sees that its file has gone, and locks a new one.
            with suppress(OSError):
                lock.unlink()


@contextmanager
def draft_folder(place: Path) -> Iterator[Path]:
    """An empty folder in `place`. If `place` had to be made and stays empty, it is removed."""
    made = [folder for folder in (place, *place.parents) if not folder.exists()]
    drafts = place / f"{_PREFIX}{secrets.token_hex(6)}"
    try:
        place.mkdir(parents=True, exist_ok=True)
        _sweep(place)
        with holding(_lock_of(drafts)):
            try:
                drafts.mkdir()
                yield drafts
            finally:
                shutil.rmtree(drafts, ignore_errors=True)
    finally:
        with suppress(OSError):  # the folder is not empty
            for folder in made:
                folder.rmdir()


def _lock_of(draft: Path) -> Path:
    return draft.with_suffix(".lock")


def _sweep(place: Path) -> None:
    names: list[str] = []
    with suppress(OSError):  # a folder can be writable but not readable
        names = [name for name in os.listdir(place) if name.startswith(_PREFIX)]  # noqa: PTH208
    for path in (place / name for name in names):
        with suppress(OSError):  # its writer is still running, or it is another user's
            if _is_draft(path):
                with holding(_lock_of(path), wait=False):
                    if path.is_dir():
                        shutil.rmtree(path)
                    elif path != _lock_of(path):
                        path.unlink()


def _is_draft(path: Path) -> bool:
    return bool(
        _DRAFT.fullmatch(path.name)
        or (_UNLOCKED_FOLDER.fullmatch(path.name) and all(p.name.isdigit() for p in path.iterdir()))
    )


@contextmanager
def signals_deferred() -> Iterator[None]:
    """Ctrl-C or a termination request takes effect after a set of renames, never between them."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    handlers = {
        number: signal.signal(number, lambda caught, _: received.append(caught))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])
