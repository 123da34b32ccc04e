"""The job of a keypoint bundle."""

from collections.abc import Callable
from typing import ClassVar

import msgspec
import numpy as np

from fernc.inference.detector import Detector
from fernc.inference.drawing import with_detections
from fernc.photos.images import encode_png
from fernc_runtime.bundle import Pixels


class Detecting(Detector):
    OPTIONS: ClassVar[tuple[str, ...]] = ("intrinsics",)
    photo_endings: tuple[str, ...] = ("json", "overlay.png")
    video_endings: tuple[str, ...] = ("overlay.mp4",)

    def files(self, photo: Pixels) -> list[bytes]:
        detections = self(photo)
        return [
            msgspec.json.encode({"detections": detections}, enc_hook=np.ndarray.tolist),
            encode_png(with_detections(photo, detections, self.classes)),
        ]

    def pictures(self, frame: Pixels) -> list[Pixels]:
        return [with_detections(frame, self(frame), self.classes)]

    def frame(self, photo: Pixels) -> Callable[[], object]:
        def detect() -> object:
            self.player.run()
            return self._fitter(self.player.read())

        self.player.upload(photo)
        return detect
