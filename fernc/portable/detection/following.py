"""Follows a track into the next frame, by aligning its picture where it is expected."""

from fernc.portable.detection.alignment import align
from fernc.portable.detection.confirming import SURE_SHARE, Checker, judge_bare_colours
from fernc.portable.detection.glances import Glance
from fernc.portable.detection.homographies import landing, rescale_homography, shift_homography
from fernc.portable.detection.perspectives import calm_perspective
from fernc.portable.detection.sightings import Sighting, copy_sighting, inlier_middle
from fernc.portable.detection.tracks import Track, Tracks, resume_track, take_sighting
from fernc.portable.detection.views import View
from fernc.portable.subset import Bytes

_LEAST_KEPT_SHARE = 0.1
_LEAST_KEPT_INLIERS = 6
# A hand covers a target gradually. If more of the share is lost at once, it is another picture.
_MOST_SUDDEN_LOSS = 0.35
# No further attempt is made once one keeps this much of the last frame's share.
_AS_BEFORE = 0.85
_ATTEMPTS = 4
# A jump this large in the colours' or the tiles' miss may mean that the picture was swapped.
# Motion blur also raises the tiles' miss, so more is allowed for each pixel that the target moved.
_COLOUR_LEAP = 0.01
_TILE_LEAP = 0.018
_TILE_LEAP_PER_PIXEL = 0.004


def follow_track(
    checker: Checker, tracks: Tracks, track: Track, view: View, store: Bytes, glance: Glance
) -> None:
    """The track is present afterwards, unless it was lost."""
    best = checker.start
    trial = checker.lookalike
    best.evidence.share = 0.0
    track.share_before = track.evidence.share
    for attempt in range(_ATTEMPTS):
        # The attempts assume in turn that the target has moved as before, that it has moved
        # differently, that it has stopped, and that it is mostly hidden.
        resume_track(track, trial)
        if attempt != 2:
            shift_homography(trial.homography, track.step_u, track.step_v)
        reach = 1 if attempt == 0 else (0 if attempt == 3 else 4)
        align(checker.alignment, trial, view, store, glance, reach)
        if trial.inliers >= _LEAST_KEPT_INLIERS and trial.evidence.share > best.evidence.share:
            copy_sighting(trial, best)
        if best.evidence.share >= _AS_BEFORE * track.evidence.share:
            break

    least = max(_LEAST_KEPT_SHARE, min(SURE_SHARE, track.evidence.share - _MOST_SUDDEN_LOSS))
    if best.evidence.share < least:
        return
    calm_perspective(checker.bender, best, track.homography, view)
    rescale_homography(best.homography)
    note_step(track, best, view)
    judge_bare_colours(checker.tints, best, view, store, glance)
    if not _may_be_swapped(track, best, view):
        take_sighting(tracks, track, best)


def _may_be_swapped(track: Track, sighting: Sighting, view: View) -> bool:
    """Whether a lookalike may have taken its place. The search then decides, as for a new one."""
    if sighting.evidence.share < SURE_SHARE:
        return False
    if sighting.evidence.colour_miss > 3.0 * track.evidence.colour_miss + _COLOUR_LEAP:
        return view.lookalike_count > 0 or not sighting.evidence.has_its_colours
    blur = _TILE_LEAP_PER_PIXEL * (abs(track.step_u) + abs(track.step_v))
    has_leapt = sighting.evidence.tile_miss > track.evidence.tile_miss + _TILE_LEAP + blur
    return view.is_two_toned and has_leapt and not sighting.evidence.is_close


def note_step(track: Track, sighting: Sighting, view: View) -> None:
    """How far the middle of the sighting's inliers has come since the track was last seen."""
    x = inlier_middle(sighting, view, 0)
    y = inlier_middle(sighting, view, 1)
    track.step_u = landing(sighting.homography, 0, x, y) - landing(track.homography, 0, x, y)
    track.step_v = landing(sighting.homography, 1, x, y) - landing(track.homography, 1, x, y)
