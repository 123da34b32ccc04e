"""Random colour tests (the paper's equation 7)."""

import numpy as np

from fernc.cpu.colour_tests import ColourTests

_REACH = 8


def random_tests(
    families: int, bits: int, shifts: np.ndarray, random: np.random.Generator
) -> ColourTests:
    """Each family is one fern at each of `shifts`, in a row."""
    offsets = random.integers(-_REACH, _REACH + 1, (families, bits, 2, 2))
    signs = random.choice([-1, 1], (families, bits))
    thousandths = random.integers(-1000, 1001, (families, bits, 3))
    # A symmetric test adds its two pixels, so its z must sum to zero or it would only see light.
    centred = thousandths - thousandths.sum(axis=2, keepdims=True) // 3
    centred[..., 2] -= centred.sum(axis=2)
    z = np.where(signs[..., None] > 0, centred, thousandths) / 1000
    return ColourTests(
        (offsets[:, None] + shifts[:, None, None]).reshape(-1, bits, 2, 2).astype(np.int32),
        z.repeat(len(shifts), axis=0),
        signs.repeat(len(shifts), axis=0).astype(np.int32),
    )


def random_shifts(count: int, random: np.random.Generator) -> np.ndarray:
    """Distinct shifts, the first of them none."""
    grid = np.indices((2 * _REACH + 1,) * 2).reshape(2, -1).T - _REACH
    return np.vstack([[0, 0], random.permutation(grid[grid.any(axis=1)])[: count - 1]])
