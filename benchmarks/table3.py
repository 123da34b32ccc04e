"""Prints the paper's Table 3 in its form: nine methods by three sizes, on a suite of tasks.

    python benchmarks/table3.py SUITE

Each cell is the share of test pixels that are right, then the mean IoU, averaged over the tasks.
"""

import argparse
from pathlib import Path

import numpy as np

import fernc
from fernc.base.progress import Progress
from fernc.train.dataset import open_dataset
from fernc.train.paper.method import METHODS, Settings, train_paper
from fernc.train.pieces import load_photos

SIZES = [(6, 30), (8, 30), (8, 50)]


def cell(tasks: list[Path], settings: Settings) -> str:
    results = []
    for task in tasks:
        # One seed gives every method the same tests and the same views.
        random = np.random.default_rng(0)
        photos = load_photos(open_dataset(task / "train"), random, Progress())
        model = train_paper(photos.pieces, task.name, photos.classes, settings, random, Progress())
        scores = fernc.evaluate(model, task / "test")
        results.append((scores.accuracy, scores.mean_iou))
    return "{:.2f} / {:.2f}".format(*np.mean(results, axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    tasks = sorted(path.parent for path in parser.parse_args().suite.glob("*/classes.txt"))
    print("| method |", " | ".join(f"{bits} bits, {ferns} ferns" for bits, ferns in SIZES), "|")
    print("|---" * (len(SIZES) + 1) + "|")
    for method in METHODS:
        cells = (cell(tasks, Settings(method, ferns, bits)) for bits, ferns in SIZES)
        print(f"| `{method}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
