"""fernc beside its peers outside the browser. Each may use every core, unless its row says not."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial

import cv2

import fernc
from benchmarks import scenes, targets, unet
from benchmarks.interfaces import Task, in_python
from benchmarks.scenes import FULL_HD, QVGA, VGA
from benchmarks.subjects import Bench, Rows
from benchmarks.turns import Timer, contest
from fernc.jobs import job_for
from fernc.model.file import SHIPPED
from fernc.scoring.descriptors import grey_of
from fernc_runtime.bundle import Bundle
from fernc_runtime.manifest import Size
from fernc_runtime.playback import call_ms, median_ms


def measure(bench: Bench) -> Rows:
    for size in (QVGA, VGA, FULL_HD):
        with resident(bench, bench.bundle("default"), "cpu", size) as ours:
            theirs = partial(unet.onnxruntime_ms, size, bench.seconds)
            yield from contest(size, {"default on cpu": ours}, {"U-Net in onnxruntime": theirs})
    for size in (QVGA, VGA, FULL_HD):
        yield from _searches(Task("search", bench.bundle("1-target"), size, bench.seconds))
    for size in (VGA, FULL_HD):
        yield from _descriptors(size, bench.seconds)


@contextmanager
def resident(bench: Bench, bundle: Bundle, backend: str, size: Size) -> Iterator[Timer]:
    """The `median_ms` of `fernc bench`, for a peer whose input is resident too."""
    with closing(job_for(bundle, backend)) as job:
        yield lambda: call_ms(job.player, job.frame(scenes.frame(size)), bench.seconds)


def _searches(task: Task) -> Rows:
    """All start from the same RGB frames in main memory, and end with a homography."""
    with ExitStack() as stack:
        ours = {
            f"search on {backend}": stack.enter_context(in_python.opened(backend, task))
            for backend in ("cpu", "gl")
        }
        theirs = {
            f"{name}'s pipeline": find for name, find in targets.peers(scenes.poster(0)).items()
        }
        timers = (
            {name: partial(in_python.call_ms, call, task) for name, call in side.items()}
            for side in (ours, theirs)
        )
        yield from contest(task.size, *timers)


def _descriptors(size: Size, seconds: float) -> Rows:
    """All are given the same grey frame and the same keypoints, and one core."""
    frame, extra = grey_of(scenes.frame(size)), cv2.xfeatures2d
    keypoints = cv2.ORB.create(scenes.KEYPOINTS).detect(frame)

    def timer(method: cv2.Feature2D | fernc.Descriptor) -> Timer:
        return partial(median_ms, lambda: method.compute(frame, keypoints), seconds / 2)

    ours = {f"{name} on one core": timer(fernc.Descriptor(name)) for name in SHIPPED}
    theirs = {
        "BEBLID-512": timer(extra.BEBLID.create(1, extra.BEBLID_SIZE_512_BITS)),
        "TEBLID-512": timer(extra.TEBLID.create(1, extra.TEBLID_SIZE_512_BITS)),
    }
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    yield from contest(size, ours, theirs)
    cv2.setNumThreads(threads)
