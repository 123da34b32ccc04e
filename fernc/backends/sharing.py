"""Lets threads share a player: they take turns at it, and closing waits for its own turn."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from fernc.base.errors import FerncError
from fernc_runtime.playback import Playback

Owner = TypeVar("Owner", bound="PlayerOwner")


class PlayerOwner:
    """Holds a player, if it needs one, for as long as a `with` block lasts or until `close`."""

    def __init__(self, player: Playback | None) -> None:
        self._player = player
        self._is_open = True
        self._locks: dict[int, threading.RLock] = {}

    def close(self) -> None:
        with self._lock():
            player, self._player, self._is_open = self._player, None, False
            if player is not None:
                player.close()

    def __enter__(self: Owner) -> Owner:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, object]:
        """A process pool pickles the object that it calls, and a lock cannot be pickled."""
        return vars(self) | {"_locks": {}}

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Keeps other threads out from a frame's upload until its result has been read."""
        with self._lock():
            self._check_open()
            yield

    def _check_open(self) -> None:
        if not self._is_open:
            raise FerncError(f"this {type(self).__name__} has been closed")

    def _lock(self) -> threading.RLock:
        """One for each process, since a fork may copy a lock that another thread is holding."""
        return self._locks.setdefault(os.getpid(), threading.RLock())
