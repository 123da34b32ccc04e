"""The default model and the paper's models on `gl`, beside the shaders that one writes by hand.

The models and `baselines.py` are not part of this repository. Both sides' input is resident.
"""

import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from benchmarks import scenes
from benchmarks.peers import resident
from benchmarks.scenes import VGA
from benchmarks.subjects import Bench, Rows
from benchmarks.turns import contest
from fernc.photos.images import write_png

_PLACES = {"gl": ("gl", "mobile"), "gl, desktop": ("gl", "desktop"), "cpu": ("cpu", "mobile")}


def measure(bench: Bench, models: Path, yardsticks: Path) -> Rows:
    write_png(frame := bench.scratch / "frame.png", scenes.frame(VGA))
    for name, shader in (("road-chain-64x9", "paper-chain"), ("sheep-64x9", "literal")):
        model = models / f"{name}.json"
        command = [sys.executable, yardsticks / "baselines.py", model, frame, f"--only={shader}"]
        bundles = {
            f"{name} on {place}": (bench.bundle(model, profile), backend)
            for place, (backend, profile) in _PLACES.items()
        }
        if shader == "paper-chain":
            bundles = {"default on gl": (bench.bundle("default"), "gl")} | bundles

        def theirs(command: list[object] = command, shader: str = shader) -> float:
            return json.loads(subprocess.check_output(command))[shader]["median_ms"]

        with ExitStack() as stack:
            ours = {
                name: stack.enter_context(resident(bench, *each, VGA))
                for name, each in bundles.items()
            }
            yield from contest(VGA, ours, {f"the {shader} shader": theirs})
