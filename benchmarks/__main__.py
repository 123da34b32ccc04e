"""Times every feature through every interface, and beside its peers: `make bench`.

It prints tables in Markdown, and keeps each part's figures in OUT/PART.json. Trained models and
the web's peers stay in OUT too, for later runs. Models are trained again when a trainer changes.
The scripts beside it that measure accuracy take their own data, and give no frame times.
"""

import argparse
import json
import sys
import time
import traceback
from functools import partial
from pathlib import Path

from benchmarks import commands, frames, paper, peers, scaling, web_peers
from benchmarks.subjects import Bench, Rows

# `commands` comes first, since it trains the models that the others use.
PARTS = {
    "commands": commands.measure,
    "frames": frames.measure,
    "peers": peers.measure,
    "web-peers": web_peers.frames,
    "first-results": web_peers.first_results,
    "scaling": scaling.measure,
}


def shown(cell: str | float) -> str:
    return cell if isinstance(cell, str) else f"{float(f'{cell:.3g}'):g}"


def report(part: str, measured: Rows, folder: Path) -> None:
    print(f"\n## {part}\n", flush=True)
    rows, start, file = [], time.perf_counter(), folder / f"{part}.json"
    file.unlink(missing_ok=True)
    for row in measured:
        if not rows:
            print(f"| {' | '.join(row)} |\n|{'---|' * len(row)}")
        print(f"| {' | '.join(map(shown, row.values()))} |", flush=True)
        rows.append(row)
    print(f"\nThis part took {time.perf_counter() - start:.0f} s.")
    file.write_text(json.dumps(rows, indent=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}, paper; by default all")
    parser.add_argument("--models", type=Path, help="for `paper`: the folder of its models")
    parser.add_argument("--yardsticks", type=Path, help="for `paper`: the folder of baselines.py")
    parser.add_argument("--seconds", type=float, default=0.5, help="how long to repeat a frame")
    parser.add_argument("--out", type=Path, default=Path("build/bench"))
    given, parts = parser.parse_args(), dict(PARTS)
    if given.models and given.yardsticks:
        parts["paper"] = partial(paper.measure, models=given.models, yardsticks=given.yardsticks)
    elif given.models or given.yardsticks or "paper" in given.parts:
        parser.error("the part `paper` needs both --models and --yardsticks")
    if unknown := set(given.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")

    bench = Bench(given.out.resolve(), given.seconds)
    failed = []
    for part in given.parts or parts:
        try:
            report(part, parts[part](bench), given.out)
        except Exception:  # the later parts are still worth their minutes
            traceback.print_exc()
            failed.append(part)
    if failed:
        sys.exit(f"these parts failed: {', '.join(failed)}")


main()
