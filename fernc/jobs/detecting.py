"""The job of a keypoint bundle."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

import msgspec
import numpy as np

from fernc.cpu.fitter import Detection, Intrinsics
from fernc.inference.detector import Detector
from fernc.inference.drawing import with_detections
from fernc.jobs import HostPlayback
from fernc.model.glances import GLANCES
from fernc_runtime.bundle import Bundle, Pixels

# Matches are most of a line, and this more than halves a video's file.
_MATCH_DECIMALS = 3


class Detecting(Detector):
    """It always tracks. What keeps photos apart is the restart before each."""

    OPTIONS: ClassVar[tuple[str, ...]] = ("intrinsics", "smoothing")
    photo_endings: tuple[str, ...] = ("json", "overlay.png")
    video_endings: tuple[str, ...] = ("jsonl", "overlay.mp4")

    def __init__(
        self,
        bundle: Bundle,
        backend: str,
        intrinsics: Intrinsics | None = None,
        smoothing: float = 0.0,
    ) -> None:
        super().__init__(bundle, backend, intrinsics=intrinsics, tracking=True, smoothing=smoothing)

    def restart(self) -> None:
        """A file's results owe nothing to the file before it, not even its losses."""
        self._fitter.forget()

    def files(self, photo: Pixels) -> tuple[bytes, Pixels]:
        return self.filmed(photo)

    def filmed(self, frame: Pixels) -> tuple[bytes, Pixels]:
        detections = self(frame)
        return self._line(detections), with_detections(frame, detections, self.classes)

    def frame(self, photo: Pixels) -> Callable[[], object]:
        if isinstance(self.player, HostPlayback):
            return self.player.detecting(photo, restarts=True)

        def search() -> object:
            self.restart()
            return fit()

        fit = self._resident(photo)
        return search

    def tracked_frame(self, photo: Pixels) -> Callable[[], object] | None:
        # A model from fernc 0.1 has no pictures, and so no glance to follow them in.
        if not GLANCES.keys() <= self.player.bundle.manifest.outputs.keys():
            return None
        fit = self._resident(photo)
        return fit if fit() else None

    def _resident(self, photo: Pixels) -> Callable[[], object]:
        if isinstance(self.player, HostPlayback):
            return self.player.detecting(photo, restarts=False)
        self.restart()
        if max(photo.shape) > self._fitter.largest_side:
            # Shrinking it is part of every frame, and must come before the upload.
            return partial(self, photo)
        return partial(self._fitter.fit, self._uploaded(photo), photo.shape[1::-1])

    def _line(self, detections: list[Detection]) -> bytes:
        short = [replace(each, matches=each.matches.round(_MATCH_DECIMALS)) for each in detections]
        frame = {"detections": short, "lost": self.lost, "projection": self.projection()}
        return msgspec.json.encode(frame, enc_hook=np.ndarray.tolist) + b"\n"
