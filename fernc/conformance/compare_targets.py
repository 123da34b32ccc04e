"""What changed between two keypoint models, detection by detection."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from fernc.base.files import PathName
from fernc.bundles.opening import OpenModel
from fernc.conformance.cases import Case
from fernc.conformance.key import Key, class_key
from fernc.conformance.outcome import Row
from fernc.conformance.pictures import thumbnail
from fernc.cpu.fitter import FOUND_WITHIN, Detection
from fernc.inference.drawing import with_detections
from fernc.scoring.sequences import sequences_in
from fernc.scoring.targets import SequenceScores, detector_of


@dataclass(frozen=True)
class Sighting:
    """A target that either model found in a photo. A model that missed it has no inliers.

    `change` is lost, gained, moved or same. `shift` is how far its corners moved on average.
    """

    target: str
    change: str
    old_inliers: int
    new_inliers: int
    shift: float | None

    def __str__(self) -> str:
        shift = "" if self.shift is None else f"corners {self.shift:.1f} pixels apart, "
        inliers = f"inliers {self.old_inliers} -> {self.new_inliers}"
        return f"{self.target}: {self.change} ({shift}{inliers})"


@dataclass
class TargetComparison:
    """`photos` has the share of each photo's `sightings` that changed, and the largest come first.

    `changed` is the share of photos with any change.
    """

    changed: float
    photos: dict[str, float]
    sightings: dict[str, list[Sighting]]
    old_scores: SequenceScores | None = None
    new_scores: SequenceScores | None = None
    unscored: str = ""

    def headline(self) -> str:
        changed = sum(map(bool, self.photos.values()))
        return f"the detections changed in {changed} of {len(self.photos)} photos"

    def details(self) -> Iterator[str]:
        return (f"  {name}: {each}" for name in self.photos for each in self.sightings[name])

    def measures(self) -> list[tuple[str, str, str]]:
        old, new = self.old_scores, self.new_scores
        if old is None or new is None:
            return []
        return [
            ("pairs found", f"{old.found} of {old.pairs}", f"{new.found} of {new.pairs}"),
            ("detections of another target", str(old.other_detections), str(new.other_detections)),
        ]


def key(targets: list[str]) -> Key:
    """As `with_detections` colours them."""
    return class_key(["", *targets])[1:]


def photos_below(folder: PathName, targets: list[str]) -> Iterator[Case]:
    for sequence in sequences_in(folder):
        for number, photo, _ in sequence.frames():
            yield f"{sequence.name} {number}", photo


def changes(
    models: tuple[OpenModel, OpenModel],
    targets: list[str],
    photos: Iterable[Case],
    pictures: dict[str, Row] | None,
) -> TargetComparison:
    detectors = {"old": detector_of(models[0]), "new": detector_of(models[1])}
    sightings, shares = {}, {}
    for name, photo in photos:
        found = {
            age: {
                each.target: replace(each, index=targets.index(each.target)) for each in run(photo)
            }
            for age, run in detectors.items()
        }
        before, after = found.values()
        seen = [_sighting(each, before.get(each), after.get(each)) for each in before | after]
        sightings[name] = seen
        shares[name] = sum(each.change != "same" for each in seen) / max(len(seen), 1)
        if pictures is not None:
            pictures[name] = {"input": thumbnail(photo)} | {
                age: thumbnail(with_detections(photo, list(detections.values()), targets))
                for age, detections in found.items()
            }
    by_photo = dict(sorted(shares.items(), key=lambda item: -item[1]))
    return TargetComparison(sum(map(bool, shares.values())) / len(shares), by_photo, sightings)


def _sighting(target: str, old: Detection | None, new: Detection | None) -> Sighting:
    inliers = old.inliers if old else 0, new.inliers if new else 0
    if old is None or new is None:
        return Sighting(target, "lost" if old else "gained", *inliers, None)
    shift = float(np.linalg.norm(old.corners - new.corners, axis=1).mean())
    return Sighting(target, "same" if shift < FOUND_WITHIN else "moved", *inliers, shift)
