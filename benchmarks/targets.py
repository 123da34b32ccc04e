"""Trains and scores a target for each sequence of a suite, beside OpenCV's SIFT and ORB.

    python benchmarks/targets.py SUITE [--method paper] [--views 1500] [--seed 0]

Every method is given the same RGB photos.
"""

import argparse
import gzip
import tempfile
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

import fernc
from fernc.cpu.fitter import FOUND_WITHIN
from fernc.photos.images import read_photo
from fernc.scoring.targets import visible_error
from fernc.train.targets.options import USUAL_VIEWS

Finder = Callable[[np.ndarray], tuple[np.ndarray | None, int]]


def grey(photo: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY)


def peer(features: cv2.Feature2D, norm: int, target: np.ndarray) -> Finder:
    """2000 keypoints, the two nearest by brute force, a ratio of 0.8, and MAGSAC at 3 pixels."""
    points, descriptors = features.detectAndCompute(grey(target), None)

    def find(frame: np.ndarray) -> tuple[np.ndarray | None, int]:
        seen, described = features.detectAndCompute(grey(frame), None)
        nearest = cv2.BFMatcher(norm).knnMatch(descriptors, described, k=2)
        good = [first for first, second in nearest if first.distance < 0.8 * second.distance]
        if len(good) < 4:
            return None, 0
        source = np.float32([points[match.queryIdx].pt for match in good])
        landed = np.float32([seen[match.trainIdx].pt for match in good])
        homography, mask = cv2.findHomography(
            source, landed, cv2.USAC_MAGSAC, 3.0, maxIters=10000, confidence=0.999
        )
        return homography, 0 if homography is None else int(mask.sum())

    return find


def peers(target: np.ndarray) -> dict[str, Finder]:
    return {
        "SIFT": peer(cv2.SIFT.create(2000), cv2.NORM_L2, target),
        "ORB": peer(cv2.ORB.create(2000), cv2.NORM_HAMMING, target),
    }


def finder(detect: fernc.Detector, index: int) -> Finder:
    def find(frame: np.ndarray) -> tuple[np.ndarray | None, int]:
        own = [found for found in detect(frame) if found.index == index]
        return (own[0].homography, own[0].inliers) if own else (None, 0)

    return find


def measured(
    find: Finder, truth: np.ndarray, first: np.ndarray, frame: np.ndarray
) -> tuple[float, int]:
    """The error and the inliers."""
    homography, inliers = find(frame)
    return np.inf if homography is None else visible_error(homography, truth, first, frame), inliers


def opened(pictures: list[Path], folder: Path, given: argparse.Namespace) -> fernc.Detector:
    trained = fernc.train_target(pictures, method=given.method, views=given.views, seed=given.seed)
    fernc.compile(trained.model, folder, targets=["web"])
    size = len(gzip.compress((folder / "web/model.fernc").read_bytes())) / 1e3
    print(f"{folder.name}: {size:.0f} KB gzipped")
    return fernc.Detector(folder, "cpu")


def main(given: argparse.Namespace, work: Path) -> None:
    sequences = sorted(path.parent for path in given.suite.rglob("H1to2.txt"))
    firsts = [next(sequence.glob("img1.*")) for sequence in sequences]
    # Mirror images of the first ones make the number up to ten.
    mirrored = [work / f"mirrored{n}.png" for n in range(10 - len(firsts))]
    for number, path in enumerate(mirrored):
        cv2.imwrite(str(path), cv2.imread(str(firsts[number % len(firsts)]))[:, ::-1])
    together = opened(firsts + mirrored, work / "ten targets", given)

    rows = []
    for index, (sequence, path) in enumerate(zip(sequences, firsts, strict=True)):
        first, alone = read_photo(path), opened([path], work / sequence.name, given)
        finders = {
            "fernc": finder(alone, 0),
            "of ten": finder(together, index),
            **peers(first),
        }
        for truth_file in sorted(sequence.glob("H1to*.txt")):
            number = truth_file.stem.removeprefix("H1to")
            frame = read_photo(next(sequence.glob(f"img{number}.*")))
            pair = np.loadtxt(truth_file), first, frame
            rows.append({name: measured(find, *pair) for name, find in finders.items()})
            cells = (f"{name} {n:4} inliers {px:7.1f} px" for name, (px, n) in rows[-1].items())
            print(f"  {number}: {' | '.join(cells)}", flush=True)
        for score in fernc.evaluate_targets(work / sequence.name, given.suite).frames:
            if score.others:
                print(f"  also found in {score.sequence} {score.frame}")

    for name in rows[0]:
        errors, inliers = np.array([row[name] for row in rows]).T
        print(
            f"{name:6} {(errors < FOUND_WITHIN).sum()} of {len(rows)} pairs, with a median of "
            f"{np.median(inliers):.0f} inliers"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("--method", default="shortlist")
    parser.add_argument("--views", type=int, default=USUAL_VIEWS)
    parser.add_argument("--seed", type=int, default=0)
    with tempfile.TemporaryDirectory() as folder:
        main(parser.parse_args(), Path(folder))
