"""Times every feature through every interface, beside its peers: `make bench`.

    python -m benchmarks [PART...] [--models FOLDER --yardsticks FOLDER] [--out FOLDER]

It prints tables in Markdown, and keeps each part's figures in OUT/PART.json. `commands` trains the
models afresh, and the other parts reuse them. With the paper's models and the baseline shaders,
which are not part of this repository, it times those too.
"""

import argparse
import json
from pathlib import Path

from benchmarks import commands, frames, peers, scaling
from benchmarks.subjects import Bench

PARTS = {
    "commands": commands.measure,
    "frames": frames.measure,
    "peers": peers.measure,
    "scaling": scaling.measure,
}


def shown(cell: str | float) -> str:
    return cell if isinstance(cell, str) else f"{float(f'{cell:.3g}'):g}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; or all")
    parser.add_argument("--models", type=Path, help="sheep-64x9.json and road-chain-64x9.json")
    parser.add_argument("--yardsticks", type=Path, help="the folder of baselines.py")
    parser.add_argument("--out", type=Path, default=Path("build/bench"))
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    if bool(given.models) != bool(given.yardsticks):
        parser.error("--models and --yardsticks go together")
    bench = Bench(given.out.resolve(), given.models, given.yardsticks)
    for part in given.parts or PARTS:
        print(f"\n## {part}\n", flush=True)
        rows = []
        for row in PARTS[part](bench):
            if not rows:
                print(f"| {' | '.join(row)} |\n|{'---|' * len(row)}")
            print(f"| {' | '.join(map(shown, row.values()))} |", flush=True)
            rows.append(row)
        (given.out / f"{part}.json").write_text(json.dumps(rows, indent=1))


main()
