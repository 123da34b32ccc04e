"""The models that are timed, and the work folder that keeps them between parts and between runs."""

import hashlib
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import fernc
from benchmarks import scenes
from fernc.photos.images import write_png
from fernc_runtime.bundle import Bundle

Row = dict[str, str | float]
Rows = Iterator[Row]

# A child's peak memory starts from its parent's, so a small process stands between.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
command = [sys.executable, "-m", "fernc", *sys.argv[1:]]
done = subprocess.run(command, capture_output=True, text=True)
if done.returncode:
    sys.exit(done.stdout + done.stderr)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1000)
"""


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float


class Subject(NamedTuple):
    """`write` fills the folder that the command learns from."""

    command: str
    write: Callable[[Path], None]
    options: tuple[str, ...] = ()


def _texture(*options: str, classes: int = 2, photos: int = 2, zoom: float = 1) -> Subject:
    def write(folder: Path) -> None:
        scenes.write_labelled(folder, scenes.materials(classes, photos, zoom))

    return Subject("train", write, options)


def _write_posters(count: int, folder: Path) -> None:
    for number in range(count):
        write_png(folder / f"poster{number}.png", scenes.poster(number))


def _descriptor(*options: str) -> Subject:
    return _texture(*options)._replace(command="train-descriptor")


SUBJECTS = {
    "default": _texture(),
    "best-4-classes": _texture("--quality=best", classes=4),
    "paper-64x9": _texture("--method=wlog", "--ferns=64", "--bits=9"),
    "1-target": Subject("train-target", partial(_write_posters, 1)),
    "10-targets": Subject("train-target", partial(_write_posters, 10)),
    "descriptor-256": _descriptor("--tests=256", "--pairs=32768"),
    # The rest are for scaling.py.
    "50-ferns": _texture("--ferns=50"),
    "500-ferns": _texture("--ferns=500"),
    "4-classes": _texture(classes=4),
    "40-classes": _texture(classes=40),
    "10-photos": _texture(photos=10),
    "100-photos": _texture(photos=100),
    "10-times-the-pixels": _texture(zoom=10**0.5),
}
# Each command first runs once with little to do, so that no time includes numba's compiling.
_LIGHTLY = {
    "train": ["--ferns=8", "--quality=fast"],
    "train-target": ["--views=100"],
    "train-descriptor": ["--tests=32", "--pairs=8192"],
}


class Bench:
    """`seconds` is how long each frame is repeated for."""

    def __init__(self, folder: Path, seconds: float) -> None:
        self.folder, self.seconds = folder, seconds
        self._models = folder / f"models-{_trainers_digest()}"
        self._trainings: dict[str, Cost] = {}
        self._warmed: set[tuple[str, ...]] = set()
        for outdated in {*folder.glob("models-*"), folder / "scratch"} - {self._models}:
            shutil.rmtree(outdated, ignore_errors=True)
        self.scratch = folder / "scratch"
        self.scratch.mkdir(parents=True)

    def command(self, *arguments: object) -> Cost:
        """Runs `fernc` in a new process."""
        line = [sys.executable, "-c", _LAUNCHER, *map(str, arguments)]
        return Cost(*map(float, subprocess.check_output(line, cwd=self.scratch).split()))

    def training(self, name: str) -> Cost:
        """A model may be kept from an earlier run, but its time never is."""
        if name not in self._trainings:
            command, write, options = SUBJECTS[name]
            write(folder := self.scratch / name)
            inputs = sorted(folder.iterdir()) if command == "train-target" else [folder]
            method = tuple(each for each in options if each.startswith("--method"))
            if (command, *method) not in self._warmed:
                lightly = [*method, "--ferns=8"] if method else _LIGHTLY[command]
                self.command(command, inputs[0], "-o", f"light-{name}.json", *lightly)
                self._warmed.add((command, *method))
            model = self._models / f"{name}.json"
            self._trainings[name] = self.command(command, *inputs, "-o", model, *options)
        return self._trainings[name]

    def model(self, name: str) -> Path:
        if not (path := self._models / f"{name}.json").exists():
            self.training(name)
        return path

    def bundle(self, model: str | Path, profile: str = "mobile") -> Bundle:
        """Of a subject, a shipped descriptor or a model file. Each run compiles it afresh."""
        folder = self.scratch / "bundles" / f"{Path(model).stem}-{profile}"
        if not folder.exists():
            fernc.compile(
                self.model(model) if model in SUBJECTS else model, folder, profile=profile
            )
        return Bundle.open(folder)


def _trainers_digest() -> str:
    """It changes with any source that decides what a subject's model is."""
    package, here = Path(fernc.__file__).parent, Path(__file__)
    sources = [path for part in ("train", "model") for path in (package / part).rglob("*.py")]
    sources += [here, here.with_name("scenes.py")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()[:12]
