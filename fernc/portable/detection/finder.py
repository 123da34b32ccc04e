"""Searches a frame's matches for targets that are not yet tracked."""

from typing import Annotated

from fernc.model.keypoints import MAX_VIEWS
from fernc.portable.detection.agreement import agreement_of
from fernc.portable.detection.catalogue import Catalogue
from fernc.portable.detection.confirming import SURE_SHARE, Checker, confirm
from fernc.portable.detection.glances import Glance
from fernc.portable.detection.homographies import copy_homography, invert_homography
from fernc.portable.detection.matches import SPENT, Matches, Ranking, rank_by_score, read_matches
from fernc.portable.detection.outlines import is_on_view
from fernc.portable.detection.rivals import Referee, admit
from fernc.portable.detection.search import Search, search_view
from fernc.portable.detection.sightings import Sighting, list_agreeing_matches
from fernc.portable.detection.tracks import MAX_TRACKS, Tracks, resume_track
from fernc.portable.subset import Bytes, Floats, Record

# Unrelated photos reach a support of about 5, and other words in a sign's own typeface about 10.
# A candidate with less support than this is accepted only if the picture confirms it.
_STRONG_SUPPORT = 11.0
_LEAST_SUPPORT = 2.5
# Shares of the view that must lie in the frame. A thin strip of any picture fits somewhere.
_LEAST_SHOWN = 0.06
_LEAST_SHOWN_IF_WEAK = 0.3
_MOST_WEAK_FAILURES = 4
_MOST_CANDIDATES = 2 * MAX_TRACKS


class Candidate(Record):
    """The best homography that a view's matches have left to offer."""

    support: float
    homography: Annotated[Floats, 9]


class Finder(Record):
    """Working space."""

    ranking: Ranking
    matches: Matches
    search: Search
    candidates: Annotated[list[Candidate], MAX_VIEWS]
    sighting: Sighting
    checker: Checker
    referee: Referee
    inverse: Annotated[Floats, 9]


def find_targets(
    finder: Finder,
    tracks: Tracks,
    catalogue: Catalogue,
    store: Bytes,
    glance: Glance,
    result: Bytes,
) -> None:
    """Tries the candidates of all views, the strongest first."""
    _reconsider(finder, tracks, catalogue, store, glance)
    rank_by_score(result, finder.ranking)
    for number in range(catalogue.view_count):
        _propose(finder, tracks, catalogue, result, number)

    weak_failures = 0
    for _ in range(_MOST_CANDIDATES):
        number = _strongest(finder, catalogue)
        candidate = finder.candidates[number]
        may_be_weak = weak_failures < _MOST_WEAK_FAILURES and catalogue.views[number].has_picture
        if candidate.support < (_LEAST_SUPPORT if may_be_weak else _STRONG_SUPPORT):
            return

        if _try_candidate(finder, catalogue, store, glance, result, number):
            admit(finder.referee, tracks, finder.sighting, catalogue.views)
        elif candidate.support < _STRONG_SUPPORT:
            weak_failures += 1
            # The leftover matches of a view that has been found are seldom a further copy.
            if _is_tracked(tracks, number):
                candidate.support = 0.0
                continue
        _propose(finder, tracks, catalogue, result, number)


def _try_candidate(
    finder: Finder, catalogue: Catalogue, store: Bytes, glance: Glance, result: Bytes, number: int
) -> bool:
    """Marks the candidate's matches as used, and says whether it is really the target."""
    view = catalogue.views[number]
    sighting = finder.sighting
    sighting.view_number = number
    copy_homography(finder.candidates[number].homography, sighting.homography)
    read_matches(result, finder.ranking, number, view, finder.matches)
    for index in range(finder.matches.count):
        match = finder.matches.items[index]
        if agreement_of(sighting.homography, match) > 0.0:
            finder.ranking.views[match.slot] = SPENT
    if view.has_picture:
        is_strong = finder.candidates[number].support >= _STRONG_SUPPORT
        least = _LEAST_SHOWN if is_strong else _LEAST_SHOWN_IF_WEAK
        is_confirmed = confirm(finder.checker, sighting, catalogue.views, store, glance)
        return is_confirmed and sighting.evidence.shown >= least
    list_agreeing_matches(sighting, finder.matches, view)
    return True


def _reconsider(
    finder: Finder, tracks: Tracks, catalogue: Catalogue, store: Bytes, glance: Glance
) -> None:
    """Checks tracks again, since a part that has come into view may show one to be a lookalike."""
    sighting = finder.sighting
    for number in range(MAX_TRACKS):
        track = tracks.items[number]
        if track.is_present and catalogue.views[track.view_number].lookalike_count > 0:
            resume_track(track, sighting)
            if confirm(finder.checker, sighting, catalogue.views, store, glance):
                step_u = track.step_u
                step_v = track.step_v
                track.is_present = False
                admit(finder.referee, tracks, sighting, catalogue.views)
                track.step_u = step_u
                track.step_v = step_v


def _is_tracked(tracks: Tracks, view_number: int) -> bool:
    for number in range(MAX_TRACKS):
        if tracks.items[number].is_present and tracks.items[number].view_number == view_number:
            return True
    return False


def _strongest(finder: Finder, catalogue: Catalogue) -> int:
    best = 0
    for number in range(catalogue.view_count):
        if finder.candidates[number].support > finder.candidates[best].support:
            best = number
    return best


def _propose(
    finder: Finder, tracks: Tracks, catalogue: Catalogue, result: Bytes, number: int
) -> None:
    """Finds the view's next candidate, among the matches that lie on none of its sure tracks."""
    view = catalogue.views[number]
    read_matches(result, finder.ranking, number, view, finder.matches)
    for each in range(MAX_TRACKS):
        track = tracks.items[each]
        if track.is_present and track.view_number == number and track.evidence.share >= SURE_SHARE:
            invert_homography(track.homography, finder.inverse)
            for index in range(finder.matches.count):
                match = finder.matches.items[index]
                if is_on_view(finder.inverse, view, match.u, match.v):
                    finder.ranking.views[match.slot] = SPENT
            read_matches(result, finder.ranking, number, view, finder.matches)
    finder.candidates[number].support = search_view(finder.search, finder.matches, view)
    copy_homography(finder.search.best, finder.candidates[number].homography)
