"""A picture of what a detector has found."""

from collections.abc import Sequence

from fernc.cpu.fitter import Detection
from fernc.model.decision import palette
from fernc.photos.drawing import with_outline, with_points
from fernc_runtime.bundle import Pixels


def with_detections(
    photo: Pixels, detections: Sequence[Detection], targets: Sequence[str]
) -> Pixels:
    """Each target's outline and inliers, in a colour of its own."""
    picture, colours = photo.copy(), palette(["", *targets])[1:, :3].tolist()
    for found in detections:
        colour = colours[found.index]
        picture = with_points(picture, found.matches[:, 2:], colour)
        picture = with_outline(picture, found.corners, colour)
    return picture
