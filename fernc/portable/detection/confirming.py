"""Checks a sighting against the picture itself, before it is first reported."""

from typing import Annotated

from fernc.model.catalogue import LOOKALIKE_BYTES
from fernc.model.pictures import LOOKALIKE_UNIT
from fernc.portable.detection.alignment import Alignment, align
from fernc.portable.detection.colours import (
    Tints,
    are_its_colours,
    measure_bare_tints,
    measure_tints,
    tint_miss,
)
from fernc.portable.detection.glances import Glance
from fernc.portable.detection.homographies import multiply_homographies
from fernc.portable.detection.perspectives import Bender
from fernc.portable.detection.results import word_at
from fernc.portable.detection.sightings import Sighting, copy_sighting
from fernc.portable.detection.views import View, scaled_side
from fernc.portable.subset import Bytes, Floats, Record

# A new target is confirmed only if this share of its detail in the frame agrees.
SURE_SHARE = 0.66
_UNCOVERED_SHARE = 0.96
_LEAST_FIRST_INLIERS = 8
# Below this share, a sighting is so poor that its lookalikes are not tried.
_PROMISING_SHARE = 0.15
_MOST_MOVES = 16
# A lookalike must have this much more merit, or noise would choose between equals.
CLEAR_LEAD = 0.004


class Checker(Record):
    alignment: Alignment
    # Working space.
    tints: Tints
    bender: Bender
    start: Sighting
    lookalike: Sighting
    mapping: Annotated[Floats, 9]


def confirm(
    checker: Checker, sighting: Sighting, views: list[View], store: Bytes, glance: Glance
) -> bool:
    """Aligns it, moves it to any lookalike that fits better, and says whether it is the target."""
    weigh_sighting(checker, sighting, views[sighting.view_number], store, glance)
    for _ in range(_MOST_MOVES):
        if sighting.evidence.share < _PROMISING_SHARE:
            return False
        if not _move_to_lookalike(checker, sighting, views, store, glance):
            break
    if sighting.evidence.share < SURE_SHARE or sighting.inliers < _LEAST_FIRST_INLIERS:
        return False
    if views[sighting.view_number].is_two_toned and not sighting.evidence.is_close:
        return False
    return sighting.evidence.has_its_colours


def weigh_sighting(
    checker: Checker, sighting: Sighting, view: View, store: Bytes, glance: Glance
) -> None:
    """Aligns the sighting, and then lowers its merit by how far its colours are off."""
    align(checker.alignment, sighting, view, store, glance, 2)
    if sighting.evidence.share < _PROMISING_SHARE:
        sighting.evidence.merit = -1e9
        return
    judge_bare_colours(checker.tints, sighting, view, store, glance)
    measure_tints(checker.tints, sighting.homography, view, store, glance)
    sighting.evidence.merit -= 4.0 * tint_miss(checker.tints)
    # Plain parts have colours too, but where something covers the target they may be a hand's.
    is_covered = sighting.evidence.share < _UNCOVERED_SHARE
    sighting.evidence.has_its_colours = are_its_colours(checker.tints) or (
        is_covered and sighting.evidence.has_its_colours
    )


def judge_bare_colours(
    tints: Tints, sighting: Sighting, view: View, store: Bytes, glance: Glance
) -> None:
    measure_bare_tints(tints, sighting, view, store, glance)
    sighting.evidence.has_its_colours = are_its_colours(tints)
    sighting.evidence.colour_miss = tint_miss(tints)


def _move_to_lookalike(
    checker: Checker, sighting: Sighting, views: list[View], store: Bytes, glance: Glance
) -> bool:
    """Tries the same picture shifted by a repeat or rotated, and other pictures much like it."""
    start = checker.start
    lookalike = checker.lookalike
    copy_sighting(sighting, start)
    view = views[start.view_number]
    has_moved = False
    for index in range(view.lookalike_count):
        at = view.lookalikes_at + LOOKALIKE_BYTES * index
        lookalike.view_number = store[at]
        other = views[lookalike.view_number]
        _read_mapping(store, at + 1, other, view, checker.mapping)
        multiply_homographies(start.homography, checker.mapping, lookalike.homography)
        weigh_sighting(checker, lookalike, other, store, glance)
        if lookalike.evidence.merit > sighting.evidence.merit + CLEAR_LEAD:
            copy_sighting(lookalike, sighting)
            has_moved = True
    return has_moved


def _read_mapping(store: Bytes, at: int, source: View, onto: View, mapping: Floats) -> None:
    """From one scaled view onto another. It is stored in shares of their sides."""
    for row in range(2):
        for column in range(3):
            share = (word_at(store, at + 2 * (3 * row + column)) - 32768.0) / LOOKALIKE_UNIT
            side = scaled_side(source, column) if column < 2 else 1.0
            mapping[3 * row + column] = share * scaled_side(onto, row) / side
    mapping[6] = 0.0
    mapping[7] = 0.0
    mapping[8] = 1.0
