"""The pictures that everything is timed on. No default was tuned to them."""

from pathlib import Path

import cv2
import numpy as np

from fernc import samples
from fernc.cpu.keypoint_input import as_rows
from fernc.photos.images import read_photo, resized, write_png
from fernc.train.dataset import open_dataset
from fernc_runtime.bundle import Pixels
from fernc_runtime.manifest import Size
from tests import posters

QVGA, VGA, FULL_HD = (320, 240), (640, 480), (1920, 1080)
KEYPOINTS = 2000
_CLIP_FRAMES = 8
_SWAY = 4

Labelled = list[tuple[Pixels, Pixels]]


def named(size: Size) -> str:
    return "{}x{}".format(*size)


def poster(number: int) -> Pixels:
    return np.block([[[posters.poster(4 * number + 2 * y + x)] for x in (0, 1)] for y in (0, 1)])


def frame(size: Size) -> Pixels:
    """Photographs, with the first poster on them in perspective."""
    width, height = size
    photo = read_photo(samples.MATERIALS / "test/mosaic3.jpg")
    made = np.tile(photo, (-(-height // len(photo)), -(-width // photo.shape[1]), 1))
    made = made[:height, :width].copy()
    placing = np.array([[0.9, -0.15, 150], [0.1, 0.85, 70], [0.0002, 0, 1]])
    placing[:2] *= height / 480
    cv2.warpPerspective(poster(0), placing, size, made, borderMode=cv2.BORDER_TRANSPARENT)
    return made


def clip(size: Size) -> list[Pixels]:
    """That frame, moving in a circle by about three pixels a frame, so that it can loop."""
    still, turns = frame(size), np.linspace(0, 2 * np.pi, _CLIP_FRAMES, endpoint=False)
    shifts = np.rint(_SWAY * np.stack([np.sin(turns), np.cos(turns)], axis=1)).astype(int)
    return [np.roll(still, shift, (0, 1)) for shift in shifts]


def clip_bytes(size: Size) -> bytes:
    """As RGBA, one frame after another."""
    return b"".join(cv2.cvtColor(each, cv2.COLOR_RGB2RGBA).tobytes() for each in clip(size))


def keypoints(size: Size, count: int = KEYPOINTS) -> np.ndarray:
    """ORB's, repeated to make up the count."""
    return np.resize(as_rows(cv2.ORB.create(KEYPOINTS).detect(frame(size))), (count, 4))


def materials(classes: int, photos: int = 2, zoom: float = 1) -> Labelled:
    """The samples. For more than their four classes, bands of each photo are tinted."""
    pairs = [example.read() for example in open_dataset(samples.MATERIALS / "train").examples]
    tints = np.random.default_rng(0).uniform(0.4, 1, (max(classes // 4, 1), 3))
    made = []
    for number in range(photos):
        photo, mask = (np.roll(each, number // 2, 1) for each in pairs[number % len(pairs)])
        if classes == 2:
            mask = (mask == 1).view(np.uint8)
        elif classes > 4:
            bands = np.arange(len(photo))[:, None] // 24 % len(tints)
            photo = (photo * tints[bands]).astype(np.uint8)
            mask = np.where(mask < 4, mask + 4 * bands, mask).astype(np.uint8)
        size = round(zoom * mask.shape[1]), round(zoom * len(mask))
        made.append((resized(photo, size), cv2.resize(mask, size, interpolation=cv2.INTER_NEAREST)))
    return made


def write_labelled(folder: Path, pairs: Labelled) -> None:
    for number, (photo, mask) in enumerate(pairs):
        write_png(folder / f"{number}.png", photo)
        write_png(folder / f"{number}.mask.png", mask)


def write_photos(folder: Path, size: Size, count: int) -> list[Path]:
    """The clip's frames as JPEG files."""
    folder.mkdir(exist_ok=True)
    frames, paths = clip(size), [folder / f"{number}.jpg" for number in range(count)]
    for number, path in enumerate(paths):
        cv2.imwrite(str(path), frames[number % len(frames)][..., ::-1])
    return paths


def write_video(path: Path, size: Size, count: int) -> Path:
    frames, writer = clip(size), cv2.VideoWriter(path, cv2.VideoWriter.fourcc(*"mp4v"), 30, size)
    for number in range(count):
        writer.write(frames[number % len(frames)][..., ::-1])
    writer.release()
    return path
