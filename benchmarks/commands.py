"""Training, compiling, verifying and running each subject, by command and from Python."""

import time
from collections.abc import Callable

import cv2
import numpy as np

import fernc
from benchmarks.subjects import SUBJECTS, VGA, Bench, Row, Rows
from fernc.cpu.keypoint_input import as_rows

_TRAINERS = {
    "train": "train_texture",
    "train-target": "train_target",
    "train-descriptor": "train_descriptor",
}


def measure(bench: Bench) -> Rows:
    """Each cell is the command's seconds, then the function's. Every cache is warm."""
    np.save(bench.folder / "points.npy", as_rows(cv2.ORB.create(2000).detect(bench.frame(VGA))))
    for name in SUBJECTS:
        yield _row(bench, name)


def _row(bench: Bench, name: str) -> Row:
    command, inputs, options = SUBJECTS[name]
    paths, trainer = [bench.folder / each for each in inputs], getattr(fernc, _TRAINERS[command])
    model, bundle = bench.folder / f"{name}.json", bench.folder / "bundles" / name
    photo, results = bench.folder / "frame.png", bench.folder / "results"
    points = {"keypoints": bench.folder / "points.npy"} if command == "train-descriptor" else {}

    def seconds(call: Callable[[], object]) -> float:
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    def both(call: Callable[[], object], *arguments: object) -> str:
        call()
        return f"{bench.command(*arguments).seconds:.2f} / {seconds(call):.2f}"

    training = bench.train(name)
    in_python = seconds(lambda: trainer(paths if len(paths) > 1 else paths[0], **options))
    flags = [f"--{key}={value}" for key, value in points.items()]
    return {
        "model": name,
        "train, s": f"{training.seconds:.1f} / {in_python:.1f}",
        "its memory, MB": training.megabytes,
        "compile, s": both(lambda: fernc.compile(model, bundle), "compile", model, "-o", bundle),
        "verify, s": both(lambda: fernc.verify(bundle), "verify", bundle),
        "run a photo, s": both(
            lambda: fernc.run(bundle, photo, results, **points),
            *("run", bundle, photo, "-o", results, *flags),
        ),
    }
