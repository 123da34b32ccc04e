"""A whole frame of every feature, through every interface, at a small and a large size."""

from contextlib import closing
from functools import partial

from benchmarks.interfaces import Feature, Task, by_command, in_python
from benchmarks.interfaces.in_browser import Browser
from benchmarks.interfaces.in_hosts import JavaHost, c_frame_ms
from benchmarks.scenes import FULL_HD, VGA, named
from benchmarks.subjects import Bench, Rows

# Each feature with the model that users get by default.
USUAL_MODELS: dict[Feature, str] = {
    **dict.fromkeys(("labels", "matte", "smoothing", "overlay"), "default"),
    **dict.fromkeys(("search", "tracking"), "1-target"),
    "descriptors": "belid-binary",
}
_LARGER_MODELS = [("labels", "best-4-classes"), ("search", "10-targets")]


def measure(bench: Bench) -> Rows:
    with (
        closing(Browser("webgl")) as webgl,
        closing(Browser("webgpu")) as webgpu,
        closing(JavaHost(bench.scratch / "java")) as java,
    ):
        interfaces = {
            "fernc run": partial(by_command.frame_ms, bench),
            "Python cpu": partial(in_python.frame_ms, "cpu"),
            "Python gl": partial(in_python.frame_ms, "gl"),
            "webgl": webgl.frame_ms,
            "webgpu": webgpu.frame_ms,
            "Java": java.frame_ms,
            "C": partial(c_frame_ms, bench.scratch),
        }
        for feature, model in (*USUAL_MODELS.items(), *_LARGER_MODELS):
            for size in (VGA, FULL_HD):
                task = Task(feature, bench.bundle(model), size, bench.seconds)
                times = {f"{name}, ms": timer(task) for name, timer in interfaces.items()}
                yield {"feature": feature, "model": model, "size": named(size)} | times
