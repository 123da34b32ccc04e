"""Pictures of keypoints, detections and descriptors, for people."""

from collections.abc import Sequence

import cv2
import numpy as np

from fernc.cpu.fitter import Detection
from fernc.model.decision import palette
from fernc.model.descriptor import IntegerDescriptorModel
from fernc_runtime.bundle import Pixels

_SUBPIXEL_BITS = 2
_PANEL = 480
_FIRST_TESTS = 8


def with_points(photo: Pixels, points: np.ndarray, colour: Sequence[int] = (0, 255, 120)) -> Pixels:
    picture, radius = photo.copy(), max(2, max(photo.shape) // 400) << _SUBPIXEL_BITS
    for centre in _fixed(points).tolist():
        cv2.circle(picture, centre, radius, colour, cv2.FILLED, cv2.LINE_AA, _SUBPIXEL_BITS)
    return picture


def with_ring(photo: Pixels, centre: np.ndarray, colour: Sequence[int]) -> Pixels:
    """Large enough to be found in a thumbnail."""
    picture, unit = photo.copy(), max(1, max(photo.shape) // 128)
    place, radius = _fixed(centre).tolist(), 6 * unit << _SUBPIXEL_BITS
    cv2.circle(picture, place, radius, colour, unit, cv2.LINE_AA, _SUBPIXEL_BITS)
    return picture


def with_detections(
    photo: Pixels, detections: Sequence[Detection], targets: Sequence[str]
) -> Pixels:
    """Each target's outline and inliers, in a colour of its own."""
    picture, colours = photo.copy(), palette(["", *targets])[1:, :3].tolist()
    for found in detections:
        picture = with_points(picture, found.matches[:, 2:], colours[found.index])
        thickness, outline = max(2, max(photo.shape) // 300), [_fixed(found.corners)]
        cv2.polylines(
            picture, outline, True, colours[found.index], thickness, cv2.LINE_AA, _SUBPIXEL_BITS
        )
    return picture


def boxes_and_heat_map(model: IntegerDescriptorModel, weights: np.ndarray) -> Pixels:
    """Every box in grey under the first tests' in colour, beside the weight on each pixel.

    The ring is the keypoint's size, and its spoke the keypoint's angle.
    """
    centres, sides = model.boxes[:, None, :2], model.boxes[:, None, 2:]
    corners = centres + sides * np.array([[-0.5], [0.5]])
    zoom = 0.48 * _PANEL / max(32, abs(corners).max())
    corners = (_PANEL / 2 + zoom * corners).round().astype(int).tolist()
    outlines, heat = np.full((_PANEL, _PANEL, 3), 255, np.uint8), np.zeros((_PANEL, _PANEL))
    for (left, top), (right, bottom) in corners:
        cv2.rectangle(outlines, (left, top), (right, bottom), (215, 215, 215))
    for pair, weight in zip(model.tests[:, :2], weights, strict=True):
        for (left, top), (right, bottom) in (corners[box] for box in pair):
            heat[top:bottom, left:right] += weight / ((right - left) * (bottom - top))
    colours = palette([""] * _FIRST_TESTS)[:, :3].tolist()
    for pair, colour in zip(model.tests[:, :2], colours, strict=False):
        for box in pair:
            cv2.rectangle(outlines, corners[box][0], corners[box][1], colour, 2)

    # A root, or the centre would outshine the rest.
    shades = (255 * np.sqrt(heat / heat.max())).astype(np.uint8)
    heat_map = np.ascontiguousarray(cv2.applyColorMap(shades, cv2.COLORMAP_INFERNO)[..., ::-1])
    middle, radius = _PANEL // 2, round(32 * zoom)
    for panel, ink in ((outlines, (0, 0, 0)), (heat_map, (255, 255, 255))):
        cv2.circle(panel, (middle, middle), radius, ink, 1, cv2.LINE_AA)
        cv2.line(panel, (middle, middle), (middle + radius, middle), ink)
    return np.hstack([outlines, heat_map])


def _fixed(points: np.ndarray) -> np.ndarray:
    return np.asarray(np.rint(points.clip(-1e6, 1e6) * 2**_SUBPIXEL_BITS), np.int32)
