"""The job of a texture bundle."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np

from fernc.inference.segmenter import Segmenter
from fernc.photos.images import encode_png
from fernc_runtime.bundle import Pixels


class Labelling(Segmenter):
    OPTIONS: ClassVar[tuple[str, ...]] = ()
    ENDINGS: ClassVar[tuple[str, ...]] = ("labels.png", "overlay.png")

    def files(self, photo: Pixels) -> list[bytes]:
        found = self(photo, overlay=True)
        assert found.overlay is not None
        return [encode_png(found.labels), encode_png(found.overlay)]

    def overlay(self, frame: Pixels) -> Pixels:
        return np.asarray(self(frame, overlay=True).overlay)

    def frame(self, photo: Pixels) -> Callable[[], object]:
        self.player.upload(photo)
        return self.player.run
