"""Calls the fit of `fernc.portable.detection` from Python, and gives what it finds as arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from fernc.base.errors import FerncError, check_range
from fernc.cpu.portable import compiled, new_record
from fernc.photos.images import shrunk
from fernc.portable.detection import finder, outlines, poses
from fernc.portable.detection.sightings import PAIR_FIELDS
from fernc_runtime.bundle import Pixels
from fernc_runtime.manifest import View

# The pyramid has four levels, which a target that fills a much larger photo would outgrow.
_LARGEST_SIDE = 1920
# The mean error, in pixels, under which a target counts as found.
FOUND_WITHIN = 3.0
# In the order of a detection's corners.
UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])

Intrinsics = tuple[float, float, float, float]

_add_view = compiled(finder.add_view)
_find_targets = compiled(finder.find_targets)
_project_corners = compiled(outlines.project_corners)
_solve_pose = compiled(poses.solve_pose)


@dataclass(frozen=True)
class Detection:
    """`homography` takes the view's pixels to the image's, and `corners` are the view's under it.

    A row of `matches` is x and y on the view, then in the image. `pose` is 3x4, or None without
    intrinsics: it takes the view's (x, y, 0, 1) to the camera, in the view's pixels.
    """

    target: str
    index: int
    view: str
    inliers: int
    homography: np.ndarray
    corners: np.ndarray
    matches: np.ndarray
    pose: np.ndarray | None


class Fitter:
    """Turns results into detections. With `smoothing`, each is steadied by the one before."""

    def __init__(
        self, classes: Sequence[str], views: Sequence[View], smoothing: float = 0.0
    ) -> None:
        check_range("smoothing", smoothing, 0, 1)
        self._classes, self._views, self._smoothing = classes, views, float(smoothing)
        self._finder = new_record(finder.Finder)
        for view in views:
            if not _add_view(self._finder, view.target, view.width, view.height):
                raise FerncError(f"view {view.name!r}: is beyond the limits of a keypoint model")

    def __call__(
        self, result: Pixels, scale: ArrayLike = (1, 1), intrinsics: Intrinsics | None = None
    ) -> list[Detection]:
        """`scale` enlarges the frame that gave `result` to the image that the answer is for."""
        _find_targets(self._finder, result.ravel(), self._smoothing)
        to_image = enlargement(np.array(scale))
        present = np.flatnonzero(self._finder["sightings"]["inliers"])
        return [self._detection(int(index), to_image, intrinsics) for index in present]

    def search(
        self, photo: Pixels, run: Callable[[Pixels], Pixels], intrinsics: Intrinsics | None = None
    ) -> list[Detection]:
        """`run` gives a frame's result."""
        frame = searched_frame(photo)
        return self(run(frame), np.divide(photo.shape[1::-1], frame.shape[1::-1]), intrinsics)

    def _detection(
        self, index: int, to_image: np.ndarray, intrinsics: Intrinsics | None
    ) -> Detection:
        sighting = self._finder["sightings"][index]
        homography = to_image @ sighting["homography"].reshape(3, 3)
        pairs = self._finder["pairs"]["numbers"][sighting["pairs_start"] : sighting["pairs_end"]]
        matches = pairs.reshape(-1, PAIR_FIELDS).copy()
        matches[:, 2:] = projected(matches[:, 2:], to_image)
        corners = np.empty((4, 2))
        _project_corners(
            homography.ravel(), self._finder["views"][sighting["view_number"]], corners.ravel()
        )
        pose = None
        if intrinsics is not None:
            pose, camera = np.empty((3, 4)), new_record(poses.Camera)
            camera["fx"], camera["fy"], camera["cx"], camera["cy"] = intrinsics
            _solve_pose(homography.ravel(), camera, pose.ravel())
        view = self._views[sighting["view_number"]]
        return Detection(
            self._classes[index], index, view.name, len(matches), homography, corners, matches, pose
        )


def searched_frame(photo: Pixels) -> Pixels:
    """The photo, made smaller if it is larger than a camera's frames."""
    return shrunk(photo, _LARGEST_SIDE)


def enlargement(scale: np.ndarray) -> np.ndarray:
    """The homography of resizing, with pixel centres at whole numbers."""
    matrix = np.diag([*scale, 1.0])
    matrix[:2, 2] = (scale - 1) / 2
    return matrix


def projected(points: np.ndarray, homography: np.ndarray) -> np.ndarray:
    landed = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(landed[:, :2] / landed[:, 2:])
