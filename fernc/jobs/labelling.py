"""The job of a texture bundle."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import ClassVar

import numpy as np

from fernc.inference.segmenter import Segmenter
from fernc_runtime.bundle import Bundle, Pixels


class Labelling(Segmenter):
    OPTIONS: ClassVar[tuple[str, ...]] = ("matte", "smoothing")
    photo_endings: tuple[str, ...] = ("labels.png", "overlay.png")
    video_endings: tuple[str, ...] = ("overlay.mp4",)

    def __init__(
        self, bundle: Bundle, backend: str, matte: str | int | None = None, smoothing: float = 0.0
    ) -> None:
        super().__init__(bundle, backend, smoothing=smoothing)
        self._matte_class = matte
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            self._choose_matte(matte)
            on_failure.pop_all()
        if matte is not None:
            self.photo_endings += ("matte.png",)
            self.video_endings += ("matte.mp4",)

    def files(self, photo: Pixels) -> list[Pixels]:
        found = self(photo, overlay=True, matte=self._matte_class)
        pictures = found.labels, found.overlay, found.matte
        return [picture for picture in pictures if picture is not None]

    def filmed(self, frame: Pixels) -> list[Pixels]:
        found = self(frame, overlay=True, matte=self._matte_class)
        grey = [] if found.matte is None else [np.dstack([found.matte] * 3)]
        return [np.asarray(found.overlay), *grey]

    def restart(self) -> None:
        self.player.restart()

    def frame(self, photo: Pixels) -> Callable[[], object]:
        self.player.upload(photo)
        return self.player.run
