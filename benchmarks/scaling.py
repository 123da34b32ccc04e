"""What ten times the work costs. Times are the processor's, summed over all threads."""

import time

from benchmarks.frames import USUAL_MODELS
from benchmarks.interfaces import Feature, Task, by_command, in_python
from benchmarks.scenes import KEYPOINTS, QVGA, VGA, named
from benchmarks.subjects import Bench, Cost, Row, Rows
from fernc_runtime.manifest import Size

_MOST = 11
_BACKENDS = "cpu", "gl"
# In each pair, the second is ten times the first.
_SIZES = [(QVGA, (1012, 759)), ((1296, 683), (4096, 2160))]
_MODELS: dict[str, tuple[Feature, tuple[str, str]]] = {
    "ferns": ("labels", ("50-ferns", "500-ferns")),
    "classes": ("labels", ("4-classes", "40-classes")),
    "targets": ("search", ("1-target", "10-targets")),
}
_TRAININGS = {"photos": ("10-photos", "100-photos"), "pixels": ("default", "10-times-the-pixels")}


def measure(bench: Bench) -> Rows:
    yield from _frames(bench)
    yield from _models(bench)
    yield from _inputs(bench)


def _frames(bench: Bench) -> Rows:
    for backend in _BACKENDS:
        for feature, model in USUAL_MODELS.items():
            for sizes in _SIZES:
                costs = (_frame(backend, _task(bench, feature, model, size)) for size in sizes)
                yield _row(f"pixels, from {named(sizes[0])}", f"{feature} on {backend}", *costs)
        task = _task(bench, "descriptors", USUAL_MODELS["descriptors"])
        costs = (_frame(backend, task, count) for count in (KEYPOINTS, 10 * KEYPOINTS))
        yield _row(f"keypoints, from {KEYPOINTS}", f"descriptors on {backend}", *costs)


def _models(bench: Bench) -> Rows:
    for work, (feature, models) in _MODELS.items():
        yield _row(work, "train", *map(bench.training, models))
        tasks = [_task(bench, feature, model) for model in models]
        compiles = (("compile", bench.model(model), "-o", f"{model}.out") for model in models)
        yield _row(work, "compile", *(bench.command(*each) for each in compiles))
        for backend in _BACKENDS:
            yield _row(work, f"{feature} on {backend}", *(_frame(backend, each) for each in tasks))


def _inputs(bench: Bench) -> Rows:
    for work, models in _TRAININGS.items():
        yield _row(work, "train", *map(bench.training, models))
    for work, feature, count in (
        ("photos", "labels", 10),
        ("video frames", "matte", 30),
        ("video frames", "tracking", 30),
    ):
        task = _task(bench, feature, USUAL_MODELS[feature])
        _, *costs = (by_command.cost(bench, task, each) for each in (1, count, 10 * count))
        yield _row(f"{work}, from {count}", f"run, for {feature}", *costs)


def _task(bench: Bench, feature: Feature, model: str, size: Size = VGA) -> Task:
    return Task(feature, bench.bundle(model), size, bench.seconds / 2)


def _frame(backend: str, task: Task, keypoints: int = KEYPOINTS) -> Cost:
    """Only a command has a peak of memory to itself."""
    seconds = in_python.frame_ms(backend, task, time.process_time, keypoints) / 1000
    return Cost(seconds, seconds, megabytes=0)


def _row(work: str, what: str, small: Cost, large: Cost) -> Row:
    slowdown = large.processor_seconds / small.processor_seconds
    growth = small.megabytes and large.megabytes / small.megabytes
    return {
        "ten times the": work,
        "in": what,
        "before, ms": 1000 * small.processor_seconds,
        "times the time": slowdown,
        "times the memory": growth or "",
        f"over {_MOST}": "yes" if max(slowdown, growth) > _MOST else "",
    }
