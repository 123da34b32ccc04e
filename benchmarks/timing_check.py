"""Shows that the timing check passes an unchanged bundle and fails one made twice as slow.

    python benchmarks/timing_check.py BUNDLE [--runs 20] [--busy 2]

`--busy` starts that many spinning processes after the baseline is saved, as on a noisy runner.
"""

import argparse
import json
import multiprocessing
import re
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import fernc
from fernc.backends import open_player
from fernc.conformance.timing import check_timing, read_baseline
from fernc_runtime.bundle import Bundle


def spin() -> None:
    while True:
        pass


def doubled(bundle: Path, copy: Path) -> Path:
    """Every shader runs twice, which leaves the result as it was."""
    shutil.copytree(bundle, copy)
    manifest = json.loads((copy / "manifest.json").read_text("utf-8"))
    manifest["routines"]["frame"] *= 2
    (copy / "manifest.json").write_text(json.dumps(manifest))
    return copy


def report(title: str, bundle: Path, baseline: Path, runs: int) -> None:
    with closing(open_player(Bundle.open(bundle), "gl")) as player:
        entries = read_baseline(baseline, ["gl"])
        checks = [next(check_timing({"gl": player}, entries)) for _ in range(runs)]
    ratios = [
        float(re.findall(r"takes ([\d.]+)", check.failure or check.note)[0]) for check in checks
    ]
    passed = sum(not check.failure for check in checks)
    print(f"{title}: {passed} of {runs} passed, at ratios from {min(ratios)} to {max(ratios)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--busy", type=int, default=0)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        baseline = Path(scratch, "timing.json")
        fernc.record_timing(given.bundle, baseline)
        print("baseline:", json.loads(baseline.read_text())["entries"])
        for _ in range(given.busy):
            multiprocessing.Process(target=spin, daemon=True).start()
        report("unchanged", given.bundle, baseline, given.runs)
        report("twice as slow", doubled(given.bundle, Path(scratch, "slow")), baseline, 3)


if __name__ == "__main__":
    main()
