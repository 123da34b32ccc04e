"""`Segmenter`, `Detector` and `Descriptor`."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import fernc
from benchmarks import scenes
from benchmarks.interfaces import Task
from fernc_runtime.bundle import Pixels

Clock = Callable[[], float]
Call = Callable[[Pixels], object]


def frame_ms(
    backend: str, task: Task, clock: Clock = time.perf_counter, keypoints: int = scenes.KEYPOINTS
) -> float:
    with opened(backend, task, keypoints) as call:
        return call_ms(call, task, clock)


def call_ms(call: Call, task: Task, clock: Clock = time.perf_counter) -> float:
    frames, times, deadline = scenes.clip(task.size), [], 0.0
    while len(times) < task.least or time.perf_counter() < deadline:
        start = clock()
        call(frames[len(times) % len(frames)])
        times.append(1000 * (clock() - start))
        deadline = deadline or time.perf_counter() + task.seconds
    return task.typical(times)


@contextmanager
def opened(backend: str, task: Task, keypoints: int = scenes.KEYPOINTS) -> Iterator[Call]:
    feature, bundle = task.feature, task.bundle
    if feature == "descriptors":
        rows = scenes.keypoints(task.size, keypoints)
        with closing(fernc.Descriptor(bundle, backend)) as descriptor:
            yield lambda frame: descriptor.describe(frame, rows)
    elif feature in ("search", "tracking"):
        with fernc.Detector(bundle, backend, tracking=feature == "tracking") as detect:
            yield lambda frame: detect(frame)[0]  # it fails if the target is not found
    else:
        options = {"overlay": feature == "overlay", "matte": 1 if feature == "matte" else None}
        with fernc.Segmenter(bundle, backend, smoothing=0.5 * (feature == "smoothing")) as segment:
            yield lambda frame: segment(frame, **options)
