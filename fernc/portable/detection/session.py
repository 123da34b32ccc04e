"""All that a host's detector keeps between frames, and the steps that it takes for each.

A frame is `begin_targets`; `follow_targets`, if `needs_glance`; `search_targets`, if
`needs_search`; and `end_targets`. A host does only the drawing and the reading between them.
"""

from typing import Annotated

from fernc.model.corners import SLOTS
from fernc.model.keypoints import RECORD_BYTES
from fernc.portable.detection.cameras import Camera, size_camera, write_model_view
from fernc.portable.detection.catalogue import Catalogue
from fernc.portable.detection.corners import Clipper, place_corners
from fernc.portable.detection.ferns import classify
from fernc.portable.detection.finder import Finder, find_targets
from fernc.portable.detection.following import follow_track
from fernc.portable.detection.glances import Glance, take_glance
from fernc.portable.detection.homographies import copy_homography
from fernc.portable.detection.poses import Poser, solve_pose, take_points
from fernc.portable.detection.results import decode_keypoints, search_stride
from fernc.portable.detection.rivals import drop_doubles
from fernc.portable.detection.steadying import steady
from fernc.portable.detection.tracks import MAX_TRACKS, Track, Tracks
from fernc.portable.detection.views import take_view_pixels
from fernc.portable.subset import Bytes, Floats, Ints, Record, Singles

# How many frames pass between searches while a target is tracked. The second interval applies
# when every target is tracked, so that a search could only find a further copy.
_SEARCH_INTERVAL = 10
_COPY_INTERVAL = 30
_MATCHES_BYTES = RECORD_BYTES * SLOTS


class Placement(Record):
    """Where a copy of a target is. An app may write over it, since no later frame reads it."""

    id: int
    target: int
    view_number: int
    inliers: int
    # Where its inliers' numbers start and end among the tracks' pairs.
    pairs_start: int
    pairs_end: int
    # Whether the last frame did not have it.
    is_new: bool
    homography: Annotated[Floats, 9]
    corners: Annotated[Floats, 8]
    pose: Annotated[Floats, 12]
    model_view: Annotated[Floats, 16]


class Loss(Record):
    id: int
    target: int


class Session(Record):
    catalogue: Catalogue
    camera: Camera
    tracks: Tracks
    frames_since_search: int
    # The frame's answer: what is present, by target and then by age, and what has just gone.
    placement_count: int
    placements: Annotated[list[Placement], MAX_TRACKS]
    loss_count: int
    losses: Annotated[list[Loss], MAX_TRACKS]
    # A host sets this for input that may be a photo, whose search cannot wait for a later frame.
    may_be_photo: bool
    # As `begin_targets` was told.
    is_tracking: bool
    smoothing: float
    # Each track's identity when the frame began.
    ids_before: Annotated[Ints, MAX_TRACKS]
    # Working space.
    glance: Glance
    finder: Finder
    poser: Poser
    clipper: Clipper
    matches: Annotated[Bytes, _MATCHES_BYTES]


def begin_targets(
    session: Session, width: int, height: int, continues: bool, tracking: bool, smoothing: float
) -> None:
    """A frame `continues` if it follows the last one from the same camera.

    With neither tracking nor smoothing, it is a separate photo, which knows nothing of any other.
    """
    is_separate = not tracking and smoothing == 0.0
    is_same_size = width == session.camera.width and height == session.camera.height
    size_camera(session.camera, width, height)
    session.is_tracking = tracking
    session.smoothing = smoothing
    session.frames_since_search = min(session.frames_since_search + 1, _COPY_INTERVAL)
    session.loss_count = 0
    session.tracks.pairs_size = 0
    for number in range(MAX_TRACKS):
        track = session.tracks.items[number]
        if track.id > 0 and (is_separate or not continues or not is_same_size):
            _lose(session, track)
        track.is_present = False
        track.was_present = track.id > 0
        session.ids_before[number] = track.id
    if is_separate:
        session.tracks.last_id = 0


def needs_glance(session: Session) -> bool:
    return session.catalogue.views[0].has_picture


def follow_targets(session: Session, store: Bytes, texels: Bytes) -> None:
    """From the glance whose stride `glance_stride` gives."""
    take_glance(session.glance, texels, session.camera.width, session.camera.height)
    for number in range(MAX_TRACKS):
        track = session.tracks.items[number]
        if track.id > 0 and session.is_tracking:
            view = session.catalogue.views[track.view_number]
            follow_track(session.finder.checker, session.tracks, track, view, store, session.glance)
    drop_doubles(session.tracks, session.catalogue.views)


def needs_search(session: Session) -> bool:
    """A search runs when nothing is tracked, when a track is missing, and at intervals."""
    for number in range(MAX_TRACKS):
        track = session.tracks.items[number]
        if track.id > 0 and not track.is_present:
            return True
    return _search_is_due(session, session.frames_since_search)


def expects_search(session: Session) -> bool:
    """Between frames: whether the next is likely to need a search, which the GPU can then begin."""
    if not session.is_tracking or not needs_glance(session):
        return True
    return _search_is_due(session, session.frames_since_search + 1)


def _search_is_due(session: Session, frames: int) -> bool:
    targets = 0
    for number in range(MAX_TRACKS):
        if session.tracks.items[number].is_present and _is_first_copy(session, number):
            targets += 1
    if targets == session.catalogue.target_count:
        return frames >= _COPY_INTERVAL
    return targets == 0 or session.may_be_photo or frames >= _SEARCH_INTERVAL


def _is_first_copy(session: Session, number: int) -> bool:
    tracks = session.tracks.items
    target = _target_of(session, tracks[number])
    for earlier in range(number):
        if tracks[earlier].is_present and _target_of(session, tracks[earlier]) == target:
            return False
    return True


def search_targets(session: Session, store: Bytes, index: Ints, result: Bytes) -> None:
    session.frames_since_search = 0
    catalogue = session.catalogue
    camera = session.camera
    session.finder.ranking.first_stride = search_stride(
        camera.width, camera.height, needs_glance(session)
    )
    if catalogue.ferns.count > 0:
        classify(catalogue.ferns, store, index, result, session.matches)
    else:
        for i in range(_MATCHES_BYTES):
            session.matches[i] = result[i]
    find_targets(session.finder, session.tracks, catalogue, store, session.glance, session.matches)


def list_keypoints(
    session: Session, listed: Bytes, width: int, height: int, keypoints: Singles
) -> int:
    """Decodes the output `keypoints` for a frame of this size, and returns how many there are."""
    return decode_keypoints(listed, search_stride(width, height, needs_glance(session)), keypoints)


def end_targets(session: Session) -> None:
    """Fills the placements and the losses."""
    tracks = session.tracks.items
    session.placement_count = 0
    for number in range(MAX_TRACKS):
        if tracks[number].is_present:
            placement = session.placements[_rank_of(session, tracks[number])]
            placement.is_new = tracks[number].id != session.ids_before[number]
            _place(session, tracks[number], placement)
            session.placement_count += 1
        elif session.ids_before[number] > 0:
            _lose(session, tracks[number])
        else:
            tracks[number].id = 0


def _lose(session: Session, track: Track) -> None:
    if session.loss_count < MAX_TRACKS:
        session.losses[session.loss_count].id = track.id
        session.losses[session.loss_count].target = _target_of(session, track)
        session.loss_count += 1
    track.id = 0


def _target_of(session: Session, track: Track) -> int:
    return session.catalogue.views[track.view_number].target


def _rank_of(session: Session, track: Track) -> int:
    rank = 0
    for number in range(MAX_TRACKS):
        other = session.tracks.items[number]
        ahead = _target_of(session, track) - _target_of(session, other)
        if other.is_present and (ahead > 0 or (ahead == 0 and other.id < track.id)):
            rank += 1
    return rank


def _place(session: Session, track: Track, placement: Placement) -> None:
    view = session.catalogue.views[track.view_number]
    placement.id = track.id
    placement.target = view.target
    placement.view_number = track.view_number
    placement.inliers = track.inliers
    placement.pairs_start = track.pairs_start
    placement.pairs_end = track.pairs_end

    steady(track.steadied, track.homography, view, session.smoothing if track.was_present else 0.0)
    h = placement.homography
    copy_homography(track.steadied, h)
    take_view_pixels(h, view)
    place_corners(session.clipper, track.steadied, view, session.camera, placement.corners)

    pairs = session.tracks.pairs
    take_points(session.poser, h, session.camera, pairs, track.pairs_start, track.inliers)
    solve_pose(session.poser, h, session.camera, track.was_present, track.pose)
    for i in range(12):
        placement.pose[i] = track.pose[i]
    write_model_view(track.pose, view, placement.model_view)
