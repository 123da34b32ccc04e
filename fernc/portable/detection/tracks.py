"""A track is one copy of a target, for as long as it stays in view."""

from typing import Annotated

from fernc.model.corners import SLOTS
from fernc.portable.detection.homographies import copy_homography
from fernc.portable.detection.sightings import PAIR_FIELDS, Evidence, Sighting, copy_evidence
from fernc.portable.subset import Floats, Record

MAX_TRACKS = 64
_PAIRS_SIZE = PAIR_FIELDS * 4 * SLOTS


class Track(Record):
    # Its identity, from 1 up. While this is 0 the track is unused, and the rest means nothing.
    id: int
    # Whether this frame has shown it so far, and whether the last one did.
    is_present: bool
    was_present: bool
    # Its share in the last frame.
    share_before: float
    # As in its latest sighting.
    view_number: int
    homography: Annotated[Floats, 9]
    evidence: Evidence
    inliers: int
    # Where its inliers' numbers start and end among the frame's pairs.
    pairs_start: int
    pairs_end: int
    # Its last step, in the frame's pixels.
    step_u: float
    step_v: float
    # What the app was last given: the scaled view's homography after smoothing, and the pose.
    steadied: Annotated[Floats, 9]
    pose: Annotated[Floats, 12]


class Tracks(Record):
    last_id: int
    items: Annotated[list[Track], MAX_TRACKS]
    # The inliers of all of a frame's tracks, one track after another.
    pairs_size: int
    pairs: Annotated[Floats, _PAIRS_SIZE]


def take_sighting(tracks: Tracks, track: Track, sighting: Sighting) -> None:
    track.is_present = True
    track.view_number = sighting.view_number
    copy_homography(sighting.homography, track.homography)
    copy_evidence(sighting.evidence, track.evidence)
    track.inliers = min(sighting.inliers, (_PAIRS_SIZE - tracks.pairs_size) // PAIR_FIELDS)
    track.pairs_start = tracks.pairs_size
    track.pairs_end = track.pairs_start + PAIR_FIELDS * track.inliers
    for i in range(PAIR_FIELDS * track.inliers):
        tracks.pairs[track.pairs_start + i] = sighting.pairs[i]
    tracks.pairs_size = track.pairs_end


def resume_track(track: Track, sighting: Sighting) -> None:
    """Starts a sighting where the track last was."""
    sighting.view_number = track.view_number
    copy_homography(track.homography, sighting.homography)
