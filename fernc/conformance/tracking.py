"""Holds each back end's detections to the CPU's, on a film in which a target is tracked."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from fernc.base.errors import FerncError
from fernc.conformance.film import Shot, film
from fernc.conformance.outcome import Check
from fernc.cpu.fitter import FOUND_WITHIN, Fitter, Outputs, computed_outputs
from fernc.inference.detector import fitter_of
from fernc.model.corners import FULL_SIZE_SIDE
from fernc.model.keypoints import IntegerKeypointModel
from fernc_runtime.bundle import Pixels
from fernc_runtime.manifest import RESULT
from fernc_runtime.playback import Playback

_NAME = "tracked sequence"
_VIEWS_TRIED = 4
# In pixels. Languages round their sines and roots differently, and nothing else may differ.
_TOLERANCE = 0.01


class Seen(NamedTuple):
    """What is compared of a detection."""

    target: int
    id: int
    inliers: int
    corners: Sequence[float]


@runtime_checkable
class TrackingPlayback(Protocol):
    """A back end whose host has a detector of its own."""

    def track(self, frames: Sequence[Pixels]) -> list[list[tuple[int, int, int, list[float]]]]:
        """The fields of `Seen`, for each detection in each frame of a new sequence."""


def tracking_checks(
    model: IntegerKeypointModel, classes: Sequence[str], players: Mapping[str, Playback]
) -> Iterator[Check]:
    """The CPU must follow the target first, since agreeing on an empty answer proves nothing."""
    for view, picture in zip(model.views[:_VIEWS_TRIED], model.pictures, strict=False):
        shots = film(picture)
        frames = [*(shot.frame for shot in shots), _enlarged(shots[1].frame)]
        expected, searches = _run(
            Fitter.of(classes, model), frames, partial(computed_outputs, model)
        )
        if not (miss := _miss(shots, expected[:-1], searches, view.target)):
            for backend, player in players.items():
                start = time.perf_counter()
                failure = _failure(player, frames, expected)
                yield Check(backend, _NAME, failure, time.perf_counter() - start)
            return
    why = f"the model does not follow a film of its own picture of {view.name!r}: {miss}"
    yield from (Check(backend, _NAME, skipped=why) for backend in players)


def _enlarged(frame: Pixels) -> Pixels:
    """A frame that is large enough to be reduced, which takes other shaders."""
    doubled = frame.repeat(2, axis=0).repeat(2, axis=1)
    margin = max(0, FULL_SIZE_SIDE + 1 - doubled.shape[1])
    return np.pad(doubled, ((0, 0), (margin, 0), (0, 0)), "edge")


def _run(
    fitter: Fitter, frames: Sequence[Pixels], outputs_of: Callable[[Pixels], Outputs]
) -> tuple[list[list[Seen]], set[int]]:
    """Each frame's detections, and the numbers of the frames that were searched."""
    seen: list[list[Seen]] = []
    searches = set()

    def noted(outputs: Outputs, name: str) -> Pixels:
        if name == RESULT:
            searches.add(len(seen))
        return outputs(name)

    fitter.tracking = True
    for frame in frames:
        found = fitter.fit(partial(noted, outputs_of(frame)), frame.shape[1::-1])
        seen.append([Seen(d.index, d.id, d.inliers, d.corners.ravel().tolist()) for d in found])
    return seen, searches


def _miss(shots: list[Shot], seen: list[list[Seen]], searches: set[int], target: int) -> str:
    """Empty if the target was found, kept its identity without a search, and went."""
    shown = {n: shot.corners for n, shot in enumerate(shots) if shot.corners is not None}
    identities = set()
    for number, corners in shown.items():
        placed = [
            each.id
            for each in seen[number]
            if each.target == target and _apart(each.corners, corners.ravel()) < FOUND_WITHIN
        ]
        if not placed:
            return f"it is not placed in frame {number + 1}"
        identities.add(placed[0])
    if len(identities) > 1 or searches.issuperset(shown):
        return "it is found afresh, and not tracked"
    return "it is still reported when it has gone" if seen[-1] else ""


def _failure(player: Playback, frames: list[Pixels], expected: list[list[Seen]]) -> str:
    def output(name: str) -> Pixels:
        player.run(player.bundle.manifest.outputs[name])
        return player.read(name)

    def uploaded(frame: Pixels) -> Outputs:
        player.upload(frame)
        return output

    try:
        if isinstance(player, TrackingPlayback):
            actual = [[Seen(*each) for each in found] for found in player.track(frames)]
        else:
            actual, _ = _run(fitter_of(player.bundle), frames, uploaded)
    except FerncError as error:
        return error.message
    for number, (wanted, found) in enumerate(zip(expected, actual, strict=True), 1):
        if difference := _difference(wanted, found, player.bundle.manifest.model.classes):
            return f"in frame {number} of {len(frames)}, {difference}"
    return ""


def _difference(expected: list[Seen], actual: list[Seen], classes: Sequence[str]) -> str:
    def listed(seen: list[Seen]) -> str:
        words = (f"{classes[d.target]!r} (id {d.id}, {d.inliers} inliers)" for d in seen)
        return " and ".join(words) or "nothing"

    if listed(expected) != listed(actual):
        return f"found {listed(actual)}, expected {listed(expected)}"
    for wanted, found in zip(expected, actual, strict=True):
        if not (apart := _apart(wanted.corners, found.corners)) <= _TOLERANCE:
            return f"a corner of {classes[found.target]!r} lies {apart:.3g} pixels from the CPU's"
    return ""


def _apart(first: Sequence[float], second: Sequence[float] | np.ndarray) -> float:
    """The largest distance between two outlines' corners."""
    return float(np.linalg.norm(np.subtract(first, second).reshape(-1, 2), axis=1).max())
