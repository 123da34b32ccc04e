"""What each command takes from start to end, with warm caches, for each kind of model."""

from benchmarks.interfaces import Feature, Task, by_command
from benchmarks.scenes import VGA
from benchmarks.subjects import Bench, Rows

_MODELS: dict[str, Feature] = {
    "default": "labels",
    "best-4-classes": "labels",
    "paper-64x9": "labels",
    "1-target": "search",
    "10-targets": "search",
    "descriptor-256": "descriptors",
}


def measure(bench: Bench) -> Rows:
    for name, feature in _MODELS.items():
        training = bench.training(name)
        task = Task(feature, bench.bundle(name), VGA, bench.seconds)
        # The first time of each fills numba's cache and the driver's.
        verifying = [bench.command("verify", task.bundle.folder) for _ in range(2)]
        running = [by_command.cost(bench, task, 1) for _ in range(2)]
        yield {
            "model": name,
            "train, s": training.seconds,
            "its memory, MB": training.megabytes,
            "compile, s": bench.command("compile", bench.model(name), "-o", f"{name}.out").seconds,
            "verify, s": verifying[-1].seconds,
            "run on a photo, s": running[-1].seconds,
        }
