"""The job of a texture bundle."""

from collections.abc import Callable

import numpy as np

from fernc.images import encode_png
from fernc.segmenter import Segmenter
from fernc_runtime.bundle import Pixels


class Labelling(Segmenter):
    def files(self, photo: Pixels) -> dict[str, bytes]:
        found = self(photo, overlay=True)
        assert found.overlay is not None
        return {"labels.png": encode_png(found.labels), "overlay.png": encode_png(found.overlay)}

    def overlay(self, frame: Pixels) -> Pixels:
        return np.asarray(self(frame, overlay=True).overlay)

    def frame(self, photo: Pixels) -> Callable[[], object]:
        self.player.upload(photo)
        return self.player.run
