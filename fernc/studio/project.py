"""Everything that the studio holds for one folder, and how the page is told of it."""

import hashlib
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from fernc.base.errors import FerncError
from fernc.studio import exports
from fernc.studio.labels import Labels
from fernc.studio.photos import MAX_UPLOAD_BYTES, Photos, shown_name, version_of
from fernc.studio.pictures import COLOURS
from fernc.studio.target_trainer import TargetTrainer
from fernc.studio.texture_trainer import TextureTrainer
from fernc.studio.trainer import Learned, Trainer

TARGETS_FOLDER = "targets"


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.photos = Photos(folder, folder)
        self.target_pictures = Photos(folder, folder / TARGETS_FOLDER)
        self.labels = Labels(folder, self.photos)
        # A class list that cannot be read is reported before serving.
        self.labels.classes(self.labels.masks())
        self.texture = TextureTrainer(folder, self.labels)
        self.target = TargetTrainer(self.target_pictures)

    def learned(self, wanted: str) -> Learned:
        for learned in (self.texture.learned, self.target.learned):
            if learned and learned.id == wanted:
                return learned
        raise OutdatedError("that model has been replaced by a newer one")

    def state(self) -> dict[str, Any]:
        picture, masks = self.target.picture(), self.labels.masks()
        return {
            "folder": shown_name(self.folder),
            # Pages keep unsaved strokes under this key, so another folder never gets them.
            "key": hashlib.sha256(os.fsencode(self.folder)).hexdigest()[:16],
            "uploadLimit": MAX_UPLOAD_BYTES,
            "classes": [
                {"name": name, "colour": f"#{bytes(colour).hex()}"}
                for name, colour in zip(self.labels.classes(masks), COLOURS, strict=False)
            ],
            "photos": [
                {
                    "name": shown_name(photo),
                    "version": version_of(photo),
                    "mask": version_of(mask),
                    "doubt": self.texture.doubts.get(shown_name(photo)),
                }
                for photo, mask in masks.items()
            ],
            "texture": _trainer_state(self.texture, self.folder),
            "target": _trainer_state(self.target, self.folder)
            | {
                "picture": picture and {"name": shown_name(picture), "version": version_of(picture)}
            },
        }

    def close(self) -> None:
        self.texture.close()
        self.target.close()


class OutdatedError(FerncError):
    """The page asked for something that has since been replaced."""


def _trainer_state(trainer: Trainer, folder: Path) -> dict[str, Any]:
    # The status is read first, so that "ready" never comes with the quick model.
    status, learned = trainer.status, trainer.learned
    status = replace(status, message=status.message.replace(f"{folder}{os.sep}", ""))
    return {"status": status, "model": learned and _model_state(trainer, learned)}


def _model_state(trainer: Trainer, learned: Learned) -> dict[str, Any]:
    facts = "grade", "advice", "keypoints", "coverage", "found"
    return {
        "id": learned.id,
        "verdict": learned.verdict and {key: getattr(learned.verdict, key) for key in facts},
        "usage": exports.usage(learned.model),
        "commands": exports.commands(learned.model, trainer.command()),
    }
