"""Figure 4 of the texture ferns paper: 50 classes of patch, by plain and by weighted ferns.

    python benchmarks/figure4.py PICTURE

As in the keypoint ferns paper, a class is a corner's 32x32 patch under random affine warps and
noise, and a test compares two random pixels. Accuracy is on warps that training did not see.
"""

import sys

import cv2
import numpy as np

from fernc.photos.images import read_photo
from fernc.train.paper import norma
from fernc.train.views import rotation

CLASSES, SIDE = 50, 32


def patches(
    picture: np.ndarray, corners: np.ndarray, each: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    labels = random.permutation(np.repeat(np.arange(CLASSES), each))
    made = np.empty((len(labels), SIDE * SIDE), np.float32)
    for patch, label in zip(made, labels, strict=True):
        turn, axis = random.uniform(0, 2 * np.pi, 2)
        linear = rotation(turn - axis) @ np.diag(random.uniform(0.6, 1.5, 2)) @ rotation(axis)
        matrix = np.c_[linear, SIDE / 2 - linear @ corners[label]]
        warped = cv2.warpAffine(picture, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)
        patch[:] = cv2.GaussianBlur(warped + random.normal(0, 5, warped.shape), (7, 7), 0).ravel()
    return made, labels


def main(path: str) -> None:
    random, picture = np.random.default_rng(0), cv2.cvtColor(read_photo(path), cv2.COLOR_RGB2GRAY)
    corners = cv2.goodFeaturesToTrack(picture, CLASSES, 0.01, SIDE)[:, 0]
    (learned, labels), (unseen, truths) = (
        patches(picture, corners, n, random) for n in (2000, 200)
    )

    print("ferns  bits  plain  weighted")
    sizes = [(25, bits) for bits in (4, 6, 8, 10, 12)] + [(ferns, 8) for ferns in (5, 10, 50)]
    for ferns, bits in sizes:
        first, second = random.integers(SIDE * SIDE, size=(2, ferns, bits))
        leaves, unseen_leaves = (
            (some[:, first] < some[:, second]) @ (1 << np.arange(bits))
            for some in (learned, unseen)
        )
        counts, weights = np.zeros((ferns, 2**bits, CLASSES), np.int32), np.zeros(ferns)
        norma.count(leaves, labels, counts)
        norma.descend(leaves, labels, counts, norma.LOG, False, 1.0, weights, 0.0, 0.0)
        votes = norma.tables_of(counts, norma.LOG)[np.arange(ferns), unseen_leaves]
        plain, weighted = (
            ((scales @ votes).argmax(axis=1) == truths).mean()
            for scales in (np.ones(ferns), weights)
        )
        print(f"{ferns:5}{bits:6}{plain:7.3f}{weighted:10.3f}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
