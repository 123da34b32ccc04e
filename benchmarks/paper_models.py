"""Prints each model's figures beside the oracle: its agreement, its times and its cycles.

    python benchmarks/paper_models.py MODELS YARDSTICKS PHOTO [--phone]

YARDSTICKS is a folder with `oracle.py` and `phone_cost.py`.
"""

import argparse
import json
import runpy
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import fernc
from fernc.jobs.measure import DEFAULT_SIZE
from fernc.photos.images import read_photo, resized, write_png


def output_of(*command: object) -> dict[str, object]:
    return json.loads(subprocess.check_output([sys.executable, *map(str, command)]))


def figures(model: Path, yardsticks: Path, frame: Path, phone: bool) -> dict[str, object]:
    fields, photo = json.loads(model.read_text("utf-8")), read_photo(frame)
    start = time.perf_counter()
    wanted = runpy.run_path(str(yardsticks / "oracle.py"))["labels"](fields, photo)
    found: dict[str, object] = {"oracle ms": round((time.perf_counter() - start) * 1e3)}

    for profile in ("desktop", "mobile"):
        bundle = fernc.compile(model, frame.with_name(profile), profile=profile).bundle.folder
        found[f"{profile} exact"] = fernc.verify(bundle).passed
        found[f"{profile} ms"] = round(fernc.bench(bundle, image=photo).median_ms, 3)
    found["cpu ms"] = round(fernc.bench(bundle, backend="cpu", image=photo).median_ms, 2)
    with fernc.Segmenter(bundle) as segment:
        found["agreement"] = round(float((segment(photo).labels == wanted).mean()), 5)
        found["renderer"] = segment.renderer
    return found | (output_of(yardsticks / "phone_cost.py", bundle) if phone else {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("models", "yardsticks", "photo"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--phone", action="store_true", help="also count Mali-G52 cycles")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        frame = Path(scratch, "frame.png")
        write_png(frame, resized(read_photo(given.photo), DEFAULT_SIZE))
        for model in sorted(given.models.glob("*.json")):
            print(model.stem, json.dumps(figures(model, given.yardsticks, frame, given.phone)))


if __name__ == "__main__":
    main()
