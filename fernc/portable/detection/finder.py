"""The steps that a frame goes through, from its result to a sighting of each target."""

from typing import Annotated

from fernc.model.keypoints import MAX_VIEWS
from fernc.portable.detection.homographies import copy_homography
from fernc.portable.detection.matches import Matches, Ranking, rank_by_score, read_matches
from fernc.portable.detection.rivals import drop_displaced
from fernc.portable.detection.search import Search, search_view
from fernc.portable.detection.sightings import Pairs, Sighting, list_inliers
from fernc.portable.detection.steadying import steady
from fernc.portable.detection.views import View, set_view, take_view_pixels
from fernc.portable.subset import Bytes, Floats, Record

# A model has at most as many targets as it may have views.
MAX_TARGETS = MAX_VIEWS
# Unrelated photos reach a support of about 5, and other words in a sign's own typeface about 10.
_LEAST_SUPPORT = 11.0
_NO_VIEW = -1


class Finder(Record):
    view_count: int
    views: Annotated[list[View], MAX_VIEWS]
    # Each target's sighting lasts until the next frame's replaces it.
    target_count: int
    sightings: Annotated[list[Sighting], MAX_TARGETS]
    pairs: Pairs
    # Working space.
    ranking: Ranking
    matches: Matches
    search: Search
    chosen: Annotated[Floats, 9]


def add_view(finder: Finder, target: int, width: int, height: int) -> bool:
    """Takes the model's next view, unless no model could have it."""
    if finder.view_count == MAX_VIEWS or target < 0 or target >= MAX_TARGETS:
        return False
    if width < 1 or height < 1:
        return False
    set_view(finder.views[finder.view_count], target, width, height)
    finder.view_count += 1
    finder.target_count = max(finder.target_count, target + 1)
    return True


def forget_sightings(finder: Finder) -> None:
    """The next frame does not follow the last one."""
    for target in range(finder.target_count):
        finder.sightings[target].inliers = 0


def find_targets(finder: Finder, result: Bytes, smoothing: float) -> None:
    """Replaces each target's sighting with this frame's."""
    rank_by_score(result, finder.ranking)
    finder.pairs.size = 0
    for target in range(finder.target_count):
        number = _choose_view(finder, result, target)
        if number == _NO_VIEW:
            finder.sightings[target].inliers = 0
        else:
            _sight(finder, result, number, smoothing, finder.sightings[target])
    drop_displaced(finder.sightings, finder.target_count, finder.views)


def _choose_view(finder: Finder, result: Bytes, target: int) -> int:
    """The number of the target's view that has the most support. Its homography is chosen."""
    best = _NO_VIEW
    most = _LEAST_SUPPORT
    for number in range(finder.view_count):
        view = finder.views[number]
        if view.target == target:
            read_matches(result, finder.ranking, number, view, finder.matches)
            support = search_view(finder.search, finder.matches, view)
            if support >= most:
                best = number
                most = support
                copy_homography(finder.search.best, finder.chosen)
    return best


def _sight(
    finder: Finder, result: Bytes, number: int, smoothing: float, sighting: Sighting
) -> None:
    """Moves the sighting on from the last frame, to the chosen homography of this view."""
    view = finder.views[number]
    was_seen = sighting.inliers > 0 and sighting.view_number == number
    read_matches(result, finder.ranking, number, view, finder.matches)
    list_inliers(finder.chosen, finder.matches, view, finder.pairs, sighting)
    take_view_pixels(finder.chosen, view)
    if was_seen:
        steady(finder.chosen, sighting.homography, view, smoothing)
    copy_homography(finder.chosen, sighting.homography)
    sighting.view_number = number
