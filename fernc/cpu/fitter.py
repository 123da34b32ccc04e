"""Takes the steps of `fernc.portable.detection` from Python, and gives what they find as arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import NDArray

from fernc.base.errors import FerncError
from fernc.cpu.catalogue import open_into
from fernc.cpu.models import evaluate, routine_output
from fernc.cpu.portable import compiled, new_record
from fernc.model.catalogue import catalogue_of
from fernc.model.corners import SLOTS
from fernc.model.glances import glance_name
from fernc.model.keypoints import IntegerKeypointModel
from fernc.photos.images import shrunk
from fernc.portable.detection import cameras, catalogue, glances
from fernc.portable.detection import session as steps
from fernc.portable.detection.sightings import PAIR_FIELDS
from fernc_runtime.bundle import Pixels
from fernc_runtime.manifest import KEYPOINTS, RESULT, View

# A model from fernc 0.1 cannot reduce a frame itself, so photos are shrunk to this for it.
_USUAL_SIDE = 1920
# Other models take a photo as it is, like the hosts, up to a size that most GPUs allow.
_LARGEST_SIDE = 8192
# The mean error, in pixels, under which a target counts as found.
FOUND_WITHIN = 3.0
# In the order of a detection's corners.
UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
NEAR, FAR = 0.01, 100.0

Intrinsics = tuple[float, float, float, float]
# Gives the output of this name, for one frame.
Outputs = Callable[[str], Pixels]

_follow_targets = compiled(steps.follow_targets)
_search_targets = compiled(steps.search_targets)
_begin_targets = compiled(steps.begin_targets)
_needs_search = compiled(steps.needs_search)
_end_targets = compiled(steps.end_targets)
_list_keypoints = compiled(steps.list_keypoints)
_write_projection = compiled(cameras.write_projection)


@dataclass(frozen=True)
class Detection:
    """One copy of a target. docs/targets.md describes each field."""

    target: str
    index: int
    view: str
    inliers: int
    homography: np.ndarray
    corners: np.ndarray
    matches: np.ndarray
    pose: np.ndarray
    model_view: np.ndarray
    id: int
    is_new: bool


@dataclass(frozen=True)
class Loss:
    """A detection of the frame before, which this frame does not have."""

    target: str
    index: int
    id: int


class Fitter:
    """Turns frames' outputs into detections. `data` is the model's catalogue."""

    def __init__(self, classes: Sequence[str], views: tuple[View, ...], data: bytes) -> None:
        self._classes, self._views = classes, views
        header = cast(list[int], data)
        if not catalogue.catalogue_is_sound(header, len(data), len(classes), len(views)):
            raise FerncError("the catalogue of its targets is damaged")
        self._session = new_record(steps.Session)
        self._store, self._index = open_into(self._session["catalogue"], data)
        self._has_pictures = bool(self._session["catalogue"]["views"][0]["has_picture"])
        self.tracking, self.smoothing = False, 0.0
        self.intrinsics: Intrinsics | None = None
        self._continues = True
        self.lost: list[Loss] = []
        self.largest_side = _LARGEST_SIDE if self._has_pictures else _USUAL_SIDE

    @classmethod
    def of(cls, classes: Sequence[str], model: IntegerKeypointModel) -> "Fitter":
        return cls(classes, model.views, catalogue_of(model))

    def restart(self) -> None:
        """The next frame loses every track."""
        self._continues = False

    def forget(self) -> None:
        """The next frame is as the first one was: it loses nothing, and identities count from 1."""
        self._session["tracks"]["items"]["id"] = self._session["tracks"]["last_id"] = 0

    def search(self, photo: Pixels, outputs_of: Callable[[Pixels], Outputs]) -> list[Detection]:
        frame = shrunk(photo, self.largest_side)
        return self.fit(outputs_of(frame), frame.shape[1::-1], photo.shape[1::-1])

    def fit(
        self, outputs: Outputs, frame: tuple[int, ...], image: tuple[int, ...] | None = None
    ) -> list[Detection]:
        """Sizes are those of the frame, and of the image that it was shrunk from."""
        session, to_image = self._session, enlargement(np.divide(image or frame, frame))
        self._set_camera(np.linalg.inv(to_image))
        _begin_targets(session, *frame, self._continues, self.tracking, float(self.smoothing))
        self._continues = True
        if self._has_pictures:
            glance = outputs(glance_name(glances.glance_stride(*frame)))
            _follow_targets(session, self._store, glance.ravel())
        if _needs_search(session):
            _search_targets(session, self._store, self._index, outputs(RESULT).ravel())
        _end_targets(session)
        losses = session["losses"][: session["loss_count"]].tolist()
        self.lost = [Loss(self._classes[index], index, identity) for identity, index in losses]
        placements = session["placements"][: session["placement_count"]]
        return [self._detection(placement, to_image) for placement in placements]

    def projection(self, near: float = NEAR, far: float = FAR) -> np.ndarray:
        matrix = np.empty(16)
        if not self._session["camera"]["width"]:
            raise FerncError("there is no frame yet, and a projection depends on its size")
        if not _write_projection(self._session["camera"], float(near), float(far), matrix):
            raise FerncError(f"near and far: found {near} and {far}, expected 0 < near < far")
        return matrix.reshape(4, 4).T.copy()

    def keypoints(
        self, photo: Pixels, outputs_of: Callable[[Pixels], Outputs]
    ) -> NDArray[np.float32]:
        """Rows of x, y, size and angle."""
        frame, found = shrunk(photo, self.largest_side), np.empty((SLOTS, 4), np.float32)
        records, size = outputs_of(frame)(KEYPOINTS), frame.shape[1::-1]
        found = found[: _list_keypoints(self._session, records.ravel(), *size, found.ravel())]
        scale = np.divide(photo.shape[1::-1], size)
        found[:, :2] = projected(found[:, :2], enlargement(scale))
        found[:, 2] *= scale.mean()
        return found

    def _set_camera(self, to_frame: np.ndarray) -> None:
        camera = self._session["camera"]
        camera["is_given"] = self.intrinsics is not None
        if self.intrinsics is not None:
            fx, fy, cx, cy = self.intrinsics
            camera["fx"], camera["fy"] = to_frame.diagonal()[:2] * (fx, fy)
            camera["cx"], camera["cy"] = to_frame[:2] @ (cx, cy, 1)

    def _detection(self, placement: np.void, to_image: np.ndarray) -> Detection:
        pairs = self._session["tracks"]["pairs"][placement["pairs_start"] : placement["pairs_end"]]
        matches = pairs.reshape(-1, PAIR_FIELDS).copy()
        matches[:, 2:] = projected(matches[:, 2:], to_image)
        return Detection(
            target=self._classes[placement["target"]],
            index=int(placement["target"]),
            view=self._views[placement["view_number"]].name,
            inliers=len(matches),
            homography=to_image @ placement["homography"].reshape(3, 3),
            corners=projected(placement["corners"].reshape(4, 2), to_image),
            matches=matches,
            pose=placement["pose"].reshape(3, 4).copy(),
            model_view=placement["model_view"].reshape(4, 4).T.copy(),
            id=int(placement["id"]),
            is_new=bool(placement["is_new"]),
        )


def computed_outputs(model: IntegerKeypointModel, frame: Pixels) -> Outputs:
    """From the kernels, with no bundle."""
    return lambda name: (
        evaluate(model, frame) if name == RESULT else routine_output(model, name, frame)
    )


def searched_frame(photo: Pixels) -> Pixels:
    """The photo, shrunk to the size of a usual camera's frames if it is larger."""
    return shrunk(photo, _USUAL_SIDE)


def enlargement(scale: np.ndarray) -> np.ndarray:
    """The homography of resizing, with pixel centres at whole numbers."""
    matrix = np.diag([*scale, 1.0])
    matrix[:2, 2] = (scale - 1) / 2
    return matrix


def projected(points: np.ndarray, homography: np.ndarray) -> np.ndarray:
    landed = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(landed[:, :2] / landed[:, 2:])
