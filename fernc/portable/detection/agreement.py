"""How well matches agree with a homography of the scaled view."""

from fernc.portable.detection.homographies import row_product
from fernc.portable.detection.matches import Match, Matches
from fernc.portable.detection.views import View
from fernc.portable.subset import Floats, Ints

# In the pixels of level 0. A match's stride is added to it.
_TOLERANCE = 3.0
# The squared relative distance that is allowed between a match's Jacobian and the homography's.
_SHAPE_TOLERANCE = 0.25
# Both are wider while a seed grows.
_LOOSE_TOLERANCE = 5.0
_LOOSE_SHAPE_TOLERANCE = 0.4
# A point with less depth than this is behind the camera, or nearly so.
_LEAST_DEPTH = 0.05
# Support is counted on a grid over the view.
_GRID_SIDE = 16
GRID_CELLS = _GRID_SIDE * _GRID_SIDE


def squared_tolerance(match: Match, seed: Match, slack: float) -> float:
    """How far a match may miss: further at coarse levels and, by `slack`, far from the seed."""
    near = (_LOOSE_TOLERANCE if slack > 0.0 else _TOLERANCE) * match.first_stride + match.stride
    du = match.u - seed.u
    dv = match.v - seed.v
    return near * near + slack * slack * (du * du + dv * dv)


def agreement_near(h: Floats, match: Match, seed: Match, slack: float) -> float:
    """1 - (error / tolerance)^2, or 0 if the match is too far off or wrongly shaped."""
    w = row_product(h, 2, match.x, match.y)
    if w < _LEAST_DEPTH:
        return 0.0
    nearness = 1.0 / w
    u = nearness * row_product(h, 0, match.x, match.y)
    v = nearness * row_product(h, 1, match.x, match.y)
    miss = (match.u - u) * (match.u - u) + (match.v - v) * (match.v - v)
    most_miss = squared_tolerance(match, seed, slack)
    if miss >= most_miss:
        return 0.0

    # The homography's Jacobian at the match is [a b; c d].
    a = nearness * (h[0] - u * h[6])
    b = nearness * (h[1] - u * h[7])
    c = nearness * (h[3] - v * h[6])
    d = nearness * (h[4] - v * h[7])
    da = match.du_dx - a
    db = match.du_dy - b
    dc = match.dv_dx - c
    dd = match.dv_dy - d
    misshapen = da * da + db * db + dc * dc + dd * dd
    is_mirrored = a * d <= b * c
    allowed = _LOOSE_SHAPE_TOLERANCE if slack > 0.0 else _SHAPE_TOLERANCE
    if is_mirrored or misshapen > allowed * (a * a + b * b + c * c + d * d):
        return 0.0
    return 1.0 - miss / most_miss


def agreement_of(h: Floats, match: Match) -> float:
    """The agreement with no slack. An inlier's is above 0."""
    return agreement_near(h, match, match, 0.0)


def support_of(h: Floats, matches: Matches, view: View, cells: Ints) -> float:
    """Sums the chosen matches' best agreement in each cell, so that a cluster counts once."""
    for i in range(GRID_CELLS):
        cells[i] = 0
    across = _GRID_SIDE / (view.scale * view.width)
    down = _GRID_SIDE / (view.scale * view.height)
    total = 0
    for index in range(matches.chosen_count):
        match = matches.items[matches.chosen[index]]
        agreement = int(256.0 * agreement_of(h, match))
        cell = _GRID_SIDE * int(down * match.y) + int(across * match.x)
        if agreement > cells[cell]:
            total += agreement - cells[cell]
            cells[cell] = agreement
    return total / 256.0
