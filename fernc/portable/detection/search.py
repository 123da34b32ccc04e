"""Looks for the homography that one view's matches support best."""

from typing import Annotated

from fernc.portable.detection.agreement import (
    GRID_CELLS,
    agreement_near,
    agreement_of,
    squared_tolerance,
    support_of,
)
from fernc.portable.detection.equations import Equations
from fernc.portable.detection.gauss_newton import improve
from fernc.portable.detection.homographies import copy_homography, row_product
from fernc.portable.detection.matches import Match, Matches
from fernc.portable.detection.views import View
from fernc.portable.subset import Floats, Ints, Record

_MOST_SEEDS = 48
_MOST_COMPANIONS = 128
# Once a homography has this support, its inliers are skipped as seeds, apart from the first few.
_SURE_SUPPORT = 16.0
_LEAST_SEEDS = 4
_GROWTH_STEPS = 10
_POLISH_STEPS = 4
_POLISH_SLACK = 0.02
# The tolerance grows by this much for each pixel from the seed, and by less at each further step.
_FIRST_SLACK = 0.35
_TIGHTENING = 0.68


class Search(Record):
    # Homographies of the scaled view.
    trial: Annotated[Floats, 9]
    best: Annotated[Floats, 9]
    # Working space.
    equations: Equations
    cells: Annotated[Ints, GRID_CELLS]


def search_view(search: Search, matches: Matches, view: View) -> float:
    """Leaves the best homography in the search, and returns its support, or 0 if there is none."""
    most = 0.0
    best_seed = matches.items[0]
    for rank in range(min(matches.count, _MOST_SEEDS)):
        seed = matches.items[rank]
        if most >= _SURE_SUPPORT and rank >= _LEAST_SEEDS and agreement_of(search.best, seed) > 0.0:
            continue
        if _grow(search.trial, matches, seed, search.equations):
            support = support_of(search.trial, matches, view, search.cells)
            if support > most:
                most = support
                best_seed = seed
                copy_homography(search.trial, search.best)
    if most == 0.0:
        return 0.0

    for _ in range(_POLISH_STEPS):
        _choose(search.best, matches, best_seed, _POLISH_SLACK)
        improve(search.best, matches, best_seed, 0.0, search.equations)
    return support_of(search.best, matches, view, search.cells)


def _grow(h: Floats, matches: Matches, seed: Match, equations: Equations) -> bool:
    """Grows one match into a homography, and says whether enough others came along."""
    _start_from(h, seed)
    slack = _FIRST_SLACK
    _choose_companions(h, matches, seed)
    for _ in range(_GROWTH_STEPS):
        if not improve(h, matches, seed, slack, equations):
            return False
        slack *= _TIGHTENING
    return True


def _choose(h: Floats, matches: Matches, seed: Match, slack: float) -> None:
    """The matches that roughly agree. Only these are looked at from then on."""
    count = 0
    for index in range(matches.count):
        if agreement_near(h, matches.items[index], seed, slack) > 0.0:
            matches.chosen[count] = index
            count += 1
    matches.chosen_count = count


def _choose_companions(h: Floats, matches: Matches, seed: Match) -> None:
    """Chooses the best matches that suit the seed's affine map. A quick test rejects most."""
    items = matches.items
    count = 0
    for index in range(matches.count):
        match = items[index]
        du = match.u - row_product(h, 0, match.x, match.y)
        dv = match.v - row_product(h, 1, match.x, match.y)
        is_near = du * du + dv * dv < squared_tolerance(match, seed, _FIRST_SLACK)
        if is_near and agreement_near(h, match, seed, _FIRST_SLACK) > 0.0:
            matches.chosen[count] = index
            count += 1
            if count == _MOST_COMPANIONS:
                break
    matches.chosen_count = count


def _start_from(h: Floats, seed: Match) -> None:
    """The affine map that has the seed's shape, and passes through it."""
    h[0] = seed.du_dx
    h[1] = seed.du_dy
    h[2] = seed.u - seed.du_dx * seed.x - seed.du_dy * seed.y
    h[3] = seed.dv_dx
    h[4] = seed.dv_dy
    h[5] = seed.v - seed.dv_dx * seed.x - seed.dv_dy * seed.y
    h[6] = 0.0
    h[7] = 0.0
    h[8] = 1.0
