"""From a keypoint model's result to homographies and poses.

This is the one source for every player: numba compiles it for Python, and `hosts.portable` prints
it as JavaScript, Java and C. It keeps to that module's subset, and so allocates nothing.

A match knows how its patch lies on the target and in the frame, so one match is a whole affine
hypothesis. Each of the best is grown into a homography by robust Gauss-Newton steps, with a
tolerance that starts wide far from it and then tightens. Nothing is random.
"""

import math

import numpy as np
from numpy.typing import NDArray

from fernc.cpu.kernels import kernel
from fernc.model.corners import SLOTS
from fernc.model.keypoints import EXPONENT_BIAS, RECORD_BYTES, SHAPE_DIVISOR, VIEW_SIDE

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Bytes = NDArray[np.uint8]

# A target's record in `found`. Its inliers are 0 if it is absent.
FOUND_INLIERS = 0
FOUND_VIEW = 1
FOUND_FIRST_PAIR = 2
FOUND_HOMOGRAPHY = 3
FOUND_FIELDS = 12
# A view's record in `views`: its target, width and height.
VIEW_FIELDS = 3
# An inlier's record in `pairs`: x and y on the view, then in the frame.
PAIR_FIELDS = 4
PAIRS_SIZE = PAIR_FIELDS * SLOTS

# `work` holds the normal equations (8 rows of 9), two rows, three homographies, then the matches.
_ROW_X = 72
_ROW_Y = 81
_TRIAL = 90
_BEST = 99
_CHOSEN = 108
_MATCHES = 117
# A match: x and y on the scaled view and in the frame, its level's stride, and its Jacobian.
_X = 0
_Y = 1
_U = 2
_V = 3
_STRIDE = 4
_JACOBIAN = 5
_MATCH_FIELDS = 9
WORK_SIZE = _MATCHES + _MATCH_FIELDS * SLOTS

# `counts` holds bins for sorting and for the spread of inliers, then the slots in order of score.
_BINS = 4096
_SCORES_PER_BIN = 16
_SPREAD_CELLS = 16
COUNTS_SIZE = _BINS + SLOTS

_SEEDS = 48
_GROWTH_STEPS = 8
_POLISH_STEPS = 6
# In frame pixels, to which a match's stride is added.
_TOLERANCE = 3.0
# The squared relative distance between a match's Jacobian and the homography's.
_SHAPE_TOLERANCE = 0.25
# Unrelated photos reach about 5, and other words in a sign's own typeface about 10.
_LEAST_SUPPORT = 11.0
_SURE_SUPPORT = 16.0
# Two outlines whose corners are within this share of their size are one thing, seen as two targets.
_SAME_PLACE = 0.1
# Smoothing lets go as a corner's step nears this many pixels, so that it never lags a real move.
_STEADY_PIXELS = 4.0


@kernel
def detect(
    result: Bytes,
    views: Ints,
    view_count: int,
    target_count: int,
    smoothing: float,
    work: Floats,
    counts: Ints,
    found: Floats,
    pairs: Floats,
) -> None:
    """Fills each target's record in `found`, which for smoothing still holds the last frame's."""
    matched = _sort_by_score(result, counts)
    paired = 0
    for target in range(target_count):
        chosen = -1
        most = _LEAST_SUPPORT
        for view in range(view_count):
            if views[VIEW_FIELDS * view] == target:
                count = _read_matches(result, counts, matched, views, view, work)
                support = _fit(work, count, counts, views, view)
                if support >= most:
                    chosen = view
                    most = support
                    _copy(work, _BEST, work, _CHOSEN)
        record = FOUND_FIELDS * target
        if chosen < 0:
            found[record + FOUND_INLIERS] = 0.0
            continue
        count = _read_matches(result, counts, matched, views, chosen, work)
        inliers = _write_pairs(work, count, _scale(views, chosen), pairs, paired)
        _to_pixels(work, _scale(views, chosen))
        if found[record + FOUND_INLIERS] > 0.0 and int(found[record + FOUND_VIEW]) == chosen:
            _steady(work, found, record + FOUND_HOMOGRAPHY, views, chosen, smoothing)
        _copy(work, _CHOSEN, found, record + FOUND_HOMOGRAPHY)
        found[record + FOUND_INLIERS] = float(inliers)
        found[record + FOUND_VIEW] = float(chosen)
        found[record + FOUND_FIRST_PAIR] = float(paired)
        paired += inliers
    _drop_displaced(found, target_count, views)


@kernel
def project_corners(homography: Floats, width: int, height: int, corners: Floats) -> None:
    """Fills `corners` with the view's, as x and y, clockwise from its top left.

    Pixel centres are whole numbers, so a view's edges lie half a pixel outside them.
    """
    for corner in range(4):
        x = float((corner + 1) // 2 % 2 * width) - 0.5
        y = float(corner // 2 * height) - 0.5
        depth = _row(homography, 6, x, y)
        for axis in range(2):
            corners[2 * corner + axis] = _row(homography, 3 * axis, x, y) / depth


@kernel
def solve_pose(
    homography: Floats, fx: float, fy: float, cx: float, cy: float, pose: Floats
) -> None:
    """Fills `pose` with [R | t], row by row, which takes the view's (x, y, 0, 1) to the camera.

    The camera looks along z with x right and y down, and lengths are in the view's pixels.
    """
    for column in range(3):
        place = column + column // 2
        depth = homography[6 + column]
        pose[place] = (homography[column] - cx * depth) / fx
        pose[4 + place] = (homography[3 + column] - cy * depth) / fy
        pose[8 + place] = depth
    across = _normalise(pose, 0)
    down = _normalise(pose, 1)
    # Two unit vectors' sum and difference are at right angles, so they share out the error.
    for _ in range(2):
        for row in range(3):
            first = pose[4 * row]
            pose[4 * row] = first + pose[4 * row + 1]
            pose[4 * row + 1] = first - pose[4 * row + 1]
        _normalise(pose, 0)
        _normalise(pose, 1)
    for row in range(3):
        second = 4 * ((row + 1) % 3)
        third = 4 * ((row + 2) % 3)
        pose[4 * row + 2] = pose[second] * pose[third + 1] - pose[third] * pose[second + 1]
        pose[4 * row + 3] /= math.sqrt(across * down)


@kernel
def _normalise(pose: Floats, column: int) -> float:
    squares = 0.0
    for row in range(3):
        squares += pose[4 * row + column] * pose[4 * row + column]
    for row in range(3):
        pose[4 * row + column] /= math.sqrt(squares)
    return math.sqrt(squares)


@kernel
def _word(result: Bytes, at: int) -> int:
    return int(256 * result[at] + result[at + 1])


@kernel
def _copy(source: Floats, start: int, target: Floats, place: int) -> None:
    for i in range(9):
        target[place + i] = source[start + i]


@kernel
def _scale(views: Ints, view: int) -> float:
    """From a view's pixels to the scaled view, on which every constant here is measured."""
    area = float(views[VIEW_FIELDS * view + 1]) * float(views[VIEW_FIELDS * view + 2])
    return VIEW_SIDE / math.sqrt(area)


@kernel
def _sort_by_score(result: Bytes, counts: Ints) -> int:
    """Lists the slots that have a match, the best first, and returns how many there are."""
    for i in range(_BINS):
        counts[i] = 0
    for slot in range(SLOTS):
        score = _word(result, RECORD_BYTES * slot + 12)
        counts[score // _SCORES_PER_BIN] += min(score, 1)
    matched = 0
    for i in range(_BINS):
        size = counts[_BINS - 1 - i]
        counts[_BINS - 1 - i] = matched
        matched += size
    for slot in range(SLOTS):
        score = _word(result, RECORD_BYTES * slot + 12)
        if score > 0:
            counts[_BINS + counts[score // _SCORES_PER_BIN]] = slot
            counts[score // _SCORES_PER_BIN] += 1
    return matched


@kernel
def _read_matches(
    result: Bytes, counts: Ints, matched: int, views: Ints, view: int, work: Floats
) -> int:
    count = 0
    for rank in range(matched):
        at = RECORD_BYTES * counts[_BINS + rank]
        if result[at + 14] != view:
            continue
        match = _MATCHES + _MATCH_FIELDS * count
        stride = _doubled(result[at + 15] % 4)
        for axis in range(2):
            side = _scale(views, view) * views[VIEW_FIELDS * view + 1 + axis]
            work[match + _X + axis] = side * (_word(result, at + 4 + 2 * axis) + 0.5) / 65536.0
            work[match + _U + axis] = (_word(result, at + 2 * axis) / 16.0 + 0.5) * stride - 0.5
        work[match + _STRIDE] = stride
        unit = (
            stride * _doubled(result[at + 15] // 4) / _doubled(EXPONENT_BIAS) * SHAPE_DIVISOR / 64.0
        )
        for i in range(4):
            work[match + _JACOBIAN + i] = unit * (result[at + 8 + i] - 127.5)
        count += 1
    return count


@kernel
def _doubled(times: int) -> float:
    power = 1.0
    for _ in range(times):
        power *= 2.0
    return power


@kernel
def _fit(work: Floats, count: int, counts: Ints, views: Ints, view: int) -> float:
    """Leaves the best homography at BEST, and returns its support."""
    most = 0.0
    best_seed = _MATCHES
    for index in range(min(count, _SEEDS)):
        seed = _MATCHES + _MATCH_FIELDS * index
        if most >= _SURE_SUPPORT and index >= 4 and _agreement(work, seed, _BEST, 0.0, seed) > 0.0:
            continue
        if _grow(work, count, seed):
            support = _support(work, count, _TRIAL, counts, views, view)
            if support > most:
                most = support
                best_seed = seed
                _copy(work, _TRIAL, work, _BEST)
    if most == 0.0:
        return 0.0
    for _ in range(_POLISH_STEPS):
        _improve(work, count, _BEST, 0.0, best_seed)
    return _support(work, count, _BEST, counts, views, view)


@kernel
def _grow(work: Floats, count: int, seed: int) -> bool:
    for axis in range(2):
        along_x = work[seed + _JACOBIAN + 2 * axis]
        along_y = work[seed + _JACOBIAN + 2 * axis + 1]
        row = _TRIAL + 3 * axis
        work[row] = along_x
        work[row + 1] = along_y
        work[row + 2] = (
            work[seed + _U + axis] - along_x * work[seed + _X] - along_y * work[seed + _Y]
        )
        work[_TRIAL + 6 + axis] = 0.0
    work[_TRIAL + 8] = 1.0
    slack = 0.35
    for _ in range(_GROWTH_STEPS):
        if not _improve(work, count, _TRIAL, slack, seed):
            return False
        slack *= 0.55
    return True


@kernel
def _row(matrix: Floats, start: int, x: float, y: float) -> float:
    return float(matrix[start] * x + matrix[start + 1] * y + matrix[start + 2])


@kernel
def _squared_tolerance(work: Floats, match: int, slack: float, seed: int) -> float:
    """How far a match may miss: further at coarse levels and, by `slack`, far from the seed."""
    near = _TOLERANCE + work[match + _STRIDE]
    du = work[match + _U] - work[seed + _U]
    dv = work[match + _V] - work[seed + _V]
    return float(near * near + slack * slack * (du * du + dv * dv))


@kernel
def _agreement(work: Floats, match: int, h: int, slack: float, seed: int) -> float:
    """1 - (error / tolerance)^2, or 0 if the match is too far off or wrongly shaped."""
    w = _row(work, h + 6, work[match + _X], work[match + _Y])
    if w < 0.05:
        return 0.0
    u = _row(work, h, work[match + _X], work[match + _Y]) / w
    v = _row(work, h + 3, work[match + _X], work[match + _Y]) / w
    du = work[match + _U] - u
    dv = work[match + _V] - v
    miss = (du * du + dv * dv) / _squared_tolerance(work, match, slack, seed)
    if miss >= 1.0:
        return 0.0
    a = (work[h] - u * work[h + 6]) / w
    b = (work[h + 1] - u * work[h + 7]) / w
    c = (work[h + 3] - v * work[h + 6]) / w
    d = (work[h + 4] - v * work[h + 7]) / w
    da = work[match + _JACOBIAN] - a
    db = work[match + _JACOBIAN + 1] - b
    dc = work[match + _JACOBIAN + 2] - c
    dd = work[match + _JACOBIAN + 3] - d
    misshapen = da * da + db * db + dc * dc + dd * dd
    if a * d <= b * c or misshapen > _SHAPE_TOLERANCE * (a * a + b * b + c * c + d * d):
        return 0.0
    return float(1.0 - miss)


@kernel
def _improve(work: Floats, count: int, h: int, slack: float, seed: int) -> bool:
    """One Gauss-Newton step with Tukey's weights, in coordinates centred on the seed."""
    for i in range(_TRIAL):
        work[i] = 0.0
    used = 0
    for index in range(count):
        match = _MATCHES + _MATCH_FIELDS * index
        fit = _agreement(work, match, h, slack, seed)
        if fit > 0.0:
            _add_equations(
                work, match, h, seed, fit * fit / _squared_tolerance(work, match, slack, seed)
            )
            used += 1
    # Damping, so that a few close matches cannot bend the shape or invent a perspective.
    for axis in range(2):
        work[10 * axis] += 2.0
        work[10 * (3 + axis)] += 2.0
        work[10 * (6 + axis)] += 1e5 + 1e7 * slack
    if used < 4 or not _solve(work):
        return False
    for axis in range(2):
        step_w = work[9 * (6 + axis) + 8]
        for row in range(3):
            change = step_w
            if row < 2:
                change = work[9 * (3 * row + axis) + 8] + work[seed + _U + row] * step_w
            work[h + 3 * row + axis] += change
            work[h + 3 * row + 2] -= change * work[seed + _X + axis]
        work[h + 3 * axis + 2] += work[9 * (3 * axis + 2) + 8]
    return True


@kernel
def _add_equations(work: Floats, match: int, h: int, seed: int, weight: float) -> None:
    w = _row(work, h + 6, work[match + _X], work[match + _Y])
    for axis in range(2):
        row = _ROW_X + 9 * axis
        landed = _row(work, h + 3 * axis, work[match + _X], work[match + _Y]) / w
        for i in range(2):
            offset = (work[match + _X + i] - work[seed + _X + i]) / w
            work[row + 3 * axis + i] = offset
            work[row + 6 + i] = (work[seed + _U + axis] - landed) * offset
        work[row + 3 * axis + 2] = 1.0 / w
        work[row + 8] = work[match + _U + axis] - landed
    for i in range(8):
        along_x = weight * work[_ROW_X + i]
        along_y = weight * work[_ROW_Y + i]
        for j in range(i, 9):
            work[9 * i + j] += along_x * work[_ROW_X + j] + along_y * work[_ROW_Y + j]


@kernel
def _solve(work: Floats) -> bool:
    """Solves the normal equations, from their upper triangle, into their last column."""
    for i in range(8):
        if work[9 * i + i] <= 1e-12:
            return False
        for j in range(i + 1, 8):
            factor = work[9 * i + j] / work[9 * i + i]
            for k in range(j, 9):
                work[9 * j + k] -= factor * work[9 * i + k]
    for step in range(8):
        row = 7 - step
        for j in range(row + 1, 8):
            work[9 * row + 8] -= work[9 * row + j] * work[9 * j + 8]
        work[9 * row + 8] /= work[9 * row + row]
    return True


@kernel
def _support(work: Floats, count: int, h: int, counts: Ints, views: Ints, view: int) -> float:
    """Sums the best agreement in each cell of a grid on the view, so that a cluster counts once."""
    for i in range(_SPREAD_CELLS * _SPREAD_CELLS):
        counts[i] = 0
    across = _SPREAD_CELLS / (_scale(views, view) * views[VIEW_FIELDS * view + 1])
    down = _SPREAD_CELLS / (_scale(views, view) * views[VIEW_FIELDS * view + 2])
    total = 0
    for index in range(count):
        match = _MATCHES + _MATCH_FIELDS * index
        fit = int(256.0 * _agreement(work, match, h, 0.0, match))
        cell = _SPREAD_CELLS * int(down * work[match + _Y]) + int(across * work[match + _X])
        if fit > counts[cell]:
            total += fit - counts[cell]
            counts[cell] = fit
    return total / 256.0


@kernel
def _write_pairs(work: Floats, count: int, scale: float, pairs: Floats, first: int) -> int:
    inliers = 0
    for index in range(count):
        match = _MATCHES + _MATCH_FIELDS * index
        if _agreement(work, match, _CHOSEN, 0.0, match) > 0.0:
            for axis in range(2):
                pair = PAIR_FIELDS * (first + inliers)
                pairs[pair + axis] = work[match + _X + axis] / scale - 0.5
                pairs[pair + 2 + axis] = work[match + _U + axis]
            inliers += 1
    return inliers


@kernel
def _to_pixels(work: Floats, scale: float) -> None:
    """Makes the chosen homography take the view's own pixels, and end in 1 if its sign allows."""
    for row in range(3):
        start = _CHOSEN + 3 * row
        work[start] *= scale
        work[start + 1] *= scale
        work[start + 2] += 0.5 * (work[start] + work[start + 1])
    last = max(work[_CHOSEN + 8], 0.01)
    for i in range(9):
        work[_CHOSEN + i] /= last


@kernel
def _steady(
    work: Floats, found: Floats, last: int, views: Ints, view: int, smoothing: float
) -> None:
    """Mixes the chosen homography with the last frame's, the more the less its corners moved."""
    moved = _gap(work, _CHOSEN, view, found, last, view, views) / _STEADY_PIXELS
    kept = smoothing * max(0.0, 1.0 - moved * moved)
    for i in range(9):
        work[_CHOSEN + i] += kept * (found[last + i] - work[_CHOSEN + i])


@kernel
def _drop_displaced(found: Floats, target_count: int, views: Ints) -> None:
    for target in range(target_count):
        for rival in range(target_count):
            if rival != target and _displaces(found, rival, target, views):
                found[FOUND_FIELDS * target + FOUND_INLIERS] = 0.0


@kernel
def _displaces(found: Floats, rival: int, target: int, views: Ints) -> bool:
    """Whether the rival explains the target's place better, as when two cards share a heading."""
    own = FOUND_FIELDS * target
    other = FOUND_FIELDS * rival
    inliers = found[own + FOUND_INLIERS]
    if inliers == 0.0 or found[other + FOUND_INLIERS] < inliers:
        return False
    h = other + FOUND_HOMOGRAPHY
    view = int(found[other + FOUND_VIEW])
    size = 0.0
    for axis in range(2):
        diagonal = _landed(found, h, views, view, 3, axis) - _landed(found, h, views, view, 0, axis)
        size = max(size, abs(diagonal))
    own_view = int(found[own + FOUND_VIEW])
    return _gap(found, h, view, found, own + FOUND_HOMOGRAPHY, own_view, views) < _SAME_PLACE * size


@kernel
def _gap(a: Floats, h_a: int, view_a: int, b: Floats, h_b: int, view_b: int, views: Ints) -> float:
    """How far apart two outlines' corners are at most, along either axis."""
    widest = 0.0
    for i in range(4):
        for axis in range(2):
            place = _landed(a, h_a, views, view_a, i, axis)
            widest = max(widest, abs(place - _landed(b, h_b, views, view_b, i, axis)))
    return widest


@kernel
def _landed(matrix: Floats, h: int, views: Ints, view: int, number: int, axis: int) -> float:
    x = float(number % 2 * views[VIEW_FIELDS * view + 1])
    y = float(number // 2 * views[VIEW_FIELDS * view + 2])
    return _row(matrix, h + 3 * axis, x, y) / max(_row(matrix, h + 6, x, y), 1e-6)
