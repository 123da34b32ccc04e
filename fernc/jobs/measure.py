"""`bench` and `inspect`: what a frame of a bundle takes, and what it consists of."""

from __future__ import annotations

from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING

from fernc.backends import DEFAULT_BACKEND
from fernc.base.files import PathName
from fernc.jobs import TrackingJob, job_for
from fernc.jobs.sample_frame import sample_frame
from fernc.model.glances import glance_name
from fernc.photos.images import as_photo, check_size, resized
from fernc.portable.detection.glances import glance_stride
from fernc_runtime.bundle import Bundle, Pixels
from fernc_runtime.manifest import (
    OVERLAY,
    ModelInfo,
    Requirements,
    Size,
    Table,
)
from fernc_runtime.playback import call_ms

if TYPE_CHECKING:
    from fernc.cpu.keypoint_input import GivenKeypoints

DEFAULT_SIZE = (640, 480)


@dataclass(frozen=True)
class Timing:
    """Median wall times. `median_ms` is from a resident frame to what `run` would write.

    `tracked_ms` is the same for a video's frame whose targets were all found in the frame before.
    It is None unless the image shows a target that can be tracked.
    """

    backend: str
    renderer: str
    width: int
    height: int
    median_ms: float
    upload_ms: float
    readback_ms: float
    overlay_ms: float
    tracked_ms: float | None = None


@dataclass(frozen=True)
class PassInfo:
    name: str
    vertex: str
    fragment: str
    width: int
    height: int


@dataclass(frozen=True)
class Inspection:
    model: ModelInfo
    profile: str
    requires: Requirements
    tables: dict[str, Table]
    passes: list[PassInfo]


def bench(
    bundle: PathName,
    *,
    backend: str = DEFAULT_BACKEND,
    size: Size | None = None,
    image: Pixels | PathName | None = None,
    keypoints: GivenKeypoints | None = None,
    matte: str | int | None = None,
) -> Timing:
    """Times a frame of `image` at `size`. They default to a sample, and the image's own size.

    For a keypoint bundle, the sample shows the model's first target.
    A descriptor is timed on `keypoints`, by default 2000 scattered over the frame.
    With `matte`, the frame includes the matte of that class.
    """
    opened = Bundle.open(bundle)
    photo = timed_photo(opened, image, size)
    with closing(job_for(opened, backend, keypoints=keypoints, matte=matte)) as job:
        player = job.player
        frame_ms = call_ms(player, job.frame(photo), seconds=1.0)
        tracked = job.tracked_frame(photo) if isinstance(job, TrackingJob) else None
        tracked_ms = None if tracked is None else call_ms(player, tracked, seconds=0.3)
        player.upload(photo)
        player.run()
        return Timing(
            backend,
            player.renderer,
            width=photo.shape[1],
            height=photo.shape[0],
            median_ms=frame_ms,
            upload_ms=call_ms(player, lambda: player.upload(photo), seconds=0.05),
            readback_ms=call_ms(player, player.read, seconds=0.05),
            overlay_ms=call_ms(player, lambda: player.run(OVERLAY), seconds=0.05),
            tracked_ms=tracked_ms,
        )


def timed_photo(bundle: Bundle, image: Pixels | PathName | None, size: Size | None) -> Pixels:
    if image is None:
        return sample_frame(bundle, size or DEFAULT_SIZE)
    return as_photo(image) if size is None else resized(as_photo(image), size)


def inspect(bundle: PathName, *, size: Size = DEFAULT_SIZE) -> Inspection:
    """Lists the draws of one frame. Shader paths are relative to the bundle."""
    check_size(size)
    manifest = Bundle.open(bundle).manifest
    glance = manifest.routines.get(glance_name(glance_stride(*size)), [])
    passes = []
    for draw in (*glance, *manifest.plain_frame(size)):
        width, height = manifest.textures[draw.destination].size(size)
        passes.append(PassInfo(draw.name, draw.vertex, draw.fragment, width, draw.layers * height))
    return Inspection(manifest.model, manifest.profile, manifest.requires, manifest.tables, passes)
