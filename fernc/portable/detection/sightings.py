"""What is known of a target in one frame, and which matches show it."""

from typing import Annotated

from fernc.model.corners import SLOTS
from fernc.portable.detection.agreement import agreement_of
from fernc.portable.detection.matches import Matches
from fernc.portable.detection.views import View
from fernc.portable.subset import Floats, Record

# An inlier is handed to apps as x and y in the view's pixels, then in the frame's.
PAIR_FIELDS = 4
_PAIRS_SIZE = PAIR_FIELDS * SLOTS


class Sighting(Record):
    # This is 0 if the target is absent, and then the other fields mean nothing.
    inliers: int
    view_number: int
    # Where its inliers' numbers start and end among the frame's pairs.
    pairs_start: int
    pairs_end: int
    # From the view's pixels to the frame's.
    homography: Annotated[Floats, 9]


class Pairs(Record):
    """The inliers of all of a frame's targets, one target after another."""

    size: int
    numbers: Annotated[Floats, _PAIRS_SIZE]


def list_inliers(h: Floats, matches: Matches, view: View, pairs: Pairs, sighting: Sighting) -> None:
    """Adds to the pairs the matches that agree with a homography of the scaled view."""
    sighting.pairs_start = pairs.size
    for index in range(matches.count):
        match = matches.items[index]
        if agreement_of(h, match) > 0.0:
            pairs.numbers[pairs.size] = match.x / view.scale - 0.5
            pairs.numbers[pairs.size + 1] = match.y / view.scale - 0.5
            pairs.numbers[pairs.size + 2] = match.u
            pairs.numbers[pairs.size + 3] = match.v
            pairs.size += PAIR_FIELDS
    sighting.pairs_end = pairs.size
    sighting.inliers = (sighting.pairs_end - sighting.pairs_start) // PAIR_FIELDS
