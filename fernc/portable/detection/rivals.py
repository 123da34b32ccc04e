"""Gives a new sighting a track, unless a better one is already in its place."""

from typing import Annotated

from fernc.portable.detection.confirming import CLEAR_LEAD
from fernc.portable.detection.following import note_step
from fernc.portable.detection.homographies import invert_homography
from fernc.portable.detection.outlines import is_on_view, middle_place, outline_gap, outline_size
from fernc.portable.detection.sightings import Sighting
from fernc.portable.detection.tracks import MAX_TRACKS, Track, Tracks, take_sighting
from fernc.portable.detection.views import View
from fernc.portable.subset import Floats, Record

# Two outlines show the same object if their corners are within this share of their size.
_SAME_PLACE = 0.1
# Another side of an object takes over once it is this much larger in the frame.
_LARGER_SIDE = 1.3
_NO_TRACK = -1
_LAST_ID = 1 << 30


class Referee(Record):
    """Working space."""

    inverse: Annotated[Floats, 9]


def admit(referee: Referee, tracks: Tracks, sighting: Sighting, views: list[View]) -> None:
    for number in range(MAX_TRACKS):
        track = tracks.items[number]
        if are_rivals(referee, track, sighting, views) and not _beats(sighting, track, views):
            return
    for number in range(MAX_TRACKS):
        if are_rivals(referee, tracks.items[number], sighting, views):
            tracks.items[number].is_present = False

    number = _track_for(tracks, sighting, views)
    if number == _NO_TRACK:
        return
    track = tracks.items[number]
    if track.id == 0:
        tracks.last_id = tracks.last_id % _LAST_ID + 1
        track.id = tracks.last_id
    track.was_present = track.was_present and track.view_number == sighting.view_number
    track.step_u = 0.0
    track.step_v = 0.0
    if track.was_present:
        note_step(track, sighting, views[sighting.view_number])
    take_sighting(tracks, track, sighting)


def are_rivals(referee: Referee, track: Track, sighting: Sighting, views: list[View]) -> bool:
    """Whether the track is present, and it and the sighting cannot both be reported."""
    if not track.is_present:
        return False
    view = views[sighting.view_number]
    own = views[track.view_number]
    if own.target != view.target:
        return _is_in_place(track, own, sighting.homography, view)
    # Only one side of an object is reported, and only one copy of a target that has no picture.
    if track.view_number != sighting.view_number or not view.has_picture:
        return True
    invert_homography(track.homography, referee.inverse)
    u = middle_place(sighting.homography, view, 0)
    return is_on_view(referee.inverse, own, u, middle_place(sighting.homography, view, 1))


def drop_doubles(tracks: Tracks, views: list[View]) -> None:
    """Where two tracks have come to follow one copy, ends the one that was more hidden before."""
    for number in range(MAX_TRACKS):
        track = tracks.items[number]
        for earlier in range(number):
            other = tracks.items[earlier]
            if not (track.is_present and other.is_present):
                continue
            own = views[track.view_number]
            if _is_in_place(track, own, other.homography, views[other.view_number]):
                track.is_present = track.share_before > other.share_before
                other.is_present = not track.is_present


def _is_in_place(track: Track, own: View, h: Floats, view: View) -> bool:
    gap = outline_gap(track.homography, own, h, view)
    return gap < _SAME_PLACE * outline_size(track.homography, own)


def _beats(sighting: Sighting, track: Track, views: list[View]) -> bool:
    is_same_target = views[sighting.view_number].target == views[track.view_number].target
    if is_same_target and sighting.view_number != track.view_number:
        return sighting.evidence.area > _LARGER_SIDE * track.evidence.area
    return sighting.evidence.merit > track.evidence.merit + CLEAR_LEAD


def _track_for(tracks: Tracks, sighting: Sighting, views: list[View]) -> int:
    """The target's nearest one that has gone missing in this frame, or else an unused one."""
    view = views[sighting.view_number]
    nearest = _NO_TRACK
    unused = _NO_TRACK
    least = outline_size(sighting.homography, view)
    for number in range(MAX_TRACKS):
        track = tracks.items[number]
        own = views[track.view_number]
        if track.id == 0 and unused == _NO_TRACK:
            unused = number
        if track.id > 0 and not track.is_present and own.target == view.target:
            apart = 0.0
            for axis in range(2):
                before = middle_place(track.homography, own, axis)
                apart = max(apart, abs(middle_place(sighting.homography, view, axis) - before))
            if apart < least:
                nearest = number
                least = apart
    return unused if nearest == _NO_TRACK else nearest
