"""What ten times the pixels, the ferns or the photos costs; and how soon a command starts."""

import statistics

import numpy as np

from benchmarks.frames import frame_ms
from benchmarks.subjects import Bench, Cost, Row, Rows
from fernc import save_model
from fernc.photos.images import write_png
from fernc.train.dataset import open_dataset
from tests.models import random_model

# In each pair, the second has ten times the pixels.
_SIZES = [((320, 240), (1012, 759)), ((1296, 683), (4096, 2160))]
_ROUNDS = 3


def measure(bench: Bench) -> Rows:
    for name in ("boosted", "paper-16x6", "target", "binary-256"):
        bundle = bench.bundle(name)
        for backend in ("cpu", "gl"):
            for sizes in _SIZES:
                shown = ["{}x{}".format(*size) for size in sizes]
                command = "bench", bundle.folder, f"--backend={backend}"
                memory = (bench.command(*command, f"--size={size}").megabytes for size in shown)
                # The sizes take turns, so that a busy machine slows both.
                turns = list(frame_ms(bench, bundle, backend, [*sizes] * _ROUNDS))
                seconds = np.median(np.reshape(turns, (_ROUNDS, 2)), axis=0) / 1e3
                yield _row(f"{name} on {backend}, from {shown[0]}", *map(Cost, seconds, memory))

    models = [bench.folder / f"ferns{count}.json" for count in (50, 500)]
    for count, path in zip((50, 500), models, strict=True):
        save_model(random_model(ferns=count, tests=9, reach=8), path)
    compiling = (bench.command("compile", path, "-o", f"bundles/{path.stem}") for path in models)
    yield _row("compile, from 50 ferns", *compiling)
    for backend, profile in (("cpu", "desktop"), ("gl", "desktop"), ("gl", "mobile")):
        costs = []
        for bundle in (bench.bundle(path, profile) for path in models):
            (milliseconds,) = frame_ms(bench, bundle, backend, [(320, 240)])
            command = "bench", bundle.folder, f"--backend={backend}", "--size=320x240"
            costs.append(Cost(milliseconds / 1e3, bench.command(*command).megabytes))
        yield _row(f"a {profile} frame on {backend}, from 50 ferns", *costs)
    train = "train", "two", "-o", "scaled.json"
    yield _row("train, from 50 ferns", *(bench.command(*train, f"--ferns={n}") for n in (50, 500)))

    folders = [_photos(bench, count) for count in (10, 100)]
    training = (bench.command("train", folder, "-o", "scaled.json") for folder in folders)
    yield _row("train, from 10 photos", *training)
    bundle = bench.bundle("boosted", "mobile").folder
    yield _row(
        "run, from 10 photos", *(bench.command("run", bundle, f, "-o", "results") for f in folders)
    )

    for name, arguments in (("--help", []), ("run", [bundle, "frame.png", "-o", "results"])):
        seconds = statistics.median(bench.command(name, *arguments).seconds for _ in range(5))
        yield {
            "what": f"fernc {name}",
            "seconds": seconds,
            "times the time": "",
            "times the memory": "",
        }


def _row(what: str, small: Cost, large: Cost) -> Row:
    time, memory = np.divide(large, small).tolist()
    return {
        "what": what,
        "seconds": small.seconds,
        "times the time": time,
        "times the memory": memory,
    }


def _photos(bench: Bench, count: int) -> str:
    pairs = [example.read() for example in open_dataset(bench.folder / "two").examples]
    for number in range(count):
        for ending, pixels in zip(("png", "mask.png"), pairs[number % len(pairs)], strict=True):
            write_png(bench.folder / f"photos{count}/{number}.{ending}", np.roll(pixels, number, 1))
    return f"photos{count}"
