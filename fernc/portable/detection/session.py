"""All that a host's detector keeps between frames, and what it hands to an app."""

from typing import Annotated

from fernc.portable.detection.finder import MAX_TARGETS, Finder, find_targets, forget_sightings
from fernc.portable.detection.homographies import copy_homography
from fernc.portable.detection.outlines import project_corners
from fernc.portable.detection.poses import Camera, solve_pose
from fernc.portable.subset import Bytes, Floats, Ints, Record


class Placement(Record):
    """Where a target is. An app may write over it, since no later frame reads it."""

    homography: Annotated[Floats, 9]
    corners: Annotated[Floats, 8]
    has_pose: bool
    pose: Annotated[Floats, 12]


class Session(Record):
    finder: Finder
    camera: Camera
    # Frames count from 1. A double holds the count, since it may outgrow 32 bits.
    fitted_frame: float
    placements: Annotated[list[Placement], MAX_TARGETS]
    # The targets that `detect` found, in order.
    present: Annotated[Ints, MAX_TARGETS]


def detect(session: Session, result: Bytes, frame: float, first: float, smoothing: float) -> int:
    """Places the targets that are present, and returns how many there are.

    `frame` is the number of the result's frame, and `first` that of the frame which began its
    unbroken run.
    """
    finder = session.finder
    # A second fit would smooth the frame with itself.
    if session.fitted_frame != frame:
        if session.fitted_frame < first:
            forget_sightings(finder)
        find_targets(finder, result, smoothing)
        session.fitted_frame = frame

    count = 0
    for target in range(finder.target_count):
        if finder.sightings[target].inliers > 0:
            _place_target(session, target)
            session.present[count] = target
            count += 1
    return count


def _place_target(session: Session, target: int) -> None:
    sighting = session.finder.sightings[target]
    placement = session.placements[target]
    copy_homography(sighting.homography, placement.homography)
    project_corners(
        sighting.homography, session.finder.views[sighting.view_number], placement.corners
    )
    placement.has_pose = session.camera.fx > 0.0
    if placement.has_pose:
        solve_pose(sighting.homography, session.camera, placement.pose)
