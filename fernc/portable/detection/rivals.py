"""Settles between targets that claim one place, as two cards that share a heading do."""

from fernc.portable.detection.outlines import outline_gap, outline_size
from fernc.portable.detection.sightings import Sighting
from fernc.portable.detection.views import View

# Two outlines whose corners are within this share of their size are one thing.
_SAME_PLACE = 0.1


def drop_displaced(sightings: list[Sighting], count: int, views: list[View]) -> None:
    for target in range(count):
        for rival in range(count):
            if rival != target and _displaces(sightings[rival], sightings[target], views):
                sightings[target].inliers = 0


def _displaces(rival: Sighting, own: Sighting, views: list[View]) -> bool:
    if own.inliers == 0 or rival.inliers < own.inliers:
        return False
    gap = outline_gap(
        rival.homography, views[rival.view_number], own.homography, views[own.view_number]
    )
    return gap < _SAME_PLACE * outline_size(rival.homography, views[rival.view_number])
