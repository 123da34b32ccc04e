"""A sighting is one place at which a view may be, with the evidence for it."""

from typing import Annotated

from fernc.model.corners import SLOTS
from fernc.portable.detection.agreement import agreement_of
from fernc.portable.detection.homographies import copy_homography
from fernc.portable.detection.matches import Matches
from fernc.portable.detection.views import View
from fernc.portable.subset import Floats, Record

# An inlier is handed to apps as x and y in the view's pixels, then in the frame's.
PAIR_FIELDS = 4
_OWN_PAIRS_SIZE = PAIR_FIELDS * SLOTS


class Evidence(Record):
    """How well a view's picture fits the frame."""

    # Of the picture's detail that lies in the frame, the share that agrees with it.
    share: float
    # Whether the tiles fit as closely as a two-toned picture's must.
    is_close: bool
    # How far the tiles and the colours are off, where nothing seems to cover the target.
    tile_miss: float
    colour_miss: float
    # Of two sightings in one place, the one with more merit is right.
    merit: float
    has_its_colours: bool
    # How many of the frame's pixels it covers, and the share of the view that lies in the frame.
    area: float
    shown: float


class Sighting(Record):
    view_number: int
    # Of the scaled view.
    homography: Annotated[Floats, 9]
    evidence: Evidence
    # The tiles that agree, or for a view without a picture the matches that do.
    inliers: int
    pairs: Annotated[Floats, _OWN_PAIRS_SIZE]


def copy_evidence(source: Evidence, into: Evidence) -> None:
    into.share = source.share
    into.is_close = source.is_close
    into.tile_miss = source.tile_miss
    into.colour_miss = source.colour_miss
    into.merit = source.merit
    into.has_its_colours = source.has_its_colours
    into.area = source.area
    into.shown = source.shown


def copy_sighting(source: Sighting, into: Sighting) -> None:
    into.view_number = source.view_number
    copy_homography(source.homography, into.homography)
    copy_evidence(source.evidence, into.evidence)
    into.inliers = source.inliers
    for i in range(PAIR_FIELDS * source.inliers):
        into.pairs[i] = source.pairs[i]


def add_inlier(sighting: Sighting, view: View, x: float, y: float, u: float, v: float) -> None:
    """A point of the scaled view, and where it was seen."""
    at = PAIR_FIELDS * sighting.inliers
    sighting.pairs[at] = x / view.scale - 0.5
    sighting.pairs[at + 1] = y / view.scale - 0.5
    sighting.pairs[at + 2] = u
    sighting.pairs[at + 3] = v
    sighting.inliers += 1


def inlier_place(sighting: Sighting, view: View, inlier: int, axis: int) -> float:
    """Its x or y on the scaled view."""
    return view.scale * (sighting.pairs[PAIR_FIELDS * inlier + axis] + 0.5)


def inlier_middle(sighting: Sighting, view: View, axis: int) -> float:
    middle = 0.0
    for inlier in range(sighting.inliers):
        middle += inlier_place(sighting, view, inlier, axis) / sighting.inliers
    return middle


def list_agreeing_matches(sighting: Sighting, matches: Matches, view: View) -> None:
    """For a view without a picture, the matches are the only evidence."""
    sighting.inliers = 0
    for index in range(matches.count):
        match = matches.items[index]
        if agreement_of(sighting.homography, match) > 0.0:
            add_inlier(sighting, view, match.x, match.y, match.u, match.v)
    sighting.evidence.share = 0.0
    sighting.evidence.merit = float(sighting.inliers)
    sighting.evidence.area = float(sighting.inliers)
