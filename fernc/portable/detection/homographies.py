"""A homography is nine numbers, row by row. It takes a view's x, y to the frame's u, v."""

from fernc.portable.subset import Floats


def row_product(h: Floats, row: int, x: float, y: float) -> float:
    """One row times (x, y, 1). Rows 0 and 1, divided by row 2, are where the point lands."""
    return h[3 * row] * x + h[3 * row + 1] * y + h[3 * row + 2]


def copy_homography(source: Floats, destination: Floats) -> None:
    for i in range(9):
        destination[i] = source[i]
