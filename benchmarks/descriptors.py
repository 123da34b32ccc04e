"""The shipped descriptors beside OpenCV's, all scored on the same keypoints.

python benchmarks/descriptors.py SUITE [--detector sift]

It needs opencv-contrib-python-headless in place of opencv-python-headless. Only the sequences
directly in SUITE count.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

import fernc
from fernc.cpu.keypoint_input import as_rows
from fernc.model.file import SHIPPED
from fernc.scoring.descriptors import KEYPOINTS, Described, compared, grey_of, precision
from fernc.scoring.sequences import sequences_in

# OpenCV 5 moved AKAZE into the contrib modules.
AKAZE = getattr(cv2, "AKAZE", None) or cv2.xfeatures2d.AKAZE
# The scale factors that OpenCV documents for BEBLID and TEBLID.
DETECTORS = {
    "orb": (lambda: cv2.ORB.create(KEYPOINTS), 1.0),
    "sift": (lambda: cv2.SIFT.create(KEYPOINTS), 6.75),
    "akaze": (lambda: AKAZE.create(max_points=KEYPOINTS), 5.0),
    "fast": (lambda: cv2.FastFeatureDetector.create(8), 5.0),
}


def methods(scale: float) -> dict[str, cv2.Feature2D | fernc.Descriptor]:
    extra = cv2.xfeatures2d
    return {name: fernc.Descriptor(name) for name in SHIPPED} | {
        "BEBLID-512": extra.BEBLID.create(scale, extra.BEBLID_SIZE_512_BITS),
        "TEBLID-512": extra.TEBLID.create(scale, extra.TEBLID_SIZE_512_BITS),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("--detector", choices=DETECTORS, default="orb")
    given = parser.parse_args()
    create, scale = DETECTORS[given.detector]
    detector, peers = create(), methods(scale)
    scores = defaultdict(list)

    def described(photo: np.ndarray) -> dict[str, Described]:
        grey = grey_of(photo)
        keypoints = sorted(detector.detect(grey), key=lambda k: -k.response)[:KEYPOINTS]
        found = {}
        for name, method in peers.items():
            kept, descriptors = method.compute(grey, keypoints)
            found[name] = Described(as_rows(kept), descriptors)
        return found

    for sequence in sequences_in(given.suite):
        if sequence.folder.parent != given.suite:
            continue
        first = described(sequence.first())
        for _, photo, truth in sequence.frames():
            for name, second in described(photo).items():
                near, distances = compared(first[name], second, truth)
                if near.any():
                    scores[name].append(precision(near, distances))
    for name in peers:
        print(f"{name:14} mAP {100 * np.mean(scores[name]):.1f} over {len(scores[name])} pairs")


if __name__ == "__main__":
    main()
