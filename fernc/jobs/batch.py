"""`run`: a bundle over photos, folders, videos or a camera."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from fernc.backends import DEFAULT_BACKEND
from fernc.errors import FerncError, located
from fernc.files import PathName, check_writable, drafted
from fernc.images import (
    PHOTO_SUFFIXES,
    opened,
    output_names,
    read_photo,
    some_photos_in,
)
from fernc.jobs import job_for
from fernc.jobs.video import VIDEO_SUFFIXES, Video, write_overlay_video
from fernc.progress import Listener, Progress
from fernc_runtime.bundle import Bundle, Pixels

if TYPE_CHECKING:
    from fernc.reference.fitter import Intrinsics
    from fernc.reference.keypoint_input import GivenKeypoints


def run(
    bundle: PathName,
    inputs: Sequence[PathName] | PathName,
    folder: PathName,
    *,
    backend: str = DEFAULT_BACKEND,
    camera: int | None = None,
    frames: int | None = None,
    intrinsics: Intrinsics | None = None,
    keypoints: GivenKeypoints | None = None,
    scale: float | None = None,
    progress: Listener | None = None,
) -> list[Path]:
    """Returns the files written: a photo's labels, detections or descriptors, and overlays.

    `intrinsics` are for a keypoint bundle, and `keypoints` and `scale` for a descriptor's.
    `frames` limits each video's length. Without it, a camera is recorded until Ctrl-C.
    """
    paths = _files([inputs] if isinstance(inputs, str | PathLike) else inputs)
    sources: list[Path | int] = [*paths, *([] if camera is None else [camera])]
    if not sources:
        raise FerncError(
            "there is nothing to run on", "name a photo, a folder, a video or a camera"
        )
    names = output_names([path.stem for path in paths] + ["camera"])
    check_writable(Path(folder, "results"))

    job = job_for(Bundle.open(bundle), backend, intrinsics, keypoints, scale)
    written: list[Path] = []
    # Results take their names only at the end, so a damaged input leaves earlier results alone.
    with closing(job), ExitStack() as drafts:

        def draft(file: str) -> Path:
            written.append(Path(folder, file))
            return drafts.enter_context(drafted(written[-1]))

        stretches = Progress(progress).split([1] * len(sources))
        for source, name, stretch in zip(sources, names, stretches, strict=False):
            if isinstance(source, int) or source.suffix.lower() in VIDEO_SUFFIXES:
                _run_video(job.overlay, source, draft(f"{name}.overlay.mp4"), frames, stretch)
                continue
            photo = read_photo(source)
            with located(source):
                files = job.files(photo)
            for ending, content in files.items():
                path = draft(f"{name}.{ending}")
                with located(written[-1]):
                    path.write_bytes(content)
            stretch.tell(1, str(source))
    return written


def _files(inputs: Sequence[PathName]) -> list[Path]:
    """Each is opened now, so that a wrong one is reported before anything is written."""
    paths: dict[Path, None] = {}
    for path in map(Path, inputs):
        found = some_photos_in(path, PHOTO_SUFFIXES | VIDEO_SUFFIXES) if path.is_dir() else [path]
        paths |= dict.fromkeys(found)
    for path in paths:
        with closing(Video(path)) if path.suffix.lower() in VIDEO_SUFFIXES else opened(path):
            pass
    return list(paths)


def _run_video(
    overlay: Callable[[Pixels], Pixels],
    source: Path | int,
    path: Path,
    limit: int | None,
    progress: Progress,
) -> None:
    with closing(Video(source)) as video:
        length = min(filter(None, [limit, video.length]), default=0)

        def on_frame(done: int) -> None:
            progress.tell(min(done / length, 1) if length else 0, video.name)

        write_overlay_video(overlay, video, path, limit, on_frame)
