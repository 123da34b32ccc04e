"""A match is a keypoint in the frame, and the point of a view that the ferns took it for."""

from typing import Annotated

from fernc.model.corners import SLOTS
from fernc.model.keypoints import EXPONENT_BIAS, RECORD_BYTES, SHAPE_DIVISOR
from fernc.portable.detection.results import frame_place, power_of_two, word_at
from fernc.portable.detection.views import View
from fernc.portable.subset import Bytes, Ints, Record

# Where each part lies among a match's bytes, after its x and y in the frame.
VIEW_PLACE_AT = 4
SHAPE_AT = 8
SCORE_AT = 12
VIEW_AT = 14
LEVEL_AND_EXPONENT_AT = 15

SPENT = -1

_SCORES_PER_BIN = 16
_BINS = 65536 // _SCORES_PER_BIN


class Match(Record):
    slot: int
    # On the scaled view.
    x: float
    y: float
    # In the frame.
    u: float
    v: float
    # How many of the frame's pixels one pixel spans, in its level of the pyramid and in level 0.
    stride: float
    first_stride: float
    # Its shape: the Jacobian that takes a step on the scaled view to a step in the frame.
    du_dx: float
    du_dy: float
    dv_dx: float
    dv_dy: float


class Matches(Record):
    """Those of one view, the best first."""

    count: int
    items: Annotated[list[Match], SLOTS]
    # The places among the items of those that are being fitted.
    chosen_count: int
    chosen: Annotated[Ints, SLOTS]


class Ranking(Record):
    """The result's slots that have a match, the best first."""

    # What `search_stride` gives for the frame.
    first_stride: int
    count: int
    slots: Annotated[Ints, SLOTS]
    bins: Annotated[Ints, _BINS]
    # For each slot, the view that it shows, or SPENT once a candidate has used it.
    views: Annotated[Ints, SLOTS]


def rank_by_score(result: Bytes, ranking: Ranking) -> None:
    """A counting sort. A slot with no match has a score of 0."""
    bins = ranking.bins
    for i in range(_BINS):
        bins[i] = 0
    for slot in range(SLOTS):
        score = word_at(result, RECORD_BYTES * slot + SCORE_AT)
        bins[score // _SCORES_PER_BIN] += min(score, 1)

    # Each bin's size is replaced by the rank at which it starts.
    count = 0
    for i in range(_BINS):
        size = bins[_BINS - 1 - i]
        bins[_BINS - 1 - i] = count
        count += size
    ranking.count = count

    for slot in range(SLOTS):
        score = word_at(result, RECORD_BYTES * slot + SCORE_AT)
        if score > 0:
            ranking.slots[bins[score // _SCORES_PER_BIN]] = slot
            bins[score // _SCORES_PER_BIN] += 1
            ranking.views[slot] = result[RECORD_BYTES * slot + VIEW_AT]


def read_matches(
    result: Bytes, ranking: Ranking, number: int, view: View, matches: Matches
) -> None:
    """Takes the matches of the view that has this number."""
    matches.count = 0
    for rank in range(ranking.count):
        slot = ranking.slots[rank]
        if ranking.views[slot] == number:
            _read_match(result, slot, ranking.first_stride, view, matches.items[matches.count])
            matches.count += 1


def _read_match(result: Bytes, slot: int, first_stride: int, view: View, match: Match) -> None:
    at = RECORD_BYTES * slot
    match.slot = slot
    match.first_stride = float(first_stride)
    match.stride = first_stride * power_of_two(result[at + LEVEL_AND_EXPONENT_AT] % 4)
    match.u = frame_place(result, at, match.stride)
    match.v = frame_place(result, at + 2, match.stride)

    # Its place on the view is in 65536ths of the view's sides.
    place = at + VIEW_PLACE_AT
    match.x = view.scale * view.width * (word_at(result, place) + 0.5) / 65536.0
    match.y = view.scale * view.height * (word_at(result, place + 2) + 0.5) / 65536.0

    size = match.stride * power_of_two(result[at + LEVEL_AND_EXPONENT_AT] // 4)
    unit = size / power_of_two(EXPONENT_BIAS) * SHAPE_DIVISOR / 64.0
    shape = at + SHAPE_AT
    match.du_dx = unit * (result[shape] - 127.5)
    match.du_dy = unit * (result[shape + 1] - 127.5)
    match.dv_dx = unit * (result[shape + 2] - 127.5)
    match.dv_dy = unit * (result[shape + 3] - 127.5)
