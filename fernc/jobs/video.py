"""Reads a video or a camera a frame at a time, and writes what each frame gives."""

import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import numpy as np

from fernc.base.errors import FerncError, located
from fernc.jobs.containers import is_cut_short, shown_seconds, transfer_of
from fernc.photos.colours import HDR_TRANSFERS
from fernc_runtime.bundle import Pixels

VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".3gp", ".y4m"}
_USUAL_RATE = 30.0
_MOST = 0.8
_STREAMED_AVI_LENGTH = 2**30


class Video:
    """A video file, or the camera with this number."""

    def __init__(self, source: Path | int) -> None:
        # fernc reports failures itself. OpenCV reads these when it is first imported and used.
        os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
        import cv2

        self.is_live = isinstance(source, int)
        self.name = f"camera {source}" if self.is_live else str(source)
        seconds = self._transfer = None
        if isinstance(source, int):
            self._capture = cv2.VideoCapture(source)
        else:
            with located(source):
                # An absolute path, so that FFmpeg never takes the name for an address.
                self._capture = cv2.VideoCapture(str(source.resolve(strict=True)), cv2.CAP_FFMPEG)
                if self._capture.isOpened() and is_cut_short(source):
                    raise FerncError("is damaged, and ends sooner than its header says")
                seconds, self._transfer = shown_seconds(source), transfer_of(source)
            # A phone stores its frames sideways. Not every OpenCV turns them by default.
            self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        if not self._capture.isOpened():
            problem = "cannot be opened" if self.is_live else "is damaged, or is not a video"
            raise FerncError(f"{self.name}: {problem}")
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.rate = rate if 0 < rate < 1000 else _USUAL_RATE
        length = int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT))
        self.length = length if 0 < length < _STREAMED_AVI_LENGTH else 0
        if seconds:
            # A clip that was trimmed without re-encoding counts frames that it does not show.
            self.length = min(self.length, round(seconds * self.rate))
        # Other containers' lengths are estimates.
        self._has_known_length = bool(seconds) or self.name.lower().endswith(".avi")
        self._seconds = seconds or self.length / self.rate

    def frames(self) -> Iterator[Pixels]:
        """As sRGB."""
        import cv2

        from fernc.jobs.hdr import srgb_converter

        to_srgb = srgb_converter(self._transfer) if self._transfer in HDR_TRANSFERS else np.asarray
        count, reached, longest_step = 0, 0.0, 1 / self.rate
        while (read := self._capture.read())[0]:
            step = max(0, self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 - reached)
            count, reached, longest_step = count + 1, reached + step, max(longest_step, step)
            yield to_srgb(np.asarray(cv2.cvtColor(read[1], cv2.COLOR_BGR2RGB), np.uint8))
        # Where the rate varies, a whole video can seem short by one measure, but not by both.
        is_short = (
            count < _MOST * self.length and reached + 2 * longest_step < _MOST * self._seconds
        )
        if is_short and self._has_known_length:
            raise FerncError(
                f"{self.name}: is damaged, and ends after {count} of {self.length} frames"
            )

    def close(self) -> None:
        self._capture.release()


class _VideoWriter:
    def __init__(self, path: Path, rate: float) -> None:
        import cv2

        self._path, self._rate, self._writer = path, rate, cv2.VideoWriter()
        self._has_begun = False

    def add(self, picture: Pixels) -> None:
        import cv2

        # The codec needs even sides, and would otherwise drop a row or a column.
        even = np.pad(picture, [(0, n % 2) for n in picture.shape[:2]] + [(0, 0)], "edge")
        if not self._has_begun:
            settings = cv2.VideoWriter.fourcc(*"mp4v"), self._rate, even.shape[1::-1]
            self._writer.open(str(self._path), cv2.CAP_FFMPEG, *settings)
            self._has_begun = True
        self._writer.write(cv2.cvtColor(even, cv2.COLOR_RGB2BGR))

    def close(self) -> None:
        self._writer.release()

    def check(self, frames: int) -> None:
        """OpenCV's writer reports nothing when the disk is full, so the file is read back."""
        import cv2

        if cv2.VideoCapture(str(self._path), cv2.CAP_FFMPEG).get(cv2.CAP_PROP_FRAME_COUNT) < frames:
            raise FerncError(
                f"{self._path.parent}: the video could not be written", "the disk may be full"
            )


def write_results(
    filmed: Callable[[Pixels], Sequence[Pixels | bytes]],
    video: Video,
    paths: Sequence[Path],
    limit: int | None,
    on_frame: Callable[[int], None],
) -> None:
    """A frame gives each path a picture or a line. Ctrl-C is a camera's normal end."""
    writers = {p: _VideoWriter(p, video.rate) for p in paths if p.suffix in VIDEO_SUFFIXES}
    written = 0
    with ExitStack() as stack, suppress(*[KeyboardInterrupt] * video.is_live):
        for writer in writers.values():
            stack.enter_context(closing(writer))
        for frame in itertools.islice(video.frames(), limit):
            for path, part in zip(paths, filmed(frame), strict=True):
                if isinstance(part, bytes):
                    with located(path.parent), path.open("ab" if written else "wb") as file:
                        file.write(part)
                else:
                    writers[path].add(part)
            written += 1
            on_frame(written)
    if not written:
        raise FerncError(f"{video.name}: gave no frames")
    for writer in writers.values():
        writer.check(written)
