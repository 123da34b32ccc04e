"""Trains on the picture of a target."""

from collections.abc import Hashable
from pathlib import Path

from fernc.studio.photos import Photos, shown_name, version_of
from fernc.studio.trainer import Learned, Status, Trainer


class TargetTrainer(Trainer):
    """What `fernc train-target` makes of the newest picture."""

    def __init__(self, pictures: Photos) -> None:
        self._pictures = pictures
        super().__init__("target")

    def picture(self) -> Path | None:
        return max(self._pictures.listed(), key=lambda p: p.stat().st_mtime_ns, default=None)

    def command(self) -> list[str]:
        picture = self.picture() or Path()
        return ["train-target", f"{picture.parent.name}/{shown_name(picture)}"]

    def _inputs(self) -> Hashable:
        picture = self.picture()
        return picture, picture and version_of(picture)

    def _train(self) -> None:
        self.learned = None
        if (picture := self.picture()) is None:
            self._report(Status("waiting", "Add a picture of the target."))
            return
        self.name = Path(shown_name(picture)).stem
        if trained := self._train_fully("train_target", picture, Status("training")):
            self.learned = Learned(trained.model, verdict=trained.verdicts[0])
            self._report(Status("ready"))
