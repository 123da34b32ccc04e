"""Small pictures for reports, as data URLs."""

import base64
import io
from collections.abc import Sequence

import numpy as np
from PIL import Image

from fernc.drawing import with_points
from fernc.model.keypoints import RECORD_BYTES
from fernc.reference.decision import overlay
from fernc.reference.keypoints import keypoint_positions
from fernc_runtime.bundle import Pixels

_SIDE = 320
# Equal, another score, another label.
_MARKS = np.array([(0, 0, 0), (40, 70, 140), (255, 60, 40)], np.uint8)


def comparison(
    image: Pixels,
    first: Pixels,
    second: Pixels,
    classes: Sequence[str],
    captions: tuple[str, str] = ("expected", "actual"),
) -> dict[str, str]:
    """The input, both results as overlays, and where their labels or only their scores differ."""
    pictures = {"input": _thumbnail(image)}
    for caption, result in zip(captions, (first, second), strict=True):
        # A wrong result may hold labels that are no class's.
        known = np.minimum(result, np.array([len(classes) - 1, 255, 255, 255], np.uint8))
        pictures[caption] = _thumbnail(overlay(image, known, classes)[..., :3])
    kinds = np.where(first[..., 0] != second[..., 0], np.uint8(2), (first != second).any(axis=2))
    return pictures | {"difference": _marks(kinds)}


def match_comparison(image: Pixels, expected: Pixels, actual: Pixels) -> dict[str, str]:
    """For a keypoint model: the input, both results' keypoints, and those that differ."""
    first, second = (result.reshape(-1, RECORD_BYTES) for result in (expected, actual))
    wrong = (first != second).any(axis=1)
    differing = keypoint_positions(np.vstack([first[wrong], second[wrong]]))
    pictures = {
        "input": image,
        "expected": with_points(image, keypoint_positions(first)),
        "actual": with_points(image, keypoint_positions(second)),
        "difference": with_points(np.zeros_like(image), differing, _MARKS[2].tolist()),
    }
    return {caption: _thumbnail(picture) for caption, picture in pictures.items()}


def list_comparison(image: Pixels, expected: Pixels, actual: Pixels) -> dict[str, str]:
    """The input, and where in the result's texture the two differ."""
    wrong = (expected != actual).any(axis=2)
    return {"input": _thumbnail(image), "difference": _marks(wrong * np.uint8(2))}


def _thumbnail(pixels: Pixels) -> str:
    picture = Image.fromarray(pixels)
    picture.thumbnail((_SIDE, _SIDE))
    return _data_url(picture, "jpeg")


def _marks(marked: np.ndarray) -> str:
    """Shrinks so that a single marked pixel still shows."""
    step = -(-max(marked.shape) // _SIDE)
    for axis in (0, 1):
        marked = np.maximum.reduceat(marked, np.arange(0, marked.shape[axis], step), axis)
    return _data_url(Image.fromarray(_MARKS[marked]), "png")


def _data_url(picture: Image.Image, kind: str) -> str:
    buffer = io.BytesIO()
    picture.save(buffer, kind)
    return f"data:image/{kind};base64,{base64.b64encode(buffer.getvalue()).decode()}"
