"""A pose is [R | t], row by row, which takes a view's (x, y, 0, 1) to the camera.

The camera looks along z with x right and y down, and lengths are in the view's pixels.
"""

import math

from fernc.portable.subset import Floats, Record


class Camera(Record):
    """Focal lengths and the principal point, in the frame's pixels, or zeros if unknown."""

    fx: float
    fy: float
    cx: float
    cy: float


def are_intrinsics(fx: float, fy: float, cx: float, cy: float) -> bool:
    are_finite = math.isfinite(fx) and math.isfinite(fy) and math.isfinite(cx) and math.isfinite(cy)
    return are_finite and fx > 0.0 and fy > 0.0


def set_camera(camera: Camera, fx: float, fy: float, cx: float, cy: float) -> bool:
    """Takes the numbers, unless no camera could have them."""
    if not are_intrinsics(fx, fy, cx, cy):
        return False
    camera.fx = fx
    camera.fy = fy
    camera.cx = cx
    camera.cy = cy
    return True


def solve_pose(h: Floats, camera: Camera, pose: Floats) -> None:
    # Without the camera's matrix, the homography is the pose's columns 0, 1 and 3, up to a scale.
    for source in range(3):
        column = source if source < 2 else 3
        depth = h[6 + source]
        pose[column] = (h[source] - camera.cx * depth) / camera.fx
        pose[4 + column] = (h[3 + source] - camera.cy * depth) / camera.fy
        pose[8 + column] = depth
    across = _normalise_column(pose, 0)
    down = _normalise_column(pose, 1)

    # Two unit vectors' sum and difference are at right angles, so they share out the error.
    # Doing it twice turns them back.
    for _ in range(2):
        for row in range(3):
            first = pose[4 * row]
            pose[4 * row] = first + pose[4 * row + 1]
            pose[4 * row + 1] = first - pose[4 * row + 1]
        _normalise_column(pose, 0)
        _normalise_column(pose, 1)

    # The third column is their cross product, and the shift loses the scale that they had.
    for row in range(3):
        second = 4 * ((row + 1) % 3)
        third = 4 * ((row + 2) % 3)
        pose[4 * row + 2] = pose[second] * pose[third + 1] - pose[third] * pose[second + 1]
        pose[4 * row + 3] /= math.sqrt(across * down)


def _normalise_column(pose: Floats, column: int) -> float:
    """Returns the length that it had."""
    squares = 0.0
    for row in range(3):
        squares += pose[4 * row + column] * pose[4 * row + column]
    length = math.sqrt(squares)
    for row in range(3):
        pose[4 * row + column] /= length
    return length
