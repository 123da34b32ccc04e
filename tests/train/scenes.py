"""Seeded synthetic photos with their true masks."""

import cv2
import numpy as np

from fernc.photos.images import write_png

SIZE = (160, 192)


def blobs(random, classes=2):
    fields = cv2.resize(
        random.normal(size=(3, 4, classes)), SIZE[::-1], interpolation=cv2.INTER_CUBIC
    )
    return fields.argmax(axis=2).astype(np.uint8)


def coloured(seed, classes=2, hues=(0, 1, 2)):
    """Each class has more of one colour, under heavy noise."""
    random = np.random.default_rng(seed)
    mask = blobs(random, classes)
    photo = random.normal(110, 25, (*SIZE, 3)) + 60 * np.eye(3)[np.array(hues)[mask]]
    return photo.clip(0, 255).astype(np.uint8), mask


def grained(seed):
    """Grey throughout, with one mean and one contrast: only the size of the grain differs."""
    random = np.random.default_rng(seed)
    mask, fine = blobs(random), random.normal(size=SIZE)
    coarse = cv2.GaussianBlur(random.normal(size=SIZE), None, 1.2)
    grey = 128 + 25 * np.where(mask, fine, coarse / coarse.std())
    return np.repeat(grey.clip(0, 255).astype(np.uint8)[..., None], 3, axis=2), mask


def wired(seed):
    """Dark lines, one or two pixels wide, that cover a few percent of the photo."""
    random = np.random.default_rng(seed)
    mask = np.zeros(SIZE, np.uint8)
    for ends in random.integers(0, 190, (8, 2, 2)).tolist():
        cv2.line(mask, *ends, 1, int(random.integers(1, 3)))
    photo = random.normal(150, 10, (*SIZE, 3)) - 80.0 * mask[..., None]
    return photo.clip(0, 255).astype(np.uint8), mask


def write_folder(folder, pairs):
    for number, (photo, mask) in enumerate(pairs):
        write_png(folder / f"{number}.png", photo)
        write_png(folder / f"{number}.mask.png", mask)
    return folder
