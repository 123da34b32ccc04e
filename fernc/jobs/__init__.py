"""What `run` and `bench` do with a bundle of each kind."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar, Protocol

from fernc.base.errors import FerncError

if TYPE_CHECKING:
    from fernc.cpu.fitter import Intrinsics
    from fernc.cpu.keypoint_input import GivenKeypoints
    from fernc_runtime.bundle import Bundle, Pixels
    from fernc_runtime.playback import Playback


class Job(Protocol):
    # How the names of a photo's files end.
    ENDINGS: ClassVar[tuple[str, ...]]

    @property
    def player(self) -> Playback: ...

    def files(self, photo: Pixels) -> list[bytes]:
        """What `run` writes for a photo, in the order of `ENDINGS`."""

    def overlay(self, frame: Pixels) -> Pixels:
        """What `run` writes for a frame of a video."""

    def frame(self, photo: Pixels) -> Callable[[], object]:
        """Uploads the photo. The call that it returns does one frame's work on it."""

    def close(self) -> None: ...


def job_for(
    bundle: Bundle,
    backend: str,
    intrinsics: Intrinsics | None = None,
    keypoints: GivenKeypoints | None = None,
    scale: float | None = None,
) -> Job:
    """Only the chosen kind is imported, since the others need numba and OpenCV."""
    model = bundle.manifest.model
    for option, value, is_used in (
        ("intrinsics", intrinsics, model.views),
        ("keypoints", keypoints, model.descriptor),
        ("a scale", scale, model.descriptor),
    ):
        if value is not None and not is_used:
            raise FerncError(f"{bundle.folder}: a {model.kind} model has no use for {option}")
    if model.views:
        from fernc.jobs.detecting import Detecting

        return Detecting(bundle, backend, intrinsics=intrinsics)
    if model.descriptor:
        from fernc.jobs.describing import Describing

        return Describing(bundle, backend, keypoints, scale)
    from fernc.jobs.labelling import Labelling

    return Labelling(bundle, backend)
