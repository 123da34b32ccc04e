"""Trains on the pictures of the targets. Names and widths are put in afterwards, at no cost."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from fernc.base.errors import FerncError
from fernc.base.progress import Listener
from fernc.model.keypoints import KeypointModel
from fernc.model.kinds import Model
from fernc.model.pictures import UNITS_PER_METRE
from fernc.studio.crops import Crop, artwork
from fernc.studio.targets import Target, Targets
from fernc.studio.trainer import SETTLE_SECONDS, Learned, Status, Trainer
from fernc.train.targets.grades import Verdict
from fernc.train.targets.trainer import TrainedTargets, train_target


@dataclass(frozen=True)
class Judgement:
    """A target has a verdict, or else a reason why it is left out of the model."""

    verdict: Verdict | None = None
    refusal: str = ""


class TargetTrainer(Trainer):
    """Trains as `fernc train-target` does. The last model stays until a new one is ready."""

    def __init__(self, targets: Targets) -> None:
        self._targets, self._folder = targets, targets.root
        # Keyed by `Targets.look_of`, which also serves as the target's name during training.
        self.judgements: dict[str, Judgement] = {}
        self._last_known: dict[str, Target] = {}
        super().__init__()

    def finished(self, learned: Learned) -> Model:
        targets = self._targets_of(learned)
        if len({each.name for each in targets}) < len(targets):  # a removed target's name is reused
            targets = [replace(each, name=f"{each.name} {n}") for n, each in enumerate(targets, 1)]
        labels = ((t.name, t.file_name, t.metres) for t in targets)
        return _labelled(learned.model, self._targets.model_name(), tuple(labels))

    def command(self, learned: Learned) -> list[str]:
        targets = self._targets_of(learned)
        files = [self._targets.file_of(each).relative_to(self._folder) for each in targets]
        widths = [f"--width={each.name}={each.width}" for each in targets if each.width]
        return ["train-target", *(file.as_posix() for file in files), *widths]

    def with_names(self, text: str) -> str:
        """Replaces the looks in a verdict's text with the targets' current names."""
        for look, target in list(self._last_known.items()):
            text = text.replace(look, target.name)
        return text

    def _targets_of(self, learned: Learned) -> list[Target]:
        self._listed()
        return [self._last_known[look] for look in learned.model.classes]

    def _listed(self) -> dict[str, Target]:
        listed = {self._targets.look_of(each): each for each in self._targets.listed()}
        self._last_known.update(listed)
        return listed

    def _inputs(self) -> Hashable:
        return tuple(self._listed())

    def _train(self) -> None:
        listed = self._listed()
        # Pictures that are dropped together arrive one by one, and are trained on once.
        if listed and self._changed.wait(SETTLE_SECONDS):
            return
        self._targets.prepare()
        pictures = {look: (self._targets.source(t), t.crop) for look, t in listed.items()}
        if not pictures:
            self.learned = None
            self._report(Status("waiting", "Add a picture of a target."))
        elif outcome := self._train_fully(Status("training"), train_what_can_be, pictures):
            trained, self.judgements = outcome
            self.learned = trained and Learned(trained.model)
            self._report(Status("ready") if trained else Status("failed", "No picture is usable."))


def train_what_can_be(
    pictures: dict[str, tuple[Path, Crop | None]], *, progress: Listener
) -> tuple[TrainedTargets | None, dict[str, Judgement]]:
    """A picture that is refused does not stop the others."""
    photos, judgements = {}, {}
    for look, (path, crop) in pictures.items():
        try:
            photos[look] = artwork(path, crop)
        except FerncError as error:
            judgements[look] = _refusal(error, str(path))
    while photos:
        try:
            trained = train_target(photos, progress=progress)
        except FerncError as error:
            if (blamed := next(filter(error.message.startswith, photos), None)) is None:
                raise
            judgements[blamed] = _refusal(error, blamed)
            del photos[blamed]
        else:
            return trained, judgements | {v.target: Judgement(v) for v in trained.verdicts}
    return None, judgements


def _refusal(error: FerncError, place: str) -> Judgement:
    finding = error.message.removeprefix(place).partition(": ")[2]
    finding = f"it {finding}" if finding.startswith(("is ", "has ")) else finding
    return Judgement(refusal="; ".join(filter(None, [finding, error.hint])))


@lru_cache(4)
def _labelled(model: Model, name: str, labels: tuple[tuple[str, str, float | None], ...]) -> Model:
    """`labels` has each target's name, its file's name, and its printed width."""
    assert isinstance(model, KeypointModel)
    names, files, widths = zip(*labels, strict=True)
    views = [replace(v, name=file) for v, file in zip(model.keypoints.views, files, strict=True)]
    pictures = [
        replace(picture, width=round((metres or 0) * UNITS_PER_METRE))
        for picture, metres in zip(model.keypoints.pictures, widths, strict=True)
    ]
    keypoints = replace(model.keypoints, views=tuple(views), pictures=tuple(pictures))
    return KeypointModel(name=name, classes=names, keypoints=keypoints)
