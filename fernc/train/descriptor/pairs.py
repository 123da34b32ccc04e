"""Pairs of patches that show the same point, held as the means of every candidate box."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fernc.base.progress import Progress
from fernc.cpu.descriptor import Means
from fernc.model.checks import Integers

# Pairs lie in batches of this many, and each has its rivals in its own batch.
BATCH = 512
# Points closer than this, in the units of `places`, are one point and so no rivals.
SAME_POINT = 1.0


@dataclass(frozen=True)
class Pairs:
    """`left` and `right` have a row for each box and a column for each pair, and some spare.

    A row of `places` locates a pair's point.
    """

    left: Means
    right: Means
    places: np.ndarray

    def __len__(self) -> int:
        return len(self.places)

    def outcomes(self, test: Integers) -> tuple[np.ndarray, np.ndarray]:
        """Whether each left patch passes the test, and each right one."""
        first, second, threshold = test.tolist()
        left, right = (
            (side[first] - side[second] > threshold)[: len(self)]
            for side in (self.left, self.right)
        )
        return left, right


def collected(parts: Iterable[Pairs], boxes: int, most: int, progress: Progress) -> Pairs:
    """Up to `most` pairs, in whole batches."""
    left, right = np.empty((2, boxes, most), np.int16)
    places, count = np.empty((most, 3)), 0
    for part in parts:
        taken = min(len(part), most - count)
        new = slice(count, count + taken)
        left[:, new], right[:, new] = part.left[:, :taken], part.right[:, :taken]
        places[new], count = part.places[:taken], count + taken
        progress.tell(count / most, "gathering pairs")
        if count == most:
            break
    return Pairs(left, right, places[: count - count % BATCH])
