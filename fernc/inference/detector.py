"""Runs a keypoint bundle on images."""

from contextlib import ExitStack

import numpy as np
from numpy.typing import NDArray

from fernc.backends import DEFAULT_BACKEND
from fernc.base.errors import FerncError, check_range, located
from fernc.base.files import PathName
from fernc.cpu.fitter import (
    FAR,
    NEAR,
    Detection,
    Fitter,
    Intrinsics,
    Loss,
    Outputs,
)
from fernc.inference.opened_bundle import OpenedBundle
from fernc.model.catalogue import host_data
from fernc.photos.images import as_photo
from fernc.portable.detection.cameras import are_intrinsics
from fernc_runtime.bundle import RECOMPILE, Bundle, Pixels
from fernc_runtime.manifest import HOST_DATA_FILE, KEYPOINTS, Kind


class Detector(OpenedBundle):
    """An open keypoint bundle. Call it with an RGB array or a photo's path, from any thread.

    `intrinsics` are the camera's fx, fy, cx and cy in the image's pixels, by default a usual
    phone's. `tracking`, and `smoothing` from 0 to 1, are for consecutive frames of one camera.
    """

    def __init__(
        self,
        bundle: Bundle | PathName,
        backend: str = DEFAULT_BACKEND,
        *,
        intrinsics: Intrinsics | None = None,
        tracking: bool = False,
        smoothing: float = 0.0,
    ) -> None:
        if intrinsics is not None and not (len(intrinsics) == 4 and are_intrinsics(*intrinsics)):
            raise FerncError(
                f"intrinsics: found {intrinsics}, expected fx and fy above 0, cx and cy"
            )
        check_range("smoothing", smoothing, 0, 1)
        super().__init__(bundle, backend, Kind.KEYPOINT)
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            self._fitter = fitter_of(self.player.bundle)
            on_failure.pop_all()
        self._fitter.largest_side = min(self._fitter.largest_side, self.player.max_texture_size)
        self._fitter.intrinsics = intrinsics
        self._fitter.tracking, self._fitter.smoothing = bool(tracking), smoothing

    def __call__(self, image: Pixels | PathName) -> list[Detection]:
        photo = as_photo(image)
        with self._turn():
            return self._fitter.search(photo, self._uploaded)

    @property
    def lost(self) -> list[Loss]:
        """The targets that were in the previous image, but not in the latest one."""
        with self._turn():
            return list(self._fitter.lost)

    def projection(self, near: float = NEAR, far: float = FAR) -> np.ndarray:
        """The 4x4 matrix of GL for the last image, to go with a detection's `model_view`."""
        with self._turn():
            return self._fitter.projection(near, far)

    def restart(self) -> None:
        """Ends every track, so that the next image is searched afresh."""
        with self._turn():
            self._fitter.restart()

    def keypoints(self, image: Pixels | PathName) -> NDArray[np.float32]:
        """Every keypoint that a search of the image classifies, as x, y, size and angle."""
        photo = as_photo(image)
        with self._turn():
            if KEYPOINTS not in self.player.bundle.manifest.routines:
                raise FerncError(
                    f"{self.player.bundle.folder}: is too old to list its keypoints", RECOMPILE
                )
            return self._fitter.keypoints(photo, self._searched)

    def _searched(self, frame: Pixels) -> Outputs:
        self.player.upload(frame)
        self.player.run()
        return self._output

    def _uploaded(self, frame: Pixels) -> Outputs:
        self.player.upload(frame)
        return self._output

    def _output(self, name: str) -> Pixels:
        self.player.run(self.player.bundle.manifest.outputs[name])
        return self.player.read(name)


def fitter_of(bundle: Bundle) -> Fitter:
    model = bundle.manifest.model
    files = {name: bundle.data(name) for name in bundle.manifest.files.keys() & {HOST_DATA_FILE}}
    with located(bundle.folder):
        return Fitter(model.classes, model.views, host_data(model, files))
