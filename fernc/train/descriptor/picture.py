"""A picture of what a descriptor has learned."""

import cv2
import numpy as np

from fernc.model.decision import palette
from fernc.model.descriptor import IntegerDescriptorModel
from fernc_runtime.bundle import Pixels

_PANEL = 480
_FIRST_TESTS = 8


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
