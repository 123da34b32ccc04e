"""`run`: a bundle over photos, folders, videos or a camera."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from fernc.backends import DEFAULT_BACKEND
from fernc.base.errors import FerncError, located
from fernc.base.files import Drafts, PathName, check_takes_files
from fernc.base.outputs import Guard
from fernc.base.progress import Listener, Progress
from fernc.jobs import Job, job_for
from fernc.jobs.results import finish, kind_of
from fernc.jobs.video import VIDEO_SUFFIXES, Video, write_results
from fernc.photos.images import (
    PHOTO_SUFFIXES,
    encode_png,
    opened,
    output_names,
    read_photo,
    some_photos_in,
)
from fernc_runtime.bundle import Bundle, Pixels

if TYPE_CHECKING:
    from fernc.cpu.fitter import Intrinsics
    from fernc.cpu.keypoint_input import GivenKeypoints

# A file, or the number of a camera.
Source = Path | int
_Files = Iterable[tuple[Path, bytes]]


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
    matte: str | int | None = None,
    smoothing: float | None = None,
    progress: Listener | None = None,
) -> list[Path]:
    """Returns the files written: a photo's labels, detections or descriptors, and overlays.

    `intrinsics` are for a keypoint bundle, and `keypoints` and `scale` for a descriptor's.
    `matte` is a texture bundle's class, by name or index, whose coverage is written too.
    `smoothing` steadies the results within each video. A keypoint bundle tracks through a video.
    `frames` limits each video's length. Without it, a camera is recorded until Ctrl-C.
    """
    paths = _files([inputs] if isinstance(inputs, str | PathLike) else inputs)
    sources: list[Source] = [*paths, *([] if camera is None else [camera])]
    if not sources:
        raise FerncError(
            "there is nothing to run on", "name a photo, a folder, a video or a camera"
        )
    names = output_names([path.stem for path in paths] + ["camera"])
    with located(folder):
        check_takes_files(Path(folder))
    guard = Guard([*paths, *([keypoints] if isinstance(keypoints, str | PathLike) else [])])

    job = job_for(Bundle.open(bundle), backend, intrinsics, keypoints, scale, matte, smoothing)
    # Results take their names only at the end, so a damaged input leaves earlier results alone.
    with closing(job), Drafts() as drafts, ThreadPoolExecutor() as encoders:
        results = {
            source: [Path(folder, f"{name}.{ending}") for ending in _endings(job, source)]
            for source, name in zip(sources, names, strict=False)
        }
        doubtful = _claim(results, guard)
        # Those go first, so that a refusal comes before the rest of the work.
        order = list(dict.fromkeys([*doubtful, *results]))
        unwritten: _Files = ()
        for source, stretch in zip(order, Progress(progress).split([1] * len(order)), strict=True):
            if isinstance(source, int) or _is_video(source):
                _run_video(job, source, results[source], drafts, frames, stretch)
                continue
            contents = encoders.map(_encoded, _run_photo(job, source))
            files: _Files = zip(results[source], contents, strict=True)
            if source not in doubtful:
                # Encoding pictures takes longer than making them, so the next photo runs meanwhile.
                files, unwritten = unwritten, files
            _write(files, drafts)
            stretch.tell(1, str(source))
        _write(unwritten, drafts)
    return [path for paths in results.values() for path in paths]


def _is_video(source: Source) -> bool:
    return isinstance(source, int) or source.suffix.lower() in VIDEO_SUFFIXES


def _endings(job: Job, source: Source) -> tuple[str, ...]:
    return job.video_endings if _is_video(source) else job.photo_endings


def _claim(results: dict[Source, list[Path]], guard: Guard) -> list[Source]:
    """Returns the sources with an unmarked result, which may be replaced only by its equal."""
    doubtful = []
    for source, paths in results.items():
        for path in paths:
            guard.claim(path, kind_of(path) if isinstance(source, int) else None)
        if not all(kind_of(path).may_replace(path) for path in paths):
            doubtful.append(source)
    return doubtful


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


def _run_photo(job: Job, source: Path) -> Sequence[Pixels | bytes]:
    photo = read_photo(source)
    job.restart()
    with located(source):
        return job.files(photo)


def _encoded(content: Pixels | bytes) -> bytes:
    return content if isinstance(content, bytes) else encode_png(content)


def _write(files: _Files, drafts: Drafts) -> None:
    for result, content in files:
        draft = drafts.of(result)
        with located(result):
            draft.write_bytes(content)
        finish(draft, result)


def _run_video(
    job: Job,
    source: Source,
    results: list[Path],
    drafts: Drafts,
    limit: int | None,
    progress: Progress,
) -> None:
    paths = [drafts.of(result) for result in results]

    def write(video: Video, most: int | None, on_frame: Callable[[int], None]) -> None:
        job.restart()
        write_results(job.filmed, video, paths, most, on_frame)

    def starts_the_same(draft: Path, old: Path) -> bool:
        with closing(Video(source)) as video:
            write(video, 1, lambda _: None)
        return np.array_equal(_first_frame(old), _first_frame(draft))

    # One frame tells somebody else's video from an unmarked result, without the wait for them all.
    for draft, result in zip(paths, results, strict=True):
        kind = kind_of(result)
        if result.suffix in VIDEO_SUFFIXES:
            kind = kind.or_else(partial(starts_the_same, draft))
        kind.check(result)
    with closing(Video(source)) as video:
        length = min(filter(None, [limit, video.length]), default=0)

        def on_frame(done: int) -> None:
            progress.tell(min(done / length, 1) if length else 0, video.name)

        write(video, limit, on_frame)
    for draft, result in zip(paths, results, strict=True):
        finish(draft, result)


def _first_frame(path: Path) -> Pixels:
    with closing(Video(path)) as video:
        return next(video.frames(), np.empty(0, np.uint8))
