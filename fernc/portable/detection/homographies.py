"""A homography is nine numbers, row by row. It takes a view's x, y to the frame's u, v."""

from fernc.model.keypoints import VIEW_SIDE
from fernc.portable.subset import Floats


def row_product(h: Floats, row: int, x: float, y: float) -> float:
    """One row times (x, y, 1). Rows 0 and 1, divided by row 2, are where the point lands."""
    return h[3 * row] * x + h[3 * row + 1] * y + h[3 * row + 2]


def landing(h: Floats, axis: int, x: float, y: float) -> float:
    """The point's u or v. One that is behind the camera lands far away."""
    return row_product(h, axis, x, y) / max(row_product(h, 2, x, y), 1e-9)


def copy_homography(source: Floats, into: Floats) -> None:
    for i in range(9):
        into[i] = source[i]


def rescale_homography(h: Floats) -> None:
    """Keeps depths near 1. Its scale would otherwise wander, over a long track."""
    size = VIEW_SIDE * (abs(h[6]) + abs(h[7])) + abs(h[8])
    for i in range(9):
        h[i] /= size


def multiply_homographies(second: Floats, first: Floats, into: Floats) -> None:
    """`into` is neither of the others."""
    for row in range(3):
        for column in range(3):
            total = 0.0
            for i in range(3):
                total += second[3 * row + i] * first[3 * i + column]
            into[3 * row + column] = total


def invert_homography(h: Floats, inverse: Floats) -> float:
    """Returns the determinant. Unless that is above 0, as for a front view, there is no inverse."""
    for row in range(3):
        above = 3 * ((row + 1) % 3)
        below = 3 * ((row + 2) % 3)
        for column in range(3):
            left = (column + 1) % 3
            right = (column + 2) % 3
            minor = h[above + left] * h[below + right] - h[above + right] * h[below + left]
            inverse[3 * column + row] = minor
    determinant = h[0] * inverse[0] + h[1] * inverse[3] + h[2] * inverse[6]
    if determinant > 0.0:
        for i in range(9):
            inverse[i] /= determinant
    return determinant


def shift_homography(h: Floats, du: float, dv: float) -> None:
    """Moves where every point lands."""
    for column in range(3):
        h[column] += du * h[6 + column]
        h[3 + column] += dv * h[6 + column]
