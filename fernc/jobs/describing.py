"""The job of a descriptor's bundle."""

import io
from collections.abc import Callable
from functools import partial

import numpy as np

from fernc.backends import open_player
from fernc.descriptor import Descriptor
from fernc.errors import FerncError
from fernc.reference.keypoint_input import GivenKeypoints, as_rows, scale_for
from fernc_runtime.bundle import Bundle, Pixels

_TIMED_KEYPOINTS = 2000


class Describing:
    def __init__(
        self, bundle: Bundle, backend: str, keypoints: GivenKeypoints | None, scale: float | None
    ) -> None:
        self._rows = None
        if keypoints is not None:
            self._rows = as_rows(keypoints)
            scale = scale_for(keypoints, self._rows) if scale is None else scale
        self._descriptor = Descriptor(bundle, backend, scale=scale)
        # On `cpu` a descriptor needs no player, but `bench` times an upload and a readback too.
        self.player = self._descriptor.player or open_player(bundle, backend)

    def files(self, photo: Pixels) -> dict[str, bytes]:
        if self._rows is None:
            raise FerncError("there are no keypoints to describe", "pass --keypoints FILE.npy")
        file = io.BytesIO()
        np.save(file, self._descriptor.describe(photo, self._rows))
        return {"descriptors.npy": file.getvalue()}

    def overlay(self, frame: Pixels) -> Pixels:
        raise FerncError("a descriptor runs on photos, not on a video or a camera")

    def frame(self, photo: Pixels) -> Callable[[], object]:
        rows = _scattered(photo) if self._rows is None else self._rows
        return partial(self._descriptor.looking_at(photo), rows)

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
