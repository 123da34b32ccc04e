"""The job of a descriptor's bundle."""

import io
from collections.abc import Callable
from functools import partial
from os import PathLike
from typing import ClassVar

import numpy as np

from fernc.backends import open_player
from fernc.base.errors import FerncError
from fernc.cpu.keypoint_input import GivenKeypoints, as_rows
from fernc.inference.descriptor import Descriptor
from fernc.jobs import HostPlayback
from fernc_runtime.bundle import Bundle, Pixels

_TIMED_KEYPOINTS = 2000


class Describing:
    OPTIONS: ClassVar[tuple[str, ...]] = ("keypoints", "scale")
    photo_endings: tuple[str, ...] = ("descriptors.npy",)
    video_endings: tuple[str, ...] = ("overlay.mp4",)

    def __init__(
        self,
        bundle: Bundle,
        backend: str,
        keypoints: GivenKeypoints | None = None,
        scale: float | None = None,
    ) -> None:
        rows = None if keypoints is None else as_rows(keypoints)
        # A file is read once. OpenCV's objects are kept, since they say more than their rows do.
        self._keypoints = rows if isinstance(keypoints, str | PathLike) else keypoints
        self._scale = scale
        self._descriptor = Descriptor(bundle, backend, scale=scale)
        # On `cpu` a descriptor needs no player, but `bench` times an upload and a readback too.
        self.player = self._descriptor.player or open_player(bundle, backend)

    def files(self, photo: Pixels) -> list[bytes]:
        if self._keypoints is None:
            raise FerncError("there are no keypoints to describe", "pass --keypoints FILE.npy")
        file = io.BytesIO()
        np.save(file, self._descriptor.describe(photo, self._keypoints))
        return [file.getvalue()]

    def filmed(self, frame: Pixels) -> list[Pixels]:
        raise FerncError("a descriptor runs on photos, not on a video or a camera")

    def restart(self) -> None:
        self.player.restart()

    def frame(self, photo: Pixels) -> Callable[[], object]:
        keypoints = _scattered(photo) if self._keypoints is None else self._keypoints
        if isinstance(self.player, HostPlayback):
            return self.player.describing(photo, as_rows(keypoints), self._scale)
        return partial(self._descriptor.looking_at(photo), keypoints)

    def close(self) -> None:
        self._descriptor.close()
        if self.player is not self._descriptor.player:
            self.player.close()


def _scattered(photo: Pixels) -> np.ndarray:
    """Keypoints all over the photo, of ORB's sizes."""
    shares = np.random.default_rng(0).random((_TIMED_KEYPOINTS, 4))
    rows = shares * (*photo.shape[1::-1], 0, 360)
    rows[:, 2] = 31 * 1.2 ** (8 * shares[:, 2] ** 1.5 // 1)
    return rows.astype(np.float32)
