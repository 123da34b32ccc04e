"""What a model computes, whether it is given as an object, a model file or a bundle."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fernc.base.files import PathName
from fernc.cpu import models
from fernc.model.file import SHIPPED, as_model
from fernc.model.integer_file import read_integer_model
from fernc.model.kinds import IntegerModel, Model, check_kind, kind_of
from fernc_runtime.bundle import Bundle
from fernc_runtime.manifest import MANIFEST_FILE, Kind


def is_bundle(path: PathName) -> bool:
    """Any folder counts, except one with a shipped model's name and no manifest."""
    return Path(path).is_dir() and (str(path) not in SHIPPED or Path(path, MANIFEST_FILE).exists())


@dataclass(frozen=True)
class OpenModel:
    """`place` is for messages: its path, or its name if it has no file."""

    place: str
    name: str
    kind: Kind
    classes: list[str]
    integer: IntegerModel

    @property
    def title(self) -> str:
        return self.name if self.place == self.name else f"{self.place} (the model {self.name})"

    def integer_of(self, kind: Kind) -> Any:
        """The integer model, for a caller that takes only this kind."""
        check_kind(self.place, self.kind, kind)
        return self.integer


def open_model(model: Model | Bundle | PathName) -> OpenModel:
    if isinstance(model, Bundle):
        info, integer = model.manifest.model, read_integer_model(model)
        return OpenModel(str(model.folder), info.name, info.kind, info.classes, integer)
    if not isinstance(model, Model) and is_bundle(model):
        return open_model(Bundle.open(model))
    loaded = as_model(model)
    place = model.name if isinstance(model, Model) else str(model)
    integer, _ = models.quantise(loaded)
    return OpenModel(place, loaded.name, kind_of(loaded), list(loaded.classes), integer)
