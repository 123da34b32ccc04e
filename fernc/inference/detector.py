"""Runs a keypoint bundle on images."""

from contextlib import ExitStack
from functools import partial

import numpy as np
from numpy.typing import NDArray

from fernc.backends import DEFAULT_BACKEND
from fernc.base.errors import FerncError, check_range
from fernc.base.files import PathName
from fernc.cpu.fitter import (
    Detection,
    Fitter,
    Intrinsics,
    enlargement,
    projected,
    searched_frame,
)
from fernc.cpu.portable import compiled
from fernc.inference.opened_bundle import OpenedBundle
from fernc.model.corners import SLOTS
from fernc.photos.images import as_photo
from fernc.portable.detection.poses import are_intrinsics
from fernc.portable.detection.results import decode_keypoints
from fernc_runtime.bundle import RECOMPILE, Bundle, Pixels
from fernc_runtime.manifest import KEYPOINTS, Kind
from fernc_runtime.playback import play

_decode_keypoints = compiled(decode_keypoints)


class Detector(OpenedBundle):
    """An open keypoint bundle. Call it with an RGB array or a photo's path, from any thread.

    `intrinsics` are the camera's fx, fy, cx and cy in the image's pixels. `smoothing`, from 0 to 1,
    is for consecutive frames of one camera.
    """

    def __init__(
        self,
        bundle: Bundle | PathName,
        backend: str = DEFAULT_BACKEND,
        *,
        intrinsics: Intrinsics | None = None,
        smoothing: float = 0.0,
    ) -> None:
        if intrinsics is not None and not (len(intrinsics) == 4 and are_intrinsics(*intrinsics)):
            raise FerncError(
                f"intrinsics: found {intrinsics}, expected fx and fy above 0, cx and cy"
            )
        check_range("smoothing", smoothing, 0, 1)
        super().__init__(bundle, backend, Kind.KEYPOINT)
        self._intrinsics = intrinsics
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            self._fitter = Fitter(self.classes, self.player.bundle.manifest.model.views, smoothing)
            on_failure.pop_all()

    def __call__(self, image: Pixels | PathName) -> list[Detection]:
        photo = as_photo(image)
        with self._turn():
            return self._fitter.search(photo, partial(play, self.player), self._intrinsics)

    def keypoints(self, image: Pixels | PathName) -> NDArray[np.float32]:
        """Every keypoint that a search of the image classifies, as x, y, size and angle."""
        photo = as_photo(image)
        frame = searched_frame(photo)
        with self._turn():
            if KEYPOINTS not in self.player.bundle.manifest.routines:
                raise FerncError(f"{self.player.bundle.folder}: lists no keypoints", RECOMPILE)
            self.player.upload(frame)
            self.player.run()
            self.player.run(KEYPOINTS)
            records = self.player.read(KEYPOINTS)
        found = np.empty((SLOTS, 4), np.float32)
        count = _decode_keypoints(records.ravel(), found.ravel())
        scale = np.divide(photo.shape[1::-1], frame.shape[1::-1])
        found = found[:count]
        found[:, :2] = projected(found[:, :2], enlargement(scale))
        found[:, 2] *= scale.mean()
        return found
