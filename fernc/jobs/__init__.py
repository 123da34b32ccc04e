"""What `run` and `bench` do with a bundle of each kind."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, ClassVar, Protocol, runtime_checkable

from fernc.base.errors import FerncError
from fernc.model.kinds import KINDS, loaded

if TYPE_CHECKING:
    from fernc.cpu.fitter import Intrinsics
    from fernc.cpu.keypoint_input import GivenKeypoints, Rows
    from fernc_runtime.bundle import Bundle, Pixels
    from fernc_runtime.playback import Playback


class Job(Protocol):
    # The keywords that it takes after a bundle and a back end.
    OPTIONS: ClassVar[tuple[str, ...]]
    # How the names of a photo's files end, and those of a video's.
    photo_endings: tuple[str, ...]
    video_endings: tuple[str, ...]

    @property
    def player(self) -> Playback: ...

    def files(self, photo: Pixels) -> Sequence[Pixels | bytes]:
        """What `run` writes to each of `photo_endings`: a picture, or a file's bytes."""

    def filmed(self, frame: Pixels) -> Sequence[Pixels | bytes]:
        """What a video's frame adds to each of `video_endings`: an RGB picture, or a line."""

    def restart(self) -> None:
        """The next photo or frame does not follow the last one."""

    def frame(self, photo: Pixels) -> Callable[[], object]:
        """Uploads the photo. The call that it returns does one frame's work on it."""

    def close(self) -> None: ...


@runtime_checkable
class TrackingJob(Protocol):
    def tracked_frame(self, photo: Pixels) -> Callable[[], object] | None:
        """Like `Job.frame`, for a frame that follows the same one. None if nothing is tracked."""


@runtime_checkable
class HostPlayback(Protocol):
    """A back end whose host fits targets and encodes keypoints itself, as it does in an app."""

    def detecting(self, image: Pixels, *, restarts: bool) -> Callable[[], int]: ...

    def describing(
        self, image: Pixels, keypoints: Rows, scale: float | None
    ) -> Callable[[], object]: ...


def job_for(
    bundle: Bundle,
    backend: str,
    intrinsics: Intrinsics | None = None,
    keypoints: GivenKeypoints | None = None,
    scale: float | None = None,
    matte: str | int | None = None,
    smoothing: float | None = None,
) -> Job:
    kind = bundle.manifest.model.kind
    job = loaded(KINDS[kind].job)
    options = {"intrinsics": intrinsics, "keypoints": keypoints, "scale": scale, "matte": matte}
    options["smoothing"] = smoothing
    given = {name: value for name, value in options.items() if value is not None}
    if unused := given.keys() - job.OPTIONS:
        raise FerncError(f"{bundle.folder}: a {kind} model has no use for {min(unused)}")
    opened: Job = job(bundle, backend, **given)
    return opened
