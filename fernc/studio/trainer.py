"""Keeps a model up to date with the folder, on a thread that painting never waits for."""

import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from secrets import token_hex
from typing import Any, Literal

from fernc.base.errors import FerncError
from fernc.model.kinds import Model
from fernc.studio.full_training import FullTraining
from fernc.train.metrics import Scores

# How often the folder is looked at for changes made outside the page.
_WATCH_SECONDS = 1.0
# Full training waits this long for another change.
SETTLE_SECONDS = 0.7


@dataclass(frozen=True)
class Status:
    """In `waiting`, `message` says what the user must do. In `refining`, a quick model exists."""

    phase: Literal["waiting", "training", "refining", "ready", "failed"]
    message: str = ""
    progress: float = 0.0


@dataclass(frozen=True)
class Learned:
    """`model` lacks what the user can change without training: see `Trainer.finished`."""

    model: Model
    is_quick: bool = False
    estimate: Scores | None = None
    id: str = field(default_factory=lambda: token_hex(8))


class Trainer(ABC):
    def __init__(self) -> None:
        self.status = Status("training")
        self.learned: Learned | None = None
        self._seen: Hashable = None
        self._changed, self._closed = threading.Event(), threading.Event()
        self._running: FullTraining | None = None
        self._looking = threading.Lock()

    def start(self) -> None:
        for work in (self._train_on, self._watch):
            threading.Thread(target=work, daemon=True).start()

    def look(self) -> None:
        """Starts afresh if the folder has changed."""
        with self._looking:
            try:
                now = self._inputs()
            except (FerncError, OSError) as error:
                now = str(error)
            if now != self._seen:
                self._seen, self.status = now, Status("training")
                self._interrupt()

    def close(self) -> None:
        with self._looking:
            self._closed.set()
            self._interrupt()

    @abstractmethod
    def finished(self, learned: Learned) -> Model:
        """The model as it is downloaded, with the names that it has now."""

    @abstractmethod
    def command(self, learned: Learned) -> list[str]:
        """The arguments of `fernc`, without `-o`, that train the same model inside the folder."""

    @abstractmethod
    def _inputs(self) -> Hashable:
        """Changes whenever the model would."""

    @abstractmethod
    def _train(self) -> None: ...

    def _report(self, status: Status) -> None:
        """The status is dropped if the folder has changed since training began."""
        with self._looking:
            if not self._changed.is_set():
                self.status = status

    def _train_fully(self, phase: Status, function: Callable[..., Any], data: object) -> Any:
        """What the function returns, or None if the folder changed first."""
        with self._looking:
            if self._changed.is_set():
                return None
            self._running = FullTraining(function, data)
        return self._running.outcome(lambda done: self._report(replace(phase, progress=done)))

    def _interrupt(self) -> None:
        self._changed.set()
        if self._running:
            self._running.stop()

    def _watch(self) -> None:
        self.look()
        while not self._closed.wait(_WATCH_SECONDS):
            self.look()

    def _train_on(self) -> None:
        while self._changed.wait() and not self._closed.is_set():
            with self._looking:
                self._changed.clear()
            try:
                self._train()
            except (FerncError, OSError) as error:
                self._report(Status("failed", str(error)))
            except Exception as error:  # the page would otherwise wait for ever
                if not self._closed.is_set():
                    logging.exception("training failed")
                self._report(Status("failed", f"training failed: {error!r}"))
